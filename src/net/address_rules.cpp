// The rules of a net.BlockList. Clones in other threads share them.
#include <map>
#include <mutex>
#include <ranges>

#include "engine/bind.h"
#include "net/endpoint.h"

namespace eddy {
namespace {

// An IPv4 address counts as its IPv4-mapped IPv6 form, so that a rule holds for both.
using Number = unsigned __int128;

std::optional<Number> toNumber(std::string_view ip) {
  return Endpoint::parse(ip.substr(0, ip.find('%')), 0).transform([](const Endpoint& endpoint) {
    Number number = endpoint.isV6() ? 0 : 0xffff;
    for (const char byte : endpoint.bytes()) number = number << 8 | static_cast<uint8_t>(byte);
    return number;
  });
}

struct Rule {
  Number first;
  Number last;
  uint64_t serial;
};

struct Rules {
  // Overlapping rules are merged, so that a check is one search. It is made again after a change.
  void buildIndex() {
    for (const Rule& rule : byText | std::views::values) index.emplace_back(rule.first, rule.last);
    std::ranges::sort(index);
    for (size_t i = 1; i < index.size(); i++) index[i].second = std::max(index[i].second, index[i - 1].second);
  }

  std::mutex mutex;
  std::multimap<std::string, Rule> byText;
  std::vector<std::pair<Number, Number>> index;
  uint64_t nextSerial = 0;
};

class AddressRules final : public NativeObject {
 public:
  EDDY_CLASS(AddressRules, NativeObject);

  explicit AddressRules(Realm& realm, std::shared_ptr<Rules> rules = std::make_shared<Rules>())
      : NativeObject(realm), rules_(std::move(rules)) {}

  // False if that is no range.
  bool add(std::string text, std::string_view first, std::string_view last, std::optional<uint8_t> prefix) {
    const std::optional<Number> from = toNumber(first);
    const std::optional<Number> to = toNumber(last);
    const int bits = first.contains(':') ? 128 : 32;
    const int freeBits = bits - prefix.value_or(bits);
    if (!from || !to || *from > *to || freeBits < 0) return false;
    const Number mask = freeBits == 0 ? 0 : ~Number{0} >> (128 - freeBits);
    const std::scoped_lock lock(rules_->mutex);
    rules_->byText.emplace(std::move(text), Rule{*from & ~mask, *to | mask, rules_->nextSerial++});
    rules_->index.clear();
    return true;
  }

  void remove(const std::string& text) {
    const std::scoped_lock lock(rules_->mutex);
    if (const auto found = rules_->byText.find(text); found != rules_->byText.end()) rules_->byText.erase(found);
    rules_->index.clear();
  }

  void clear() {
    const std::scoped_lock lock(rules_->mutex);
    rules_->byText.clear();
    rules_->index.clear();
  }

  bool covers(std::string_view ip) {
    const std::optional<Number> number = toNumber(ip);
    if (!number) return false;
    const std::scoped_lock lock(rules_->mutex);
    if (rules_->index.empty()) rules_->buildIndex();
    const auto after = std::ranges::upper_bound(rules_->index, std::pair(*number, ~Number{0}));
    return after != rules_->index.begin() && std::prev(after)->second >= *number;
  }

  // Addresses, then subnets, then ranges, each kind with the newest first.
  std::vector<std::string> texts() {
    const std::scoped_lock lock(rules_->mutex);
    std::map<std::pair<size_t, uint64_t>, std::string> ordered;
    for (const auto& [text, rule] : rules_->byText)
      ordered[{std::string_view("ASR").find(text[0]), ~rule.serial}] = text;
    return ordered | std::views::values | std::ranges::to<std::vector>();
  }

  size_t size() {
    const std::scoped_lock lock(rules_->mutex);
    return rules_->byText.size();
  }

  Twin share() override {
    return [rules = rules_](Realm& realm) { return toJs(realm, std::make_unique<AddressRules>(realm, rules)); };
  }

 private:
  std::shared_ptr<Rules> rules_;
};

constexpr bind::Member kAddressRules[] = {
    bind::constructor<AddressRules>(),
    bind::method<&AddressRules::add>("add(text, first, last, prefix)"),
    bind::method<&AddressRules::remove>("remove(text)"),
    bind::method<&AddressRules::clear>("clear()"),
    bind::method<&AddressRules::covers>("covers(ip)"),
    bind::method<&AddressRules::texts>("texts()"),
    bind::method<&AddressRules::size>("size()"),
};

}  // namespace

EDDY_MODULE(address_rules, bind::type<AddressRules>(kAddressRules));

}  // namespace eddy

// Asks name servers for records. lib/dns gives each type of record its shape.
#include <netdb.h>

#include "dns/ares_channel.h"
#include "io/gate.h"
#include "loop/async_object.h"
#include "net/endpoint.h"

namespace eddy {
namespace {

using Field = std::variant<std::string, uint32_t, OwnedBytes>;

struct DnsRecord {
  uint32_t type = 0;
  uint32_t ttl = 0;
  std::vector<Field> values;  // In the order of the wire.
  EDDY_RECORD(type, ttl, values)
};

std::string addressText(int family, const void* address) {
  std::array<char, INET6_ADDRSTRLEN> text{};
  uv_inet_ntop(family, address, text.data(), text.size());
  return text.data();
}

OwnedBytes copyOf(const unsigned char* data, size_t size) {
  OwnedBytes bytes;
  if (size > 0 && bytes.resize(size)) std::copy_n(data, size, bytes.data());
  return bytes;
}

void readField(const ares_dns_rr_t* record, ares_dns_rr_key_t key, std::vector<Field>& out) {
  size_t size = 0;
  switch (ares_dns_rr_key_datatype(key)) {
    case ARES_DATATYPE_INADDR:
      return out.push_back(addressText(AF_INET, ares_dns_rr_get_addr(record, key)));
    case ARES_DATATYPE_INADDR6:
      return out.push_back(addressText(AF_INET6, ares_dns_rr_get_addr6(record, key)));
    case ARES_DATATYPE_U8:
      return out.push_back(uint32_t{ares_dns_rr_get_u8(record, key)});
    case ARES_DATATYPE_U16:
      return out.push_back(uint32_t{ares_dns_rr_get_u16(record, key)});
    case ARES_DATATYPE_U32:
      return out.push_back(ares_dns_rr_get_u32(record, key));
    case ARES_DATATYPE_NAME:
    case ARES_DATATYPE_STR: {
      const char* text = ares_dns_rr_get_str(record, key);
      return out.push_back(std::string(text ? text : ""));
    }
    case ARES_DATATYPE_BIN:
    case ARES_DATATYPE_BINP: {
      const unsigned char* data = ares_dns_rr_get_bin(record, key, &size);
      return out.push_back(copyOf(data, size));
    }
    case ARES_DATATYPE_ABINP:
      for (size_t i = 0; i < ares_dns_rr_get_abin_cnt(record, key); i++) {
        const unsigned char* data = ares_dns_rr_get_abin(record, key, i, &size);
        out.emplace_back(copyOf(data, size));
      }
      return;
    default:
      return;
  }
}

std::vector<DnsRecord> answersOf(const ares_dns_record_t* reply) {
  std::vector<DnsRecord> answers;
  for (size_t i = 0; i < ares_dns_record_rr_cnt(reply, ARES_SECTION_ANSWER); i++) {
    const ares_dns_rr_t* record = ares_dns_record_rr_get_const(reply, ARES_SECTION_ANSWER, i);
    const ares_dns_rec_type_t type = ares_dns_rr_get_type(record);
    DnsRecord& answer = answers.emplace_back(type, ares_dns_rr_get_ttl(record));
    size_t count = 0;
    const ares_dns_rr_key_t* keys = ares_dns_rr_get_keys(type, &count);
    for (const ares_dns_rr_key_t key : std::span(keys, count)) readField(record, key, answer.values);
  }
  return answers;
}

std::vector<DnsRecord> namesOf(const hostent* host) {
  std::vector<DnsRecord> names;
  const auto add = [&](std::string name) {
    names.emplace_back(ARES_REC_TYPE_PTR).values.emplace_back(std::move(name));
  };
  if (!host) return names;
  add(host->h_name);
  for (char** alias = host->h_aliases; *alias; alias++) {
    if (std::string_view(*alias) != host->h_name) add(*alias);
  }
  return names;
}

// Statuses are those of c-ares. While a question is open, it keeps itself and the loop alive.
class NameResolver final : public AsyncObject {
 public:
  EDDY_CLASS(NameResolver, AsyncObject);
  using OnAnswer = bind::Callback<"onAnswer(id, status, records)", void(uint32_t, int32_t, std::vector<DnsRecord>)>;

  explicit NameResolver(Realm& realm)
      : AsyncObject(realm, "DNSCHANNEL"), channel_(std::make_unique<AresChannel>(loop().uv())) {}

  static Result<std::unique_ptr<NameResolver>> open(Realm& realm, int32_t timeout, int32_t tries, int32_t maxTimeout) {
    auto resolver = std::make_unique<NameResolver>(realm);
    const int status = resolver->channel_->open(timeout, tries, maxTimeout);
    if (status != ARES_SUCCESS) return failure("", ares_strerror(status));
    return resolver;
  }

  Result<void> query(uint32_t id, const std::string& name, uint16_t type) {
    EDDY_TRY(gate::admit(gate::Right::kNetwork, name));
    const auto onReply = [](void* question, ares_status_t status, size_t, const ares_dns_record_t* reply) {
      answer(question, status, answersOf(reply));
    };
    ares_query_dnsrec(channel(), name.c_str(), ARES_CLASS_IN, static_cast<ares_dns_rec_type_t>(type), onReply, ask(id),
                      nullptr);
    channel_->watchTimeouts();
    return {};
  }

  Result<void> reverse(uint32_t id, std::string_view ip) {
    const std::optional<Endpoint> endpoint = Endpoint::parse(ip, 0);
    if (!endpoint) return systemError(UV_EINVAL, "getHostByAddr");
    EDDY_TRY(gate::admit(gate::Right::kNetwork, ip));
    const auto onReply = [](void* question, int status, int, auto* host) { answer(question, status, namesOf(host)); };
    const std::string_view bytes = endpoint->bytes();
    ares_gethostbyaddr(channel(), bytes.data(), static_cast<int>(bytes.size()), endpoint->raw()->sa_family, onReply,
                       ask(id));
    channel_->watchTimeouts();
    return {};
  }

  void cancel() { ares_cancel(channel()); }

  // Each is "ip:port", with an IPv6 address in brackets.
  std::string servers() {
    const std::unique_ptr<char, decltype(&ares_free_string)> list(ares_get_servers_csv(channel()), ares_free_string);
    return list ? list.get() : "";
  }

  Result<void> setServers(const std::vector<std::string>& servers) {
    std::string list;
    for (const std::string& server : servers) {
      // With no network at all, every question is refused anyway.
      if (gate::admitSomeNetwork()) EDDY_TRY(gate::admit(gate::Right::kNetwork, server));
      list.append(server).append(",");
    }
    const int status = ares_set_servers_csv(channel(), list.c_str());
    if (status == ARES_SUCCESS) return {};
    return failure("ERR_DNS_SET_SERVERS_FAILED",
                   std::string("c-ares failed to set servers: \"") + ares_strerror(status) + "\"");
  }

  void setLocalAddress(std::string_view ip) {
    const std::optional<Endpoint> local = Endpoint::parse(ip, 0);
    if (!local) return;
    if (local->isV6()) return ares_set_local_ip6(channel(), asBytes(local->bytes()).data());
    ares_set_local_ip4(channel(), ntohl(reinterpret_cast<const sockaddr_in*>(local->raw())->sin_addr.s_addr));
  }

 private:
  struct Question {
    NameResolver& resolver;
    uint32_t id;
  };

  ares_channel_t* channel() const { return channel_->get(); }

  Question* ask(uint32_t id) {
    pin();
    loop().ref();
    return new Question{*this, id};
  }

  // c-ares may answer from inside any of its calls, so JavaScript hears later.
  static void answer(void* opaque, int status, std::vector<DnsRecord> records) {
    const std::unique_ptr<Question> question(static_cast<Question*>(opaque));
    NameResolver& self = question->resolver;
    self.loop().unref();
    if (self.loop().isStopping()) return;
    self.loop().defer([&self, id = question->id, status, records = std::move(records)]() mutable {
      self.emit<OnAnswer>(id, status, std::move(records));
      self.unpin();
    });
  }

  void onStop() override { channel_.reset(); }

  std::unique_ptr<AresChannel> channel_;
};

constexpr bind::Member kNameResolver[] = {
    bind::factory<&NameResolver::open>("(timeout, tries, maxTimeout)"),
    bind::method<&NameResolver::query>("query(id, name, type)"),
    bind::method<&NameResolver::reverse>("reverse(id, ip)"),
    bind::method<&NameResolver::cancel>("cancel()"),
    bind::method<&NameResolver::servers>("getServers()"),
    bind::method<&NameResolver::setServers>("setServers(servers)"),
    bind::method<&NameResolver::setLocalAddress>("setLocalAddress(ip)"),
    NameResolver::OnAnswer::event(),
};

}  // namespace

EDDY_MODULE(name_resolver, bind::type<NameResolver>(kNameResolver));

}  // namespace eddy

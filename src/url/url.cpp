// WHATWG URLs. JavaScript keeps only the href and the offsets of its parts, so a URL owns no native memory.
#include <algorithm>

#include "engine/bind.h"
#include "url/ada.h"

namespace eddy {
namespace {

using String = v8::Local<v8::String>;
using Url = std::unique_ptr<AdaUrl, decltype([](AdaUrl* url) { ada_free(url); })>;

// Of the URL that was returned last. A missing port is -1; a missing search or hash starts where it would be.
struct Offsets {
  double protocolEnd, usernameEnd, hostStart, hostEnd, port, pathnameStart, searchStart, hashStart;
  EDDY_RECORD(protocolEnd, usernameEnd, hostStart, hostEnd, port, pathnameStart, searchStart, hashStart)
};

class Parser final : public RealmState {
 public:
  explicit Parser(Realm& realm) : realm_(realm), offsets_(bind::sharedRecord<Offsets>(realm)) {}

  // Publishes the offsets and returns the href.
  std::string_view describe(const Url& url) {
    const AdaString href = ada_get_href(url.get());
    const AdaComponents& parts = *ada_get_components(url.get());
    const auto orElse = [](uint32_t offset, double missing) { return offset == UINT32_MAX ? missing : offset; };
    const double hashStart = orElse(parts.hashStart, static_cast<double>(href.length));
    offsets_ = {orElse(parts.protocolEnd, 0),
                orElse(parts.usernameEnd, 0),
                orElse(parts.hostStart, 0),
                orElse(parts.hostEnd, 0),
                orElse(parts.port, -1),
                orElse(parts.pathnameStart, 0),
                orElse(parts.searchStart, hashStart),
                hashStart};
    return {href.data, href.length};
  }

  Js<"string"> toString(std::string_view href) const { return toJs(realm_, Latin1{href}); }

 private:
  Realm& realm_;
  Offsets& offsets_;
};

// False if it is not a URL, and true if it is its own href, which spares making that string again.
std::variant<bool, Js<"string">> parse(Parser& parser, std::string_view input) {
  const Url url(ada_parse(input.data(), input.size()));
  if (!ada_is_valid(url.get())) return false;
  const std::string_view href = parser.describe(url);
  if (href == input) return true;
  return parser.toString(href);
}

std::optional<Js<"string">> resolve(Parser& parser, std::string_view input, std::string_view base) {
  const Url url(ada_parse_with_base(input.data(), input.size(), base.data(), base.size()));
  if (!ada_is_valid(url.get())) return std::nullopt;
  return parser.toString(parser.describe(url));
}

bool canParse(std::string_view input) { return ada_can_parse(input.data(), input.size()); }

bool canResolve(std::string_view input, std::string_view base) {
  return ada_can_parse_with_base(input.data(), input.size(), base.data(), base.size());
}

// The new href. A value that the part refuses leaves the URL as it was.
template <auto Set>
Result<Js<"string">> with(Parser& parser, std::string_view href, std::string_view value) {
  const Url url(ada_parse(href.data(), href.size()));
  if (!ada_is_valid(url.get())) return typeError("ERR_INVALID_URL", "Invalid URL");
  Set(url.get(), value.data(), value.size());
  return parser.toString(parser.describe(url));
}

template <auto Convert>
std::string convertDomain(std::string_view domain) {
  const AdaString owned = Convert(domain.data(), domain.size());
  std::string result(owned.data, owned.length);
  ada_free_owned_string(owned);
  return result;
}

}  // namespace

EDDY_MODULE(url, bind::shared<Offsets>("offsets"), bind::function<&parse>("parse(input)"),
            bind::function<&resolve>("resolve(input, base)"), bind::function<&canParse>("canParse(input)"),
            bind::function<&canResolve>("canResolve(input, base)"),
            bind::function<&with<ada_set_protocol>>("withProtocol(href, value)"),
            bind::function<&with<ada_set_username>>("withUsername(href, value)"),
            bind::function<&with<ada_set_password>>("withPassword(href, value)"),
            bind::function<&with<ada_set_host>>("withHost(href, value)"),
            bind::function<&with<ada_set_hostname>>("withHostname(href, value)"),
            bind::function<&with<ada_set_port>>("withPort(href, value)"),
            bind::function<&with<ada_set_pathname>>("withPathname(href, value)"),
            bind::function<&with<ada_set_search>>("withSearch(href, value)"),
            bind::function<&with<ada_set_hash>>("withHash(href, value)"),
            bind::function<&convertDomain<ada_idna_to_ascii>>("toAscii(domain)"),
            bind::function<&convertDomain<ada_idna_to_unicode>>("toUnicode(domain)"));

}  // namespace eddy

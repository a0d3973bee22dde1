// The header fields that Eddy knows by name. Such a name crosses to JavaScript as its index here.
#pragma once

#include <cstdint>
#include <string_view>

namespace eddy::http {

// What a second line with the same name does to `message.headers`.
enum class Repeat : uint8_t { kJoinWithComma, kJoinWithSemicolon, kList, kKeepFirst, kCount };

struct KnownField {
  std::string_view name;  // In lower case.
  Repeat repeat = Repeat::kJoinWithComma;
};

inline constexpr KnownField kKnownFields[] = {
    {""},  // Stands for any other.
    {"host", Repeat::kKeepFirst},
    {"expect"},
    {"content-length", Repeat::kKeepFirst},
    {"transfer-encoding"},
    {"keep-alive"},
    {"te"},
    {"accept"},
    {"accept-encoding"},
    {"accept-language"},
    {"accept-ranges"},
    {"age", Repeat::kKeepFirst},
    {"authorization", Repeat::kKeepFirst},
    {"cache-control"},
    {"connection"},
    {"content-encoding"},
    {"content-type", Repeat::kKeepFirst},
    {"cookie", Repeat::kJoinWithSemicolon},
    {"date"},
    {"etag", Repeat::kKeepFirst},
    {"expires", Repeat::kKeepFirst},
    {"from", Repeat::kKeepFirst},
    {"if-match"},
    {"if-modified-since", Repeat::kKeepFirst},
    {"if-none-match"},
    {"if-unmodified-since", Repeat::kKeepFirst},
    {"last-modified", Repeat::kKeepFirst},
    {"location", Repeat::kKeepFirst},
    {"max-forwards", Repeat::kKeepFirst},
    {"origin"},
    {"pragma"},
    {"priority"},
    {"proxy-authorization", Repeat::kKeepFirst},
    {"range"},
    {"referer", Repeat::kKeepFirst},
    {"retry-after", Repeat::kKeepFirst},
    {"sec-ch-ua"},
    {"sec-ch-ua-mobile"},
    {"sec-ch-ua-platform"},
    {"sec-fetch-dest"},
    {"sec-fetch-mode"},
    {"sec-fetch-site"},
    {"sec-fetch-user"},
    {"server", Repeat::kKeepFirst},
    {"set-cookie", Repeat::kList},
    {"traceparent"},
    {"upgrade"},
    {"upgrade-insecure-requests"},
    {"user-agent", Repeat::kKeepFirst},
    {"vary"},
    {"via"},
    {"x-forwarded-for"},
    {"x-forwarded-host"},
    {"x-forwarded-proto"},
    {"x-powered-by"},
    {"x-real-ip"},
    {"x-request-id"},
};

// The index of `name`, in any case, or 0.
uint8_t fieldId(std::string_view name);

consteval uint8_t knownField(std::string_view name) {
  uint8_t id = 0;
  while (kKnownFields[id].name != name) id++;
  return id;
}

}  // namespace eddy::http

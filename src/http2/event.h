// What a connection has to tell its owner.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace eddy::http2 {

// A block of header fields, as received.
class Fields {
 public:
  struct Field {
    std::string_view name, value;
    bool isSensitive;
  };

  void add(Field field) {
    if (sizes_.empty()) {
      text_.reserve(512);
      sizes_.reserve(16);
    }
    text_.append(field.name).append(field.value);
    sizes_.push_back({field.name.size(), field.value.size(), field.isSensitive});
  }

  size_t count() const { return sizes_.size(); }
  size_t textSize() const { return text_.size(); }

  void forEach(auto&& visit) const {
    std::string_view rest = text_;
    for (const auto& [name, value, isSensitive] : sizes_) {
      visit(Field{rest.substr(0, name), rest.substr(name, value), isSensitive});
      rest.remove_prefix(name + value);
    }
  }

 private:
  struct Sizes {
    size_t name, value;
    bool isSensitive;
  };

  std::string text_;
  std::vector<Sizes> sizes_;
};

namespace event {

struct Headers {
  int32_t stream;
  uint8_t category, flags;
  Fields fields;
};
// The bytes lie in the input that was given to `receive`.
struct Data {
  int32_t stream;
  std::span<const uint8_t> bytes;
};
struct InputEnded {
  int32_t stream;
};
// All that was written to the stream has been framed.
struct Drained {
  int32_t stream;
};
struct WantsTrailers {
  int32_t stream;
};
struct Closed {
  int32_t stream;
  uint32_t code;
};
struct NotSent {
  int32_t stream;
  uint8_t frameType;
  uint32_t code;
};
struct Settings {
  bool isAck;
  std::vector<uint32_t> entries;  // Each id, then its value.
};
struct Ping {
  bool isAck;
  std::string payload;
};
struct Goaway {
  uint32_t code;
  int32_t lastStream;
  std::string data;
};
struct AltSvc {
  int32_t stream;
  std::string origin, value;
};
struct Origins {
  std::vector<std::string> origins;
};
// The connection cannot go on. `error` is nghttp2's.
struct Failed {
  int32_t error;
  bool tooManyInvalidFrames = false;
};

}  // namespace event

using Event = std::variant<event::Headers, event::Data, event::InputEnded, event::Drained, event::WantsTrailers,
                           event::Closed, event::NotSent, event::Settings, event::Ping, event::Goaway, event::AltSvc,
                           event::Origins, event::Failed>;

}  // namespace eddy::http2

#pragma once

#include <openssl/crypto.h>

#include <string>

#include "engine/convert.h"

namespace eddy::crypto {

// Bytes that may be secret: an own copy, wiped when it goes. `data()` is never null, as OpenSSL takes
// null to mean "not given".
class Octets {
 public:
  Octets() = default;
  explicit Octets(size_t size) : text_(size, '\0') {}
  explicit Octets(Bytes bytes) : text_(asText(bytes)) {}
  Octets(const Octets&) = default;
  Octets(Octets&&) = default;
  Octets& operator=(Octets other) {
    text_.swap(other.text_);
    return *this;
  }
  ~Octets() { OPENSSL_cleanse(text_.data(), text_.capacity()); }

  uint8_t* data() { return reinterpret_cast<uint8_t*>(text_.data()); }
  const uint8_t* data() const { return reinterpret_cast<const uint8_t*>(text_.data()); }
  const char* text() const { return text_.c_str(); }
  size_t size() const { return text_.size(); }
  bool empty() const { return text_.empty(); }
  void shrink(size_t size) { text_.resize(size); }
  operator Bytes() const { return {data(), size()}; }

 private:
  std::string text_;
};

// Octets as a result, which JavaScript gets as an ArrayBuffer.
struct Output : Octets {
  using Octets::Octets;
  Output(Octets octets) : Octets(std::move(octets)) {}
};

}  // namespace eddy::crypto

namespace eddy {

template <>
struct Convert<crypto::Output> : Convert<Bytes> {};

template <>
struct Convert<crypto::Octets> {
  static constexpr TsType kType{"ArrayBufferView | ArrayBufferLike"};
  static bool from(Realm& realm, Value value, crypto::Octets& out);
};

}  // namespace eddy

#pragma once

#include <openssl/params.h>

#include <string>
#include <vector>

#include "crypto/octets.h"

namespace eddy::crypto {

// The settings of an algorithm, under OpenSSL's names for them. From JavaScript they come as an object, in
// which a big number is `[itsBigEndianBytes]` and what is undefined is left out.
class Parameters {
 public:
  void add(std::string name, unsigned type, Octets value);
  bool read(Realm& realm, Value object);
  // Borrows from this object.
  std::vector<OSSL_PARAM> list() const;

 private:
  struct Entry {
    std::string name;
    unsigned type;
    Octets value;
  };

  std::vector<Entry> entries_;
};

}  // namespace eddy::crypto

namespace eddy {

template <>
struct Convert<crypto::Parameters> {
  static constexpr TsType kType{
      "Record<string, string | number | ArrayBufferView | ArrayBufferLike | [ArrayBufferView | ArrayBufferLike] | "
      "undefined>"};
  static bool from(Realm& realm, Value value, crypto::Parameters& out) { return out.read(realm, value); }
};

}  // namespace eddy

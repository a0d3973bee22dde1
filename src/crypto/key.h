#pragma once

#include "crypto/openssl.h"

namespace eddy::crypto {

// An asymmetric key. It never changes, so jobs and threads share it.
using Pkey = Counted<EVP_PKEY, EVP_PKEY_up_ref, EVP_PKEY_free>;

class Key final : public NativeObject {
 public:
  EDDY_CLASS(Key, NativeObject);

  Key(Realm& realm, Pkey pkey) : NativeObject(realm), pkey_(std::move(pkey)) {}

  const Pkey& pkey() const { return pkey_; }
  Twin share() override;

  // OpenSSL's name for the algorithm, such as "RSA-PSS".
  std::string algorithm() const;
  int32_t bits() const { return EVP_PKEY_get_bits(pkey_.get()); }
  bool equals(const Pkey& other) const;
  bool isValid(bool asPrivate) const;

  // One of the key's parameters, by OpenSSL's name for it. A number is big-endian.
  std::optional<Output> number(const std::string& name, std::optional<uint32_t> leastSize) const;
  std::optional<Output> bytes(const std::string& name) const;
  std::optional<std::string> text(const std::string& name) const;

 private:
  Pkey pkey_;
};

Result<Pkey> readPrivatePem(Bytes pem, const Octets* passphrase);
// Takes a NIST name, such as P-256, too.
Result<int> curveNid(const std::string& name);

}  // namespace eddy::crypto

namespace eddy {

template <>
struct Convert<crypto::Pkey> {
  static constexpr TsType kType{crypto::Key::kClass.name};
  static bool from(Realm& realm, Value value, crypto::Pkey& out) {
    crypto::Key* key = nullptr;
    if (fromJs(realm, value, key)) out = key->pkey();
    return key != nullptr;
  }
  static Value to(Realm& realm, crypto::Pkey pkey) {
    return toJs(realm, std::make_unique<crypto::Key>(realm, std::move(pkey)));
  }
};

}  // namespace eddy

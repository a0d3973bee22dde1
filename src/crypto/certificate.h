#pragma once

#include <openssl/x509.h>

#include "crypto/key.h"

namespace eddy::crypto {

using Cert = Counted<X509, X509_up_ref, X509_free>;

// Appends every certificate in PEM text, in order. Fails at the first one that is damaged.
Result<void> readEachCertificate(const Bio& pem, std::vector<Cert>& out);
// Fails too if there is none.
Result<std::vector<Cert>> readCertificates(Bytes pem);
std::string toPem(X509* certificate);

// The contents of a PKCS #12 file.
struct Identity {
  std::optional<Pkey> key;
  std::optional<Cert> certificate;
  std::vector<Cert> others;
  EDDY_RECORD(key, certificate, others)
};

Result<Identity> readPkcs12(Bytes der, const std::optional<Octets>& passphrase);

}  // namespace eddy::crypto

namespace eddy {

template <>
struct Convert<crypto::Cert> {
  static constexpr TsType kType{"Certificate"};
  static bool from(Realm& realm, Value value, crypto::Cert& out);
  static Value to(Realm& realm, crypto::Cert certificate);
};

}  // namespace eddy

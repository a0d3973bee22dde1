#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "crypto/certificate.h"

namespace eddy::tls {

using Store = crypto::Counted<X509_STORE, X509_STORE_up_ref, X509_STORE_free>;

// The authorities that a context trusts unless it is given its own. Reading them is slow, so it waits
// until a certificate must be verified.
class Trust {
 public:
  // The system's, and those of NODE_EXTRA_CA_CERTS.
  Trust() = default;
  explicit Trust(std::vector<crypto::Cert> chosen) : certificates_(std::move(chosen)) {}

  // What new contexts of the realm get.
  static const std::shared_ptr<Trust>& current(Realm& realm);

  const std::vector<crypto::Cert>& certificates();
  // Shared, so it must not be changed.
  X509_STORE* store();

 private:
  std::optional<std::vector<crypto::Cert>> certificates_;
  Store store_;
};

}  // namespace eddy::tls

#include "tls/trust.h"

#include <openssl/pem.h>

#include <cstdio>

namespace eddy::tls {
namespace {

using crypto::Cert;
using Certs = std::vector<Cert>;

// Where the families of Linux keep their bundle.
constexpr const char* kBundles[] = {"/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt",
                                    "/etc/ssl/ca-bundle.pem", "/etc/ssl/cert.pem"};

// Only the operator names these files, never the program, so they need no permission.
Result<void> readBundle(const char* path, Certs& out) {
  const crypto::Bio file(BIO_new_file(path, "r"));
  if (!file) return crypto::opensslError();
  return crypto::readEachCertificate(file, out);
}

const Certs& systemCertificates() {
  static const auto* const certificates = [] {
    auto* found = new Certs;
    const char* chosen = secure_getenv("SSL_CERT_FILE");
    if (chosen && readBundle(chosen, *found)) return found;
    std::ignore = std::ranges::any_of(kBundles, [&](const char* path) { return readBundle(path, *found).has_value(); });
    return found;
  }();
  return *certificates;
}

// Read as the process starts, so that a program that sets the variable changes nothing, as in Node.
const char* const kExtraPath = secure_getenv("NODE_EXTRA_CA_CERTS");

const Certs& extraCertificates() {
  static const auto* const certificates = [] {
    auto* found = new Certs;
    if (!kExtraPath || *kExtraPath == '\0') return found;
    if (const Result<void> outcome = readBundle(kExtraPath, *found); !outcome) {
      std::fprintf(stderr, "Warning: Ignoring extra certs from `%s`, load failed: %s\n", kExtraPath,
                   outcome.error().message.c_str());
    }
    return found;
  }();
  return *certificates;
}

struct DefaultTrust final : RealmState {
  explicit DefaultTrust(Realm&) { extraCertificates(); }

  std::shared_ptr<Trust> trust = std::make_shared<Trust>();
};

std::vector<std::string> asPem(const Certs& certificates) {
  std::vector<std::string> texts;
  for (const Cert& certificate : certificates) texts.push_back(crypto::toPem(certificate.get()));
  return texts;
}

std::vector<std::string> listSystem() { return asPem(systemCertificates()); }
std::vector<std::string> listExtra() { return asPem(extraCertificates()); }
std::vector<std::string> listDefault(Realm& realm) { return asPem(Trust::current(realm)->certificates()); }

Result<void> setDefault(Realm& realm, const std::vector<crypto::Octets>& texts) {
  Certs chosen;
  for (const crypto::Octets& pem : texts) EDDY_TRY(crypto::readEachCertificate(crypto::readerOf(pem), chosen));
  if (chosen.empty() && !texts.empty()) {
    return crypto::operationFailed("No valid certificates found in the provided array");
  }
  realm.state<DefaultTrust>().trust = std::make_shared<Trust>(std::move(chosen));
  return {};
}

}  // namespace

const std::shared_ptr<Trust>& Trust::current(Realm& realm) { return realm.state<DefaultTrust>().trust; }

const Certs& Trust::certificates() {
  if (!certificates_) {
    Certs& all = certificates_.emplace(systemCertificates());
    all.insert(all.end(), extraCertificates().begin(), extraCertificates().end());
  }
  return *certificates_;
}

X509_STORE* Trust::store() {
  if (!store_) {
    store_ = Store(X509_STORE_new());
    for (const Cert& certificate : certificates()) X509_STORE_add_cert(store_.get(), certificate.get());
  }
  return store_.get();
}

EDDY_MODULE(tls_trust, crypto::kStartsOpenSsl, bind::function<&listSystem>("systemAuthorities()"),
            bind::function<&listExtra>("extraAuthorities()"), bind::function<&listDefault>("defaultAuthorities()"),
            bind::function<&setDefault>("setDefaultAuthorities(texts)"));

}  // namespace eddy::tls

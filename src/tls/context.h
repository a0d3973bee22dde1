#pragma once

#include <openssl/ssl.h>

#include "crypto/certificate.h"
#include "tls/trust.h"

namespace eddy::tls {

using crypto::Octets;

// What many connections share: an identity, whom they trust, and what they will negotiate.
class TlsContext final : public NativeObject {
 public:
  EDDY_CLASS(TlsContext, NativeObject);
  using Native = crypto::Owned<SSL_CTX, SSL_CTX_free>;

  TlsContext(Realm& realm, Native context) : NativeObject(realm), context_(std::move(context)) {}
  static Result<std::unique_ptr<TlsContext>> make(Realm& realm, int32_t minVersion, int32_t maxVersion);

  SSL_CTX* get() const { return context_.get(); }
  // Before a peer is verified.
  void loadTrust();

  void addOptions(uint64_t options) { SSL_CTX_set_options(get(), options); }
  Result<void> setCiphers(const std::string& suites, const std::string& olderCiphers);
  Result<void> setSignatureAlgorithms(const std::string& list);
  Result<void> setGroups(const std::string& list);
  // Returns the size of the prime, or 0 if OpenSSL is left to choose.
  Result<int32_t> setDhParameters(const std::optional<Octets>& pem);
  Result<void> setCompression(std::vector<int32_t> algorithms);

  Result<void> setKey(const Octets& pem, const std::optional<Octets>& passphrase);
  Result<void> setChain(const Octets& pem);
  Result<void> loadPkcs12(const Octets& der, const std::optional<Octets>& passphrase);
  std::optional<crypto::Output> certificate() const;
  std::optional<crypto::Output> issuer();

  void trustDefaults() { defaults_ = Trust::current(realm()); }
  void addAuthorities(const Octets& pem);
  Result<void> addRevocations(const Octets& pem);
  void allowPartialChains();

  Result<void> setSessionScope(const Octets& scope);
  Bytes sessionScope() const { return sessionScope_; }
  void setSessionTimeout(int32_t seconds) { SSL_CTX_set_timeout(get(), seconds); }
  Result<void> setTicketKeys(const Octets& keys);
  crypto::Output ticketKeys() const { return ticketKeys_; }

 private:
  Result<void> useChain(const crypto::Cert& leaf, std::span<const crypto::Cert> issuers);
  void addAuthority(const crypto::Cert& certificate);
  X509_STORE* ownStore();

  Native context_;
  std::shared_ptr<Trust> defaults_;  // Set while the context trusts exactly these.
  Octets sessionScope_;
  Octets ticketKeys_;
};

}  // namespace eddy::tls

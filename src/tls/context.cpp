#include "tls/context.h"

#include <openssl/pem.h>
#include <openssl/rand.h>

#include "tls/session.h"

namespace eddy::tls {
namespace {

using namespace crypto;

constexpr size_t kTicketKeysSize = 48;
constexpr size_t kTicketNameSize = 16;

Result<void> check(long status) {
  if (status <= 0) return opensslError();
  ERR_clear_error();
  return {};
}

// Node gives only the reason here.
Failure pkcs12Error(const Error& error) {
  if (error.message.ends_with("::unsupported")) {
    return failure("ERR_CRYPTO_UNSUPPORTED_OPERATION", "Unsupported PKCS12 PFX data");
  }
  return failure("", error.message.substr(error.message.rfind(':') + 1));
}

Result<std::vector<std::string>> cipherNames() {
  const TlsContext::Native context(SSL_CTX_new(TLS_method()));
  if (!context) return opensslError();
  SSL_CTX_set_ciphersuites(context.get(),
                           "TLS_AES_256_GCM_SHA384:TLS_CHACHA20_POLY1305_SHA256:TLS_AES_128_GCM_SHA256:"
                           "TLS_AES_128_CCM_8_SHA256:TLS_AES_128_CCM_SHA256");
  const STACK_OF(SSL_CIPHER)* ciphers = SSL_CTX_get_ciphers(context.get());
  std::vector<std::string> names(std::max(sk_SSL_CIPHER_num(ciphers), 0));
  for (int i = 0; std::string& name : names) name = SSL_CIPHER_get_name(sk_SSL_CIPHER_value(ciphers, i++));
  return names;
}

std::vector<std::tuple<const char*, int32_t>> compressionAlgorithms() {
  return {
#ifndef OPENSSL_NO_ZLIB
      {"zlib", TLSEXT_comp_cert_zlib},
#endif
#ifndef OPENSSL_NO_BROTLI
      {"brotli", TLSEXT_comp_cert_brotli},
#endif
#ifndef OPENSSL_NO_ZSTD
      {"zstd", TLSEXT_comp_cert_zstd},
#endif
  };
}

}  // namespace

Result<std::unique_ptr<TlsContext>> TlsContext::make(Realm& realm, int32_t minVersion, int32_t maxVersion) {
  Native native(SSL_CTX_new(TLS_method()));
  if (!native) return opensslError();
  SSL_CTX* raw = native.get();
  // lib/ limits how often a client may renegotiate.
  SSL_CTX_set_options(raw, SSL_OP_NO_SSLv3 | SSL_OP_ALLOW_CLIENT_RENEGOTIATION);
  SSL_CTX_set_mode(raw, SSL_MODE_RELEASE_BUFFERS);
  SSL_CTX_set_read_ahead(raw, 1);
  SSL_CTX_set_session_cache_mode(raw, SSL_SESS_CACHE_BOTH | SSL_SESS_CACHE_NO_INTERNAL | SSL_SESS_CACHE_NO_AUTO_CLEAR);
  EDDY_TRY(check(SSL_CTX_set_min_proto_version(raw, minVersion) && SSL_CTX_set_max_proto_version(raw, maxVersion)));
  TlsSession::installCallbacks(raw);
  auto context = std::make_unique<TlsContext>(realm, std::move(native));
  Octets keys(kTicketKeysSize);
  EDDY_TRY(check(RAND_priv_bytes(keys.data(), kTicketKeysSize)));
  EDDY_TRY(context->setTicketKeys(keys));
  return context;
}

Result<void> TlsContext::setCiphers(const std::string& suites, const std::string& olderCiphers) {
  if (!suites.empty()) EDDY_TRY(check(SSL_CTX_set_ciphersuites(get(), suites.c_str())));
  // OpenSSL empties the list as asked, and then calls that a failure.
  return check(SSL_CTX_set_cipher_list(get(), olderCiphers.c_str()) == 1 || olderCiphers.empty());
}

Result<void> TlsContext::setSignatureAlgorithms(const std::string& list) {
  return check(SSL_CTX_set1_sigalgs_list(get(), list.c_str()));
}

Result<void> TlsContext::setGroups(const std::string& list) {
  if (SSL_CTX_set1_groups_list(get(), list.c_str()) == 1) return {};
  return operationFailed("Failed to set ECDH curve");
}

Result<int32_t> TlsContext::setDhParameters(const std::optional<Octets>& pem) {
  const ErrorSweeper sweeper;
  if (!pem) SSL_CTX_set_dh_auto(get(), 1);
  Pkey parameters(pem ? PEM_read_bio_Parameters(readerOf(*pem).get(), nullptr) : nullptr);
  if (!parameters) return 0;
  const int bits = EVP_PKEY_get_bits(parameters.get());
  if (bits < 1024) return typeError("ERR_INVALID_ARG_VALUE", "DH parameter is less than 1024 bits");
  if (SSL_CTX_set0_tmp_dh_pkey(get(), parameters.get()) != 1) return operationFailed("Error setting temp DH parameter");
  parameters.release();
  return bits;
}

Result<void> TlsContext::setCompression(std::vector<int32_t> algorithms) {
  return check(SSL_CTX_set1_cert_comp_preference(get(), algorithms.data(), algorithms.size()));
}

Result<void> TlsContext::setKey(const Octets& pem, const std::optional<Octets>& passphrase) {
  const Octets secret = passphrase.value_or(Octets());
  return readPrivatePem(pem, &secret).and_then([&](const Pkey& key) {
    return check(SSL_CTX_use_PrivateKey(get(), key.get()));
  });
}

Result<void> TlsContext::useChain(const Cert& leaf, std::span<const Cert> issuers) {
  EDDY_TRY(check(SSL_CTX_use_certificate(get(), leaf.get()) && SSL_CTX_clear_chain_certs(get())));
  for (const Cert& each : issuers) EDDY_TRY(check(SSL_CTX_add1_chain_cert(get(), each.get())));
  return {};
}

Result<void> TlsContext::setChain(const Octets& pem) {
  return readCertificates(pem).and_then(
      [&](const std::vector<Cert>& chain) { return useChain(chain.front(), std::span(chain).subspan(1)); });
}

Result<void> TlsContext::loadPkcs12(const Octets& der, const std::optional<Octets>& passphrase) {
  const Result<Identity> identity = readPkcs12(der, passphrase);
  if (!identity) return pkcs12Error(identity.error());
  const auto& [key, leaf, others] = *identity;
  if (!key) return operationFailed("Unable to load private key from PFX data");
  if (!leaf) return operationFailed("Unable to load PFX certificate");
  EDDY_TRY(useChain(*leaf, others));
  for (const Cert& each : others) addAuthority(each);
  return check(SSL_CTX_use_PrivateKey(get(), key->get()));
}

std::optional<Output> TlsContext::certificate() const {
  X509* leaf = SSL_CTX_get0_certificate(get());
  return leaf ? std::optional<Output>(toDer(i2d_X509, leaf)) : std::nullopt;
}

std::optional<Output> TlsContext::issuer() {
  X509* leaf = SSL_CTX_get0_certificate(get());
  if (!leaf) return std::nullopt;
  STACK_OF(X509)* chain = nullptr;
  SSL_CTX_get0_chain_certs(get(), static_cast<void*>(&chain));
  loadTrust();
  const Cert found = findIssuer(leaf, chain, SSL_CTX_get_cert_store(get()));
  return found ? std::optional<Output>(toDer(i2d_X509, found.get())) : std::nullopt;
}

void TlsContext::loadTrust() {
  if (defaults_ && SSL_CTX_get_cert_store(get()) != defaults_->store()) {
    SSL_CTX_set1_cert_store(get(), defaults_->store());
  }
}

X509_STORE* TlsContext::ownStore() {
  if (const std::shared_ptr<Trust> defaults = std::exchange(defaults_, nullptr)) {
    SSL_CTX_set1_cert_store(get(), Trust(defaults->certificates()).store());
  }
  return SSL_CTX_get_cert_store(get());
}

void TlsContext::addAuthority(const Cert& certificate) {
  X509_STORE_add_cert(ownStore(), certificate.get());
  SSL_CTX_add_client_CA(get(), certificate.get());
}

// What follows a damaged certificate is passed over, as in Node. That can only mean less trust.
void TlsContext::addAuthorities(const Octets& pem) {
  std::vector<Cert> certificates;
  std::ignore = readEachCertificate(readerOf(pem), certificates);
  for (const Cert& each : certificates) addAuthority(each);
}

Result<void> TlsContext::addRevocations(const Octets& pem) {
  const ErrorSweeper sweeper;
  const Bio reader = readerOf(pem);
  size_t count = 0;
  while (const Owned<X509_CRL, X509_CRL_free> list{
      PEM_read_bio_X509_CRL(reader.get(), nullptr, supplyPassphrase, nullptr)}) {
    count += X509_STORE_add_crl(ownStore(), list.get());
  }
  if (count == 0) return operationFailed("Failed to parse CRL");
  return check(X509_STORE_set_flags(ownStore(), X509_V_FLAG_CRL_CHECK | X509_V_FLAG_CRL_CHECK_ALL));
}

void TlsContext::allowPartialChains() { X509_STORE_set_flags(ownStore(), X509_V_FLAG_PARTIAL_CHAIN); }

Result<void> TlsContext::setSessionScope(const Octets& scope) {
  sessionScope_ = scope;
  return check(SSL_CTX_set_session_id_context(get(), scope.data(), scope.size()));
}

// OpenSSL wants a name and two keys of 32 bytes, so they are stretched from the 32 that follow the name.
Result<void> TlsContext::setTicketKeys(const Octets& keys) {
  if (keys.size() != kTicketKeysSize)
    return typeError("ERR_INVALID_ARG_VALUE", "Session ticket keys must be a 48-byte buffer");
  Octets stretched(kTicketNameSize + 64);
  std::copy_n(keys.data(), kTicketNameSize, stretched.data());
  EDDY_TRY(check(
      EVP_Q_digest(nullptr, "SHA512", nullptr, keys.data(), keys.size(), stretched.data() + kTicketNameSize, nullptr)));
  ticketKeys_ = keys;
  return check(SSL_CTX_set_tlsext_ticket_keys(get(), stretched.data(), stretched.size()));
}

constexpr bind::Member kContext[] = {
    bind::factory<&TlsContext::make>("(minVersion, maxVersion)"),
    bind::method<&TlsContext::addOptions>("addOptions(options)"),
    bind::method<&TlsContext::setCiphers>("setCiphers(suites, olderCiphers)"),
    bind::method<&TlsContext::setSignatureAlgorithms>("setSignatureAlgorithms(list)"),
    bind::method<&TlsContext::setGroups>("setGroups(list)"),
    bind::method<&TlsContext::setDhParameters>("setDhParameters(pem)"),
    bind::method<&TlsContext::setCompression>("setCompression(algorithms)"),
    bind::method<&TlsContext::setKey>("useKey(pem, passphrase)"),
    bind::method<&TlsContext::setChain>("useChain(pem)"),
    bind::method<&TlsContext::loadPkcs12>("usePkcs12(der, passphrase)"),
    bind::method<&TlsContext::certificate>("certificate()"),
    bind::method<&TlsContext::issuer>("issuer()"),
    bind::method<&TlsContext::trustDefaults>("trustDefaults()"),
    bind::method<&TlsContext::addAuthorities>("addAuthorities(pem)"),
    bind::method<&TlsContext::addRevocations>("addRevocations(pem)"),
    bind::method<&TlsContext::allowPartialChains>("allowPartialChains()"),
    bind::method<&TlsContext::setSessionScope>("setSessionScope(scope)"),
    bind::method<&TlsContext::setSessionTimeout>("setSessionTimeout(seconds)"),
    bind::method<&TlsContext::setTicketKeys>("setTicketKeys(keys)"),
    bind::method<&TlsContext::ticketKeys>("ticketKeys()"),
};

using enum OptionSpec::Kind;

EDDY_OPTIONS({"--tls-cipher-list", kValue, "the ciphers that TLS offers by default", "LIST"},
             {"--tls-keylog", kValue, "append the secrets of TLS connections to this file", "FILE"},
             {"--tls-min-v1.0", kSwitch, "the oldest TLS to accept; also v1.1, v1.2 (default) and v1.3"},
             {"--tls-min-v1.1"}, {"--tls-min-v1.2"}, {"--tls-min-v1.3"},
             {"--tls-max-v1.2", kSwitch, "the newest TLS to offer; also v1.3 (default)"}, {"--tls-max-v1.3"},
             {"--trace-tls", kSwitch, "print TLS messages to stderr"},
             // The system's store is the only one there is.
             {"--use-system-ca"}, {"--use-openssl-ca"}, {"--use-bundled-ca"});

EDDY_MODULE(tls_context, kStartsOpenSsl, bind::type<TlsContext>(kContext),
            bind::function<&cipherNames>("tlsCipherNames()"),
            bind::function<&compressionAlgorithms>("compressionAlgorithms()"));

}  // namespace eddy::tls

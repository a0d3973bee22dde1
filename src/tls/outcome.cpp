// What a handshake agreed on, and what it showed of the peer.
#include <openssl/x509v3.h>

#include "buffer/encoding.h"
#include "tls/session.h"

namespace eddy::tls {
namespace {

using namespace crypto;

constexpr size_t kLongestChain = 100;

const char* verdictCode(long verdict) {
#define CODE(name)        \
  case X509_V_ERR_##name: \
    return #name;
  // clang-format off
  switch (verdict) {
    CODE(UNABLE_TO_GET_ISSUER_CERT) CODE(UNABLE_TO_GET_CRL) CODE(UNABLE_TO_DECRYPT_CERT_SIGNATURE)
    CODE(UNABLE_TO_DECRYPT_CRL_SIGNATURE) CODE(UNABLE_TO_DECODE_ISSUER_PUBLIC_KEY) CODE(CERT_SIGNATURE_FAILURE)
    CODE(CRL_SIGNATURE_FAILURE) CODE(CERT_NOT_YET_VALID) CODE(CERT_HAS_EXPIRED) CODE(CRL_NOT_YET_VALID)
    CODE(CRL_HAS_EXPIRED) CODE(ERROR_IN_CERT_NOT_BEFORE_FIELD) CODE(ERROR_IN_CERT_NOT_AFTER_FIELD)
    CODE(ERROR_IN_CRL_LAST_UPDATE_FIELD) CODE(ERROR_IN_CRL_NEXT_UPDATE_FIELD) CODE(OUT_OF_MEM)
    CODE(DEPTH_ZERO_SELF_SIGNED_CERT) CODE(SELF_SIGNED_CERT_IN_CHAIN) CODE(UNABLE_TO_GET_ISSUER_CERT_LOCALLY)
    CODE(UNABLE_TO_VERIFY_LEAF_SIGNATURE) CODE(CERT_CHAIN_TOO_LONG) CODE(CERT_REVOKED) CODE(INVALID_CA)
    CODE(PATH_LENGTH_EXCEEDED) CODE(INVALID_PURPOSE) CODE(CERT_UNTRUSTED) CODE(CERT_REJECTED) CODE(HOSTNAME_MISMATCH)
    default: return "UNSPECIFIED";
  }
  // clang-format on
#undef CODE
}

std::string signerName(int nid) {
  switch (nid) {
    case EVP_PKEY_RSA:
      return "RSA";
    case EVP_PKEY_RSA_PSS:
      return "RSA-PSS";
    case EVP_PKEY_EC:
      return "ECDSA";
    case EVP_PKEY_ED25519:
      return "Ed25519";
    case EVP_PKEY_ED448:
      return "Ed448";
    default:
      return nid == NID_undef || !OBJ_nid2sn(nid) ? "UNDEF" : OBJ_nid2sn(nid);
  }
}

std::optional<Output> unlessEmpty(Bytes bytes) { return bytes.empty() ? std::nullopt : std::optional(Output(bytes)); }

}  // namespace

Cert findIssuer(X509* certificate, STACK_OF(X509) * chain, X509_STORE* store) {
  const ErrorSweeper sweeper;
  for (int i = 0; i < sk_X509_num(chain); i++) {
    if (X509_check_issued(sk_X509_value(chain, i), certificate) == X509_V_OK)
      return Cert::share(sk_X509_value(chain, i));
  }
  const Owned<X509_STORE_CTX, X509_STORE_CTX_free> search(store ? X509_STORE_CTX_new() : nullptr);
  X509* issuer = nullptr;
  if (!search || X509_STORE_CTX_init(search.get(), store, nullptr, nullptr) != 1) return {};
  return Cert(X509_STORE_CTX_get1_issuer(&issuer, search.get(), certificate) == 1 ? issuer : nullptr);
}

std::optional<Error> TlsSession::verificationError() const {
  long verdict = SSL_get_verify_result(ssl());
  if (!SSL_get0_peer_certificate(ssl())) {
    // A shared key stands in for a certificate. TLS 1.3 reports that it was used as a resumption.
    const SSL_CIPHER* suite = SSL_get_current_cipher(ssl());
    const bool isByKey = (suite && SSL_CIPHER_get_auth_nid(suite) == NID_auth_psk) || (hasSharedKey_ && isResumed());
    verdict = isByKey ? X509_V_OK : X509_V_ERR_UNABLE_TO_GET_ISSUER_CERT;
  }
  if (verdict == X509_V_OK) return std::nullopt;
  return failure(verdictCode(verdict), X509_verify_cert_error_string(verdict)).error();
}

// The peer's certificate, then each issuer that is known.
std::vector<Cert> TlsSession::peerChain(bool withTrusted) const {
  std::vector<Cert> chain;
  X509_STORE* store = withTrusted ? SSL_CTX_get_cert_store(SSL_get_SSL_CTX(ssl())) : nullptr;
  Cert next = Cert::share(SSL_get0_peer_certificate(ssl()));
  const auto isNext = [&](const Cert& seen) { return X509_cmp(seen.get(), next.get()) == 0; };
  while (next && chain.size() < kLongestChain && std::ranges::none_of(chain, isNext)) {
    next = findIssuer(chain.emplace_back(std::move(next)).get(), SSL_get_peer_cert_chain(ssl()), store);
  }
  return chain;
}

std::optional<Cert> TlsSession::ownCertificate() const {
  X509* own = SSL_get_certificate(ssl());
  return own ? std::optional(Cert::share(own)) : std::nullopt;
}

std::optional<std::tuple<const char*, const char*, const char*>> TlsSession::cipher() const {
  const SSL_CIPHER* suite = SSL_get_current_cipher(ssl());
  if (!suite) return std::nullopt;
  return std::tuple(SSL_CIPHER_get_name(suite), SSL_CIPHER_standard_name(suite), SSL_CIPHER_get_version(suite));
}

std::optional<Latin1> TlsSession::protocol() const {
  const uint8_t* name = nullptr;
  unsigned size = 0;
  SSL_get0_alpn_selected(ssl(), &name, &size);
  return size > 0 ? std::optional(Latin1{asText({name, size})}) : std::nullopt;
}

TlsSession::Text TlsSession::serverName() const {
  const char* name = SSL_get_servername(ssl(), TLSEXT_NAMETYPE_host_name);
  return name ? Text(name) : std::nullopt;
}

std::optional<Output> TlsSession::sessionData() const {
  SSL_SESSION* session = current();
  return session ? unlessEmpty(toDer(i2d_SSL_SESSION, session)) : std::nullopt;
}

std::optional<Output> TlsSession::ticket() const {
  const uint8_t* data = nullptr;
  size_t size = 0;
  if (const SSL_SESSION* session = current()) SSL_SESSION_get0_ticket(session, &data, &size);
  return unlessEmpty({data, size});
}

std::optional<Output> TlsSession::finishedMessage(bool ofPeer) const {
  std::array<uint8_t, EVP_MAX_MD_SIZE> message;
  const size_t size = (ofPeer ? SSL_get_peer_finished : SSL_get_finished)(ssl(), message.data(), message.size());
  return unlessEmpty(Bytes(message).first(std::min(size, message.size())));
}

std::optional<Pkey> TlsSession::peerEphemeralKey() const {
  EVP_PKEY* key = nullptr;
  return SSL_get_peer_tmp_key(ssl(), static_cast<void*>(&key)) == 1 ? std::optional(Pkey(key)) : std::nullopt;
}

TlsSession::Text TlsSession::groupName() const {
  const char* name = SSL_get_session(ssl()) ? SSL_get0_group_name(ssl()) : nullptr;
  return name ? Text(name) : std::nullopt;
}

std::vector<std::string> TlsSession::sharedSignatureAlgorithms() const {
  std::vector<std::string> names;
  int signer = 0;
  int hash = 0;
  for (int i = 0; SSL_get_shared_sigalgs(ssl(), i, &signer, &hash, nullptr, nullptr, nullptr) > 0; i++) {
    names.push_back(signerName(signer) + "+" + signerName(hash));
  }
  return names;
}

Result<OwnedBytes> TlsSession::exportKey(uint32_t size, const std::string& label,
                                         const std::optional<Octets>& context) const {
  OwnedBytes key;
  if (!key.resize(size)) return outOfMemory();
  const Bytes given = context ? Bytes(*context) : Bytes();
  if (SSL_export_keying_material(ssl(), key.data(), size, label.data(), label.size(), given.data(), given.size(),
                                 context.has_value()) != 1) {
    return opensslError();
  }
  return key;
}

}  // namespace eddy::tls

// OpenSSL as a whole: its algorithms, constants and process-wide settings.
// The constants for engines and for checks of Diffie-Hellman parameters are deprecated.
#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/conf.h>
#include <openssl/dh.h>
#include <openssl/ec.h>
#include <openssl/engine.h>
#include <openssl/provider.h>
#include <openssl/rsa.h>
#include <openssl/ssl.h>

#include "crypto/openssl.h"
#include "io/gate.h"

namespace eddy::crypto {
namespace {

using Names = std::vector<std::string>;

void addName(const char* name, void* names) { static_cast<Names*>(names)->emplace_back(name); }

// The names of signature algorithms, and other aliases that providers do not list.
Names digestAliases() {
  startOpenSsl();
  Names names;
  EVP_MD_do_all([](const EVP_MD*, const char* name, const char*, void* out) { addName(name, out); }, &names);
  std::erase_if(names, [](const std::string& name) { return !findDigest(name); });
  return names;
}

Names digestNames() {
  startOpenSsl();
  Names names;
  EVP_MD_do_all_provided(nullptr, [](EVP_MD* type, void* out) { EVP_MD_names_do_all(type, addName, out); }, &names);
  return names;
}

Names cipherNames() {
  startOpenSsl();
  Names names;
  const auto addUsable = [](EVP_CIPHER* type, void* out) {
    // Those that are stitched to a MAC serve only TLS.
    if (!std::string_view(EVP_CIPHER_get0_name(type)).contains("HMAC")) EVP_CIPHER_names_do_all(type, addName, out);
  };
  EVP_CIPHER_do_all_provided(nullptr, addUsable, &names);
  return names;
}

Names macNames() {
  startOpenSsl();
  Names names;
  EVP_MAC_do_all_provided(nullptr, [](EVP_MAC* type, void* out) { EVP_MAC_names_do_all(type, addName, out); }, &names);
  return names;
}

Names curveNames() {
  startOpenSsl();
  std::vector<EC_builtin_curve> curves(EC_get_builtin_curves(nullptr, 0));
  EC_get_builtin_curves(curves.data(), curves.size());
  Names names;
  for (const EC_builtin_curve& curve : curves) names.emplace_back(OBJ_nid2sn(curve.nid));
  return names;
}

Result<void> loadConfiguration(const std::string& path, bool isShared) {
  EDDY_TRY(gate::admit(gate::Right::kRead, path));
  startOpenSsl();
  if (CONF_modules_load_file(path.c_str(), isShared ? "openssl_conf" : "nodejs_conf",
                             CONF_MFLAGS_IGNORE_MISSING_FILE) <= 0)
    return opensslError();
  return {};
}

Result<void> loadLegacyProvider() {
  startOpenSsl();
  if (!OSSL_PROVIDER_try_load(nullptr, "legacy", 1)) return opensslError();
  return {};
}

bool isFipsOn() {
  startOpenSsl();
  return EVP_default_properties_is_fips_enabled(nullptr) == 1;
}

Result<void> setFipsOn(bool on) {
  startOpenSsl();
  if (EVP_default_properties_enable_fips(nullptr, on) != 1) return opensslError();
  return {};
}

bool startSecureHeap(size_t size, size_t leastBlock) {
  startOpenSsl();
  const bool isValid = std::has_single_bit(size) && std::has_single_bit(leastBlock) && leastBlock < size;
  return isValid && CRYPTO_secure_malloc_init(size, leastBlock) != 0;
}

size_t secureHeapUsed() { return CRYPTO_secure_malloc_initialized() ? CRYPTO_secure_used() : 0; }

#define ROW(name) {#name, static_cast<double>(name)}
constexpr std::pair<const char*, double> kConstants[] = {
    ROW(OPENSSL_VERSION_NUMBER),
    ROW(SSL_OP_ALL),
    ROW(SSL_OP_ALLOW_NO_DHE_KEX),
    ROW(SSL_OP_ALLOW_UNSAFE_LEGACY_RENEGOTIATION),
    ROW(SSL_OP_CIPHER_SERVER_PREFERENCE),
    ROW(SSL_OP_CISCO_ANYCONNECT),
    ROW(SSL_OP_COOKIE_EXCHANGE),
    ROW(SSL_OP_CRYPTOPRO_TLSEXT_BUG),
    ROW(SSL_OP_DONT_INSERT_EMPTY_FRAGMENTS),
    ROW(SSL_OP_LEGACY_SERVER_CONNECT),
    ROW(SSL_OP_NO_COMPRESSION),
    ROW(SSL_OP_NO_ENCRYPT_THEN_MAC),
    ROW(SSL_OP_NO_QUERY_MTU),
    ROW(SSL_OP_NO_RENEGOTIATION),
    ROW(SSL_OP_NO_SESSION_RESUMPTION_ON_RENEGOTIATION),
    ROW(SSL_OP_NO_SSLv2),
    ROW(SSL_OP_NO_SSLv3),
    ROW(SSL_OP_NO_TICKET),
    ROW(SSL_OP_NO_TLSv1),
    ROW(SSL_OP_NO_TLSv1_1),
    ROW(SSL_OP_NO_TLSv1_2),
    ROW(SSL_OP_NO_TLSv1_3),
    ROW(SSL_OP_PRIORITIZE_CHACHA),
    ROW(SSL_OP_TLS_ROLLBACK_BUG),
    ROW(ENGINE_METHOD_RSA),
    ROW(ENGINE_METHOD_DSA),
    ROW(ENGINE_METHOD_DH),
    ROW(ENGINE_METHOD_RAND),
    ROW(ENGINE_METHOD_EC),
    ROW(ENGINE_METHOD_CIPHERS),
    ROW(ENGINE_METHOD_DIGESTS),
    ROW(ENGINE_METHOD_PKEY_METHS),
    ROW(ENGINE_METHOD_PKEY_ASN1_METHS),
    ROW(ENGINE_METHOD_ALL),
    ROW(ENGINE_METHOD_NONE),
    ROW(DH_CHECK_P_NOT_SAFE_PRIME),
    ROW(DH_CHECK_P_NOT_PRIME),
    ROW(DH_UNABLE_TO_CHECK_GENERATOR),
    ROW(DH_NOT_SUITABLE_GENERATOR),
    ROW(RSA_PKCS1_PADDING),
    {"RSA_SSLV23_PADDING", 2},
    ROW(RSA_NO_PADDING),
    ROW(RSA_PKCS1_OAEP_PADDING),
    ROW(RSA_X931_PADDING),
    ROW(RSA_PKCS1_PSS_PADDING),
    ROW(RSA_PSS_SALTLEN_DIGEST),
    ROW(RSA_PSS_SALTLEN_MAX_SIGN),
    ROW(RSA_PSS_SALTLEN_AUTO),
    ROW(TLS1_VERSION),
    ROW(TLS1_1_VERSION),
    ROW(TLS1_2_VERSION),
    ROW(TLS1_3_VERSION),
    ROW(POINT_CONVERSION_COMPRESSED),
    ROW(POINT_CONVERSION_UNCOMPRESSED),
    ROW(POINT_CONVERSION_HYBRID),
};
#undef ROW

std::vector<std::tuple<const char*, double>> constants() { return {std::begin(kConstants), std::end(kConstants)}; }

}  // namespace

using enum OptionSpec::Kind;

EDDY_OPTIONS({"--openssl-config", kValue, "read OpenSSL's settings from this file", "FILE"},
             {"--openssl-legacy-provider", kSwitch, "enable old algorithms such as MD4 and RC4"},
             {"--openssl-shared-config"}, {"--secure-heap", kValue}, {"--secure-heap-min", kValue});

EDDY_MODULE(crypto_library, bind::function<&digestAliases>("digestAliases()"),
            bind::function<&digestNames>("digestNames()"), bind::function<&cipherNames>("cipherNames()"),
            bind::function<&macNames>("macNames()"), bind::function<&curveNames>("curveNames()"),
            bind::function<&loadConfiguration>("loadConfiguration(path, isShared)"),
            bind::function<&loadLegacyProvider>("loadLegacyProvider()"), bind::function<&isFipsOn>("isFipsOn()"),
            bind::function<&setFipsOn>("setFipsOn(on)"),
            bind::function<&startSecureHeap>("startSecureHeap(size, leastBlock)"),
            bind::function<&secureHeapUsed>("secureHeapBytes()"), bind::function<&constants>("opensslConstants()"));

}  // namespace eddy::crypto

#include "crypto/openssl.h"

#include <openssl/conf.h>
#include <openssl/provider.h>
#include <openssl/ssl.h>

#include <climits>

namespace eddy {

bool Convert<crypto::Octets>::from(Realm& realm, Value value, crypto::Octets& out) {
  bind::Argument<Bytes> argument;
  if (!argument.read(realm, value)) return false;
  if (argument.get().size() > INT_MAX) {  // OpenSSL counts most sizes in an int.
    realm.throwError(rangeError("ERR_OUT_OF_RANGE", "buffer is too big").error());
    return false;
  }
  out = crypto::Octets(argument.get());
  return true;
}

}  // namespace eddy

namespace eddy::crypto {
namespace {

// The part of an error's code that names its library. Those of later OpenSSL releases have none.
std::string_view codePrefix(int library) {
  static constexpr std::pair<int, std::string_view> kPrefixes[] = {
      {ERR_LIB_SYS, "OSSL_SYS_"},   {ERR_LIB_BN, "OSSL_BN_"},         {ERR_LIB_RSA, "OSSL_RSA_"},
      {ERR_LIB_DH, "OSSL_DH_"},     {ERR_LIB_EVP, "OSSL_EVP_"},       {ERR_LIB_OBJ, "OSSL_OBJ_"},
      {ERR_LIB_PEM, "OSSL_PEM_"},   {ERR_LIB_DSA, "OSSL_DSA_"},       {ERR_LIB_X509, "OSSL_X509_"},
      {ERR_LIB_ASN1, "OSSL_ASN1_"}, {ERR_LIB_CONF, "OSSL_CONF_"},     {ERR_LIB_CRYPTO, "OSSL_CRYPTO_"},
      {ERR_LIB_EC, "OSSL_EC_"},     {ERR_LIB_BIO, "OSSL_BIO_"},       {ERR_LIB_X509V3, "OSSL_X509V3_"},
      {ERR_LIB_RAND, "OSSL_RAND_"}, {ERR_LIB_PKCS12, "OSSL_PKCS12_"}, {ERR_LIB_SSL, "SSL_"},
  };
  const auto* found = std::ranges::find(kPrefixes, library, &std::pair<int, std::string_view>::first);
  return found == std::end(kPrefixes) ? "OSSL_" : found->second;
}

std::string describe(unsigned long error) {
  std::array<char, 256> text;
  ERR_error_string_n(error, text.data(), text.size());
  return text.data();
}

bool hasNul(const std::string& name) { return name.contains('\0'); }

Failure takeErrors(const char* fallback, const char* prefix) {
  const unsigned long oldest = ERR_get_error();
  if (oldest == 0) return operationFailed(fallback);
  Error error{.message = describe(oldest)};
  std::vector<std::string> later;
  while (const unsigned long next = ERR_get_error()) later.insert(later.begin(), describe(next));
  if (!later.empty()) error.properties.emplace_back("opensslErrorStack", std::move(later));
  if (const char* library = ERR_lib_error_string(oldest)) error.properties.emplace_back("library", library);
  if (const char* reason = ERR_reason_error_string(oldest)) {
    std::string code = std::string("ERR_").append(prefix ? prefix : codePrefix(ERR_GET_LIB(oldest))).append(reason);
    for (char& letter : code) letter = letter == ' ' ? '_' : static_cast<char>(std::toupper(letter));
    error.properties.emplace_back("reason", reason);
    error.properties.emplace_back("code", std::move(code));
  }
  return Failure(std::move(error));
}

}  // namespace

const char* startOpenSsl() {
  static const char* const version = [] {
    // Threads of the pool are never joined, so OpenSSL must outlive them.
    OPENSSL_init_crypto(OPENSSL_INIT_NO_LOAD_CONFIG | OPENSSL_INIT_NO_ATEXIT, nullptr);
    const char* modules = secure_getenv("OPENSSL_MODULES");
    OSSL_PROVIDER_set_default_search_path(nullptr, modules ? modules : "/usr/lib/x86_64-linux-gnu/ossl-modules");
    return OpenSSL_version(OPENSSL_VERSION_STRING);
  }();
  return version;
}

Failure opensslError(const char* fallback) { return takeErrors(fallback, nullptr); }

Failure opensslError(int library, int reason, const char* prefix) {
  ERR_clear_error();
  ERR_raise(library, reason);
  return takeErrors("Operation failed", prefix);
}

Failure cryptoError(std::string_view code, std::string message) {
  ERR_clear_error();
  return failure(code, std::move(message));
}

Failure cryptoTypeError(std::string_view code, std::string message) {
  ERR_clear_error();
  return typeError(code, std::move(message));
}

Failure cryptoRangeError(std::string_view code, std::string message) {
  ERR_clear_error();
  return rangeError(code, std::move(message));
}

Failure operationFailed(std::string message) { return cryptoError("ERR_CRYPTO_OPERATION_FAILED", std::move(message)); }

DigestType findDigest(const std::string& name) {
  if (hasNul(name)) return {};
  DigestType type(EVP_MD_fetch(nullptr, name.c_str(), nullptr));
  if (type) return type;
  // Providers do not know the names of signature algorithms, such as RSA-SHA256.
  const ErrorSweeper sweeper;
  const EVP_MD* aliased = strcasecmp(name.c_str(), "dss1") == 0 ? EVP_sha1() : EVP_get_digestbyname(name.c_str());
  return DigestType(aliased ? EVP_MD_fetch(nullptr, EVP_MD_get0_name(aliased), nullptr) : nullptr);
}

CipherType findCipher(const std::string& name) {
  if (hasNul(name)) return {};
  CipherType type(EVP_CIPHER_fetch(nullptr, name.c_str(), nullptr));
  if (type) return type;
  const ErrorSweeper sweeper;
  const EVP_CIPHER* aliased = EVP_get_cipherbyname(name.c_str());
  return CipherType(aliased ? EVP_CIPHER_fetch(nullptr, EVP_CIPHER_get0_name(aliased), nullptr) : nullptr);
}

Result<DigestType> requireDigest(const std::string& name) {
  if (DigestType type = findDigest(name)) return type;
  return cryptoTypeError("ERR_CRYPTO_INVALID_DIGEST", "Invalid digest: " + name);
}

Result<CipherType> requireCipher(const std::string& name) {
  if (CipherType type = findCipher(name)) return type;
  return cryptoError("ERR_CRYPTO_UNKNOWN_CIPHER", "Unknown cipher");
}

Bio readerOf(Bytes bytes) {
  if (bytes.empty() || bytes.size() > INT_MAX) return Bio(BIO_new_mem_buf("", 0));
  return Bio(BIO_new_mem_buf(bytes.data(), static_cast<int>(bytes.size())));
}

Bio memoryWriter() { return Bio(BIO_new(BIO_s_mem())); }

std::string_view contentsOf(const Bio& writer) {
  char* data = nullptr;
  const long size = BIO_get_mem_data(writer.get(), &data);
  return size > 0 ? std::string_view(data, size) : "";
}

BigNumber toBigNumber(Bytes bytes) {
  if (bytes.size() > INT_MAX) return nullptr;
  return BigNumber(
      BN_bin2bn(bytes.empty() ? asBytes("").data() : bytes.data(), static_cast<int>(bytes.size()), nullptr));
}

Octets toOctets(const BIGNUM* number, size_t leastSize) {
  Octets bytes(std::max<size_t>(BN_num_bytes(number), leastSize));
  BN_bn2binpad(number, bytes.data(), static_cast<int>(bytes.size()));
  return bytes;
}

int supplyPassphrase(char* out, int room, int, void* passphrase) {
  const auto* given = static_cast<const Octets*>(passphrase);
  if (!given || given->size() > static_cast<size_t>(room)) return -1;
  std::ranges::copy(asText(*given), out);
  return static_cast<int>(given->size());
}

}  // namespace eddy::crypto

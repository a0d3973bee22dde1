// Asymmetric keys: making them, reading and writing them, and what they are made of.
#include "crypto/key.h"

#include <openssl/core_names.h>
#include <openssl/decodererr.h>
#include <openssl/ec.h>
#include <openssl/pem.h>
#include <openssl/provider.h>
#include <openssl/x509.h>

#include <mutex>

#include "crypto/parameters.h"
#include "loop/job.h"

namespace eddy::crypto {
namespace {

Result<Pkey> adopt(EVP_PKEY* key) {
  if (!key) return opensslError("Failed to read asymmetric key");
  ERR_clear_error();
  return Pkey(key);
}

bool mentions(Bytes pem, std::string_view label) { return asText(pem).contains(label); }

void* asArgument(const std::optional<Octets>& passphrase) {
  return passphrase ? const_cast<Octets*>(&*passphrase) : nullptr;
}

EVP_PKEY* decodePublic(std::string_view structure, Bytes der) {
  const uint8_t* cursor = der.data();
  const auto size = static_cast<long>(der.size());
  if (structure == "spki") return d2i_PUBKEY(nullptr, &cursor, size);
  if (structure == "pkcs1") return d2i_PublicKey(EVP_PKEY_RSA, nullptr, &cursor, size);
  const Owned<X509, X509_free> certificate(d2i_X509(nullptr, &cursor, size));
  return certificate ? X509_get_pubkey(certificate.get()) : nullptr;
}

// A certificate or a private key will do for a public key.
Result<Pkey> readPublicPem(Bytes pem, const Octets* passphrase) {
  constexpr std::pair<const char*, const char*> kBlocks[] = {
      {PEM_STRING_PUBLIC, "spki"}, {PEM_STRING_RSA_PUBLIC, "pkcs1"}, {PEM_STRING_X509, "certificate"}};
  for (const auto& [label, structure] : kBlocks) {
    uint8_t* der = nullptr;
    long size = 0;
    if (!mentions(pem, label)) continue;
    if (PEM_bytes_read_bio(&der, &size, nullptr, label, readerOf(pem).get(), supplyPassphrase, nullptr) != 1) continue;
    ERR_clear_error();
    EVP_PKEY* key = decodePublic(structure, Bytes(der, size));
    OPENSSL_free(der);
    return adopt(key);
  }
  ERR_clear_error();
  return readPrivatePem(pem, passphrase);
}

Result<Pkey> readPem(const Octets& pem, bool isPrivate, const std::optional<Octets>& passphrase) {
  return (isPrivate ? readPrivatePem : readPublicPem)(pem, passphrase ? &*passphrase : nullptr);
}

Result<Pkey> readPkcs8(const Octets& der, const std::optional<Octets>& passphrase) {
  const uint8_t* cursor = der.data();
  if (const Owned<X509_SIG, X509_SIG_free> sealed{d2i_X509_SIG(nullptr, &cursor, static_cast<long>(der.size()))}) {
    if (!passphrase) return cryptoTypeError("ERR_MISSING_PASSPHRASE", "Passphrase required for encrypted key");
    return adopt(d2i_PKCS8PrivateKey_bio(readerOf(der).get(), nullptr, supplyPassphrase, asArgument(passphrase)));
  }
  ERR_clear_error();
  const Owned<PKCS8_PRIV_KEY_INFO, PKCS8_PRIV_KEY_INFO_free> info(
      d2i_PKCS8_PRIV_KEY_INFO_bio(readerOf(der).get(), nullptr));
  return adopt(info ? EVP_PKCS82PKEY(info.get()) : nullptr);
}

Result<Pkey> readDer(const Octets& der, std::string_view structure, bool isPrivate,
                     const std::optional<Octets>& passphrase) {
  if (structure == "pkcs8") return readPkcs8(der, passphrase);
  if (structure == "spki") return adopt(decodePublic(structure, der));
  if (structure == "pkcs1" && !isPrivate) {
    if (EVP_PKEY* key = decodePublic(structure, der)) return adopt(key);
    ERR_clear_error();
  }
  const uint8_t* cursor = der.data();
  const int type = structure == "pkcs1" ? EVP_PKEY_RSA : EVP_PKEY_EC;
  return adopt(d2i_PrivateKey(type, nullptr, &cursor, static_cast<long>(der.size())));
}

Result<Output> writePublic(const Pkey& key, std::string_view structure, bool asPem) {
  const bool isSpki = structure == "spki";
  Octets der = toDer(isSpki ? i2d_PUBKEY : i2d_PublicKey, key.get());
  if (der.empty()) return opensslError("Failed to encode public key");
  if (!asPem) return der;
  const Bio out = memoryWriter();
  const char* label = isSpki ? PEM_STRING_PUBLIC : PEM_STRING_RSA_PUBLIC;
  if (PEM_write_bio(out.get(), label, "", der.data(), static_cast<long>(der.size())) <= 0) return opensslError();
  return Output(asBytes(contentsOf(out)));
}

// A lattice key is written as its seed where it has one, which is the form that other libraries read.
void preferSeeds(const Pkey& key) {
  static std::once_flag once;
  std::call_once(once, [&] {
    auto* provider = const_cast<OSSL_PROVIDER*>(EVP_PKEY_get0_provider(key.get()));
    for (const char* name : {OSSL_PKEY_PARAM_ML_DSA_OUTPUT_FORMATS, OSSL_PKEY_PARAM_ML_KEM_OUTPUT_FORMATS}) {
      OSSL_PROVIDER_add_conf_parameter(provider, name, "seed-only,priv-only");
    }
  });
}

Result<Output> writePrivate(const Pkey& key, std::string_view structure, bool asPem,
                            const std::optional<std::string>& cipherName, const std::optional<Octets>& passphrase) {
  const Result<CipherType> cipher = cipherName ? requireCipher(*cipherName) : CipherType();
  if (!cipher) return Failure(cipher.error());
  const char* algorithm = EVP_PKEY_get0_type_name(key.get());
  if (algorithm && std::string_view(algorithm).starts_with("ML-")) preferSeeds(key);
  const Bio out = memoryWriter();
  const char* secret = passphrase ? passphrase->text() : nullptr;
  const int size = passphrase ? static_cast<int>(std::min<size_t>(passphrase->size(), INT_MAX)) : 0;
  int status = 0;
  if (structure == "pkcs8") {
    const auto write = asPem ? PEM_write_bio_PKCS8PrivateKey : i2d_PKCS8PrivateKey_bio;
    status = write(out.get(), key.get(), cipher->get(), secret, size, supplyPassphrase, asArgument(passphrase));
  } else if (asPem) {
    status = PEM_write_bio_PrivateKey_traditional(out.get(), key.get(), cipher->get(),
                                                  reinterpret_cast<const uint8_t*>(secret), size, supplyPassphrase,
                                                  asArgument(passphrase));
  } else {
    status = i2d_PrivateKey_bio(out.get(), key.get());
  }
  if (status != 1) return opensslError("Failed to encode private key");
  return Output(asBytes(contentsOf(out)));
}

KeyContext contextFor(const std::string& algorithm) {
  return KeyContext(EVP_PKEY_CTX_new_from_name(nullptr, algorithm.c_str(), nullptr));
}

Result<Pkey> assemble(const std::string& algorithm, const Parameters& parts) {
  const KeyContext context = contextFor(algorithm);
  EVP_PKEY* key = nullptr;
  if (context && EVP_PKEY_fromdata_init(context.get()) == 1) {
    EVP_PKEY_fromdata(context.get(), &key, EVP_PKEY_KEYPAIR, parts.list().data());
  }
  return adopt(key);
}

Result<Pkey> generateWith(const KeyContext& context, int (*start)(EVP_PKEY_CTX*), const Parameters& settings) {
  EVP_PKEY* key = nullptr;
  if (context && start(context.get()) == 1 && EVP_PKEY_CTX_set_params(context.get(), settings.list().data()) == 1) {
    EVP_PKEY_generate(context.get(), &key);
  }
  return adopt(key);
}

// DSA and Diffie-Hellman keys need a domain, which is either given or made from the settings.
Result<Pkey> generate(const std::string& algorithm, const Parameters& settings, std::optional<Pkey> domain) {
  if (algorithm != "DSA" && algorithm != "DH")
    return generateWith(contextFor(algorithm), EVP_PKEY_keygen_init, settings);
  const Result<Pkey> base =
      domain ? *std::move(domain) : generateWith(contextFor(algorithm), EVP_PKEY_paramgen_init, settings);
  EDDY_TRY(base);
  return generateWith(KeyContext(EVP_PKEY_CTX_new_from_pkey(nullptr, base->get(), nullptr)), EVP_PKEY_keygen_init, {});
}

Result<std::string> curveName(const std::string& name) { return curveNid(name).transform(OBJ_nid2sn); }

std::optional<const char*> nistCurveName(const std::string& name) {
  const char* found = EC_curve_nid2nist(OBJ_sn2nid(name.c_str()));
  return found ? std::optional(found) : std::nullopt;
}

// "sha256" for "SHA2-256".
std::string digestLongName(const std::string& name) {
  const DigestType type = findDigest(name);
  return type ? OBJ_nid2ln(EVP_MD_get_type(type.get())) : name;
}

constexpr bind::Member kKey[] = {
    bind::method<&Key::algorithm>("algorithm()"),
    bind::method<&Key::bits>("bits()"),
    bind::method<&Key::equals>("equals(other)"),
    bind::method<&Key::isValid>("isValid(asPrivate)"),
    bind::method<&Key::number>("number(name, leastSize)"),
    bind::method<&Key::bytes>("bytes(name)"),
    bind::method<&Key::text>("text(name)"),
};

}  // namespace

Result<Pkey> readPrivatePem(Bytes pem, const Octets* passphrase) {
  // OpenSSL is slow to say this, and libraries for tokens ask it of every shared secret.
  if (!mentions(pem, "-----BEGIN ")) return opensslError(ERR_LIB_OSSL_DECODER, ERR_R_UNSUPPORTED);
  return adopt(
      PEM_read_bio_PrivateKey(readerOf(pem).get(), nullptr, supplyPassphrase, const_cast<Octets*>(passphrase)));
}

Result<int> curveNid(const std::string& name) {
  int nid = EC_curve_nist2nid(name.c_str());
  if (nid == NID_undef) nid = OBJ_sn2nid(name.c_str());
  if (nid == NID_undef) return cryptoTypeError("ERR_CRYPTO_INVALID_CURVE", "Invalid EC curve name");
  return nid;
}

NativeObject::Twin Key::share() {
  return [pkey = pkey_](Realm& realm) { return toJs(realm, pkey); };
}

std::string Key::algorithm() const {
  const char* name = EVP_PKEY_get0_type_name(pkey_.get());
  return name ? name : "";
}

bool Key::equals(const Pkey& other) const {
  const ErrorSweeper sweeper;
  return EVP_PKEY_eq(pkey_.get(), other.get()) == 1;
}

bool Key::isValid(bool asPrivate) const {
  const ErrorSweeper sweeper;
  const KeyContext context(EVP_PKEY_CTX_new_from_pkey(nullptr, pkey_.get(), nullptr));
  return context && (asPrivate ? EVP_PKEY_check : EVP_PKEY_public_check_quick)(context.get()) == 1;
}

std::optional<Output> Key::number(const std::string& name, std::optional<uint32_t> leastSize) const {
  const ErrorSweeper sweeper;
  BigNumber value;
  if (EVP_PKEY_get_bn_param(pkey_.get(), name.c_str(), std::out_ptr(value)) != 1) return std::nullopt;
  return toOctets(value.get(), leastSize.value_or(0));
}

std::optional<Output> Key::bytes(const std::string& name) const {
  const ErrorSweeper sweeper;
  size_t size = 0;
  if (EVP_PKEY_get_octet_string_param(pkey_.get(), name.c_str(), nullptr, 0, &size) != 1) return std::nullopt;
  Output value(size);
  if (EVP_PKEY_get_octet_string_param(pkey_.get(), name.c_str(), value.data(), size, &size) != 1) return std::nullopt;
  value.shrink(size);
  return value;
}

std::optional<std::string> Key::text(const std::string& name) const {
  const ErrorSweeper sweeper;
  std::array<char, 128> value;
  if (EVP_PKEY_get_utf8_string_param(pkey_.get(), name.c_str(), value.data(), value.size(), nullptr) != 1) {
    return std::nullopt;
  }
  return value.data();
}

EDDY_MODULE(crypto_key, kStartsOpenSsl, bind::type<Key>(kKey),
            bind::function<&readPem>("readPem(pem, isPrivate, passphrase)"),
            bind::function<&readDer>("readDer(der, structure, isPrivate, passphrase)"),
            bind::function<&writePublic>("writePublic(key, structure, asPem)"),
            bind::function<&writePrivate>("writePrivate(key, structure, asPem, cipher, passphrase)"),
            bind::function<&assemble>("assembleKey(algorithm, parts)"),
            bind::function<&generate>("makeKeySync(algorithm, settings, domain)"),
            bind::job<&generate, Lane::kCpu, "KEYPAIRGENREQUEST">("makeKey(algorithm, settings, domain)"),
            bind::function<&curveName>("curveName(name)"), bind::function<&nistCurveName>("nistCurveName(name)"),
            bind::function<&digestLongName>("digestLongName(name)"));

}  // namespace eddy::crypto

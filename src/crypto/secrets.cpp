// Getting a secret from one key pair to another: encryption with RSA, agreement and encapsulation.
#include "crypto/key.h"
#include "crypto/parameters.h"
#include "loop/job.h"

namespace eddy::crypto {
namespace {

enum class RsaOperation : uint8_t { kPublicEncrypt, kPrivateDecrypt, kPrivateEncrypt, kPublicDecrypt, kCount };

KeyContext contextOf(const Pkey& key) { return KeyContext(EVP_PKEY_CTX_new_from_pkey(nullptr, key.get(), nullptr)); }

// Runs an operation twice, as OpenSSL wants: once for the size of its result.
std::optional<Output> collect(auto operation) {
  size_t size = 0;
  if (operation(nullptr, &size) != 1) return std::nullopt;
  Output result(size);
  if (operation(result.data(), &size) != 1) return std::nullopt;
  result.shrink(size);
  return result;
}

Result<Output> applyRsa(RsaOperation operation, const Pkey& key, const Parameters& settings, const Octets& data) {
  constexpr std::pair<decltype(&EVP_PKEY_encrypt_init), decltype(&EVP_PKEY_encrypt)> kSteps[] = {
      {EVP_PKEY_encrypt_init, EVP_PKEY_encrypt},
      {EVP_PKEY_decrypt_init, EVP_PKEY_decrypt},
      {EVP_PKEY_sign_init, EVP_PKEY_sign},
      {EVP_PKEY_verify_recover_init, EVP_PKEY_verify_recover}};
  const auto& [start, apply] = kSteps[std::to_underlying(operation)];
  const KeyContext context = contextOf(key);
  if (!context || start(context.get()) != 1) return opensslError();
  if (!EVP_PKEY_is_a(key.get(), "RSA") && !EVP_PKEY_is_a(key.get(), "RSA-PSS")) {
    return opensslError(ERR_LIB_EVP, EVP_R_OPERATION_NOT_SUPPORTED_FOR_THIS_KEYTYPE);
  }
  if (EVP_PKEY_CTX_set_params(context.get(), settings.list().data()) != 1) return opensslError();
  auto result =
      collect([&](uint8_t* out, size_t* size) { return apply(context.get(), out, size, data.data(), data.size()); });
  if (!result) return opensslError();
  return *std::move(result);
}

Result<Output> agree(const Pkey& own, const Pkey& peer) {
  const KeyContext context = contextOf(own);
  // Without this, a Diffie-Hellman secret loses its leading zeros.
  unsigned pad = 1;
  const OSSL_PARAM settings[] = {OSSL_PARAM_construct_uint("pad", &pad), OSSL_PARAM_END};
  if (!context || EVP_PKEY_derive_init_ex(context.get(), settings) != 1 ||
      EVP_PKEY_derive_set_peer(context.get(), peer.get()) != 1) {
    return opensslError();
  }
  auto secret = collect([&](uint8_t* out, size_t* size) { return EVP_PKEY_derive(context.get(), out, size); });
  if (!secret) return opensslError("Deriving bits failed");
  return *std::move(secret);
}

Parameters encapsulationSettings(const Pkey& key) {
  Parameters settings;
  if (EVP_PKEY_is_a(key.get(), "RSA")) settings.add("operation", OSSL_PARAM_UTF8_STRING, Octets(asBytes("RSASVE")));
  return settings;
}

struct Encapsulation {
  Output sharedKey;
  Output ciphertext;
  EDDY_RECORD(sharedKey, ciphertext)
};

Result<Encapsulation> encapsulate(const Pkey& key) {
  const KeyContext context = contextOf(key);
  size_t sealedSize = 0;
  size_t secretSize = 0;
  if (context && EVP_PKEY_encapsulate_init(context.get(), encapsulationSettings(key).list().data()) == 1 &&
      EVP_PKEY_encapsulate(context.get(), nullptr, &sealedSize, nullptr, &secretSize) == 1) {
    Encapsulation made{Output(secretSize), Output(sealedSize)};
    if (EVP_PKEY_encapsulate(context.get(), made.ciphertext.data(), &sealedSize, made.sharedKey.data(), &secretSize) ==
        1) {
      return made;
    }
  }
  return operationFailed("Failed to perform encapsulation");
}

Result<Output> decapsulate(const Pkey& key, const Octets& ciphertext) {
  const KeyContext context = contextOf(key);
  if (context && EVP_PKEY_decapsulate_init(context.get(), encapsulationSettings(key).list().data()) == 1) {
    auto secret = collect([&](uint8_t* out, size_t* size) {
      return EVP_PKEY_decapsulate(context.get(), out, size, ciphertext.data(), ciphertext.size());
    });
    if (secret) return *std::move(secret);
  }
  return operationFailed("Failed to perform decapsulation");
}

}  // namespace

EDDY_MODULE(crypto_secrets, bind::constant<RsaOperation::kPublicEncrypt>("kPublicEncrypt"),
            bind::constant<RsaOperation::kPrivateDecrypt>("kPrivateDecrypt"),
            bind::constant<RsaOperation::kPrivateEncrypt>("kPrivateEncrypt"),
            bind::constant<RsaOperation::kPublicDecrypt>("kPublicDecrypt"),
            bind::function<&applyRsa>("applyRsaSync(operation, key, settings, data)"),
            bind::job<&applyRsa, Lane::kCpu, "CIPHERREQUEST">("applyRsa(operation, key, settings, data)"),
            bind::function<&agree>("agreeSync(own, peer)"),
            bind::job<&agree, Lane::kCpu, "DERIVEBITSREQUEST">("agree(own, peer)"),
            bind::function<&encapsulate>("sealSync(key)"),
            bind::job<&encapsulate, Lane::kCpu, "DERIVEBITSREQUEST">("seal(key)"),
            bind::function<&decapsulate>("unsealSync(key, ciphertext)"),
            bind::job<&decapsulate, Lane::kCpu, "DERIVEBITSREQUEST">("unseal(key, ciphertext)"));

}  // namespace eddy::crypto

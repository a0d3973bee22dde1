// Signing and verifying.
#include <openssl/core_names.h>
#include <openssl/ec.h>

#include "crypto/key.h"
#include "crypto/parameters.h"
#include "loop/job.h"

namespace eddy::crypto {
namespace {

using Pair = Owned<ECDSA_SIG, ECDSA_SIG_free>;
using Digest = std::optional<std::string>;

// The size of each of the two numbers in a DSA or ECDSA signature. 0 for other kinds of key.
size_t halfSize(const Pkey& key) {
  if (EVP_PKEY_is_a(key.get(), "EC")) return (EVP_PKEY_get_bits(key.get()) + 7) / 8;
  BigNumber order;
  if (!EVP_PKEY_is_a(key.get(), "DSA")) return 0;
  return EVP_PKEY_get_bn_param(key.get(), OSSL_PKEY_PARAM_FFC_Q, std::out_ptr(order)) ? BN_num_bytes(order.get()) : 0;
}

// From DER to IEEE P1363, in which the two numbers stand side by side.
Result<Output> toSideBySide(const Pkey& key, Output der) {
  const size_t half = halfSize(key);
  if (half == 0) return der;
  const uint8_t* cursor = der.data();
  const Pair pair(d2i_ECDSA_SIG(nullptr, &cursor, static_cast<long>(der.size())));
  if (!pair) return opensslError();
  Output joined(2 * half);
  BN_bn2binpad(ECDSA_SIG_get0_r(pair.get()), joined.data(), static_cast<int>(half));
  BN_bn2binpad(ECDSA_SIG_get0_s(pair.get()), joined.data() + half, static_cast<int>(half));
  return joined;
}

std::optional<Octets> fromSideBySide(const Pkey& key, const Octets& joined) {
  const size_t half = halfSize(key);
  if (half == 0) return joined;
  const Pair pair(ECDSA_SIG_new());
  if (!pair || joined.size() != 2 * half) return std::nullopt;
  const Bytes bytes = joined;
  ECDSA_SIG_set0(pair.get(), toBigNumber(bytes.first(half)).release(), toBigNumber(bytes.last(half)).release());
  return toDer(i2d_ECDSA_SIG, pair.get());
}

Result<Output> produce(const Pkey& key, bool sideBySide, auto sign) {
  size_t size = std::max(EVP_PKEY_get_size(key.get()), 0);
  Output signature(size);
  if (sign(signature.data(), &size) != 1) return opensslError();
  signature.shrink(size);
  return sideBySide ? toSideBySide(key, std::move(signature)) : std::move(signature);
}

Result<DigestContext> startMessage(decltype(EVP_DigestSignInit_ex) start, const Pkey& key, const Digest& digest,
                                   const Parameters& settings) {
  DigestContext context(EVP_MD_CTX_new());
  const char* digestName = digest ? digest->c_str() : nullptr;
  if (start(context.get(), nullptr, digestName, nullptr, nullptr, key.get(), settings.list().data()) != 1) {
    return opensslError();
  }
  return context;
}

Result<KeyContext> startDigest(int (*start)(EVP_PKEY_CTX*), const Pkey& key, const Parameters& settings) {
  KeyContext context(EVP_PKEY_CTX_new_from_pkey(nullptr, key.get(), nullptr));
  if (!context || start(context.get()) != 1 || EVP_PKEY_CTX_set_params(context.get(), settings.list().data()) != 1) {
    return opensslError();
  }
  return context;
}

Result<Output> signMessage(const Pkey& key, const Digest& digest, const Parameters& settings, bool sideBySide,
                           const Octets& message) {
  return startMessage(EVP_DigestSignInit_ex, key, digest, settings).and_then([&](const DigestContext& context) {
    return produce(key, sideBySide, [&](uint8_t* out, size_t* size) {
      return EVP_DigestSign(context.get(), out, size, message.data(), message.size());
    });
  });
}

Result<bool> verifyMessage(const Pkey& key, const Digest& digest, const Parameters& settings, bool sideBySide,
                           const Octets& message, const Octets& signature) {
  return startMessage(EVP_DigestVerifyInit_ex, key, digest, settings).transform([&](const DigestContext& context) {
    const ErrorSweeper sweeper;
    const std::optional<Octets> der = sideBySide ? fromSideBySide(key, signature) : signature;
    return der && EVP_DigestVerify(context.get(), der->data(), der->size(), message.data(), message.size()) == 1;
  });
}

Result<Output> signDigest(const Pkey& key, const Parameters& settings, bool sideBySide, Bytes digest) {
  return startDigest(EVP_PKEY_sign_init, key, settings).and_then([&](const KeyContext& context) {
    return produce(key, sideBySide, [&](uint8_t* out, size_t* size) {
      return EVP_PKEY_sign(context.get(), out, size, digest.data(), digest.size());
    });
  });
}

Result<bool> verifyDigest(const Pkey& key, const Parameters& settings, bool sideBySide, Bytes digest,
                          const Octets& signature) {
  const std::optional<Octets> der = sideBySide ? fromSideBySide(key, signature) : signature;
  if (!der) return operationFailed("Malformed signature");
  return startDigest(EVP_PKEY_verify_init, key, settings).transform([&](const KeyContext& context) {
    const ErrorSweeper sweeper;
    return EVP_PKEY_verify(context.get(), der->data(), der->size(), digest.data(), digest.size()) == 1;
  });
}

}  // namespace

EDDY_MODULE(
    crypto_signature, bind::function<&signMessage>("signMessageSync(key, digest, settings, sideBySide, message)"),
    bind::job<&signMessage, Lane::kCpu, "SIGNREQUEST">("signMessage(key, digest, settings, sideBySide, message)"),
    bind::function<&verifyMessage>("verifyMessageSync(key, digest, settings, sideBySide, message, signature)"),
    bind::job<&verifyMessage, Lane::kCpu, "SIGNREQUEST">(
        "verifyMessage(key, digest, settings, sideBySide, message, signature)"),
    bind::function<&signDigest>("signDigest(key, settings, sideBySide, digest)"),
    bind::function<&verifyDigest>("verifyDigest(key, settings, sideBySide, digest, signature)"));

}  // namespace eddy::crypto

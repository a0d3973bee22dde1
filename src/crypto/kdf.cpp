// Key derivation: PBKDF2, scrypt, HKDF and Argon2.
#include <openssl/kdf.h>

#include "buffer/encoding.h"
#include "crypto/openssl.h"
#include "crypto/parameters.h"
#include "loop/job.h"

namespace eddy::crypto {
namespace {

Result<OwnedBytes> derive(const std::string& name, const Parameters& parameters, uint32_t size) {
  OwnedBytes key;
  if (!key.resize(size)) return outOfMemory();
  if (size == 0) return key;
  const Owned<EVP_KDF, EVP_KDF_free> type(EVP_KDF_fetch(nullptr, name.c_str(), nullptr));
  const Owned<EVP_KDF_CTX, EVP_KDF_CTX_free> context(EVP_KDF_CTX_new(type.get()));
  if (!context || EVP_KDF_derive(context.get(), key.data(), size, parameters.list().data()) != 1) {
    return opensslError("Deriving bits failed");
  }
  return key;
}

Result<void> checkScrypt(uint64_t cost, uint64_t blockSize, uint64_t parallelization, uint64_t maxMemory) {
  if (EVP_PBE_scrypt(nullptr, 0, nullptr, 0, cost, blockSize, parallelization, maxMemory, nullptr, 0) == 1) return {};
  const std::string detail = ERR_peek_error() == 0 ? "" : ": " + opensslError().error().message;
  return cryptoRangeError("ERR_CRYPTO_INVALID_SCRYPT_PARAMS", "Invalid scrypt params" + detail);
}

}  // namespace

// The jobs differ only in the name that async_hooks reports.
EDDY_MODULE(crypto_kdf, kStartsOpenSsl, bind::function<&derive>("deriveSync(name, parameters, size)"),
            bind::job<&derive, Lane::kCpu, "DERIVEBITSREQUEST">("derive(name, parameters, size)"),
            bind::job<&derive, Lane::kCpu, "PBKDF2REQUEST">("derivePbkdf2(name, parameters, size)"),
            bind::job<&derive, Lane::kCpu, "SCRYPTREQUEST">("deriveScrypt(name, parameters, size)"),
            bind::function<&checkScrypt>("checkScrypt(cost, blockSize, parallelization, maxMemory)"));

}  // namespace eddy::crypto

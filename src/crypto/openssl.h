// What every user of OpenSSL needs: start-up, owning pointers and errors.
#pragma once

#include <openssl/bio.h>
#include <openssl/bn.h>
#include <openssl/err.h>
#include <openssl/evp.h>

#include <memory>
#include <string>
#include <string_view>

#include "crypto/octets.h"
#include "engine/bind.h"

namespace eddy::crypto {

// Must come before any other use of OpenSSL, which would otherwise read the configuration file of the
// machine that built it. Returns OpenSSL's version.
const char* startOpenSsl();

// The first row of a module whose functions use OpenSSL.
constexpr bind::Member kStartsOpenSsl = bind::value<[](Realm&) { return startOpenSsl(); }>("opensslVersion");

template <auto Free>
struct Freer {
  void operator()(auto* pointer) const { Free(pointer); }
};

template <class T, auto Free>
using Owned = std::unique_ptr<T, Freer<Free>>;

// A pointer to one of OpenSSL's objects that count their references.
template <class T, auto AddReference, auto Free>
class Counted {
 public:
  Counted() = default;
  explicit Counted(T* adopted) : pointer_(adopted) {}
  Counted(const Counted& other) : Counted(share(other.get())) {}
  Counted(Counted&&) = default;
  Counted& operator=(Counted other) {
    pointer_.swap(other.pointer_);
    return *this;
  }

  static Counted share(T* borrowed) { return Counted(borrowed && AddReference(borrowed) == 1 ? borrowed : nullptr); }

  T* get() const { return pointer_.get(); }
  T* release() { return pointer_.release(); }
  explicit operator bool() const { return pointer_ != nullptr; }

 private:
  Owned<T, Free> pointer_;
};

using Bio = Owned<BIO, BIO_free_all>;
using BigNumber = Owned<BIGNUM, BN_clear_free>;
using CipherType = Owned<EVP_CIPHER, EVP_CIPHER_free>;
using DigestType = Counted<EVP_MD, EVP_MD_up_ref, EVP_MD_free>;
using DigestContext = Owned<EVP_MD_CTX, EVP_MD_CTX_free>;
using KeyContext = Owned<EVP_PKEY_CTX, EVP_PKEY_CTX_free>;

// Leaves the thread's queue of errors empty, so that no later operation is blamed for them.
struct ErrorSweeper {
  ErrorSweeper() = default;
  ErrorSweeper(ErrorSweeper&&) = delete;
  ~ErrorSweeper() { ERR_clear_error(); }
};

// The oldest error in the thread's queue, which it empties. With none, an ERR_CRYPTO_OPERATION_FAILED.
Failure opensslError(const char* fallback = "Operation failed");
// Raises one of OpenSSL's errors on its behalf. `prefix` replaces the library's in the code.
Failure opensslError(int library, int reason, const char* prefix = nullptr);
// These drop what is in the queue.
Failure cryptoError(std::string_view code, std::string message);
Failure cryptoTypeError(std::string_view code, std::string message);
Failure cryptoRangeError(std::string_view code, std::string message);
Failure operationFailed(std::string message);

// Null for an unknown name.
DigestType findDigest(const std::string& name);
CipherType findCipher(const std::string& name);
Result<DigestType> requireDigest(const std::string& name);
Result<CipherType> requireCipher(const std::string& name);

// A BIO that reads from `bytes`, which must outlive it. Input past OpenSSL's limit of 2 GiB reads as empty.
Bio readerOf(Bytes bytes);
Bio memoryWriter();
std::string_view contentsOf(const Bio& writer);

// Big-endian. Null if there are too many bytes.
BigNumber toBigNumber(Bytes bytes);
Octets toOctets(const BIGNUM* number, size_t leastSize = 0);

// The DER form of an object, from its i2d function. Empty on failure.
template <class T>
Octets toDer(auto encode, T* object) {
  Octets der(std::max(encode(object, nullptr), 0));
  uint8_t* cursor = der.data();
  if (!der.empty()) encode(object, &cursor);
  return der;
}

// A pem_password_cb whose argument is a `const Octets*`, or null. It never prompts.
int supplyPassphrase(char* out, int room, int isWriting, void* passphrase);

}  // namespace eddy::crypto

// Random bytes and primes.
#include <openssl/rand.h>

#include "crypto/openssl.h"
#include "loop/job.h"

namespace eddy::crypto {
namespace {

Result<void> fillRandom(MutableBytes out) {
  startOpenSsl();
  if (!out.empty() && RAND_bytes_ex(nullptr, out.data(), out.size(), 0) != 1) return opensslError();
  return {};
}

Result<void> fillShared(const SharedBytes& out) { return fillRandom(out.bytes); }

Result<Output> generatePrime(int32_t bits, bool safe, const std::optional<Octets>& add,
                             const std::optional<Octets>& remainder) {
  startOpenSsl();
  const BigNumber prime(BN_secure_new());
  const BigNumber modulus = add ? toBigNumber(*add) : nullptr;
  const BigNumber residue = remainder ? toBigNumber(*remainder) : nullptr;
  if (!prime || (add && !modulus) || (remainder && !residue)) return opensslError();
  if (BN_generate_prime_ex(prime.get(), bits, safe, modulus.get(), residue.get(), nullptr) != 1) return opensslError();
  return toOctets(prime.get());
}

Result<bool> isPrime(const Octets& candidate) {
  startOpenSsl();
  const BigNumber number = toBigNumber(candidate);
  const int verdict = number ? BN_check_prime(number.get(), nullptr, nullptr) : -1;
  if (verdict < 0) return opensslError();
  return verdict == 1;
}

Result<void> checkNumberSize(Bytes bytes) {
  startOpenSsl();
  if (!toBigNumber(bytes)) return opensslError();
  return {};
}

}  // namespace

EDDY_MODULE(crypto_random, bind::function<&fillRandom>("fillRandomSync(out)"),
            bind::job<&fillShared, Lane::kCpu, "RANDOMBYTESREQUEST">("fillRandom(out)"),
            bind::function<&generatePrime>("makePrimeSync(bits, safe, add, remainder)"),
            bind::job<&generatePrime, Lane::kCpu, "RANDOMPRIMEREQUEST">("makePrime(bits, safe, add, remainder)"),
            bind::function<&isPrime>("isPrimeSync(candidate)"),
            bind::job<&isPrime, Lane::kCpu, "CHECKPRIMEREQUEST">("isPrime(candidate)"),
            bind::function<&checkNumberSize>("checkNumberSize(number)"));

}  // namespace eddy::crypto

// Arithmetic in the groups of Diffie-Hellman, on plain numbers and points.
// Only the deprecated DH functions say what is wrong with a prime or a public key.
#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/dh.h>
#include <openssl/ec.h>

#include "crypto/key.h"

namespace eddy::crypto {
namespace {

using Dh = Owned<DH, DH_free>;
using Curve = Owned<EC_GROUP, EC_GROUP_free>;
using Point = Owned<EC_POINT, EC_POINT_free>;

Result<Output> namedPrime(const std::string& group) {
  constexpr std::pair<const char*, BIGNUM* (*)(BIGNUM*)> kGroups[] = {
      {"modp1", BN_get_rfc2409_prime_768},   {"modp2", BN_get_rfc2409_prime_1024},
      {"modp5", BN_get_rfc3526_prime_1536},  {"modp14", BN_get_rfc3526_prime_2048},
      {"modp15", BN_get_rfc3526_prime_3072}, {"modp16", BN_get_rfc3526_prime_4096},
      {"modp17", BN_get_rfc3526_prime_6144}, {"modp18", BN_get_rfc3526_prime_8192}};
  for (const auto& [name, make] : kGroups) {
    if (strcasecmp(name, group.c_str()) == 0) return toOctets(BigNumber(make(nullptr)).get());
  }
  return failure("ERR_CRYPTO_UNKNOWN_DH_GROUP", "Unknown DH group");
}

Result<Output> generatePrime(int32_t bits, int32_t generator) {
  const Dh dh(DH_new());
  if (!dh || DH_generate_parameters_ex(dh.get(), bits, generator, nullptr) != 1) return opensslError();
  return toOctets(DH_get0_p(dh.get()));
}

Result<Dh> makeDh(Bytes prime, Bytes generator, const std::optional<Octets>& privateKey) {
  Dh dh(DH_new());
  BigNumber p = toBigNumber(prime);
  BigNumber g = toBigNumber(generator);
  if (!dh || !p || !g) return opensslError();
  if (BN_num_bits(g.get()) < 2) return opensslError(ERR_LIB_DH, DH_R_BAD_GENERATOR);
  DH_set0_pqg(dh.get(), p.release(), nullptr, g.release());
  if (privateKey) DH_set0_key(dh.get(), nullptr, toBigNumber(*privateKey).release());
  return dh;
}

// A set of the DH_CHECK flags.
Result<int32_t> findFaults(Bytes prime, Bytes generator, bool thoroughly) {
  return makeDh(prime, generator, std::nullopt).transform([&](const Dh& dh) {
    const ErrorSweeper sweeper;
    int faults = 0;
    if (thoroughly) DH_check(dh.get(), &faults);
    return faults;
  });
}

Result<std::tuple<Output, Output>> generateKeys(Bytes prime, Bytes generator, const std::optional<Octets>& privateKey) {
  const Result<Dh> dh = makeDh(prime, generator, privateKey);
  if (!dh) return Failure(dh.error());
  if (DH_generate_key(dh->get()) != 1) return operationFailed("Key generation failed");
  return std::tuple<Output, Output>(toOctets(DH_get0_priv_key(dh->get())),
                                    toOctets(DH_get0_pub_key(dh->get()), DH_size(dh->get())));
}

Result<Output> computeSecret(Bytes prime, Bytes generator, const std::optional<Octets>& privateKey, Bytes peerKey) {
  const Result<Dh> dh = makeDh(prime, generator, privateKey);
  if (!dh) return Failure(dh.error());
  const BigNumber peer = toBigNumber(peerKey);
  int faults = 0;
  if (!peer || DH_check_pub_key(dh->get(), peer.get(), &faults) != 1 || faults != 0) {
    const char* message = faults & DH_CHECK_PUBKEY_TOO_SMALL   ? "Supplied key is too small"
                          : faults & DH_CHECK_PUBKEY_TOO_LARGE ? "Supplied key is too large"
                                                               : nullptr;
    if (message) return cryptoRangeError("ERR_CRYPTO_INVALID_KEYLEN", message);
    return cryptoRangeError("ERR_CRYPTO_INVALID_KEYTYPE", "Invalid key type");
  }
  if (!privateKey) return cryptoError("ERR_CRYPTO_INVALID_STATE", "Cannot compute shared secret without a private key");
  Output secret(DH_size(dh->get()));
  if (DH_compute_key_padded(secret.data(), peer.get(), dh->get()) < 0) {
    return operationFailed("Failed to compute shared secret");
  }
  return secret;
}

Result<Curve> findCurve(const std::string& name) {
  return curveNid(name).and_then([](int nid) -> Result<Curve> {
    if (Curve curve{EC_GROUP_new_by_curve_name(nid)}) return curve;
    return operationFailed("Failed to get EC_GROUP");
  });
}

Result<Output> encodePoint(const Curve& curve, const Point& point, point_conversion_form_t form) {
  Output bytes(EC_POINT_point2oct(curve.get(), point.get(), form, nullptr, 0, nullptr));
  if (EC_POINT_point2oct(curve.get(), point.get(), form, bytes.data(), bytes.size(), nullptr) == 0)
    return opensslError();
  return bytes;
}

Result<Output> convertPoint(const std::string& curveName, const Octets& bytes, bool isCompressed, bool isHybrid) {
  const Result<Curve> curve = findCurve(curveName);
  if (!curve) return Failure(curve.error());
  const Point point(EC_POINT_new(curve->get()));
  if (!point || EC_POINT_oct2point(curve->get(), point.get(), bytes.data(), bytes.size(), nullptr) != 1) {
    return operationFailed("Failed to convert Buffer to EC_POINT");
  }
  return encodePoint(*curve, point,
                     isCompressed ? POINT_CONVERSION_COMPRESSED
                     : isHybrid   ? POINT_CONVERSION_HYBRID
                                  : POINT_CONVERSION_UNCOMPRESSED);
}

Result<Output> publicPointOf(const std::string& curveName, Bytes privateKey) {
  const Result<Curve> curve = findCurve(curveName);
  if (!curve) return Failure(curve.error());
  const BigNumber scalar = toBigNumber(privateKey);
  if (!scalar || BN_is_zero(scalar.get()) || BN_cmp(scalar.get(), EC_GROUP_get0_order(curve->get())) >= 0) {
    return cryptoRangeError("ERR_CRYPTO_INVALID_KEYTYPE", "Private key is not valid for specified curve.");
  }
  BN_set_flags(scalar.get(), BN_FLG_CONSTTIME);
  const Point point(EC_POINT_new(curve->get()));
  if (!point || EC_POINT_mul(curve->get(), point.get(), scalar.get(), nullptr, nullptr, nullptr) != 1) {
    return opensslError();
  }
  return encodePoint(*curve, point, POINT_CONVERSION_UNCOMPRESSED);
}

}  // namespace

EDDY_MODULE(crypto_groups, kStartsOpenSsl, bind::function<&namedPrime>("namedPrime(group)"),
            bind::function<&generatePrime>("makeGroupPrime(bits, generator)"),
            bind::function<&findFaults>("findGroupFaults(prime, generator, thoroughly)"),
            bind::function<&generateKeys>("makeGroupKeys(prime, generator, privateKey)"),
            bind::function<&computeSecret>("computeGroupSecret(prime, generator, privateKey, peerKey)"),
            bind::function<&convertPoint>("convertPoint(curve, point, isCompressed, isHybrid)"),
            bind::function<&publicPointOf>("publicPointOf(curve, privateKey)"));

}  // namespace eddy::crypto

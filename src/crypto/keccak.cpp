// TurboSHAKE and KangarooTwelve (RFC 9861). OpenSSL has Keccak only with all its 24 rounds, and these use 12.
#include <bit>

#include "buffer/encoding.h"
#include "crypto/octets.h"
#include "loop/job.h"

namespace eddy::crypto {
namespace {

constexpr size_t kRounds = 12;
constexpr size_t kChunkSize = 8192;

// The constants of the last rounds, from the shift register that FIPS 202 defines them by.
constexpr auto kRoundConstants = [] {
  std::array<uint64_t, 24> all{};
  uint8_t bits = 1;
  for (uint64_t& constant : all) {
    for (unsigned j = 0; j < 7; j++) {
      constant |= uint64_t{bits & 1U} << ((1U << j) - 1);
      bits = (bits << 1) ^ ((bits & 0x80) != 0 ? 0x71 : 0);
    }
  }
  return all;
}();

using Lanes = std::array<uint64_t, 25>;

void permute(Lanes& lanes) {
  for (const uint64_t constant : std::span(kRoundConstants).last(kRounds)) {
    std::array<uint64_t, 5> parity{};
#pragma GCC unroll 25
    for (size_t i = 0; i < 25; i++) parity[i % 5] ^= lanes[i];
#pragma GCC unroll 25
    for (size_t i = 0; i < 25; i++) lanes[i] ^= parity[(i + 4) % 5] ^ std::rotl(parity[(i + 1) % 5], 1);
    Lanes moved{lanes[0]};
#pragma GCC unroll 24
    for (int step = 0, x = 1, y = 0; step < 24; step++) {
      const uint64_t lane = std::rotl(lanes[x + 5 * y], (step + 1) * (step + 2) / 2);
      x = std::exchange(y, (2 * x + 3 * y) % 5);
      moved[x + 5 * y] = lane;
    }
#pragma GCC unroll 25
    for (size_t i = 0; i < 25; i++) {
      const size_t row = i - i % 5;
      lanes[i] = moved[i] ^ (~moved[row + (i + 1) % 5] & moved[row + (i + 2) % 5]);
    }
    lanes[0] ^= constant;
  }
}

class Sponge {
 public:
  explicit Sponge(bool isStrong) : rate_(isStrong ? 136 : 168) {}

  Sponge& absorb(Bytes input) {
    for (const uint8_t byte : input) next() ^= byte;
    return *this;
  }

  void squeeze(uint8_t domain, MutableBytes out) {
    next() ^= domain;
    position_ = rate_ - 1;
    next() ^= 0x80;
    for (uint8_t& byte : out) byte = next();
  }

 private:
  uint8_t& next() {
    static_assert(std::endian::native == std::endian::little);
    if (position_ == rate_) {
      permute(lanes_);
      position_ = 0;
    }
    return reinterpret_cast<uint8_t*>(lanes_.data())[position_++];
  }

  Lanes lanes_{};
  size_t rate_;
  size_t position_ = 0;
};

// Big-endian, followed by the number of its bytes.
std::string encodeLength(size_t length) {
  std::string bytes;
  for (; length > 0; length >>= 8) bytes.insert(bytes.begin(), static_cast<char>(length));
  return bytes + static_cast<char>(bytes.size());
}

Result<OwnedBytes> finish(Sponge& sponge, uint8_t domain, uint32_t size) {
  OwnedBytes out;
  if (!out.resize(size)) return outOfMemory();
  sponge.squeeze(domain, out.span());
  return out;
}

Result<OwnedBytes> turboShake(bool isStrong, const Octets& data, uint8_t domain, uint32_t size) {
  return finish(Sponge(isStrong).absorb(data), domain, size);
}

Result<OwnedBytes> kangarooTwelve(bool isStrong, const Octets& data, const Octets& customization, uint32_t size) {
  const std::string joined =
      std::string(asText(data)).append(asText(customization)).append(encodeLength(customization.size()));
  const Bytes input = asBytes(joined);
  Sponge trunk(isStrong);
  if (input.size() <= kChunkSize) return finish(trunk.absorb(input), 0x07, size);
  trunk.absorb(input.first(kChunkSize)).absorb(std::array<uint8_t, 8>{3});
  size_t leaves = 0;
  for (size_t start = kChunkSize; start < input.size(); start += kChunkSize, leaves++) {
    std::array<uint8_t, 64> room;
    const MutableBytes chaining = MutableBytes(room).first(isStrong ? 64 : 32);
    Sponge(isStrong).absorb(input.subspan(start, std::min(kChunkSize, input.size() - start))).squeeze(0x0b, chaining);
    trunk.absorb(chaining);
  }
  return finish(trunk.absorb(asBytes(encodeLength(leaves) + "\xff\xff")), 0x06, size);
}

}  // namespace

EDDY_MODULE(
    crypto_keccak, bind::job<&turboShake, Lane::kCpu, "HASHREQUEST">("turboShake(isStrong, data, domain, size)"),
    bind::job<&kangarooTwelve, Lane::kCpu, "HASHREQUEST">("kangarooTwelve(isStrong, data, customization, size)"));

}  // namespace eddy::crypto

#include "websocket/accept_key.h"

#include <openssl/sha.h>

#include <array>

#include "crypto/openssl.h"

namespace eddy::websocket {

std::string acceptKey(std::string_view key) {
  crypto::startOpenSsl();
  const std::string salted = std::string(key) + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";
  std::array<uint8_t, SHA_DIGEST_LENGTH> digest{};
  SHA1(asBytes(salted).data(), salted.size(), digest.data());
  std::array<uint8_t, 2 * digest.size()> text{};
  const int size = EVP_EncodeBlock(text.data(), digest.data(), digest.size());
  return {text.begin(), text.begin() + size};
}

}  // namespace eddy::websocket

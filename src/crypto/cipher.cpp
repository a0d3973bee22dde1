// Symmetric ciphers, with and without authentication.
#include <climits>

#include "crypto/input.h"
#include "crypto/openssl.h"
#include "crypto/parameters.h"
#include "loop/job.h"

namespace eddy::crypto {
namespace {

constexpr size_t kFullTag = 16;
constexpr const char* kNotAuthentic = "Unsupported state or unable to authenticate data";

using CipherContext = Owned<EVP_CIPHER_CTX, EVP_CIPHER_CTX_free>;

Failure badIv() { return cryptoTypeError("ERR_CRYPTO_INVALID_IV", "Invalid initialization vector"); }

Failure badTagSize(size_t size) {
  return cryptoTypeError("ERR_CRYPTO_INVALID_AUTH_TAG", "Invalid authentication tag length: " + std::to_string(size));
}

// OpenSSL's reason where it gave one.
Failure cipherError(const char* otherwise) { return ERR_peek_error() == 0 ? failure("", otherwise) : opensslError(); }

bool isAead(const EVP_CIPHER* type) { return (EVP_CIPHER_get_flags(type) & EVP_CIPH_FLAG_AEAD_CIPHER) != 0; }

// The size of the tag, for an authenticated cipher, and OpenSSL's own settings.
struct Settings {
  bool encrypts;
  std::optional<uint32_t> tagSize;
  const Parameters& parameters;
};

// One message on its way through a cipher.
class Transformation {
 public:
  Result<void> start(const std::string& name, Bytes key, Bytes iv, const Settings& settings) {
    const Result<CipherType> type = requireCipher(name);
    if (!type) return Failure(type.error());
    encrypts_ = settings.encrypts;
    mode_ = EVP_CIPHER_get_mode(type->get());
    isAead_ = isAead(type->get());
    const auto usualIvSize = static_cast<size_t>(EVP_CIPHER_get_iv_length(type->get()));
    const bool takesAnyIv = mode_ == EVP_CIPH_GCM_MODE || mode_ == EVP_CIPH_CCM_MODE || mode_ == EVP_CIPH_OCB_MODE;
    if (takesAnyIv ? iv.empty() || iv.size() > INT_MAX : iv.size() != usualIvSize) return badIv();
    if (EVP_CipherInit_ex2(get(), type->get(), nullptr, nullptr, encrypts_, settings.parameters.list().data()) != 1) {
      return opensslError();
    }
    // CCM names 12 bytes as its usual size, but reads only 7 unless it is told.
    const bool mustTellIvSize = iv.size() != usualIvSize || mode_ == EVP_CIPH_CCM_MODE;
    if (mustTellIvSize && !control(EVP_CTRL_AEAD_SET_IVLEN, iv.size())) return badIv();
    if (isAead_) EDDY_TRY(chooseTagSize(name, settings.tagSize));
    // CCM counts the message in the bytes of a block that the nonce leaves free.
    if (mode_ == EVP_CIPH_CCM_MODE && iv.size() > 11) longestMessage_ = (size_t{1} << (8 * (15 - iv.size()))) - 1;
    if (key.size() > INT_MAX || EVP_CIPHER_CTX_set_key_length(get(), static_cast<int>(key.size())) != 1) {
      return cryptoRangeError("ERR_CRYPTO_INVALID_KEYLEN", "Invalid key length");
    }
    if (EVP_CipherInit_ex2(get(), nullptr, key.data(), iv.data(), encrypts_, nullptr) != 1) return opensslError();
    return {};
  }

  bool setPadding(bool on) { return context_ && EVP_CIPHER_CTX_set_padding(get(), on) == 1; }

  Result<bool> expectTag(Bytes tag) {
    if (!context_ || !isAead_ || encrypts_ || !tag_.empty()) return false;
    if (tag.size() != tagSize_) return badTagSize(tag.size());
    tag_ = Octets(tag);
    return control(EVP_CTRL_AEAD_SET_TAG, tag_.size(), tag_.data());
  }

  Result<bool> addAssociatedData(Bytes data, std::optional<uint32_t> messageSize) {
    if (!context_ || !isAead_ || data.size() > INT_MAX) return false;
    const ErrorSweeper sweeper;
    int written = 0;
    if (mode_ == EVP_CIPH_CCM_MODE) {
      if (!messageSize) return typeError("ERR_MISSING_ARGS", "options.plaintextLength required for CCM mode with AAD");
      EDDY_TRY(checkMessageSize(*messageSize));
      if (EVP_CipherUpdate(get(), nullptr, &written, nullptr, static_cast<int>(*messageSize)) != 1) return false;
    }
    return data.empty() || EVP_CipherUpdate(get(), nullptr, &written, data.data(), static_cast<int>(data.size())) == 1;
  }

  Result<void> update(Bytes input, OwnedBytes& out) {
    constexpr const char* kRefused = "Trying to add data in unsupported state";
    if (mode_ == EVP_CIPH_CCM_MODE) EDDY_TRY(checkMessageSize(input.size()));
    if (!context_ || input.size() > INT_MAX - kSlack) return failure("", kRefused);
    const uint8_t* data = input.empty() ? asBytes("").data() : input.data();
    const auto run = [&](uint8_t* to, int* written) {
      return EVP_CipherUpdate(get(), to, written, data, static_cast<int>(input.size()));
    };
    if (append(out, input.size(), run)) return {};
    const bool checksTagNow = mode_ == EVP_CIPH_CCM_MODE || mode_ == EVP_CIPH_SIV_MODE;
    if (encrypts_ || !checksTagNow) return cipherError(kRefused);
    ERR_clear_error();
    isForged_ = true;
    return {};
  }

  Result<void> finish(OwnedBytes& out) {
    if (!context_) return failure("ERR_CRYPTO_INVALID_STATE", "Invalid state");
    const Result<void> outcome = finishMessage(out);
    context_.reset();
    return outcome;
  }

  std::optional<Output> tag() const { return encrypts_ && !tag_.empty() ? std::optional<Output>(tag_) : std::nullopt; }

 private:
  // Room for a block that was held back, or for the overhead of key wrapping.
  static constexpr size_t kSlack = 2 * EVP_MAX_BLOCK_LENGTH;

  EVP_CIPHER_CTX* get() const { return context_.get(); }

  bool control(int command, size_t size, uint8_t* data = nullptr) {
    const ErrorSweeper sweeper;
    return size <= INT_MAX && EVP_CIPHER_CTX_ctrl(get(), command, static_cast<int>(size), data) > 0;
  }

  static bool append(OwnedBytes& out, size_t size, auto produce) {
    const size_t start = out.size();
    int written = 0;
    if (!out.resize(start + size + kSlack)) return false;
    const bool succeeded = produce(out.data() + start, &written) == 1;
    return out.resize(start + (succeeded ? written : 0)) && succeeded;
  }

  Result<void> chooseTagSize(const std::string& name, std::optional<uint32_t> wanted) {
    const bool mustBeTold = mode_ == EVP_CIPH_CCM_MODE || mode_ == EVP_CIPH_OCB_MODE;
    if (!wanted && mustBeTold) return typeError("ERR_CRYPTO_INVALID_AUTH_TAG", "authTagLength required for " + name);
    tagSize_ = wanted.value_or(kFullTag);
    const bool isValid = mustBeTold                   ? control(EVP_CTRL_AEAD_SET_TAG, tagSize_)
                         : mode_ == EVP_CIPH_GCM_MODE ? tagSize_ == 4 || tagSize_ == 8 || tagSize_ >= 12
                                                      : tagSize_ == kFullTag || mode_ == EVP_CIPH_STREAM_CIPHER;
    if (!isValid || tagSize_ == 0 || tagSize_ > kFullTag) return badTagSize(tagSize_);
    return {};
  }

  Result<void> checkMessageSize(size_t size) const {
    if (size <= longestMessage_) return {};
    return rangeError("ERR_CRYPTO_INVALID_MESSAGELEN", "Invalid message length");
  }

  Result<void> finishMessage(OwnedBytes& out) {
    if (isAead_ && !encrypts_ && (tag_.empty() || isForged_)) return failure("", kNotAuthentic);
    if (!append(out, 0, [&](uint8_t* to, int* written) { return EVP_CipherFinal_ex(get(), to, written); })) {
      return isAead_ && !encrypts_ ? cryptoError("", kNotAuthentic) : cipherError("Unsupported state");
    }
    if (!isAead_ || !encrypts_) return {};
    Octets tag(tagSize_);
    if (EVP_CIPHER_CTX_ctrl(get(), EVP_CTRL_AEAD_GET_TAG, static_cast<int>(tagSize_), tag.data()) <= 0) {
      return cipherError(kNotAuthentic);
    }
    tag_ = std::move(tag);
    return {};
  }

  CipherContext context_{EVP_CIPHER_CTX_new()};  // Null once finished.
  Octets tag_;
  size_t tagSize_ = 0;
  size_t longestMessage_ = INT_MAX;
  int mode_ = 0;
  bool encrypts_ = false;
  bool isAead_ = false;
  bool isForged_ = false;
};

// Making an ArrayBuffer costs more than encrypting a short message. So output that fits in the caller's `room`
// is put there, and its size is returned.
using Placed = std::variant<uint32_t, OwnedBytes>;

Placed place(OwnedBytes out, MutableBytes room) {
  if (out.size() > room.size()) return out;
  std::ranges::copy(out.span(), room.begin());
  return static_cast<uint32_t>(out.size());
}

class Cipher final : public NativeObject {
 public:
  EDDY_CLASS(Cipher, NativeObject);
  using NativeObject::NativeObject;

  static Result<std::unique_ptr<Cipher>> make(Realm& realm, const std::string& name, bool encrypts, Bytes key, Bytes iv,
                                              std::optional<uint32_t> tagSize,
                                              const std::optional<Parameters>& parameters) {
    auto cipher = std::make_unique<Cipher>(realm);
    EDDY_TRY(cipher->message_.start(name, key, iv, {encrypts, tagSize, parameters.value_or(Parameters())}));
    return cipher;
  }

  bool setPadding(bool on) { return message_.setPadding(on); }
  Result<bool> expectTag(Bytes tag) { return message_.expectTag(tag); }
  Result<bool> addAssociatedData(Bytes data, std::optional<uint32_t> size) {
    return message_.addAssociatedData(data, size);
  }

  // Its size, or 0 if there is none yet.
  uint32_t copyTag(MutableBytes room) const {
    const std::optional<Output> tag = message_.tag();
    if (!tag || tag->size() > room.size()) return 0;
    std::ranges::copy(Bytes(*tag), room.begin());
    return tag->size();
  }

  Result<Placed> update(Input data, Encoding encoding, MutableBytes room) {
    OwnedBytes out;
    EDDY_TRY(withBytes(realm(), data, encoding, [&](Bytes bytes) { return message_.update(bytes, out); }));
    return place(std::move(out), room);
  }

  Result<Placed> finish(MutableBytes room) {
    OwnedBytes out;
    EDDY_TRY(message_.finish(out));
    return place(std::move(out), room);
  }

 private:
  Transformation message_;
};

// A whole message, whose tag follows its ciphertext.
Result<OwnedBytes> transformWhole(const std::string& name, bool encrypts, const Octets& key, const Octets& iv,
                                  const Octets& data, std::optional<uint32_t> tagSize,
                                  const std::optional<Octets>& associated) {
  Transformation message;
  OwnedBytes out;
  Bytes body = data;
  EDDY_TRY(message.start(name, key, iv, {encrypts, tagSize, {}}));
  if (tagSize && !encrypts) {
    if (body.size() < *tagSize) return operationFailed("The provided data is too small.");
    EDDY_TRY(message.expectTag(body.last(*tagSize)));
    body = body.first(body.size() - *tagSize);
  }
  if (associated && !message.addAssociatedData(*associated, std::nullopt).value_or(false)) return opensslError();
  EDDY_TRY(message.update(body, out));
  EDDY_TRY(message.finish(out));
  if (const std::optional<Output> tag = message.tag()) {
    if (!out.resize(out.size() + tag->size())) return outOfMemory();
    std::ranges::copy(Bytes(*tag), out.span().last(tag->size()).begin());
  }
  return out;
}

struct CipherInfo {
  std::string mode;
  std::string name;
  std::optional<int32_t> nid;
  int32_t keyLength;
  std::optional<int32_t> blockSize;
  std::optional<int32_t> ivLength;
  EDDY_RECORD(mode, name, nid, keyLength, blockSize, ivLength)
};

const char* modeName(int mode) {
  switch (mode) {
    case EVP_CIPH_ECB_MODE:
      return "ecb";
    case EVP_CIPH_CBC_MODE:
      return "cbc";
    case EVP_CIPH_CFB_MODE:
      return "cfb";
    case EVP_CIPH_OFB_MODE:
      return "ofb";
    case EVP_CIPH_CTR_MODE:
      return "ctr";
    case EVP_CIPH_GCM_MODE:
      return "gcm";
    case EVP_CIPH_CCM_MODE:
      return "ccm";
    case EVP_CIPH_XTS_MODE:
      return "xts";
    case EVP_CIPH_WRAP_MODE:
      return "wrap";
    case EVP_CIPH_OCB_MODE:
      return "ocb";
    case EVP_CIPH_SIV_MODE:
      return "siv";
    case EVP_CIPH_GCM_SIV_MODE:
      return "gcm-siv";
    default:
      return "stream";
  }
}

// Nothing if the cipher is unknown, or does not take the given sizes.
std::optional<CipherInfo> describeCipher(const std::variant<std::string, int32_t>& which,
                                         std::optional<int32_t> keySize, std::optional<int32_t> ivSize) {
  const ErrorSweeper sweeper;
  const auto* number = std::get_if<int32_t>(&which);
  const char* name = number ? OBJ_nid2sn(*number) : std::get_if<std::string>(&which)->c_str();
  const CipherType type = name ? findCipher(name) : nullptr;
  const CipherContext context(EVP_CIPHER_CTX_new());
  if (!type || EVP_CipherInit_ex2(context.get(), type.get(), nullptr, nullptr, 1, nullptr) != 1) return std::nullopt;
  if (keySize && EVP_CIPHER_CTX_set_key_length(context.get(), *keySize) != 1) return std::nullopt;
  if (ivSize && *ivSize != EVP_CIPHER_get_iv_length(type.get()) &&
      (!isAead(type.get()) || EVP_CIPHER_CTX_ctrl(context.get(), EVP_CTRL_AEAD_SET_IVLEN, *ivSize, nullptr) <= 0)) {
    return std::nullopt;
  }
  const auto unlessZero = [](int32_t value) { return value == 0 ? std::nullopt : std::optional(value); };
  const int nid = EVP_CIPHER_get_nid(type.get());
  const int mode = EVP_CIPHER_get_mode(type.get());
  return CipherInfo{modeName(mode),
                    nid == NID_undef ? EVP_CIPHER_get0_name(type.get()) : OBJ_nid2sn(nid),
                    unlessZero(nid),
                    keySize.value_or(EVP_CIPHER_get_key_length(type.get())),
                    unlessZero(mode == EVP_CIPH_STREAM_CIPHER ? 0 : EVP_CIPHER_get_block_size(type.get())),
                    unlessZero(ivSize.value_or(EVP_CIPHER_get_iv_length(type.get())))};
}

constexpr bind::Member kCipher[] = {
    bind::factory<&Cipher::make>("(name, encrypts, key, iv, tagSize, parameters)"),
    bind::method<&Cipher::setPadding>("setPadding(on)"),
    bind::method<&Cipher::expectTag>("expectTag(tag)"),
    bind::method<&Cipher::addAssociatedData>("addAssociatedData(data, messageSize)"),
    bind::method<&Cipher::update>("update(data, encoding, room)"),
    bind::method<&Cipher::finish>("finish(room)"),
    bind::method<&Cipher::copyTag>("copyTag(room)"),
};

}  // namespace

EDDY_MODULE(crypto_cipher, kStartsOpenSsl, bind::type<Cipher>(kCipher),
            bind::function<&describeCipher>("describeCipher(nameOrNid, keySize, ivSize)"),
            bind::function<&transformWhole>("transformSync(name, encrypts, key, iv, data, tagSize, associated)"),
            bind::job<&transformWhole, Lane::kCpu, "CIPHERREQUEST">(
                "transform(name, encrypts, key, iv, data, tagSize, associated)"));

}  // namespace eddy::crypto

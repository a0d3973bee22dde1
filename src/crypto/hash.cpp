// Digests and message authentication codes.
#include <openssl/core_names.h>

#include "crypto/input.h"
#include "crypto/openssl.h"
#include "crypto/parameters.h"
#include "loop/job.h"

namespace eddy::crypto {
namespace {

using MacContext = Owned<EVP_MAC_CTX, EVP_MAC_CTX_free>;

Result<void> check(int status) {
  if (status == 1) return {};
  return opensslError();
}

MacContext newMacContext(const char* name) {
  const Owned<EVP_MAC, EVP_MAC_free> type(EVP_MAC_fetch(nullptr, name, nullptr));
  return MacContext(type ? EVP_MAC_CTX_new(type.get()) : nullptr);
}

// Only an extendable-output function gives any length that is asked for.
Result<void> finishDigest(EVP_MD_CTX* context, MutableBytes out) {
  const EVP_MD* type = EVP_MD_CTX_get0_md(context);
  if (type && EVP_MD_xof(type)) return check(out.empty() ? 1 : EVP_DigestFinalXOF(context, out.data(), out.size()));
  if (!type || out.size() != static_cast<size_t>(EVP_MD_get_size(type))) {
    return opensslError(ERR_LIB_EVP, EVP_R_NOT_XOF_OR_INVALID_LENGTH);
  }
  return check(EVP_DigestFinal_ex(context, out.data(), nullptr));
}

// Works out one digest or HMAC after another. Making a native object and looking up an algorithm each cost
// more than hashing a short input, so lib/ keeps these for reuse.
class Hasher final : public NativeObject {
 public:
  EDDY_CLASS(Hasher, NativeObject);

  Hasher(Realm& realm, DigestType type) : NativeObject(realm), type_(std::move(type)) {}

  static std::optional<std::unique_ptr<Hasher>> find(Realm& realm, const std::string& name) {
    startOpenSsl();
    DigestType type = findDigest(name);
    if (!type) return std::nullopt;
    return std::make_unique<Hasher>(realm, std::move(type));
  }

  std::unique_ptr<Hasher> sibling() { return std::make_unique<Hasher>(realm(), type_); }
  std::string name() const { return EVP_MD_get0_name(type_.get()); }
  int32_t size() const { return EVP_MD_get_size(type_.get()); }
  bool isExtendable() const { return EVP_MD_xof(type_.get()) == 1; }

  Result<void> start() {
    isKeyed_ = false;
    return check(EVP_DigestInit_ex2(digest_.get(), type_.get(), nullptr));
  }

  Result<void> startAsCopyOf(Hasher& other) {
    isKeyed_ = false;
    return check(EVP_MD_CTX_copy_ex(digest_.get(), other.digest_.get()));
  }

  Result<void> startHmac(Input key, Encoding encoding) {
    isKeyed_ = false;
    if (!hmac_) EDDY_TRY(makeHmac());
    EDDY_TRY(withBytes(realm(), key, encoding, [this](Bytes bytes) {
      return check(EVP_MAC_init(hmac_.get(), bytes.empty() ? asBytes("").data() : bytes.data(), bytes.size(), nullptr));
    }));
    isKeyed_ = true;
    return {};
  }

  Result<void> update(Input data, Encoding encoding) {
    return withBytes(realm(), data, encoding, [this](Bytes bytes) {
      return check(isKeyed_ ? EVP_MAC_update(hmac_.get(), bytes.data(), bytes.size())
                            : EVP_DigestUpdate(digest_.get(), bytes.data(), bytes.size()));
    });
  }

  Result<void> startWith(Input data) {
    EDDY_TRY(start());
    return update(data, Encoding::kUtf8);
  }

  Result<void> finishInto(MutableBytes room, uint32_t size) {
    if (size > room.size()) return outOfMemory();
    size_t written = 0;
    if (!isKeyed_) return finishDigest(digest_.get(), room.first(size));
    return check(EVP_MAC_final(hmac_.get(), room.data(), &written, size));
  }

  Result<v8::Local<v8::String>> finishAsText(uint32_t size, Encoding encoding) {
    std::array<uint8_t, EVP_MAX_MD_SIZE> digest;
    EDDY_TRY(finishInto(digest, size));
    return decodeBytes(isolate(), Bytes(digest).first(size), encoding);
  }

 private:
  Result<void> makeHmac() {
    MacContext context = newMacContext(OSSL_MAC_NAME_HMAC);
    Parameters parameters;
    parameters.add(OSSL_MAC_PARAM_DIGEST, OSSL_PARAM_UTF8_STRING, Octets(asBytes(name())));
    if (!context || EVP_MAC_CTX_set_params(context.get(), parameters.list().data()) != 1) return opensslError();
    hmac_ = std::move(context);
    return {};
  }

  DigestType type_;
  DigestContext digest_{EVP_MD_CTX_new()};
  MacContext hmac_;
  bool isKeyed_ = false;
};

Result<MacContext> startMac(const std::string& name, const Octets& key, const Parameters& parameters) {
  startOpenSsl();
  MacContext context = newMacContext(name.c_str());
  if (!context) return cryptoTypeError("ERR_CRYPTO_INVALID_MAC", "Invalid MAC: " + name);
  EDDY_TRY(check(EVP_MAC_init(context.get(), key.data(), key.size(), parameters.list().data())));
  return context;
}

Result<Output> finishMac(EVP_MAC_CTX* context) {
  Output tag(EVP_MAC_CTX_get_mac_size(context));
  size_t written = 0;
  if (!tag.empty()) EDDY_TRY(check(EVP_MAC_final(context, tag.data(), &written, tag.size())));
  return tag;
}

// Any of OpenSSL's message authentication codes.
class Authenticator final : public NativeObject {
 public:
  EDDY_CLASS(Authenticator, NativeObject);

  Authenticator(Realm& realm, MacContext context) : NativeObject(realm), context_(std::move(context)) {}

  static Result<std::unique_ptr<Authenticator>> make(Realm& realm, const std::string& name, const Octets& key,
                                                     const Parameters& parameters) {
    return startMac(name, key, parameters).transform([&](MacContext context) {
      return std::make_unique<Authenticator>(realm, std::move(context));
    });
  }

  Result<void> update(Input data, Encoding encoding) {
    return withBytes(realm(), data, encoding,
                     [this](Bytes bytes) { return check(EVP_MAC_update(context_.get(), bytes.data(), bytes.size())); });
  }

  Result<Output> finish() { return finishMac(context_.get()); }

 private:
  MacContext context_;
};

Result<Output> digestWhole(const std::string& name, const Octets& data, uint32_t size) {
  startOpenSsl();
  const Result<DigestType> type = requireDigest(name);
  EDDY_TRY(type);
  const DigestContext context(EVP_MD_CTX_new());
  Output digest(size);
  EDDY_TRY(check(EVP_DigestInit_ex2(context.get(), type->get(), nullptr)));
  EDDY_TRY(check(EVP_DigestUpdate(context.get(), data.data(), data.size())));
  EDDY_TRY(finishDigest(context.get(), {digest.data(), digest.size()}));
  return digest;
}

Result<Output> macWhole(const std::string& name, const Octets& key, const Parameters& parameters, const Octets& data) {
  Result<MacContext> context = startMac(name, key, parameters);
  if (!context) return Failure(std::move(context).error());
  EDDY_TRY(check(EVP_MAC_update(context->get(), data.data(), data.size())));
  return finishMac(context->get());
}

bool equalInConstantTime(Bytes first, Bytes second) {
  return first.size() == second.size() && CRYPTO_memcmp(first.data(), second.data(), first.size()) == 0;
}

constexpr bind::Member kHasher[] = {
    bind::method<&Hasher::sibling>("sibling()"),
    bind::method<&Hasher::name>("name()"),
    bind::method<&Hasher::size>("size()"),
    bind::method<&Hasher::isExtendable>("isExtendable()"),
    bind::method<&Hasher::start>("start()"),
    bind::method<&Hasher::startAsCopyOf>("startAsCopyOf(other)"),
    bind::method<&Hasher::startHmac>("startHmac(key, encoding)"),
    bind::method<&Hasher::update>("update(data, encoding)"),
    bind::method<&Hasher::finishInto>("finishInto(room, size)"),
    bind::method<&Hasher::finishAsText>("finishAsText(size, encoding)"),
    bind::method<&Hasher::startWith>("startWith(data)"),
};

constexpr bind::Member kAuthenticator[] = {
    bind::factory<&Authenticator::make>("(name, key, parameters)"),
    bind::method<&Authenticator::update>("update(data, encoding)"),
    bind::method<&Authenticator::finish>("finish()"),
};

}  // namespace

EDDY_MODULE(crypto_hash, bind::type<Hasher>(kHasher), bind::type<Authenticator>(kAuthenticator),
            bind::function<&Hasher::find>("findHasher(name)"),
            bind::function<&equalInConstantTime>("equalInConstantTime(first, second)"),
            bind::function<&macWhole>("macSync(name, key, parameters, data)"),
            bind::job<&macWhole, Lane::kCpu, "SIGNREQUEST">("mac(name, key, parameters, data)"),
            bind::job<&digestWhole, Lane::kCpu, "HASHREQUEST">("digest(name, data, size)"));

}  // namespace eddy::crypto

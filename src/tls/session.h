// One connection's SSL object: what it is to negotiate, and what it did. TlsStream moves its bytes.
//
// OpenSSL's callbacks only take notes, which `report` passes on once OpenSSL has returned. What a server
// must decide, it decides while the handshake is suspended at the client's hello. Only a pre-shared key
// is asked for from inside OpenSSL, which has no way to wait for one.
#pragma once

#include <openssl/ssl.h>

#include <functional>

#include "loop/async_object.h"
#include "tls/context.h"

namespace eddy::tls {

using crypto::Output;

struct Hello {
  std::string serverName;
  Output sessionId;
  Output protocols;  // Each follows its length.
  bool hasTicket = false;
  bool wantsStatus = false;
  EDDY_RECORD(serverName, sessionId, protocols, hasTicket, wantsStatus)
};

struct SharedKey {
  Octets psk;
  std::optional<std::string> identity;
  EDDY_RECORD(psk, identity)
};

class TlsSession final : public NativeObject {
 public:
  EDDY_CLASS(TlsSession, NativeObject);
  using OnHello = bind::Callback<"onHello(hello)", void(Hello)>;
  using OnSecure = bind::Callback<"onSecure()", void()>;
  using OnRenegotiation = bind::Callback<"onRenegotiation()", void()>;
  using OnSession = bind::Callback<"onSession(id, data)", void(Bytes, Bytes)>;
  using OnKeylog = bind::Callback<"onKeylog(line)", void(std::string_view)>;
  using OnStatus = bind::Callback<"onStatus(response)", void(std::optional<Output>)>;
  using OnKeyWanted = bind::Callback<"onKeyWanted(hint, keyRoom, nameRoom)",
                                     std::optional<SharedKey>(std::optional<std::string>, uint32_t, uint32_t)>;
  using OnFailure = bind::Callback<"onFailure(error)", void(const Error&)>;
  using Native = crypto::Owned<SSL, SSL_free>;
  using Text = std::optional<std::string>;

  // The events that are not reported unless asked for.
  enum Interest : uint8_t { kHello = 1, kSessions = 2, kKeylog = 4 };

  TlsSession(Realm& realm, Native ssl);
  static Result<std::unique_ptr<TlsSession>> make(Realm& realm, TlsContext& context, bool isServer);
  static void installCallbacks(SSL_CTX* context);

  SSL* ssl() const { return ssl_.get(); }
  // For the stream, in whose async context events run.
  void serve(AsyncObject& stream) { stream_ = &stream; }
  void release();
  bool hasNotes() const { return !notes_.empty(); }
  void report();
  void fail(Error error);
  // While this holds, no bytes may move.
  bool isSuspended() const { return suspensions_ > 0; }
  void suspend() { suspensions_++; }
  void resume() { suspensions_ -= std::min(suspensions_, 1U); }

  void listenFor(uint8_t interests) { interests_ |= interests; }
  void verifyPeer(TlsContext& context, bool isRequired);
  void adoptContext(TlsContext& chosen, TlsContext& original);
  void setProtocols(const Octets& protocols);
  Result<void> setServerName(const std::string& name);
  Result<void> offerSession(const Octets& der);
  void askForStatus() { SSL_set_tlsext_status_type(ssl(), TLSEXT_STATUSTYPE_ocsp); }
  void stapleStatus(const Octets& response) { status_ = response; }
  bool useSharedKeys(const Text& hint);
  Result<void> renegotiate();
  bool limitFragments(uint32_t size) { return SSL_set_max_send_fragment(ssl(), size) == 1; }
  void trace();

  std::optional<Error> verificationError() const;
  std::vector<crypto::Cert> peerChain(bool withTrusted) const;
  std::optional<crypto::Cert> ownCertificate() const;
  std::string version() const { return SSL_get_version(ssl()); }
  std::optional<std::tuple<const char*, const char*, const char*>> cipher() const;
  std::optional<Latin1> protocol() const;
  Text serverName() const;
  std::optional<Output> sessionData() const;
  std::optional<Output> ticket() const;
  bool isResumed() const { return SSL_session_reused(ssl()) == 1; }
  std::optional<Output> finishedMessage(bool ofPeer) const;
  std::optional<crypto::Pkey> peerEphemeralKey() const;
  Text groupName() const;
  std::vector<std::string> sharedSignatureAlgorithms() const;
  Result<OwnedBytes> exportKey(uint32_t size, const std::string& label, const std::optional<Octets>& context) const;

 private:
  using Saved = crypto::Counted<SSL_SESSION, SSL_SESSION_up_ref, SSL_SESSION_free>;

  static TlsSession& of(const SSL* ssl) { return *static_cast<TlsSession*>(SSL_get_app_data(ssl)); }

  template <class Event, class... A>
  void note(A... arguments) {
    notes_.emplace_back(
        [this, ... held = std::move(arguments)] mutable { Event::callMethod(realm(), wrapper(), std::move(held)...); });
  }

  void noteSession(Saved saved);
  // OpenSSL may have taken further tickets by the time that a listener asks about the one it is told of.
  SSL_SESSION* current() const { return announced_ ? announced_ : SSL_get_session(ssl()); }
  int onClientHello();
  void onProgress(int where);
  int chooseProtocol(const uint8_t** chosen, uint8_t* size, Bytes offered) const;
  int exchangeStatus();
  unsigned supplyKey(const char* hint, std::span<char> name, MutableBytes key);

  Native ssl_;
  AsyncObject* stream_ = nullptr;
  std::vector<std::move_only_function<void()>> notes_;
  std::optional<Octets> protocols_;  // A server's. If it is empty, none will do.
  std::string greetedName_;
  Saved offered_;
  SSL_SESSION* announced_ = nullptr;
  crypto::Bio tracer_;
  Octets status_;
  uint32_t suspensions_ = 0;
  uint8_t interests_ = 0;
  bool wasGreeted_ = false;
  bool wasSecured_ = false;
  bool hasSharedKey_ = false;
};

// From `chain`, which may be null, or else from `store`.
crypto::Cert findIssuer(X509* certificate, STACK_OF(X509) * chain, X509_STORE* store);

}  // namespace eddy::tls

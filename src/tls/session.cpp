// The handshake's settings and callbacks. What it agreed on is in outcome.cpp.
#include "tls/session.h"

namespace eddy::tls {
namespace {

using namespace crypto;

// The chain is still checked, and lib/ acts on the verdict before any of the program's bytes move.
int goOnVerifying(int, X509_STORE_CTX*) { return 1; }

// An extension of the client's hello, past its first `skipped` bytes.
Bytes extensionOf(SSL* ssl, unsigned type, size_t skipped) {
  const uint8_t* data = nullptr;
  size_t size = 0;
  if (SSL_client_hello_get0_ext(ssl, type, &data, &size) != 1 || size < skipped) return {};
  return Bytes(data, size).subspan(skipped);
}

Hello readHello(SSL* ssl) {
  const uint8_t* id = nullptr;
  const size_t idSize = SSL_client_hello_get0_session_id(ssl, &id);
  // The list's length, the kind of name, and its length. OpenSSL later refuses any other shape.
  constexpr size_t kBeforeName = 5;
  return {std::string(asText(extensionOf(ssl, TLSEXT_TYPE_server_name, kBeforeName))), Output(Bytes(id, idSize)),
          Output(extensionOf(ssl, TLSEXT_TYPE_application_layer_protocol_negotiation, 2)),
          !extensionOf(ssl, TLSEXT_TYPE_session_ticket, 0).empty(),
          !extensionOf(ssl, TLSEXT_TYPE_status_request, 0).empty()};
}

}  // namespace

TlsSession::TlsSession(Realm& realm, Native ssl) : NativeObject(realm), ssl_(std::move(ssl)) {
  SSL_set_app_data(ssl_.get(), this);
}

Result<std::unique_ptr<TlsSession>> TlsSession::make(Realm& realm, TlsContext& context, bool isServer) {
  Native ssl(SSL_new(context.get()));
  if (!ssl) return opensslError();
  (isServer ? SSL_set_accept_state : SSL_set_connect_state)(ssl.get());
  SSL_set_verify(ssl.get(), SSL_VERIFY_NONE, goOnVerifying);
  if (!isServer) context.loadTrust();
  return std::make_unique<TlsSession>(realm, std::move(ssl));
}

void TlsSession::installCallbacks(SSL_CTX* context) {
  SSL_CTX_set_client_hello_cb(context, [](SSL* ssl, int*, void*) { return of(ssl).onClientHello(); }, nullptr);
  SSL_CTX_set_info_callback(context, [](const SSL* ssl, int where, int) { of(ssl).onProgress(where); });
  // Unless a name is acknowledged, a resumed session does not remember it.
  SSL_CTX_set_tlsext_servername_callback(context, +[](SSL*, int*, void*) { return SSL_TLSEXT_ERR_OK; });
  SSL_CTX_set_tlsext_status_cb(context, +[](SSL* ssl, void*) { return of(ssl).exchangeStatus(); });
  const auto choose = [](SSL* ssl, const uint8_t** chosen, uint8_t* size, const uint8_t* offered, unsigned length,
                         void*) { return of(ssl).chooseProtocol(chosen, size, {offered, length}); };
  SSL_CTX_set_alpn_select_cb(context, choose, nullptr);
  SSL_CTX_set_keylog_callback(context, [](const SSL* ssl, const char* line) {
    if (of(ssl).interests_ & kKeylog) of(ssl).note<OnKeylog>(std::string(line));
  });
  // A ticket that is still good is not replaced.
  const auto useTicket = [](SSL*, SSL_SESSION*, const uint8_t*, size_t, SSL_TICKET_STATUS status, void*) {
    const bool isGood = status == SSL_TICKET_SUCCESS || status == SSL_TICKET_SUCCESS_RENEW;
    return isGood ? SSL_TICKET_RETURN_USE : SSL_TICKET_RETURN_IGNORE_RENEW;
  };
  SSL_CTX_set_session_ticket_cb(context, nullptr, useTicket, nullptr);
  SSL_CTX_sess_set_new_cb(context, [](SSL* ssl, SSL_SESSION* session) {
    if (of(ssl).interests_ & kSessions) of(ssl).noteSession(Saved::share(session));
    return 0;
  });
  SSL_CTX_sess_set_get_cb(context, [](SSL* ssl, const uint8_t*, int, int* mustCopy) {
    *mustCopy = 0;
    return of(ssl).offered_.release();
  });
}

void TlsSession::release() {
  detach();
  ssl_.reset();
  notes_.clear();
  stream_ = nullptr;
}

void TlsSession::report() {
  for (auto& tell : std::exchange(notes_, {})) {
    if (const CallbackScope scope{*stream_}) tell();
  }
}

void TlsSession::fail(Error error) {
  note<OnFailure>(std::move(error));
  report();
}

void TlsSession::noteSession(Saved saved) {
  notes_.emplace_back([this, saved = std::move(saved)] {
    unsigned size = 0;
    const uint8_t* id = SSL_SESSION_get_id(saved.get(), &size);
    announced_ = saved.get();
    OnSession::callMethod(realm(), wrapper(), {id, size}, toDer(i2d_SSL_SESSION, announced_));
    announced_ = nullptr;
  });
}

int TlsSession::onClientHello() {
  if (!(interests_ & kHello) || std::exchange(wasGreeted_, true)) return SSL_CLIENT_HELLO_SUCCESS;
  Hello hello = readHello(ssl());
  greetedName_ = hello.serverName;
  note<OnHello>(std::move(hello));
  suspend();
  return SSL_CLIENT_HELLO_RETRY;
}

void TlsSession::onProgress(int where) {
  if ((where & SSL_CB_HANDSHAKE_START) && wasSecured_) note<OnRenegotiation>();
  // A server's request to renegotiate counts as a handshake of its own.
  if ((where & SSL_CB_HANDSHAKE_DONE) && !SSL_renegotiate_pending(ssl())) {
    wasSecured_ = true;
    note<OnSecure>();
  }
}

int TlsSession::chooseProtocol(const uint8_t** chosen, uint8_t* size, Bytes offered) const {
  if (!protocols_) return SSL_TLSEXT_ERR_NOACK;
  const int outcome = SSL_select_next_proto(const_cast<uint8_t**>(chosen), size, protocols_->data(), protocols_->size(),
                                            offered.data(), offered.size());
  return outcome == OPENSSL_NPN_NEGOTIATED ? SSL_TLSEXT_ERR_OK : SSL_TLSEXT_ERR_ALERT_FATAL;
}

int TlsSession::exchangeStatus() {
  if (SSL_is_server(ssl())) {
    if (status_.empty()) return SSL_TLSEXT_ERR_NOACK;
    SSL_set_tlsext_status_ocsp_resp(ssl(), OPENSSL_memdup(status_.data(), status_.size()), status_.size());
    return SSL_TLSEXT_ERR_OK;
  }
  const uint8_t* response = nullptr;
  const long size = SSL_get_tlsext_status_ocsp_resp(ssl(), static_cast<void*>(&response));
  note<OnStatus>(size > 0 ? std::optional(Output(Bytes(response, size))) : std::nullopt);
  return 1;
}

unsigned TlsSession::supplyKey(const char* hint, std::span<char> name, MutableBytes key) {
  const CallbackScope scope(*stream_);
  if (!scope) return 0;
  const Value answer =
      OnKeyWanted::callMethod(realm(), wrapper(), hint ? Text(hint) : std::nullopt, key.size(), name.size());
  SharedKey shared;
  if (answer.IsEmpty() || !answer->IsObject() || !fromJs(realm(), answer, shared)) return 0;
  const std::string identity = shared.identity.value_or("");
  if (shared.psk.size() > key.size() || (!name.empty() && identity.size() >= name.size())) return 0;
  if (!name.empty()) std::copy_n(identity.c_str(), identity.size() + 1, name.data());
  std::ranges::copy(Bytes(shared.psk), key.data());
  hasSharedKey_ = true;
  return shared.psk.size();
}

bool TlsSession::useSharedKeys(const Text& hint) {
  const ErrorSweeper sweeper;
  SSL_set_psk_server_callback(ssl(), [](SSL* ssl, const char* identity, uint8_t* key, unsigned room) {
    return of(ssl).supplyKey(identity, {}, {key, room});
  });
  SSL_set_psk_client_callback(
      ssl(), [](SSL* ssl, const char* given, char* name, unsigned nameRoom, uint8_t* key, unsigned room) {
        return of(ssl).supplyKey(given, {name, nameRoom}, {key, room});
      });
  return !hint || SSL_use_psk_identity_hint(ssl(), hint->c_str()) == 1;
}

void TlsSession::verifyPeer(TlsContext& context, bool isRequired) {
  context.loadTrust();
  SSL_set_verify(ssl(), SSL_VERIFY_PEER | (isRequired ? SSL_VERIFY_FAIL_IF_NO_PEER_CERT : 0), goOnVerifying);
}

void TlsSession::adoptContext(TlsContext& chosen, TlsContext& original) {
  if (SSL_get_verify_mode(ssl()) != SSL_VERIFY_NONE) chosen.loadTrust();
  SSL_set_SSL_CTX(ssl(), chosen.get());
  // A client that one host has verified must not resume that session with another.
  const std::string scope = std::string(asText(original.sessionScope())) + greetedName_;
  std::array<uint8_t, SSL_MAX_SID_CTX_LENGTH> digest{};
  EVP_Q_digest(nullptr, "SHA256", nullptr, scope.data(), scope.size(), digest.data(), nullptr);
  SSL_set_session_id_context(ssl(), digest.data(), digest.size());
}

void TlsSession::setProtocols(const Octets& protocols) {
  if (SSL_is_server(ssl())) {
    protocols_ = protocols;
  } else {
    SSL_set_alpn_protos(ssl(), protocols.data(), protocols.size());
  }
}

Result<void> TlsSession::setServerName(const std::string& name) {
  if (SSL_set_tlsext_host_name(ssl(), name.c_str()) != 1) return opensslError();
  return {};
}

Result<void> TlsSession::offerSession(const Octets& der) {
  const uint8_t* cursor = der.data();
  offered_ = Saved(d2i_SSL_SESSION(nullptr, &cursor, static_cast<long>(der.size())));
  ERR_clear_error();  // A session that cannot be read costs only a full handshake.
  if (offered_ && !SSL_is_server(ssl()) && SSL_set_session(ssl(), offered_.get()) != 1) return opensslError();
  return {};
}

Result<void> TlsSession::renegotiate() {
  if (SSL_renegotiate(ssl()) != 1) return opensslError();
  return {};
}

void TlsSession::trace() {
  tracer_.reset(BIO_new_fp(stderr, BIO_NOCLOSE));
  SSL_set_msg_callback_arg(ssl(), tracer_.get());
  SSL_set_msg_callback(ssl(),
                       [](int isSent, int version, int type, const void* data, size_t size, SSL* ssl, void* out) {
                         ERR_set_mark();
                         SSL_trace(isSent, version, type, data, size, ssl, out);
                         ERR_pop_to_mark();
                       });
}

constexpr bind::Member kSession[] = {
    bind::factory<&TlsSession::make>("(context, isServer)"),
    bind::method<&TlsSession::listenFor>("listenFor(interests)"),
    bind::method<&TlsSession::suspend>("suspend()"),
    bind::method<&TlsSession::resume>("resume()"),
    bind::method<&TlsSession::verifyPeer>("verifyPeer(context, isRequired)"),
    bind::method<&TlsSession::adoptContext>("adoptContext(chosen, original)"),
    bind::method<&TlsSession::setProtocols>("setProtocols(protocols)"),
    bind::method<&TlsSession::setServerName>("setServerName(name)"),
    bind::method<&TlsSession::offerSession>("offerSession(der)"),
    bind::method<&TlsSession::askForStatus>("askForStatus()"),
    bind::method<&TlsSession::stapleStatus>("stapleStatus(response)"),
    bind::method<&TlsSession::useSharedKeys>("useSharedKeys(hint)"),
    bind::method<&TlsSession::renegotiate>("renegotiate()"),
    bind::method<&TlsSession::limitFragments>("limitFragments(size)"),
    bind::method<&TlsSession::trace>("trace()"),
    bind::method<&TlsSession::verificationError>("verificationError()"),
    bind::method<&TlsSession::peerChain>("peerChain(withTrusted)"),
    bind::method<&TlsSession::ownCertificate>("ownCertificate()"),
    bind::method<&TlsSession::version>("version()"),
    bind::method<&TlsSession::cipher>("cipher()"),
    bind::method<&TlsSession::protocol>("protocol()"),
    bind::method<&TlsSession::serverName>("serverName()"),
    bind::method<&TlsSession::sessionData>("sessionData()"),
    bind::method<&TlsSession::ticket>("ticket()"),
    bind::method<&TlsSession::isResumed>("isResumed()"),
    bind::method<&TlsSession::finishedMessage>("finishedMessage(ofPeer)"),
    bind::method<&TlsSession::peerEphemeralKey>("peerEphemeralKey()"),
    bind::method<&TlsSession::groupName>("groupName()"),
    bind::method<&TlsSession::sharedSignatureAlgorithms>("sharedSignatureAlgorithms()"),
    bind::method<&TlsSession::exportKey>("exportKey(size, label, context)"),
    TlsSession::OnHello::event(),
    TlsSession::OnSecure::event(),
    TlsSession::OnRenegotiation::event(),
    TlsSession::OnSession::event(),
    TlsSession::OnKeylog::event(),
    TlsSession::OnStatus::event(),
    TlsSession::OnKeyWanted::event(),
    TlsSession::OnFailure::event(),
};

EDDY_MODULE(tls_session, bind::type<TlsSession>(kSession), bind::constant<TlsSession::kHello>("kHello"),
            bind::constant<TlsSession::kSessions>("kSessions"), bind::constant<TlsSession::kKeylog>("kKeylog"));

}  // namespace eddy::tls

// TLS as a byte stream over any other, its transport.
//
// OpenSSL reads each packet where the transport left it, and writes to a buffer that goes out once per step.
// `pump` is the only place that calls back, and it is never entered twice.
#include "io/byte_stream.h"
#include "tls/session.h"

namespace eddy::tls {
namespace {

constexpr size_t kRecordSize = SSL3_RT_MAX_PLAIN_LENGTH;
constexpr size_t kBatchSize = 4 * kRecordSize;

// The buffer of the last stream that wrote, so that an idle one holds none and a busy one allocates none.
struct SpareOutput final : RealmState {
  explicit SpareOutput(Realm&) {}

  std::string bytes;
};

// The whole of OpenSSL's report, with the code of its first error.
Error protocolError() {
  const crypto::Bio text = crypto::memoryWriter();
  const unsigned long first = ERR_peek_error();
  ERR_print_errors(text.get());
  Error error = crypto::opensslError(ERR_GET_LIB(first), ERR_GET_REASON(first), "SSL_").error();
  error.message = crypto::contentsOf(text);
  return error;
}

class TlsStream final : public ByteStream, StreamReader, StreamWriter {
 public:
  EDDY_CLASS(TlsStream, ByteStream);

  static Result<std::unique_ptr<TlsStream>> make(Realm& realm, TlsSession& session) {
    if (SSL_get_rbio(session.ssl())) return systemError(UV_EBUSY, "tls");
    return std::make_unique<TlsStream>(realm, session);
  }

  TlsStream(Realm& realm, TlsSession& session) : ByteStream(realm, "TLSWRAP"), session_(session), ssl_(session.ssl()) {
    session.pin();
    session.serve(*this);
    BIO* bio = BIO_new(bioMethod());
    BIO_set_data(bio, this);
    SSL_set_bio(ssl_, bio, bio);
  }

  // Takes over the transport, to close it in the end. `received` is what was read from it before.
  int32_t start(ByteStream& transport, Bytes received) {
    if (transport_ || &transport == this) return UV_EBUSY;
    transport_ = &transport;
    transport.setReader(this);
    transport.setWriter(this);
    backlog_ = asText(received);
    markActive();
    if (!received.empty()) schedule();
    return followDemand();
  }

  // Starts a client's handshake, as its first write does too, or goes on after lib/ has changed the session.
  void schedule() {
    if (std::exchange(isScheduled_, true) || isClosing()) return;
    loop().defer([this] {
      isScheduled_ = false;
      pump();
    });
  }

  int32_t startReading() override {
    if (std::exchange(wantsInput_, true) || !isSecure_) return 0;
    if (hasInput() || endStatus_ != 0) schedule();
    return followDemand();
  }

  int32_t stopReading() override {
    wantsInput_ = false;
    return followDemand();
  }

  size_t queuedBytes() const override { return unsent_.size() + (transport_ ? transport_->queuedBytes() : 0); }

  void ref() override {
    if (transport_) transport_->ref();
  }
  void unref() override {
    if (transport_) transport_->unref();
  }
  bool hasRef() override { return transport_ && transport_->hasRef(); }

 private:
  static TlsStream& of(BIO* bio) { return *static_cast<TlsStream*>(BIO_get_data(bio)); }

  static const BIO_METHOD* bioMethod() {
    static const BIO_METHOD* const method = [] {
      BIO_METHOD* made = BIO_meth_new(BIO_TYPE_SOURCE_SINK | BIO_get_new_index(), "stream");
      BIO_meth_set_read_ex(made, [](BIO* bio, char* out, size_t room, size_t* size) {
        *size = of(bio).takeInput({out, room});
        (*size == 0 ? BIO_set_flags : BIO_clear_flags)(bio, BIO_FLAGS_READ | BIO_FLAGS_SHOULD_RETRY);
        return *size == 0 ? 0 : 1;
      });
      BIO_meth_set_write_ex(made, [](BIO* bio, const char* data, size_t size, size_t* taken) {
        of(bio).addOutput({data, *taken = size});
        return 1;
      });
      BIO_meth_set_ctrl(made, [](BIO*, int command, long, void*) { return command == BIO_CTRL_FLUSH ? 1L : 0L; });
      return made;
    }();
    return method;
  }

  bool hasInput() const { return !packet_.empty() || !backlog_.empty() || SSL_has_pending(ssl_) == 1; }

  size_t takeInput(std::span<char> out) {
    if (backlog_.empty()) {
      const size_t size = packet_.copy(out.data(), out.size());
      packet_.remove_prefix(size);
      return size;
    }
    const size_t size = backlog_.copy(out.data(), out.size(), backlogRead_);
    backlogRead_ += size;
    if (backlogRead_ == backlog_.size()) {
      std::string().swap(backlog_);
      backlogRead_ = 0;
    }
    return size;
  }

  void keepPacket() {
    if (!packet_.empty()) backlog_.append(std::exchange(packet_, {}));
  }

  void addOutput(std::string_view bytes) {
    if (output_.empty()) output_.swap(spare_.bytes);
    output_.append(bytes);
  }

  int32_t flush() {
    if (!transport_) return UV_EPIPE;
    const Chunk chunk{asBytes(output_)};
    const int32_t status = transport_->write({&chunk, 1});
    if (!output_.empty()) {
      output_.clear();
      spare_.bytes.swap(output_);
    }
    return status;
  }

  // Input

  void onBytes(Bytes bytes) override {
    if (endStatus_ != 0 || hasFailed_) return;
    keepPacket();
    packet_ = asText(bytes);
    pump();
    keepPacket();
  }

  void onEnd(int32_t status) override {
    if (endStatus_ == 0) endStatus_ = status;
    pump();
  }

  void onStreamClosing() override { transport_ = nullptr; }

  bool canMove() const { return !isClosing() && !hasFailed_ && transport_ && !session_.isSuspended(); }

  int32_t followDemand() {
    const bool isWanted = canMove() && (wantsInput_ || !isSecure_);
    if (!transport_ || endStatus_ != 0 || std::exchange(isReading_, isWanted) == isWanted) return 0;
    return isWanted ? transport_->startReading() : transport_->stopReading();
  }

  void pump() {
    if (std::exchange(isPumping_, true)) return;

    while (canMove() && (isSecure_ ? wantsInput_ && decrypt() : shakeHands())) {
    }
    isPumping_ = false;
    followDemand();
    if (!canMove()) return;
    sendWaiting();
    if (endStatus_ != 0 && !isClosing() && (wantsInput_ || !isSecure_) && !std::exchange(hasEnded_, true)) {
      deliverEnd(endStatus_);
    }
  }

  // The steps of `pump` return whether another may make progress.
  bool shakeHands() {
    ERR_clear_error();
    isInsideOpenSsl_ = true;
    const int status = SSL_do_handshake(ssl_);
    isInsideOpenSsl_ = false;
    if (status != 1) {
      const bool wasSuspended = session_.isSuspended();
      settle(failureOf(status));
      return wasSuspended;
    }
    // The verdict on the peer comes before any byte of the program's moves, in either direction.
    session_.report();
    isSecure_ = true;
    if (canMove()) sendWaiting();
    return true;
  }

  bool decrypt() {
    if (!hasInput() && !SSL_renegotiate_pending(ssl_)) return false;
    std::array<uint8_t, kBatchSize> plain;
    size_t filled = 0;
    int status = 1;
    isInsideOpenSsl_ = true;
    do {
      size_t size = 0;
      status = SSL_read_ex(ssl_, plain.data() + filled, plain.size() - filled, &size);
      filled += size;
    } while (status == 1 && filled + kRecordSize <= plain.size() && hasInput());
    isInsideOpenSsl_ = false;
    std::optional<Error> error = status == 1 ? std::nullopt : failureOf(status);
    if (session_.hasNotes()) session_.report();
    if (filled > 0 && !isClosing()) deliver(Bytes(plain).first(filled));
    settle(std::move(error));
    return status == 1;
  }

  std::optional<Error> failureOf(int status) {
    const int reason = SSL_get_error(ssl_, status);
    if (reason == SSL_ERROR_ZERO_RETURN) endStatus_ = UV_EOF;
    if (reason != SSL_ERROR_SSL && reason != SSL_ERROR_SYSCALL) return std::nullopt;
    return protocolError();
  }

  void settle(std::optional<Error> error) {
    if (session_.hasNotes() && !isClosing()) session_.report();
    if (!error || isClosing()) return;
    hasFailed_ = true;
    flush();  // The alert.
    session_.fail(*std::move(error));
  }

  // Output

  bool canEncrypt() const { return isSecure_ && !isInsideOpenSsl_ && !session_.isSuspended() && !SSL_in_init(ssl_); }

  int32_t send(std::span<const Chunk> chunks) override {
    if (hasFailed_) return UV_EPROTO;
    int32_t status = kQueued;
    if (unsent_.empty() && canEncrypt()) {
      status = encrypt(chunks);
    } else {
      for (const Chunk& chunk : chunks) unsent_.append(asText(chunk.bytes));
      if (!std::exchange(wasWrittenEarly_, true)) schedule();
      if (unsent_.empty()) return kSent;
    }
    owesDrain_ = status == kQueued;
    return status;
  }

  // Small chunks share a record, and whole records are read in place.
  int32_t encrypt(std::span<const Chunk> chunks) {
    std::array<uint8_t, kRecordSize> joined;
    size_t filled = 0;
    for (const Chunk& chunk : chunks) {
      for (Bytes rest = chunk.bytes; !rest.empty();) {
        const Bytes part = rest.first(std::min(rest.size(), kRecordSize - filled));
        rest = rest.subspan(part.size());
        const bool endsRecord = filled + part.size() == kRecordSize || (rest.empty() && &chunk == &chunks.back());
        const bool isWhole = endsRecord && filled == 0;
        if (!isWhole) filled = std::ranges::copy(part, joined.data() + filled).out - joined.data();
        if (!endsRecord) continue;
        const int32_t status = seal(isWhole ? part : Bytes(joined).first(std::exchange(filled, 0)));
        if (status < 0) return status;
      }
    }
    const int32_t status = filled > 0 ? seal(Bytes(joined).first(filled)) : 0;
    return status < 0 ? status : flush();
  }

  int32_t seal(Bytes record) {
    if (output_.size() >= 4 * kBatchSize) {
      if (const int32_t status = flush(); status < 0) return status;
    }
    size_t written = 0;
    if (SSL_write_ex(ssl_, record.data(), record.size(), &written) == 1) return 0;
    ERR_clear_error();
    return (SSL_get_shutdown(ssl_) & SSL_SENT_SHUTDOWN) != 0 ? UV_EPIPE : UV_EPROTO;
  }

  void sendWaiting() {
    if (!unsent_.empty() && canEncrypt()) {
      const std::string waiting = std::exchange(unsent_, {});
      const Chunk chunk{asBytes(waiting)};
      if (const int32_t status = encrypt({&chunk, 1}); status != kQueued) onDrain(status);
    } else if (!output_.empty()) {
      flush();  // If the peer is gone, reading says so, after whatever it sent first.
    }
    if (!isClosing() && std::exchange(endsLater_, false)) {
      if (const int32_t status = sendEnd(); status < 0) deliverShutdown(status);
    }
  }

  void onDrain(int32_t status) override {
    if ((status < 0 || unsent_.empty()) && std::exchange(owesDrain_, false)) deliverDrain(status);
  }

  int32_t sendEnd() override {
    const bool awaitsHandshake = !isSecure_ && (wasWrittenEarly_ || isScheduled_);
    if ((!unsent_.empty() || awaitsHandshake) && !hasFailed_) {
      endsLater_ = true;
      return 0;
    }
    if (!transport_) return UV_ENOTCONN;
    if (!hasFailed_ && !isInsideOpenSsl_ && !SSL_in_init(ssl_)) SSL_shutdown(ssl_);
    ERR_clear_error();
    flush();
    return transport_->shutdown();
  }

  void onShutdown(int32_t status) override { deliverShutdown(status); }

  void startClosing() override {
    if (transport_) transport_->close();
    loop().defer([this] {
      session_.release();
      session_.unpin();
      finishClosing();
    });
  }

  TlsSession& session_;
  SSL* ssl_;
  SpareOutput& spare_ = realm().state<SpareOutput>();
  ByteStream* transport_ = nullptr;
  std::string_view packet_;  // What is left of the bytes that the transport is delivering.
  std::string backlog_;      // Input that could not be used when it came. It precedes `packet_`.
  size_t backlogRead_ = 0;
  std::string output_;
  std::string unsent_;  // The program's bytes, while a handshake is under way.
  int32_t endStatus_ = 0;
  bool wantsInput_ = false;
  bool isReading_ = false;
  bool isSecure_ = false;
  bool isPumping_ = false;
  bool isInsideOpenSsl_ = false;
  bool isScheduled_ = false;
  bool owesDrain_ = false;
  bool wasWrittenEarly_ = false;
  bool endsLater_ = false;
  bool hasEnded_ = false;
  bool hasFailed_ = false;
};

constexpr bind::Member kStream[] = {
    bind::factory<&TlsStream::make>("(session)"),
    bind::method<&TlsStream::start>("start(transport, received)"),
    bind::method<&TlsStream::schedule>("proceed()"),
};

}  // namespace

EDDY_MODULE(tls_stream, bind::type<TlsStream>(kStream));

}  // namespace eddy::tls

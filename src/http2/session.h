// Joins a Connection to a ByteStream and to JavaScript. Streams are only numbers here.
// All the frames that one read gives rise to leave in one write; others wait for the loop's check phase.
#pragma once

#include "buffer/encoding.h"
#include "http2/connection.h"
#include "io/byte_stream.h"

namespace eddy::http2 {

class Http2Handle final : public AsyncObject, StreamReader, StreamWriter {
 public:
  EDDY_CLASS(Http2Handle, AsyncObject);
  using Strings = Js<"string[]", v8::Array>;
  using OnHeaders = bind::Callback<"onHeaders(id, category, flags, fields, sensitive)",
                                   void(int32_t, uint32_t, uint32_t, Strings, std::optional<Strings>)>;
  using OnData = bind::Callback<"onData(id, buffer, offset, length)",
                                void(int32_t, v8::Local<v8::ArrayBuffer>, uint32_t, uint32_t)>;
  using OnInputEnded = bind::Callback<"onInputEnded(id)", void(int32_t)>;
  using OnDrained = bind::Callback<"onDrained(id)", void(int32_t)>;
  using OnWantsTrailers = bind::Callback<"onWantsTrailers(id)", void(int32_t)>;
  using OnClosed = bind::Callback<"onClosed(id, code)", void(int32_t, uint32_t)>;
  using OnNotSent = bind::Callback<"onNotSent(id, frameType, code)", void(int32_t, uint32_t, uint32_t)>;
  using OnSettings = bind::Callback<"onSettings(isAck, entries)", void(bool, std::vector<uint32_t>)>;
  using OnPing = bind::Callback<"onPing(isAck, payload)", void(bool, Bytes)>;
  using OnGoaway = bind::Callback<"onGoaway(code, lastId, data)", void(uint32_t, int32_t, Bytes)>;
  using OnAltSvc = bind::Callback<"onAltSvc(id, origin, value)", void(int32_t, Latin1, Latin1)>;
  using OnOrigins = bind::Callback<"onOrigins(origins)", void(std::vector<std::string>)>;
  using OnFailed = bind::Callback<"onFailed(error, tooManyInvalidFrames)", void(int32_t, bool)>;
  using OnTransportEnd = bind::Callback<"onTransportEnd(status)", void(int32_t)>;

  Http2Handle(Realm& realm, bool isServer, const Limits& limits);
  ~Http2Handle() override;

  // Takes over the transport's input and output. `early` is what was read from it before.
  Result<void> start(ByteStream& transport, const SharedBytes& early);
  // Sends what it can and a last GOAWAY, and gives the transport back. No event follows.
  void finish(uint32_t code);

  const Connection& connection() const { return connection_; }
  // For anything that may queue a frame.
  Connection& change();
  // It grows as long as the peer takes bytes.
  uint64_t bytesTaken() const { return transport_ ? transport_->bytesWritten() - transport_->queuedBytes() : 0; }

 private:
  void onBytes(Bytes bytes) override;
  void onEnd(int32_t status) override { emit<OnTransportEnd>(status); }
  void onStreamClosing() override;
  void onDrain(int32_t status) override;
  void onShutdown(int32_t status) override { passOn<ByteStream::OnShutdown>(status); }
  void onStop() override { release(); }

  // The socket may be waiting for a write or a shutdown of its own.
  template <class Event>
  void passOn(int32_t status) {
    if (const CallbackScope scope{*this}; scope && transport_)
      Event::callMethod(realm(), transport_->wrapper(), status);
  }

  void exchange();
  void send();
  void dispatch();
  void release();

  Connection connection_;
  ByteStream* transport_ = nullptr;
  bool isBlocked_ = false;
  bool isScheduled_ = false;
  bool isExchanging_ = false;
  bool isFinished_ = false;
};

}  // namespace eddy::http2

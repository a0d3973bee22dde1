// Reads HTTP/1 responses from a byte stream for lib/fetch/connection.ts. JavaScript is entered once for
// each read, however many events it holds, and the header lines cross as one string.
#include "engine/bind.h"
#include "http/parser.h"
#include "io/byte_stream.h"
#include "io/slab.h"

namespace eddy {
namespace {

using http::Parser;

// The fields that fetch acts on, so that it need not parse the lines to learn that they are absent.
enum Hint : uint8_t { kHasEncoding = 1, kHasKeepAlive = 2, kHasFraming = 4 };

uint32_t hintsOf(const http::Fields& fields) {
  const bool isFramed =
      fields.has(http::knownField("content-length")) || fields.has(http::knownField("transfer-encoding"));
  return (fields.has(http::knownField("content-encoding")) ? kHasEncoding : 0) |
         (fields.has(http::knownField("keep-alive")) ? kHasKeepAlive : 0) | (isFramed ? kHasFraming : 0);
}

class ResponseReader final : public NativeObject, private StreamReader {
 public:
  EDDY_CLASS(ResponseReader, NativeObject);
  using OnHead = bind::Callback<"onHead(status, reason, lines, hints)", void(uint16_t, Latin1, Latin1, uint32_t)>;
  using OnBody = bind::Callback<"onBody(buffer, offset, length)", void(v8::Local<v8::ArrayBuffer>, uint32_t, uint32_t)>;
  using OnComplete = bind::Callback<"onComplete(isReusable, trailerLines)", void(bool, Latin1)>;
  // The stream is the socket's again, and `rest` is the start of the new protocol.
  using OnUpgrade = bind::Callback<"onUpgrade(rest)", void(Bytes)>;
  using OnMalformed = bind::Callback<"onMalformed(code, reason)", void(const char*, const char*)>;
  using OnEnd = bind::Callback<"onEnd(status)", void(int32_t)>;

  ResponseReader(Realm& realm, ByteStream* stream, uint32_t maxHeadSize)
      : NativeObject(realm), stream_(stream), parser_(Parser::Kind::kResponses, {.headSize = maxHeadSize}) {}

  ~ResponseReader() override {
    if (stream_ && stream_->reader() == this) stream_->setReader(nullptr);
  }

  // A request is about to be sent. Until its response is complete, the stream keeps the process alive.
  void expect(Parser::Asked asked) {
    parser_.expectResponseTo(asked);
    asked_ = asked;
    isExpecting_ = true;
    if (stream_) stream_->ref();
  }

 private:
  void onAttached() override {
    if (stream_->isClosing() || stream_->reader()) {
      stream_ = nullptr;
      return;
    }
    pin();
    stream_->setReader(this);
    stream_->startReading();
  }

  void onStreamClosing() override {
    if (std::exchange(stream_, nullptr)) unpin();
  }

  void onBytes(Bytes bytes) override {
    const CallbackScope scope{*stream_};
    if (!scope) return;
    // The handle keeps this object alive if an event closes the stream.
    const v8::Local<v8::Object> self = wrapper();
    if (!isExpecting_) {
      OnMalformed::callMethod(realm(), self, "HPE_UNEXPECTED_DATA", "Data that no request asked for");
      return;
    }
    std::string_view input = asText(bytes);
    while (stream_ && isExpecting_ && report(self, parser_.next(input), input)) {
    }
  }

  void onEnd(int32_t status) override {
    const CallbackScope scope{*stream_};
    if (!scope) return;
    const v8::Local<v8::Object> self = wrapper();
    const bool endsBody = isExpecting_ && status == UV_EOF && parser_.finish() == Parser::Event::kComplete;
    if (endsBody) OnComplete::callMethod(realm(), self, false, Latin1{});
    OnEnd::callMethod(realm(), self, status);
  }

  // Returns whether to go on.
  bool report(v8::Local<v8::Object> self, Parser::Event event, std::string_view rest) {
    const http::Head& head = parser_.head();
    const bool isTunnel = asked_ == Parser::Asked::kConnect && head.status / 100 == 2;
    const bool isInterim = head.status / 100 == 1 && head.status != kSwitchingProtocols;
    switch (event) {
      case Parser::Event::kNeedMore:
        return false;
      case Parser::Event::kError:
        OnMalformed::callMethod(realm(), self, parser_.error().code, parser_.error().reason);
        return false;
      case Parser::Event::kHead:
        if (isInterim) return true;
        OnHead::callMethod(realm(), self, head.status, {head.target}, {head.fields.block}, hintsOf(head.fields));
        return true;
      case Parser::Event::kBody: {
        const Slice slice = realm().state<Slab>().copy(asBytes(parser_.body()));
        OnBody::callMethod(realm(), self, slice.buffer, slice.offset, slice.length);
        return true;
      }
      case Parser::Event::kComplete:
        if (isInterim) {
          parser_.expectResponseTo(asked_);
          return true;
        }
        isExpecting_ = false;
        if (isTunnel || head.status == kSwitchingProtocols) {
          stream_->setReader(nullptr);
          onStreamClosing();
          OnUpgrade::callMethod(realm(), self, asBytes(rest));
        } else {
          stream_->unref();
          // Bytes beyond the response would be taken for the answer to the next request.
          OnComplete::callMethod(realm(), self, head.keepAlive && rest.empty(), {parser_.trailers().block});
        }
        return false;
    }
    return false;
  }

  static constexpr uint16_t kSwitchingProtocols = 101;

  ByteStream* stream_;
  Parser parser_;
  Parser::Asked asked_ = Parser::Asked::kOther;
  bool isExpecting_ = false;
};

constexpr bind::Member kResponseReader[] = {
    bind::constructor<ResponseReader, ByteStream*, uint32_t>("(stream, maxHeadSize)"),
    bind::method<&ResponseReader::expect>("expect(asked)"),
    ResponseReader::OnHead::event(),
    ResponseReader::OnBody::event(),
    ResponseReader::OnComplete::event(),
    ResponseReader::OnUpgrade::event(),
    ResponseReader::OnMalformed::event(),
    ResponseReader::OnEnd::event(),
};

}  // namespace

EDDY_OPTIONS({"--experimental-eventsource", OptionSpec::Kind::kSwitch, "define the EventSource global"});

EDDY_MODULE(response_reader, bind::type<ResponseReader>(kResponseReader),
            bind::constant<Parser::Asked::kOther>("kAskedOther"), bind::constant<Parser::Asked::kHead>("kAskedHead"),
            bind::constant<Parser::Asked::kConnect>("kAskedConnect"), bind::constant<kHasEncoding>("kHasEncoding"),
            bind::constant<kHasKeepAlive>("kHasKeepAlive"), bind::constant<kHasFraming>("kHasFraming"));

}  // namespace eddy

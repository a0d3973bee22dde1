// Turns a connection's bytes into calls on a JavaScript object, one for a whole request if it has no body.
#include <optional>

#include "http/parser.h"
#include "io/byte_stream.h"
#include "io/slab.h"

namespace eddy::http {
namespace {

using Event = Parser::Event;

// The numbers of a head travel in one small integer: the method or status above these bits.
enum HeadBit : uint32_t {
  kKeepAlive = 1,
  kUpgrade = 2,
  kIsComplete = 4,
  kHasHost = 8,
  kHasExpect = 16,
  kHasFraming = 32,
};
constexpr uint32_t kMinorShift = 6;
constexpr uint32_t kMajorShift = 10;
constexpr uint32_t kCodeShift = 14;

class MessageParser final : public AsyncObject, private StreamReader {
 public:
  EDDY_CLASS(MessageParser, AsyncObject);
  using OnHead = bind::Callback<"onHead(target, fields, bits)", void(Latin1, Latin1, uint32_t)>;
  using OnBody = bind::Callback<"onBody(buffer, offset, length)", void(v8::Local<v8::ArrayBuffer>, uint32_t, uint32_t)>;
  using OnComplete = bind::Callback<"onComplete(trailers)", void(Latin1)>;
  using OnSwitched = bind::Callback<"onSwitched(rest)", void(Bytes)>;
  using OnFault =
      bind::Callback<"onFault(code, reason, packet, offset)", void(const char*, const char*, Bytes, double)>;
  using OnEnd = bind::Callback<"onEnd(status)", void(int32_t)>;

  MessageParser(Realm& realm, Parser::Kind kind, uint32_t headSize, uint32_t fieldCount, Parser::Validation validation)
      : AsyncObject(realm, kind == Parser::Kind::kRequests ? "HTTPINCOMINGMESSAGE" : "HTTPCLIENTREQUEST"),
        parser_(kind, {headSize, fieldCount}, validation),
        startedAt_(uv_now(loop().uv())),
        kind_(kind) {}

  // False if something else reads the stream already.
  bool readFrom(ByteStream& stream) {
    if (stream_ || stream.reader() || stream.isClosing()) return false;
    stream_ = &stream;
    stream.setReader(this);
    pin();
    return true;
  }

  void leaveStream() {
    if (!stream_) return;
    if (stream_->reader() == this) stream_->setReader(nullptr);
    onStreamClosing();
  }

  void feed(const SharedBytes& input) {
    // As when the loop calls: a listener's exception is an uncaught one, and parsing goes on.
    v8::TryCatch reporter(isolate());
    reporter.SetVerbose(true);
    onBytes(input.bytes);
    if (reporter.HasTerminated()) reporter.ReThrow();
  }

  void finish() {
    isFinishing_ = true;
    feed({});
  }

  // No event follows.
  void close() {
    leaveStream();
    if (std::exchange(isClosed_, true)) return;
    if (loop().schedule().tracking != 0) trackDestroy(realm(), wrapper());
  }

  void expectResponseTo(Parser::Asked asked) { parser_.expectResponseTo(asked); }
  // What follows the current message goes to onSwitched.
  void switchAfterMessage() { isSwitching_ = true; }
  bool isInHead() const { return !hasHead_; }
  bool isIdle() const { return parser_.isBetweenMessages(); }
  // Milliseconds since the unfinished message began, or since the connection did if none has. Else -1.
  double messageAge() const { return startedAt_ ? static_cast<double>(uv_now(loop().uv()) - *startedAt_) : -1; }

 private:
  void onStreamClosing() override {
    stream_ = nullptr;
    unpin();
  }

  void onEnd(int32_t status) override { emit<OnEnd>(status); }

  // A listener may feed this same parser, over a stream that answers at once.
  void onBytes(Bytes bytes) override {
    if (std::exchange(isRunning_, true)) {
      backlog_ += asText(bytes);
      return;
    }
    pin();
    run(asText(bytes));
    while (!backlog_.empty()) run(std::exchange(backlog_, {}));
    if (std::exchange(isFinishing_, false) && !isClosed_) {
      std::string_view nothing;
      if (const CallbackScope scope{*this}) deliver(parser_.finish(), {}, nothing);
    }
    isRunning_ = false;
    unpin();
  }

  void run(std::string_view packet) {
    if (packet.empty() || isClosed_) return;
    std::string_view input = packet;
    std::unique_ptr<ByteStream::Batch> batch;  // Not an optional, whose whole room GCC would clear.
    bool isFirst = true;
    for (Event event = parser_.next(input); event != Event::kNeedMore && !isClosed_; event = parser_.next(input)) {
      // The answers to pipelined requests leave in one write.
      const bool isPipelined =
          event == Event::kHead && (!std::exchange(isFirst, false) || (parser_.isEmptyMessage() && !input.empty()));
      if (isPipelined && stream_ && !batch && kind_ == Parser::Kind::kRequests)
        batch = std::make_unique<ByteStream::Batch>(*stream_);
      const CallbackScope scope{*this};
      if (!scope) return;
      while (deliver(event, packet, input) && !isClosed_) event = parser_.next(input);
      if (event == Event::kError) break;
    }
    if (!parser_.isBetweenMessages() && !startedAt_) startedAt_ = uv_now(loop().uv());
  }

  // True if the next event belongs in the same callback: ticks wait for the first piece of a body.
  bool deliver(Event event, std::string_view packet, std::string_view& input) {
    switch (event) {
      case Event::kHead:
        return deliverHead(input);
      case Event::kBody: {
        const v8::HandleScope handles(isolate());
        const Slice slice = realm().state<Slab>().copy(asBytes(parser_.body()));
        OnBody::callMethod(realm(), wrapper(), slice.buffer, slice.offset, slice.length);
        return kind_ == Parser::Kind::kResponses;  // As in Node, a client sees all of one read before any tick.
      }
      case Event::kComplete:
        endMessage();
        OnComplete::callMethod(realm(), wrapper(), {parser_.trailers().block});
        return afterMessage(input);
      case Event::kError: {
        const auto [code, reason] = parser_.error();
        const auto offset = static_cast<double>(packet.size() - input.size());
        OnFault::callMethod(realm(), wrapper(), code, reason, asBytes(packet), offset);
        return false;
      }
      case Event::kNeedMore:
        return false;
    }
    return false;
  }

  bool deliverHead(std::string_view& input) {
    const Head& head = parser_.head();
    const Fields& fields = head.fields;
    const bool isComplete = parser_.isEmptyMessage();
    const bool hasFraming = fields.has(knownField("content-length")) || fields.has(knownField("transfer-encoding"));
    const uint32_t code = kind_ == Parser::Kind::kRequests ? head.method : head.status;
    const uint32_t bits = head.keepAlive * kKeepAlive | head.upgrade * kUpgrade | isComplete * kIsComplete |
                          fields.has(knownField("host")) * kHasHost | fields.has(knownField("expect")) * kHasExpect |
                          hasFraming * kHasFraming | head.minor << kMinorShift | head.major << kMajorShift |
                          code << kCodeShift;
    hasHead_ = true;
    if (isComplete) endMessage();
    OnHead::callMethod(realm(), wrapper(), {head.target}, {fields.block}, bits);
    if (!isComplete) return !loop().isStopping();
    parser_.next(input);
    return afterMessage(input);
  }

  void endMessage() {
    startedAt_.reset();
    hasHead_ = false;
  }

  bool afterMessage(std::string_view input) {
    if (isClosed_ || loop().isStopping()) return false;
    // Bytes that trail a response are a fault of that exchange, so they are read before it ends.
    if (!isSwitching_) return kind_ == Parser::Kind::kResponses && !input.empty();
    const std::string rest = std::string(input) + std::exchange(backlog_, {});
    close();
    OnSwitched::callMethod(realm(), wrapper(), asBytes(rest));
    return false;
  }

  Parser parser_;
  ByteStream* stream_ = nullptr;
  std::string backlog_;
  std::optional<uint64_t> startedAt_;
  Parser::Kind kind_;
  bool hasHead_ = false;
  bool isRunning_ = false;
  bool isFinishing_ = false;
  bool isSwitching_ = false;
  bool isClosed_ = false;
};

constexpr bind::Member kMessageParser[] = {
    bind::constructor<MessageParser, Parser::Kind, uint32_t, uint32_t, Parser::Validation>(
        "(kind, headSize, fieldCount, validation)"),
    bind::method<&MessageParser::readFrom>("readFrom(stream)"),
    bind::method<&MessageParser::leaveStream>("leaveStream()"),
    bind::method<&MessageParser::feed>("feed(bytes)"),
    bind::method<&MessageParser::finish>("finish()"),
    bind::method<&MessageParser::close>("close()"),
    bind::method<&MessageParser::expectResponseTo>("expectResponseTo(asked)"),
    bind::method<&MessageParser::switchAfterMessage>("switchAfterMessage()"),
    bind::method<&MessageParser::isInHead>("isInHead()"),
    bind::method<&MessageParser::isIdle>("isIdle()"),
    bind::method<&MessageParser::messageAge>("messageAge()"),
    MessageParser::OnHead::event(),
    MessageParser::OnBody::event(),
    MessageParser::OnComplete::event(),
    MessageParser::OnSwitched::event(),
    MessageParser::OnFault::event(),
    MessageParser::OnEnd::event(),
};

// Interned, as they become property keys and are compared with literals.
std::vector<v8::Local<v8::String>> methodNames(Realm& realm) {
  std::vector<v8::Local<v8::String>> names;
  names.reserve(kMethodCount);
  for (uint8_t method = 0; method < kMethodCount; method++) names.push_back(realm.intern(methodName(method)));
  return names;
}

std::vector<std::tuple<v8::Local<v8::String>, Repeat>> knownFields(Realm& realm) {
  std::vector<std::tuple<v8::Local<v8::String>, Repeat>> fields;
  for (const auto [name, repeat] : kKnownFields) fields.emplace_back(realm.intern(name), repeat);
  return fields;
}

}  // namespace

EDDY_OPTIONS({"--max-http-header-size", OptionSpec::Kind::kValue, "limit on an HTTP head (default 16384)", "BYTES"},
             {"--insecure-http-parser"},
             {"--use-env-proxy", OptionSpec::Kind::kSwitch, "honour HTTP_PROXY and the like"}, {"--no-use-env-proxy"});

EDDY_MODULE(http_parser, bind::type<MessageParser>(kMessageParser), bind::value<&methodNames>("methodNames"),
            bind::value<&knownFields>("knownFields"), bind::constant<Repeat::kJoinWithSemicolon>("kJoinWithSemicolon"),
            bind::constant<Repeat::kList>("kList"), bind::constant<Repeat::kKeepFirst>("kKeepFirst"),
            bind::constant<Parser::Kind::kRequests>("kRequests"),
            bind::constant<Parser::Kind::kResponses>("kResponses"),
            bind::constant<Parser::Validation::kStrict>("kStrict"),
            bind::constant<Parser::Validation::kRelaxed>("kRelaxed"),
            bind::constant<Parser::Validation::kInsecure>("kInsecure"),
            bind::constant<Parser::Asked::kOther>("kAskedOther"), bind::constant<Parser::Asked::kHead>("kAskedHead"),
            bind::constant<Parser::Asked::kConnect>("kAskedConnect"), bind::constant<kKeepAlive>("kKeepAlive"),
            bind::constant<kUpgrade>("kUpgrade"), bind::constant<kIsComplete>("kIsComplete"),
            bind::constant<kHasHost>("kHasHost"), bind::constant<kHasExpect>("kHasExpect"),
            bind::constant<kHasFraming>("kHasFraming"), bind::constant<kMinorShift>("kMinorShift"),
            bind::constant<kMajorShift>("kMajorShift"), bind::constant<kCodeShift>("kCodeShift"));

}  // namespace eddy::http

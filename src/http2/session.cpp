#include "http2/session.h"

#include "io/slab.h"

namespace eddy::http2 {
namespace {

// Then the loop gets a turn, however fast the program writes and the peer reads.
constexpr int kRoundsPerTurn = 4;
constexpr size_t kKeptOutputRoom = size_t{16} * 1024;

// About what nghttp2 holds, so that the collector does not let finished sessions pile up.
constexpr int64_t kSessionWeight = int64_t{64} * 1024;

struct Emitter {
  template <class Callback>
  void call(auto&&... arguments) const {
    Callback::callMethod(realm, target, std::forward<decltype(arguments)>(arguments)...);
  }

  void operator()(const event::Headers& headers) const {
    v8::Isolate* isolate = realm.isolate();
    v8::LocalVector<v8::Value> all(isolate);
    v8::LocalVector<v8::Value> sensitive(isolate);
    all.reserve(headers.fields.count() * 2);
    headers.fields.forEach([&](const Fields::Field& field) {
      all.push_back(realm.intern(field.name));  // Names are ASCII, and become property keys.
      if (field.isSensitive) sensitive.push_back(all.back());
      all.push_back(toJs(realm, Latin1{field.value}));
    });
    const auto toArray = [&](auto& items) -> Http2Handle::Strings {
      return v8::Array::New(isolate, items.data(), items.size());
    };
    call<Http2Handle::OnHeaders>(headers.stream, headers.category, headers.flags, toArray(all),
                                 sensitive.empty() ? std::nullopt : std::optional(toArray(sensitive)));
  }

  void operator()(const event::Data& data) const {
    const Slice slice = realm.state<Slab>().copy(data.bytes);
    call<Http2Handle::OnData>(data.stream, slice.buffer, slice.offset, slice.length);
  }

  void operator()(const event::InputEnded& it) const { call<Http2Handle::OnInputEnded>(it.stream); }
  void operator()(const event::Drained& it) const { call<Http2Handle::OnDrained>(it.stream); }
  void operator()(const event::WantsTrailers& it) const { call<Http2Handle::OnWantsTrailers>(it.stream); }
  void operator()(const event::Closed& it) const { call<Http2Handle::OnClosed>(it.stream, it.code); }
  void operator()(const event::NotSent& it) const { call<Http2Handle::OnNotSent>(it.stream, it.frameType, it.code); }
  void operator()(const event::Settings& it) const { call<Http2Handle::OnSettings>(it.isAck, it.entries); }
  void operator()(const event::Ping& it) const { call<Http2Handle::OnPing>(it.isAck, asBytes(it.payload)); }
  void operator()(const event::Goaway& it) const {
    call<Http2Handle::OnGoaway>(it.code, it.lastStream, asBytes(it.data));
  }
  void operator()(const event::AltSvc& it) const {
    call<Http2Handle::OnAltSvc>(it.stream, Latin1{it.origin}, Latin1{it.value});
  }
  void operator()(const event::Origins& it) const { call<Http2Handle::OnOrigins>(it.origins); }
  void operator()(const event::Failed& it) const { call<Http2Handle::OnFailed>(it.error, it.tooManyInvalidFrames); }

  Realm& realm;
  v8::Local<v8::Object> target;
};

}  // namespace

Http2Handle::Http2Handle(Realm& realm, bool isServer, const Limits& limits)
    : AsyncObject(realm, "HTTP2SESSION"), connection_(isServer, limits) {
  isolate()->AdjustAmountOfExternalAllocatedMemory(kSessionWeight);
}

Http2Handle::~Http2Handle() { isolate()->AdjustAmountOfExternalAllocatedMemory(-kSessionWeight); }

Result<void> Http2Handle::start(ByteStream& transport, const SharedBytes& early) {
  if (transport_ || isFinished_ || transport.reader()) {
    return failure("ERR_HTTP2_SOCKET_BOUND", "The socket is already bound to an Http2Session");
  }
  transport_ = &transport;
  transport.setReader(this);
  transport.setWriter(this);
  pin();
  transport.startReading();
  change();
  if (!early.bytes.empty()) onBytes(early.bytes);
  return {};
}

void Http2Handle::finish(uint32_t code) {
  if (std::exchange(isFinished_, true)) return;
  connection_.terminate(code);
  connection_.produce();
  send();
  release();
}

void Http2Handle::release() {
  isFinished_ = true;
  connection_.events.clear();
  std::string().swap(connection_.output);
  if (ByteStream* transport = std::exchange(transport_, nullptr)) {
    transport->setReader(nullptr);
    transport->setWriter(nullptr);
    unpin();
  }
}

void Http2Handle::onStreamClosing() {
  transport_ = nullptr;
  unpin();
}

Connection& Http2Handle::change() {
  if (transport_ && !isExchanging_ && !std::exchange(isScheduled_, true)) {
    pin();
    loop().defer([this] {
      isScheduled_ = false;
      exchange();
      unpin();
    });
  }
  return connection_;
}

void Http2Handle::onBytes(Bytes bytes) {
  connection_.receive(bytes);
  exchange();
}

void Http2Handle::onDrain(int32_t status) {
  isBlocked_ = status < 0;
  change();
  passOn<ByteStream::OnDrain>(status);
}

void Http2Handle::exchange() {
  const v8::HandleScope handles(isolate());
  [[maybe_unused]] const Value keptAlive = wrapper();
  const bool isNested = std::exchange(isExchanging_, true);
  dispatch();
  bool hasMore = !isNested;
  for (int round = 0; round < kRoundsPerTurn && hasMore && transport_ && !isBlocked_; round++) {
    hasMore = connection_.produce() || !connection_.events.empty();
    send();
    if (!isBlocked_) dispatch();  // A write counts as done only once the transport has taken it.
  }
  isExchanging_ = isNested;
  if (hasMore && !isBlocked_) change();
  if (!hasMore && connection_.output.capacity() > kKeptOutputRoom) connection_.output.shrink_to_fit();
}

void Http2Handle::send() {
  std::string& output = connection_.output;
  if (!transport_ || output.empty()) return;
  const Chunk chunk{asBytes(output)};
  const int32_t status = transport_->write({&chunk, 1});
  output.clear();
  isBlocked_ = status != ByteStream::kSent;
  if (status < 0 && !isFinished_) onEnd(status);
}

void Http2Handle::dispatch() {
  while (!connection_.events.empty()) {
    const Event event = std::move(connection_.events.front());
    connection_.events.pop_front();
    if (isFinished_) continue;
    if (const CallbackScope scope{*this}) std::visit(Emitter{realm(), wrapper()}, event);
  }
}

}  // namespace eddy::http2

// What nghttp2 tells a connection, turned into events and checked against its limits.
#include "http2/connection.h"

namespace eddy::http2 {
namespace {

// What the protocol adds to the size of each header field.
constexpr size_t kFieldOverhead = 32;

template <auto Method>
struct Thunk;

template <class R, class... A, R (Connection::*Method)(A...)>
struct Thunk<Method> {
  static R call(nghttp2_session*, A... arguments, void* self) {
    return (static_cast<Connection*>(self)->*Method)(arguments...);
  }
};

std::string_view viewOf(const uint8_t* bytes, size_t size) { return {reinterpret_cast<const char*>(bytes), size}; }
std::string copyOf(const uint8_t* bytes, size_t size) { return std::string(viewOf(bytes, size)); }

int32_t subjectOf(const nghttp2_frame& frame) {
  return frame.hd.type == NGHTTP2_PUSH_PROMISE ? frame.push_promise.promised_stream_id : frame.hd.stream_id;
}

}  // namespace

const nghttp2_session_callbacks* Connection::callbacks() {
  static const nghttp2_session_callbacks* const kTable = [] {
    nghttp2_session_callbacks* table = nullptr;
    if (nghttp2_session_callbacks_new(&table) != 0) return table;
    nghttp2_session_callbacks_set_on_begin_headers_callback(table, Thunk<&Connection::onBeginHeaders>::call);
    nghttp2_session_callbacks_set_on_header_callback(table, Thunk<&Connection::onHeader>::call);
    // An invalid field is left out, where nghttp2 would reset the stream.
    nghttp2_session_callbacks_set_on_invalid_header_callback2(table, [](auto...) { return 0; });
    nghttp2_session_callbacks_set_on_frame_recv_callback(table, Thunk<&Connection::onFrame>::call);
    nghttp2_session_callbacks_set_on_data_chunk_recv_callback(table, Thunk<&Connection::onData>::call);
    nghttp2_session_callbacks_set_on_invalid_frame_recv_callback(table, Thunk<&Connection::onInvalidFrame>::call);
    nghttp2_session_callbacks_set_error_callback2(table, Thunk<&Connection::onError>::call);
    nghttp2_session_callbacks_set_on_stream_close_callback(table, Thunk<&Connection::onClose>::call);
    nghttp2_session_callbacks_set_on_frame_send_callback(table, Thunk<&Connection::onSent>::call);
    nghttp2_session_callbacks_set_on_frame_not_send_callback(table, Thunk<&Connection::onNotSent>::call);
    nghttp2_session_callbacks_set_select_padding_callback2(table, Thunk<&Connection::choosePadding>::call);
    nghttp2_session_callbacks_set_send_data_callback(table, Thunk<&Connection::sendData>::call);
    return table;
  }();
  return kTable;
}

const nghttp2_data_provider2* Connection::bodyProvider(Sequel sequel) {
  static constexpr nghttp2_data_provider2 kProvider{
      .read_callback = [](nghttp2_session*, int32_t id, uint8_t*, size_t room, uint32_t* flags, nghttp2_data_source*,
                          void* self) { return static_cast<Connection*>(self)->measureData(id, room, *flags); }};
  return sequel == Sequel::kNothing ? nullptr : &kProvider;
}

nghttp2_ssize Connection::measureData(int32_t id, size_t room, uint32_t& flags) {
  Stream* stream = find(id);
  if (!stream) return NGHTTP2_ERR_TEMPORAL_CALLBACK_FAILURE;
  const size_t size = std::min(room, stream->body.size());
  stream->isDeferred = stream->body.size() == 0 && !stream->isEnded;
  if (stream->isDeferred) return NGHTTP2_ERR_DEFERRED;
  flags |= NGHTTP2_DATA_FLAG_NO_COPY;
  if (stream->isEnded && size == stream->body.size()) {
    flags |= NGHTTP2_DATA_FLAG_EOF | (stream->hasTrailers ? NGHTTP2_DATA_FLAG_NO_END_STREAM : 0);
    if (stream->hasTrailers) events.emplace_back(event::WantsTrailers{id});
  }
  return static_cast<nghttp2_ssize>(size);
}

nghttp2_ssize Connection::choosePadding(const nghttp2_frame* frame, size_t room) {
  size_t size = frame->hd.length;
  if (limits_.padding == Padding::kAligned) size += (8 - (size + 9) % 8) % 8;
  return static_cast<nghttp2_ssize>(limits_.padding == Padding::kMost ? room : std::min(size, room));
}

int Connection::refuse(int32_t id) {
  if (rejectedInARow_++ > limits_.rejectedStreams) return NGHTTP2_ERR_CALLBACK_FAILURE;
  nghttp2_submit_rst_stream(session_, NGHTTP2_FLAG_NONE, id, NGHTTP2_ENHANCE_YOUR_CALM);
  return NGHTTP2_ERR_TEMPORAL_CALLBACK_FAILURE;
}

int Connection::countInvalidFrame() {
  if (invalidFrames_++ <= limits_.invalidFrames) return 0;
  fail({NGHTTP2_ERR_CALLBACK_FAILURE, true});
  return NGHTTP2_ERR_CALLBACK_FAILURE;
}

int Connection::onBeginHeaders(const nghttp2_frame* frame) {
  const int32_t id = subjectOf(*frame);
  incoming_ = {};
  if (streams_.contains(id)) return 0;
  if (!hasRoomForStream()) return refuse(id);
  add(id);
  return 0;
}

int Connection::onHeader(const nghttp2_frame* frame, const uint8_t* name, size_t nameSize, const uint8_t* value,
                         size_t valueSize, uint8_t flags) {
  const size_t size = incoming_.textSize() + nameSize + valueSize + (incoming_.count() + 1) * kFieldOverhead;
  const Stream* stream = find(subjectOf(*frame));
  const bool isTooLarge = !stream || size > stream->headerListLimit;
  if (isTooLarge || incoming_.count() >= limits_.headerPairs) return refuse(subjectOf(*frame));
  incoming_.add({viewOf(name, nameSize), viewOf(value, valueSize), (flags & NGHTTP2_NV_FLAG_NO_INDEX) != 0});
  return 0;
}

int Connection::onData(uint8_t, int32_t id, const uint8_t* data, size_t size) {
  // Only a stream's own window waits for its reader, so that a slow one holds up no other.
  nghttp2_session_consume_connection(session_, size);
  events.emplace_back(event::Data{id, {data, size}});
  return 0;
}

int Connection::onFrame(const nghttp2_frame* frame) {
  framesReceived++;
  const nghttp2_frame_hd& header = frame->hd;
  if (header.type == NGHTTP2_DATA) {
    if ((header.flags & NGHTTP2_FLAG_END_STREAM) == 0) return header.length == 0 ? countInvalidFrame() : 0;
    events.emplace_back(event::InputEnded{header.stream_id});
  } else if (header.type == NGHTTP2_HEADERS || header.type == NGHTTP2_PUSH_PROMISE) {
    rejectedInARow_ = 0;
    const uint8_t category = header.type == NGHTTP2_HEADERS ? frame->headers.cat : NGHTTP2_HCAT_REQUEST;
    events.emplace_back(event::Headers{subjectOf(*frame), category, header.flags, std::exchange(incoming_, {})});
  } else {
    onControlFrame(*frame);
  }
  return 0;
}

void Connection::onControlFrame(const nghttp2_frame& frame) {
  const bool isAck = (frame.hd.flags & NGHTTP2_FLAG_ACK) != 0;
  if (frame.hd.type == NGHTTP2_SETTINGS) {
    std::vector<uint32_t> entries;
    for (const auto& [id, value] : std::span(frame.settings.iv, frame.settings.niv)) {
      entries.insert(entries.end(), {static_cast<uint32_t>(id), value});
    }
    events.emplace_back(event::Settings{isAck, std::move(entries)});
  } else if (frame.hd.type == NGHTTP2_PING) {
    events.emplace_back(event::Ping{isAck, copyOf(frame.ping.opaque_data, sizeof(frame.ping.opaque_data))});
  } else if (frame.hd.type == NGHTTP2_GOAWAY) {
    const nghttp2_goaway& goaway = frame.goaway;
    events.emplace_back(
        event::Goaway{goaway.error_code, goaway.last_stream_id, copyOf(goaway.opaque_data, goaway.opaque_data_len)});
  } else if (frame.hd.type == NGHTTP2_ALTSVC) {
    const auto& service = *static_cast<const nghttp2_ext_altsvc*>(frame.ext.payload);
    events.emplace_back(event::AltSvc{frame.hd.stream_id, copyOf(service.origin, service.origin_len),
                                      copyOf(service.field_value, service.field_value_len)});
  } else if (frame.hd.type == NGHTTP2_ORIGIN) {
    const auto& list = *static_cast<const nghttp2_ext_origin*>(frame.ext.payload);
    std::vector<std::string> origins;
    for (const auto& [origin, size] : std::span(list.ov, list.nov)) origins.push_back(copyOf(origin, size));
    events.emplace_back(event::Origins{std::move(origins)});
  }
}

int Connection::onInvalidFrame(const nghttp2_frame*, int error) {
  if (error == NGHTTP2_ERR_STREAM_CLOSED || error == NGHTTP2_ERR_PROTO) fail({error});
  return countInvalidFrame();
}

int Connection::onError(int error, const char*, size_t) {
  if (error == NGHTTP2_ERR_SETTINGS_EXPECTED) fail({NGHTTP2_ERR_PROTO});
  return 0;
}

int Connection::onClose(int32_t id, uint32_t code) {
  if (const auto closed = streams_.extract(id)) {
    unsent_ -= closed.mapped().body.size();
    events.emplace_back(event::Closed{id, code});
  }
  return 0;
}

int Connection::onSent(const nghttp2_frame* frame) {
  framesSent++;
  // nghttp2 gives up on a peer by sending this and then ignoring it.
  const bool gaveUp = frame->hd.type == NGHTTP2_GOAWAY && frame->goaway.error_code != NGHTTP2_NO_ERROR;
  if (gaveUp && !ownerSentError_) fail({NGHTTP2_ERR_PROTO});
  return 0;
}

int Connection::onNotSent(const nghttp2_frame* frame, int error) {
  const bool isExpected =
      error == NGHTTP2_ERR_SESSION_CLOSING || error == NGHTTP2_ERR_STREAM_CLOSED || error == NGHTTP2_ERR_STREAM_CLOSING;
  if (!isExpected) {
    const uint32_t code = error == NGHTTP2_ERR_FRAME_SIZE_ERROR ? NGHTTP2_FRAME_SIZE_ERROR : NGHTTP2_INTERNAL_ERROR;
    events.emplace_back(event::NotSent{frame->hd.stream_id, frame->hd.type, code});
  }
  return 0;
}

}  // namespace eddy::http2

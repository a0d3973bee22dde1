// What lib/http2 can ask of a session. Each function takes the session first.
#include "http2/session.h"

namespace eddy::http2 {
namespace {

using String = v8::Local<v8::String>;

// A larger chunk is sent from where it lies.
constexpr size_t kLargestCopied = 2048;

struct GivenLimits : Limits {
  EDDY_RECORD(deflateTableSize, settingsPerFrame, memory, headerPairs, sentHeaderBlock, peerStreams, reservedStreams,
              rejectedStreams, invalidFrames, resetBurst, resetRate, strictWhitespace, padding)
};

Result<std::unique_ptr<Http2Handle>> open(Realm& realm, bool isServer, const GivenLimits& limits) {
  auto handle = std::make_unique<Http2Handle>(realm, isServer, limits);
  if (!handle->connection().session()) return outOfMemory();
  return handle;
}

std::string latin1Of(const Http2Handle& handle, String text) {
  std::string bytes(text->Length(), '\0');
  text->WriteOneByteV2(handle.isolate(), 0, bytes.size(), reinterpret_cast<uint8_t*>(bytes.data()));
  return bytes;
}

int32_t request(Http2Handle& handle, String block, Sequel sequel) {
  return handle.change().request(latin1Of(handle, block), sequel);
}

int32_t respond(Http2Handle& handle, int32_t id, String block, Sequel sequel) {
  return handle.change().respond(id, latin1Of(handle, block), sequel);
}

template <auto Send>
int32_t sendBlock(Http2Handle& handle, int32_t id, String block) {
  return (handle.change().*Send)(id, latin1Of(handle, block));
}

bool writeBytes(Http2Handle& handle, int32_t id, SharedBytes data) {
  if (data.bytes.size() <= kLargestCopied) data.owner = nullptr;
  return handle.change().write(id, asText(data.bytes), std::move(data.owner));
}

Result<bool> writeText(Http2Handle& handle, int32_t id, String text, Encoding encoding) {
  if (std::array<uint8_t, kLargestCopied> room; maxEncodedSize(text, encoding) <= room.size()) {
    return handle.change().write(id, asText({room.data(), encodeInto(handle.isolate(), text, encoding, room)}));
  }
  return encodeString(handle.isolate(), text, encoding).transform([&](OwnedBytes bytes) {
    const std::string_view view = asText(bytes.span());
    return handle.change().write(id, view, std::make_shared<OwnedBytes>(std::move(bytes)));
  });
}

void end(Http2Handle& handle, int32_t id, bool hasTrailers) { handle.change().end(id, hasTrailers); }
void reset(Http2Handle& handle, int32_t id, uint32_t code) { handle.change().reset(id, code); }

void consume(Http2Handle& handle, int32_t id, uint32_t size) {
  nghttp2_session_consume_stream(handle.change().session(), id, size);
}

void goAway(Http2Handle& handle, uint32_t code, int32_t lastId, Bytes data) {
  handle.change().goAway(code, lastId, data);
}

int32_t sendSettings(Http2Handle& handle, const std::vector<uint32_t>& numbers) {
  std::vector<nghttp2_settings_entry> entries;
  for (size_t i = 1; i < numbers.size(); i += 2) entries.push_back({static_cast<int32_t>(numbers[i - 1]), numbers[i]});
  return nghttp2_submit_settings(handle.change().session(), NGHTTP2_FLAG_NONE, entries.data(), entries.size());
}

void ping(Http2Handle& handle, Bytes payload) {
  nghttp2_submit_ping(handle.change().session(), NGHTTP2_FLAG_NONE, payload.size() == 8 ? payload.data() : nullptr);
}

int32_t sendAltSvc(Http2Handle& handle, int32_t id, std::string_view origin, String value) {
  const std::string field = latin1Of(handle, value);
  return nghttp2_submit_altsvc(handle.change().session(), NGHTTP2_FLAG_NONE, id, asBytes(origin).data(), origin.size(),
                               asBytes(field).data(), field.size());
}

int32_t sendOrigins(Http2Handle& handle, std::vector<std::string> origins) {
  std::vector<nghttp2_origin_entry> entries;
  entries.reserve(origins.size());
  for (std::string& origin : origins) entries.push_back({reinterpret_cast<uint8_t*>(origin.data()), origin.size()});
  return nghttp2_submit_origin(handle.change().session(), NGHTTP2_FLAG_NONE, entries.data(), entries.size());
}

int32_t setNextId(Http2Handle& handle, int32_t id) {
  return nghttp2_session_set_next_stream_id(handle.connection().session(), id);
}

int32_t setWindow(Http2Handle& handle, int32_t size) {
  return nghttp2_session_set_local_window_size(handle.change().session(), NGHTTP2_FLAG_NONE, 0, size);
}

struct SessionState {
  int64_t effectiveLocalWindowSize, effectiveRecvDataLength, nextStreamID, localWindowSize, lastProcStreamID,
      remoteWindowSize;
  size_t outboundQueueSize, deflateDynamicTableSize, inflateDynamicTableSize;
  EDDY_RECORD(effectiveLocalWindowSize, effectiveRecvDataLength, nextStreamID, localWindowSize, lastProcStreamID,
              remoteWindowSize, outboundQueueSize, deflateDynamicTableSize, inflateDynamicTableSize)
};

SessionState sessionState(Http2Handle& handle) {
  nghttp2_session* session = handle.connection().session();
  return {nghttp2_session_get_effective_local_window_size(session),
          nghttp2_session_get_effective_recv_data_length(session),
          nghttp2_session_get_next_stream_id(session),
          nghttp2_session_get_local_window_size(session),
          nghttp2_session_get_last_proc_stream_id(session),
          nghttp2_session_get_remote_window_size(session),
          nghttp2_session_get_outbound_queue_size(session),
          nghttp2_session_get_hd_deflate_dynamic_table_size(session),
          nghttp2_session_get_hd_inflate_dynamic_table_size(session)};
}

struct StreamState {
  int32_t state, weight, sumDependencyWeight, localClose, remoteClose, localWindowSize;
  EDDY_RECORD(state, weight, sumDependencyWeight, localClose, remoteClose, localWindowSize)
};

StreamState streamState(Http2Handle& handle, int32_t id) {
  nghttp2_session* session = handle.connection().session();
  nghttp2_stream* stream = nghttp2_session_find_stream(session, id);
  if (!stream) return {.state = NGHTTP2_STREAM_STATE_IDLE};
  return {nghttp2_stream_get_state(stream),
          NGHTTP2_DEFAULT_WEIGHT,
          0,
          nghttp2_session_get_stream_local_close(session, id),
          nghttp2_session_get_stream_remote_close(session, id),
          nghttp2_session_get_stream_local_window_size(session, id)};
}

struct Traffic {
  uint64_t framesReceived, framesSent, bytesTaken;
  EDDY_RECORD(framesReceived, framesSent, bytesTaken)
};

Traffic traffic(Http2Handle& handle) {
  return {handle.connection().framesReceived, handle.connection().framesSent, handle.bytesTaken()};
}

const char* errorText(int32_t error) { return nghttp2_strerror(error); }

constexpr bind::Member kHttp2Handle[] = {
    bind::factory<&open>("(isServer, limits)"),
    bind::method<&Http2Handle::start>("start(transport, early)"),
    bind::method<&Http2Handle::finish>("finish(code)"),
    Http2Handle::OnHeaders::event(),
    Http2Handle::OnData::event(),
    Http2Handle::OnInputEnded::event(),
    Http2Handle::OnDrained::event(),
    Http2Handle::OnWantsTrailers::event(),
    Http2Handle::OnClosed::event(),
    Http2Handle::OnNotSent::event(),
    Http2Handle::OnSettings::event(),
    Http2Handle::OnPing::event(),
    Http2Handle::OnGoaway::event(),
    Http2Handle::OnAltSvc::event(),
    Http2Handle::OnOrigins::event(),
    Http2Handle::OnFailed::event(),
    Http2Handle::OnTransportEnd::event(),
};

}  // namespace

EDDY_MODULE(http2, bind::type<Http2Handle>(kHttp2Handle), bind::function<&request>("request(handle, block, sequel)"),
            bind::function<&respond>("respond(handle, id, block, sequel)"),
            bind::function<&sendBlock<&Connection::promise>>("promise(handle, parent, block)"),
            bind::function<&sendBlock<&Connection::inform>>("inform(handle, id, block)"),
            bind::function<&sendBlock<&Connection::sendTrailers>>("sendTrailers(handle, id, block)"),
            bind::function<&writeBytes>("writeBytes(handle, id, bytes)"),
            bind::function<&writeText>("writeText(handle, id, text, encoding)"),
            bind::function<&end>("end(handle, id, hasTrailers)"), bind::function<&reset>("reset(handle, id, code)"),
            bind::function<&consume>("consume(handle, id, size)"),
            bind::function<&goAway>("goAway(handle, code, lastId, data)"),
            bind::function<&sendSettings>("sendSettings(handle, entries)"),
            bind::function<&ping>("ping(handle, payload)"),
            bind::function<&sendAltSvc>("sendAltSvc(handle, id, origin, value)"),
            bind::function<&sendOrigins>("sendOrigins(handle, origins)"),
            bind::function<&setNextId>("setNextId(handle, id)"), bind::function<&setWindow>("setWindow(handle, size)"),
            bind::function<&sessionState>("sessionState(handle)"),
            bind::function<&streamState>("streamState(handle, id)"), bind::function<&traffic>("traffic(handle)"),
            bind::function<&errorText>("errorText(error)"), bind::constant<Sequel::kNothing>("kNothing"),
            bind::constant<Sequel::kBody>("kBody"), bind::constant<Sequel::kBodyAndTrailers>("kBodyAndTrailers"));

}  // namespace eddy::http2

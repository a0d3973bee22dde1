// Setting a connection up, and what its owner asks of it. callbacks.cpp has what nghttp2 tells it.
#include "http2/connection.h"

namespace eddy::http2 {
namespace {

constexpr size_t kBatchSize = size_t{256} * 1024;
// About what an open stream costs here and in nghttp2.
constexpr size_t kStreamWeight = 512;
constexpr size_t kLargestHeaderList = (size_t{1} << 24) - 1;

uint8_t* asField(std::string_view text) { return reinterpret_cast<uint8_t*>(const_cast<char*>(text.data())); }

std::vector<nghttp2_nv> parseBlock(std::string_view block) {
  std::vector<nghttp2_nv> fields;
  fields.reserve(16);
  for (size_t split = 0; (split = block.find('\n')) != std::string_view::npos;) {
    const std::string_view rest = block.substr(split + 1);
    const std::string_view line = rest.substr(0, rest.find('\n'));
    const std::string_view value = line.substr(0, line.find('\r'));
    const uint8_t flags = value.size() < line.size() ? NGHTTP2_NV_FLAG_NO_INDEX : NGHTTP2_NV_FLAG_NONE;
    fields.push_back({asField(block), asField(value), split, value.size(), flags});
    block = rest.substr(std::min(value.size() + 1, rest.size()));
  }
  return fields;
}

}  // namespace

Connection::Connection(bool isServer, const Limits& limits) : limits_(limits) {
  nghttp2_option* options = nullptr;
  if (!callbacks() || nghttp2_option_new(&options) != 0) return;
  nghttp2_option_set_no_auto_window_update(options, 1);
  nghttp2_option_set_max_deflate_dynamic_table_size(options, limits.deflateTableSize);
  nghttp2_option_set_max_settings(options, limits.settingsPerFrame);
  nghttp2_option_set_peer_max_concurrent_streams(options, limits.peerStreams);
  nghttp2_option_set_max_reserved_remote_streams(options, limits.reservedStreams);
  nghttp2_option_set_stream_reset_rate_limit(options, limits.resetBurst, limits.resetRate);
  nghttp2_option_set_no_rfc9113_leading_and_trailing_ws_validation(options, limits.strictWhitespace ? 0 : 1);
  if (limits.sentHeaderBlock) nghttp2_option_set_max_send_header_block_length(options, *limits.sentHeaderBlock);
  if (!isServer) {
    nghttp2_option_set_builtin_recv_extension_type(options, NGHTTP2_ALTSVC);
    nghttp2_option_set_builtin_recv_extension_type(options, NGHTTP2_ORIGIN);
  }
  (isServer ? nghttp2_session_server_new2 : nghttp2_session_client_new2)(&session_, callbacks(), this, options);
  nghttp2_option_del(options);
}

void Connection::receive(std::span<const uint8_t> input) {
  if (hasFailed_) return;
  const nghttp2_ssize status = nghttp2_session_mem_recv2(session_, input.data(), input.size());
  if (status < 0) fail({static_cast<int32_t>(status)});
}

bool Connection::produce() {
  while (output.size() < kBatchSize) {
    const uint8_t* frame = nullptr;
    const nghttp2_ssize size = nghttp2_session_mem_send2(session_, &frame);
    if (size < 0) fail({static_cast<int32_t>(size)});
    if (size <= 0) break;
    output.append(reinterpret_cast<const char*>(frame), size);
  }
  return output.size() >= kBatchSize;
}

int Connection::sendData(nghttp2_frame* frame, const uint8_t* header, size_t size, nghttp2_data_source*) {
  constexpr size_t kHeaderSize = 9;
  const int32_t id = frame->hd.stream_id;
  Stream* stream = find(id);
  if (!stream) return NGHTTP2_ERR_TEMPORAL_CALLBACK_FAILURE;
  const size_t padding = frame->data.padlen;
  output.append(reinterpret_cast<const char*>(header), kHeaderSize);
  if (padding > 0) output.push_back(static_cast<char>(padding - 1));
  stream->body.moveTo(output, size);
  if (padding > 0) output.append(padding - 1, '\0');
  unsent_ -= size;
  if (size > 0 && stream->body.size() == 0) events.emplace_back(event::Drained{id});
  return output.size() < kBatchSize ? 0 : NGHTTP2_ERR_PAUSE;
}

int32_t Connection::request(std::string_view block, Sequel sequel) {
  const auto fields = parseBlock(block);
  const int32_t id =
      nghttp2_submit_request2(session_, nullptr, fields.data(), fields.size(), bodyProvider(sequel), nullptr);
  if (id <= 0) return id;
  Stream& stream = add(id);
  stream.isEnded = sequel == Sequel::kNothing;
  stream.hasTrailers = sequel == Sequel::kBodyAndTrailers;
  return id;
}

int32_t Connection::promise(int32_t parent, std::string_view block) {
  const auto fields = parseBlock(block);
  const int32_t id = nghttp2_submit_push_promise(session_, 0, parent, fields.data(), fields.size(), nullptr);
  if (id > 0) add(id);
  return id;
}

int32_t Connection::respond(int32_t id, std::string_view block, Sequel sequel) {
  Stream* stream = find(id);
  if (!stream) return 0;
  stream->isEnded |= sequel == Sequel::kNothing;
  stream->hasTrailers = sequel == Sequel::kBodyAndTrailers;
  const auto fields = parseBlock(block);
  return nghttp2_submit_response2(session_, id, fields.data(), fields.size(), bodyProvider(sequel));
}

int32_t Connection::inform(int32_t id, std::string_view block) {
  if (!find(id)) return 0;
  const auto fields = parseBlock(block);
  return nghttp2_submit_headers(session_, 0, id, nullptr, fields.data(), fields.size(), nullptr);
}

int32_t Connection::sendTrailers(int32_t id, std::string_view block) {
  Stream* stream = find(id);
  if (!stream || !std::exchange(stream->hasTrailers, false)) return 0;
  const auto fields = parseBlock(block);
  // Some browsers choke on an empty block of trailers.
  if (fields.empty()) return nghttp2_submit_data2(session_, NGHTTP2_FLAG_END_STREAM, id, bodyProvider(Sequel::kBody));
  return nghttp2_submit_trailer(session_, id, fields.data(), fields.size());
}

bool Connection::write(int32_t id, std::string_view bytes, std::shared_ptr<void> owner) {
  Stream* stream = find(id);
  if (!stream || stream->isEnded || bytes.empty()) return false;
  stream->body.append(bytes, std::move(owner));
  unsent_ += bytes.size();
  wake(id, *stream);
  return true;
}

void Connection::end(int32_t id, bool hasTrailers) {
  Stream* stream = find(id);
  if (!stream || std::exchange(stream->isEnded, true)) return;
  stream->hasTrailers &= hasTrailers;
  wake(id, *stream);
}

void Connection::reset(int32_t id, uint32_t code) {
  produce();  // A reset overtakes whatever the stream still has queued.
  if (Stream* stream = find(id); stream && !std::exchange(stream->isReset, true)) {
    nghttp2_submit_rst_stream(session_, NGHTTP2_FLAG_NONE, id, code);
  }
}

void Connection::goAway(uint32_t code, int32_t lastStream, std::span<const uint8_t> data) {
  ownerSentError_ |= code != NGHTTP2_NO_ERROR;
  if (lastStream <= 0) lastStream = nghttp2_session_get_last_proc_stream_id(session_);
  nghttp2_submit_goaway(session_, NGHTTP2_FLAG_NONE, lastStream, code, data.data(), data.size());
}

void Connection::terminate(uint32_t code) {
  ownerSentError_ = true;
  produce();
  nghttp2_session_terminate_session(session_, code);
}

Connection::Stream& Connection::add(int32_t id) {
  const size_t announced = nghttp2_session_get_local_settings(session_, NGHTTP2_SETTINGS_MAX_HEADER_LIST_SIZE);
  return streams_[id] = {.headerListLimit = std::min({announced, kLargestHeaderList, limits_.memory})};
}

Connection::Stream* Connection::find(int32_t id) {
  const auto found = streams_.find(id);
  return found == streams_.end() ? nullptr : &found->second;
}

void Connection::wake(int32_t id, Stream& stream) {
  if (std::exchange(stream.isDeferred, false)) nghttp2_session_resume_data(session_, id);
}

bool Connection::hasRoomForStream() const { return unsent_ + (streams_.size() + 1) * kStreamWeight <= limits_.memory; }

void Connection::fail(event::Failed failure) {
  if (!std::exchange(hasFailed_, true)) events.emplace_back(failure);
}

}  // namespace eddy::http2

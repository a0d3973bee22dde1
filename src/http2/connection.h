// One HTTP/2 connection on nghttp2: bytes in, bytes and events out. It does no I/O and calls nobody, so its owner
// is never inside nghttp2 when it acts on an event. A stream may be gone by then; acting on it does nothing.
#pragma once

#include <nghttp2/nghttp2.h>

#include <deque>
#include <optional>
#include <unordered_map>

#include "http2/body.h"
#include "http2/event.h"

namespace eddy::http2 {

enum class Padding : uint8_t { kNone, kAligned, kMost, kCount };

// What follows a block of headers.
enum class Sequel : uint8_t { kNothing, kBody, kBodyAndTrailers, kCount };

// Besides these, nghttp2 bounds CONTINUATION frames, unsent acknowledgements and frames that do nothing.
struct Limits {
  uint32_t deflateTableSize = 4096;
  uint32_t settingsPerFrame = 32;
  uint64_t memory = 10'000'000;
  uint32_t headerPairs = 128;
  std::optional<uint32_t> sentHeaderBlock;
  uint32_t peerStreams = 100;
  uint32_t reservedStreams = 200;
  uint32_t rejectedStreams = 100;
  uint32_t invalidFrames = 1000;
  uint32_t resetBurst = 1000;
  uint32_t resetRate = 33;
  bool strictWhitespace = true;
  Padding padding = Padding::kNone;
};

class Connection {
 public:
  Connection(bool isServer, const Limits& limits);
  ~Connection() { nghttp2_session_del(session_); }
  Connection(Connection&&) = delete;

  // Null if there was no memory for it. For reading its state, and for frames that need no bookkeeping here.
  nghttp2_session* session() const { return session_; }

  void receive(std::span<const uint8_t> input);
  // Frames what is ready into `output`, until that holds a batch. True if it stopped for that reason.
  bool produce();

  // `block` has each name, a line feed, the value, and a line feed or, if it is sensitive, a carriage return.
  // These return a new stream's id, 0, or nghttp2's error.
  int32_t request(std::string_view block, Sequel sequel);
  int32_t promise(int32_t parent, std::string_view block);
  int32_t respond(int32_t id, std::string_view block, Sequel sequel);
  int32_t inform(int32_t id, std::string_view block);
  int32_t sendTrailers(int32_t id, std::string_view block);

  // Whether Drained or Closed will follow.
  bool write(int32_t id, std::string_view bytes, std::shared_ptr<void> owner = nullptr);
  // Trailers that were announced may still be called off.
  void end(int32_t id, bool hasTrailers);
  void reset(int32_t id, uint32_t code);
  void goAway(uint32_t code, int32_t lastStream, std::span<const uint8_t> data);
  void terminate(uint32_t code);

  std::string output;
  std::deque<Event> events;
  uint64_t framesReceived = 0;
  uint64_t framesSent = 0;

 private:
  struct Stream {
    Body body;
    size_t headerListLimit;  // What was in force when it opened.
    bool isEnded = false;
    bool isDeferred = false;
    bool hasTrailers = false;
    bool isReset = false;
  };

  static const nghttp2_session_callbacks* callbacks();
  static const nghttp2_data_provider2* bodyProvider(Sequel sequel);

  Stream& add(int32_t id);
  Stream* find(int32_t id);
  void wake(int32_t id, Stream& stream);
  bool hasRoomForStream() const;
  int refuse(int32_t id);
  int countInvalidFrame();
  void fail(event::Failed failure);
  void onControlFrame(const nghttp2_frame& frame);

  int onBeginHeaders(const nghttp2_frame* frame);
  int onHeader(const nghttp2_frame* frame, const uint8_t* name, size_t nameSize, const uint8_t* value, size_t valueSize,
               uint8_t flags);
  int onFrame(const nghttp2_frame* frame);
  int onData(uint8_t flags, int32_t id, const uint8_t* data, size_t size);
  int onInvalidFrame(const nghttp2_frame* frame, int error);
  int onError(int error, const char* message, size_t size);
  int onClose(int32_t id, uint32_t code);
  int onSent(const nghttp2_frame* frame);
  int onNotSent(const nghttp2_frame* frame, int error);
  nghttp2_ssize choosePadding(const nghttp2_frame* frame, size_t room);
  nghttp2_ssize measureData(int32_t id, size_t room, uint32_t& flags);
  int sendData(nghttp2_frame* frame, const uint8_t* header, size_t size, nghttp2_data_source* source);

  Limits limits_;
  nghttp2_session* session_ = nullptr;
  std::unordered_map<int32_t, Stream> streams_;
  Fields incoming_;  // Blocks of headers never interleave.
  size_t unsent_ = 0;
  uint32_t rejectedInARow_ = 0;
  uint32_t invalidFrames_ = 0;
  bool hasFailed_ = false;
  bool ownerSentError_ = false;
};

}  // namespace eddy::http2

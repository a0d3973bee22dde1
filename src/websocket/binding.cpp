#include <simdutf.h>

#include <bit>

#include "engine/bind.h"
#include "websocket/accept_key.h"
#include "websocket/frames.h"

namespace eddy {
namespace {

using websocket::MessageReader;
using websocket::Opcode;

class FrameReader final : public NativeObject {
 public:
  EDDY_CLASS(FrameReader, NativeObject);
  // Pairs of an opcode and a payload. Text comes as a string, unless it is compressed (kCompressed is then
  // added to the opcode) or is not UTF-8. A fault comes last, as its close code and its reason.
  using Items = Js<"(number | string | ArrayBuffer)[]">;
  static constexpr uint32_t kCompressed = 16;

  FrameReader(Realm& realm, uint32_t maxMessageSize, bool allowsCompression)
      : NativeObject(realm), reader_(MessageReader::Role::kClient, maxMessageSize, allowsCompression) {}

  Result<Items> read(Bytes bytes) {
    v8::LocalVector<v8::Value> items(isolate());
    std::string_view input = asText(bytes);
    MessageReader::Event event = reader_.next(input);
    for (; event == MessageReader::Event::kMessage; event = reader_.next(input)) {
      const auto& [opcode, isCompressed, payload] = reader_.message();
      const bool isText =
          opcode == Opcode::kText && !isCompressed && simdutf::validate_utf8(payload.data(), payload.size());
      items.push_back(toJs(realm(), std::to_underlying(opcode) | (isCompressed ? kCompressed : 0)));
      items.push_back(isText ? toJs(realm(), payload) : toJs(realm(), asBytes(payload)));
      if (items.back().IsEmpty()) return alreadyThrown();
    }
    if (event == MessageReader::Event::kError) {
      items.push_back(toJs(realm(), reader_.fault().closeCode));
      items.push_back(toJs(realm(), reader_.fault().reason));
    }
    return Items(v8::Array::New(isolate(), items.data(), items.size()));
  }

 private:
  MessageReader reader_;
};

Failure tooShort() { return rangeError("ERR_OUT_OF_RANGE", "The buffer is too short"); }

// `mask` holds the four bytes in memory order.
Result<uint32_t> sealFrame(MutableBytes frame, Opcode opcode, uint32_t mask) {
  if (frame.size() < websocket::kLongestHeader) return tooShort();
  return websocket::sealFrame(frame, opcode, std::bit_cast<websocket::Mask>(mask));
}

Result<void> applyMask(MutableBytes input, uint32_t mask, MutableBytes output, size_t offset, size_t length) {
  if (length > input.size() || offset > output.size() || length > output.size() - offset) return tooShort();
  // Moving first makes any overlap safe.
  const MutableBytes target = output.subspan(offset, length);
  if (length > 0 && target.data() != input.data()) std::memmove(target.data(), input.data(), length);
  websocket::applyMask(target, std::bit_cast<websocket::Mask>(mask), target);
  return {};
}

constexpr bind::Member kFrameReader[] = {
    bind::constructor<FrameReader, uint32_t, bool>("(maxMessageSize, allowsCompression)"),
    bind::method<&FrameReader::read>("read(bytes)"),
};

}  // namespace

EDDY_OPTIONS({"--no-experimental-websocket"});

EDDY_MODULE(websocket, bind::type<FrameReader>(kFrameReader), bind::function<&websocket::acceptKey>("acceptKey(key)"),
            bind::function<&sealFrame>("sealFrame(frame, opcode, mask)"),
            bind::function<&applyMask>("applyMask(input, mask, output, offset, length)"),
            bind::constant<websocket::kLongestHeader>("kLongestHeader"),
            bind::constant<FrameReader::kCompressed>("kCompressed"), bind::constant<Opcode::kText>("kText"),
            bind::constant<Opcode::kBinary>("kBinary"), bind::constant<Opcode::kClose>("kClose"),
            bind::constant<Opcode::kPing>("kPing"), bind::constant<Opcode::kPong>("kPong"));

}  // namespace eddy

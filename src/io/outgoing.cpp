#include "io/outgoing.h"

#include "buffer/encoding.h"

namespace eddy {
namespace {

// Up to here a copy costs less than asking V8 where the bytes are.
constexpr size_t kLargestCopied = 1024;

}  // namespace

int32_t Outgoing::add(Value data, bool isLatin1) {
  if (data->IsString()) return addText(data.As<v8::String>(), isLatin1);
  if (!data->IsArrayBufferView()) return UV_EINVAL;
  addView(data.As<v8::ArrayBufferView>());
  return 0;
}

int32_t Outgoing::addText(v8::Local<v8::String> text, bool isLatin1) {
  const Encoding encoding = isLatin1 ? Encoding::kLatin1 : Encoding::kUtf8;
  if (maxEncodedSize(text, encoding) <= room().size()) {
    addJoined(encodeInto(isolate_, text, encoding, room()));
    return 0;
  }
  Result<OwnedBytes> bytes = encodeString(isolate_, text, encoding);
  if (!bytes) return UV_ENOBUFS;
  append({encoded_.emplace_back(*std::move(bytes)).span()});
  return 0;
}

void Outgoing::addView(v8::Local<v8::ArrayBufferView> view) {
  const size_t size = view->ByteLength();
  if (size <= std::min(kLargestCopied, room().size())) return addJoined(view->CopyContents(room().data(), size));
  append({{static_cast<const uint8_t*>(view->Buffer()->Data()) + view->ByteOffset(), size}, view});
}

void Outgoing::addJoined(size_t size) {
  const Bytes added = room().first(size);
  Chunk& last = more_.empty() ? first_ : more_.back();
  if (used_ > 0 && last.bytes.data() + last.bytes.size() == added.data()) {
    last.bytes = {last.bytes.data(), last.bytes.size() + size};
  } else {
    append({added});
  }
  used_ += size;
}

void Outgoing::append(Chunk chunk) {
  if (chunk.bytes.empty()) return;
  if (first_.bytes.empty()) {
    first_ = chunk;
    return;
  }
  if (more_.empty()) more_.push_back(first_);
  more_.push_back(chunk);
}

}  // namespace eddy

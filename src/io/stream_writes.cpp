// How JavaScript writes to any ByteStream. A closed stream answers EBADF rather than throwing.
#include "engine/bind.h"
#include "io/byte_stream.h"
#include "io/outgoing.h"

namespace eddy {
namespace {

using StreamValue = Js<"ByteStream">;

ByteStream* openStream(Realm& realm, Value value) {
  return static_cast<ByteStream*>(NativeObject::unwrap(realm.isolate(), value, ByteStream::kClass));
}

int32_t writeOutgoing(Realm& realm, StreamValue target, Outgoing& outgoing) {
  ByteStream* stream = openStream(realm, target);
  return stream ? stream->write(outgoing.chunks()) : UV_EBADF;
}

int32_t writeOne(Realm& realm, StreamValue target, Js<"string | ArrayBufferView"> data, bool isLatin1) {
  Outgoing outgoing(realm.isolate());
  if (const int32_t status = outgoing.add(data, isLatin1); status < 0) return status;
  return writeOutgoing(realm, target, outgoing);
}

// `items` holds pairs: the data, and whether it is Latin-1 text.
Result<int32_t> writeMany(Realm& realm, StreamValue target,
                          Js<"(string | ArrayBufferView | boolean)[]", v8::Array> items) {
  // All are read first, as a getter could detach the memory of an earlier one.
  v8::LocalVector<v8::Value> values(realm.isolate(), items->Length());
  for (uint32_t i = 0; i < values.size(); i++) {
    if (!items->Get(realm.context(), i).ToLocal(&values[i])) return alreadyThrown();
  }
  Outgoing outgoing(realm.isolate());
  for (size_t i = 0; i + 1 < values.size(); i += 2) {
    if (const int32_t status = outgoing.add(values[i], values[i + 1]->IsTrue()); status < 0) return status;
  }
  return writeOutgoing(realm, target, outgoing);
}

bool isOpen(Realm& realm, Value handle) {
  return NativeObject::unwrap(realm.isolate(), handle, Handle::kClass) != nullptr;
}

}  // namespace

EDDY_MODULE(stream_writes, bind::function<&writeOne>("writeOne(stream, data, isLatin1)"),
            bind::function<&writeMany>("writeMany(stream, items)"), bind::function<&isOpen>("isOpen(handle)"));

}  // namespace eddy

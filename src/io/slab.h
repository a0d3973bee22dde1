#pragma once

#include "engine/bind.h"

namespace eddy {

struct Slice {
  v8::Local<v8::ArrayBuffer> buffer;
  uint32_t offset;
  uint32_t length;
};

// Gives received bytes to JavaScript. Small chunks share an ArrayBuffer, as making one costs more than
// the copy. lib/ wraps the three parts in a Buffer, which it does faster than native code can.
class Slab final : public RealmState {
 public:
  explicit Slab(Realm& realm) : realm_(realm) {}

  Slice copy(Bytes bytes);

 private:
  Realm& realm_;
  v8::Global<v8::ArrayBuffer> current_;
  MutableBytes free_;
};

}  // namespace eddy

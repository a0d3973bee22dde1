// How the types of the file operations cross to and from JavaScript.
#pragma once

#include "engine/bind.h"
#include "fs/contents.h"
#include "fs/types.h"

namespace eddy {
namespace fs {

// The latest status. lib/ reads it before anything else can run, and builds its object faster than C++ could.
struct StatusFields {
  double dev, mode, nlink, uid, gid, rdev, blksize, inoHigh, inoLow, size, blocks;
  double accessed, accessedNanos, modified, modifiedNanos, changed, changedNanos, born, bornNanos;
  EDDY_RECORD(dev, mode, nlink, uid, gid, rdev, blksize, inoHigh, inoLow, size, blocks, accessed, accessedNanos,
              modified, modifiedNanos, changed, changedNanos, born, bornNanos)
};

}  // namespace fs

template <>
struct Convert<fs::Path> {
  static constexpr TsType kType{"string | Uint8Array"};
  static bool from(Realm& realm, Value value, fs::Path& out);
};

template <>
struct Convert<OwnedFd> {
  static constexpr TsType kType{"number"};
  static Value to(Realm& realm, OwnedFd file);
};

template <>
struct Convert<fs::Closing> {
  static constexpr TsType kType{"number"};
  static bool from(Realm& realm, Value value, fs::Closing& out);
};

template <>
struct Convert<fs::Offset> {
  static constexpr TsType kType{"number | bigint"};
  static bool from(Realm& realm, Value value, fs::Offset& out);
};

template <>
struct Convert<fs::Region> {
  static constexpr TsType kType{"ArrayBufferView"};
  static bool from(Realm& realm, Value value, fs::Region& out);
};

template <>
struct Convert<fs::Payload> {
  static constexpr TsType kType{"string | ArrayBufferView"};
  static bool from(Realm& realm, Value value, fs::Payload& out);
};

template <>
struct Convert<fs::Name> {
  static constexpr TsType kType{"string"};
  static Value to(Realm& realm, const fs::Name& name);
};

template <>
struct Convert<fs::Entries> {
  static constexpr TsType kType{"[names: string[], kinds: string]"};
  static Value to(Realm& realm, const fs::Entries& entries);
};

template <>
struct Convert<fs::Status> {
  static constexpr TsType kType{"true"};
  static Value to(Realm& realm, const fs::Status& status);
};

template <>
struct Convert<fs::Contents> {
  static constexpr TsType kType{"string | ArrayBuffer"};
  static Value to(Realm& realm, fs::Contents contents);
};

}  // namespace eddy

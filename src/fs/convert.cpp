#include "fs/convert.h"

#include <sys/sysmacros.h>

#include "buffer/encoding.h"
#include "fs/ownership.h"

namespace eddy {
namespace {

struct LatestStatus final : RealmState {
  explicit LatestStatus(Realm& realm) : fields(bind::sharedRecord<fs::StatusFields>(realm)) {}
  fs::StatusFields& fields;
};

Value nameToJs(Realm& realm, std::string_view bytes, bool raw) {
  return raw ? toJs(realm, Latin1{bytes}) : toJs(realm, bytes);
}

}  // namespace

bool Convert<fs::Path>::from(Realm& realm, Value value, fs::Path& out) {
  if (!value->IsUint8Array()) return fromJs<std::string>(realm, value, out);
  out.resize(value.As<v8::Uint8Array>()->ByteLength());
  value.As<v8::Uint8Array>()->CopyContents(out.data(), out.size());
  return true;
}

Value Convert<OwnedFd>::to(Realm& realm, OwnedFd file) {
  realm.state<fs::BareDescriptors>().add(file.get());
  return toJs(realm, file.release());
}

bool Convert<fs::Closing>::from(Realm& realm, Value value, fs::Closing& out) {
  if (!fromJs(realm, value, out.fd)) return false;
  realm.state<fs::BareDescriptors>().remove(out.fd);
  return true;
}

bool Convert<fs::Offset>::from(Realm& realm, Value value, fs::Offset& out) {
  if (value->IsBigInt()) {
    out.value = value.As<v8::BigInt>()->Int64Value();
  } else if (!fromJs(realm, value, out.value)) {
    return false;
  }
  out.value = std::max<int64_t>(out.value, -1);
  return true;
}

bool Convert<fs::Region>::from(Realm& realm, Value value, fs::Region& out) {
  if (!value->IsArrayBufferView() || !fromJs(realm, value, out.bytes)) return false;
  out.owner = value.As<v8::ArrayBufferView>()->Buffer()->GetBackingStore();
  return true;
}

bool Convert<fs::Payload>::from(Realm& realm, Value value, fs::Payload& out) {
  return fromJs(realm, value, out.text) || fromJs(realm, value, out.region);
}

Value Convert<fs::Name>::to(Realm& realm, const fs::Name& name) { return nameToJs(realm, name.bytes, name.raw); }

Value Convert<fs::Entries>::to(Realm& realm, const fs::Entries& entries) {
  v8::LocalVector<v8::Value> names(realm.isolate());
  names.reserve(entries.names.size());
  for (const std::string& name : entries.names) names.push_back(nameToJs(realm, name, entries.raw));
  const Value array = v8::Array::New(realm.isolate(), names.data(), names.size());
  return toJs(realm, std::tuple{array, Latin1{entries.kinds}});
}

Value Convert<fs::Status>::to(Realm& realm, const fs::Status& status) {
  const statx_timestamp born = (status.stx_mask & STATX_BTIME) != 0 ? status.stx_btime : statx_timestamp{};
  realm.state<LatestStatus>().fields.fields() = std::tuple{makedev(status.stx_dev_major, status.stx_dev_minor),
                                                           status.stx_mode,
                                                           status.stx_nlink,
                                                           status.stx_uid,
                                                           status.stx_gid,
                                                           makedev(status.stx_rdev_major, status.stx_rdev_minor),
                                                           status.stx_blksize,
                                                           status.stx_ino >> 32,
                                                           status.stx_ino & UINT32_MAX,
                                                           status.stx_size,
                                                           status.stx_blocks,
                                                           status.stx_atime.tv_sec,
                                                           status.stx_atime.tv_nsec,
                                                           status.stx_mtime.tv_sec,
                                                           status.stx_mtime.tv_nsec,
                                                           status.stx_ctime.tv_sec,
                                                           status.stx_ctime.tv_nsec,
                                                           born.tv_sec,
                                                           born.tv_nsec};
  return v8::True(realm.isolate());
}

Value Convert<fs::Contents>::to(Realm& realm, fs::Contents contents) {
  if (!contents.asText) return toJs(realm, std::move(contents.bytes));
  return toJs(realm, takeUtf8(realm.isolate(), std::move(contents.bytes)));
}

}  // namespace eddy

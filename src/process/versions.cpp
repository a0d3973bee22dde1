// The versions of the libraries, from their headers, so that asking loads none of them.
#include <ares_version.h>
#include <nghttp2/nghttp2ver.h>
#include <openssl/opensslv.h>
#include <unicode/uchar.h>
#include <unicode/uvernum.h>
#include <zlib-ng.h>
#include <zstd.h>

#include "engine/bind.h"
#include "process/version.h"

namespace eddy {
namespace {

std::vector<std::tuple<const char*, const char*>> versions(Realm&) {
  return {{"node", kNodeVersion},
          {"eddy", EDDY_VERSION},
          {"ares", ARES_VERSION_STR},
          {"icu", U_ICU_VERSION},
          {"modules", "147"},
          {"napi", "10"},
          {"nghttp2", NGHTTP2_VERSION},
          {"openssl", OPENSSL_VERSION_STR},
          {"unicode", U_UNICODE_VERSION},
          {"uv", uv_version_string()},
          {"v8", v8::V8::GetVersion()},
          {"zlib", ZLIBNG_VERSION},
          {"zstd", ZSTD_VERSION_STRING}};
}

}  // namespace

EDDY_MODULE(versions, bind::value<&versions>("versions"));

}  // namespace eddy

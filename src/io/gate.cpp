#include "io/gate.h"

namespace eddy::gate {

Result<void> admit(Right right, std::string_view resource) {
  // The system would stop reading at a NUL, and so act on another name than the one admitted.
  // An abstract socket's name is the exception: it starts with one and has a length.
  if (right != Right::kNetwork && resource.contains('\0')) {
    return typeError("ERR_INVALID_ARG_VALUE", "A path must not contain null bytes");
  }
  return {};
}

}  // namespace eddy::gate

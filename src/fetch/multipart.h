// Splits a multipart/form-data body (RFC 7578) into its parts.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/error.h"

namespace eddy::fetch {

struct FormPart {
  std::string name;
  std::optional<std::string> filename;  // Only a file has one.
  std::optional<std::string> type;
  bool isBase64 = false;
  std::string_view content;  // Points into the body.
};

// Text before the first boundary and after the last is ignored. A body with no last boundary fails.
Result<std::vector<FormPart>> parseMultipart(std::string_view body, std::string_view boundary);

}  // namespace eddy::fetch

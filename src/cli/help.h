#pragma once

#include <string>
#include <string_view>

namespace eddy {

// `program` is the name that Eddy was started under.
std::string helpText(std::string_view program);
std::string versionText(std::string_view program);

}  // namespace eddy

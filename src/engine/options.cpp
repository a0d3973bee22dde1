#include "engine/options.h"

extern "C" const std::span<const eddy::OptionSpec> __start_eddy_options[], __stop_eddy_options[];

namespace eddy {

std::vector<const OptionSpec*> allOptions() {
  std::vector<const OptionSpec*> all;
  for (const auto rows : std::span(+__start_eddy_options, +__stop_eddy_options)) {
    for (const OptionSpec& row : rows) all.push_back(&row);
  }
  return all;
}

const std::string* Options::last(std::string_view name) const {
  const auto found = values.find(name);
  return found == values.end() ? nullptr : &found->second.back();
}

}  // namespace eddy

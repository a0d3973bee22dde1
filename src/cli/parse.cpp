#include "cli/parse.h"

#include <algorithm>

namespace eddy {

Result<Options> parseCommandLine(std::span<const std::string> words) {
  const std::vector<const OptionSpec*> table = allOptions();
  Options options;
  auto next = words.begin();
  while (next != words.end() && next->starts_with('-') && *next != "-" && *next != "--") {
    const std::string& word = *next++;
    const size_t equals = word.find('=');
    const std::string name = word.substr(0, equals);
    const auto row = std::ranges::find_if(
        table, [&](const OptionSpec* spec) { return name == spec->name || (spec->alias && name == spec->alias); });
    if (row == table.end()) {
      options.engineFlags.push_back(word);
    } else if (equals != std::string::npos) {
      options.values[(*row)->name].push_back(word.substr(equals + 1));
    } else if ((*row)->kind != OptionSpec::Kind::kValue) {
      options.values[(*row)->name].emplace_back();
    } else if (next != words.end()) {
      options.values[(*row)->name].push_back(*next++);
    } else {
      return failure("", name + " requires an argument");
    }
  }
  options.execArgv.assign(words.begin(), next);
  if (next != words.end() && *next == "--") ++next;
  options.arguments.assign(next, words.end());
  return options;
}

}  // namespace eddy

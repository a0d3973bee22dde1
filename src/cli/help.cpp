#include "cli/help.h"

#include <algorithm>

#include "engine/options.h"
#include "process/version.h"

namespace eddy {
namespace {

constexpr size_t kHelpColumn = 34;

std::string describe(const OptionSpec& spec) {
  std::string line = "  " + (spec.alias && spec.alias[1] != '-' ? spec.alias + std::string(", ") : "    ") + spec.name;
  if (spec.valueName) {
    line += spec.kind == OptionSpec::Kind::kOptionalValue ? "[=" + std::string(spec.valueName) + "]"
                                                          : "=" + std::string(spec.valueName);
  }
  line.resize(std::max(line.size() + 2, kHelpColumn), ' ');
  return line + spec.help + "\n";
}

}  // namespace

std::string helpText(std::string_view program) {
  const std::string name(program);
  std::string text = "Usage: " + name + " [options] [script | -e CODE | -] [arguments]\n";
  text += "       " + name + " doctor PID\n\n";
  text +=
      "Runs JavaScript and TypeScript as Node.js does. With no script, reads standard input or starts the REPL.\n\n";
  std::vector<const OptionSpec*> listed = allOptions();
  std::erase_if(listed, [](const OptionSpec* spec) { return !spec->help; });
  std::ranges::sort(listed, {}, [](const OptionSpec* spec) { return std::string_view(spec->name); });
  for (const OptionSpec* spec : listed) text += describe(*spec);
  return text +
         "\nV8's flags work too, such as --max-old-space-size=MB, --expose-gc and --prof.\n"
         "NODE_OPTIONS holds options for every run. The rest is in docs/command-line.md.\n";
}

std::string versionText(std::string_view program) {
  const std::string node = std::string("v") + kNodeVersion;
  return program == "node" ? node + "\n" : "eddy " EDDY_VERSION " (Node.js " + node + ")\n";
}

}  // namespace eddy

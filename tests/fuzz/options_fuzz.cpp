// Sources: cli/parse.cpp engine/options.cpp engine/error.cpp
// The first line of the input is NODE_OPTIONS, and each other line a word of the command.
#include <string>

#include "cli/parse.h"
#include "fuzz.h"

using enum eddy::OptionSpec::Kind;

// One of each kind, as the real rows live beside code that needs V8.
EDDY_OPTIONS({"--print", kSwitch, nullptr, nullptr, "-p", true}, {"--eval", kValue, nullptr, nullptr, "-e", true},
             {"--require", kValue, nullptr, nullptr, "-r"}, {"--inspect", kOptionalValue}, {"--no-warnings"},
             {"--watch-path", kValue}, {"--input-type", kValue}, {"--secure-heap", kValue});

void fuzz(std::string_view input) {
  const std::string_view inherited = takeLine(input);
  std::vector<std::string> words;
  while (!input.empty()) words.emplace_back(takeLine(input));
  const auto options = eddy::parseCommandLine(words, inherited);
  if (!options) return;
  require(options->execArgv.size() + options->arguments.size() <= words.size());
  for (const auto& [name, values] : options->values) require(!values.empty());
}

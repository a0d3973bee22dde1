#include "cli/env_file.h"

#include "modules/file_tree.h"

namespace eddy {
namespace {

constexpr size_t kNone = std::string_view::npos;

std::string_view trimmed(std::string_view text) {
  const size_t start = text.find_first_not_of(" \t");
  return start == kNone ? "" : text.substr(start, text.find_last_not_of(" \t") + 1 - start);
}

// Takes a line off `text`.
std::string_view takeLine(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

// Takes a value off `text`, with the rest of the line on which it ends.
std::string takeValue(std::string_view& text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  const char quote = text.empty() ? ' ' : text[0];
  if (!std::string_view("\"'`").contains(quote)) {
    const std::string_view line = takeLine(text);
    return std::string(trimmed(line.substr(0, line.find('#'))));
  }
  const size_t end = text.find(quote, 1);
  if (end == kNone) return std::string(takeLine(text));
  std::string value;
  for (size_t i = 1; i < end; i++) {
    const bool isNewline = quote == '"' && text[i] == '\\' && text[i + 1] == 'n';
    value += isNewline ? '\n' : text[i];
    if (isNewline) i++;
  }
  text.remove_prefix(end);
  takeLine(text);
  return value;
}

}  // namespace

EnvEntries parseEnv(std::string_view saved) {
  std::string plain;
  for (size_t i = saved.starts_with("\xEF\xBB\xBF") ? 3 : 0; i < saved.size(); i++) {
    if (!saved.substr(i).starts_with("\r\n")) plain += saved[i] == '\r' ? '\n' : saved[i];
  }
  EnvEntries entries;
  for (std::string_view text = plain; !text.empty();) {
    const size_t equals = text.find_first_of("=\n");
    std::string_view name = trimmed(text.substr(0, equals));
    if (equals == kNone || text[equals] == '\n' || name.empty() || name.starts_with('#')) {
      takeLine(text);
      continue;
    }
    if (name.starts_with("export ")) name = trimmed(name.substr(name.find(' ')));
    text.remove_prefix(equals + 1);
    entries[std::string(name)] = takeValue(text);
  }
  return entries;
}

Result<EnvEntries> readEnvFile(const std::string& path) {
  const Result<std::string> text = modules::readWholeFile(path);
  EDDY_TRY(text);
  if (text->contains('\0')) return failure("ERR_INVALID_ARG_VALUE", path + " holds NUL bytes: save it as UTF-8");
  return parseEnv(*text);
}

}  // namespace eddy

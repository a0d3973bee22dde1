#include "fetch/multipart.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cstring>

namespace eddy::fetch {
namespace {

constexpr std::string_view kLineEnd = "\r\n";
constexpr std::string_view kBlanks = " \t";
constexpr size_t kAbsent = std::string_view::npos;

Failure malformed(const char* reason) { return typeError("", reason); }

// memmem takes linear time whatever the input, which `find` does not.
size_t search(std::string_view text, std::string_view wanted) {
  const void* found = memmem(text.data(), text.size(), wanted.data(), wanted.size());
  return found ? static_cast<const char*>(found) - text.data() : kAbsent;
}

// `word` is in lower case.
bool equalsIgnoringCase(std::string_view text, std::string_view word) {
  return std::ranges::equal(text, word, {}, [](unsigned char letter) { return std::tolower(letter); });
}

void skipBlanks(std::string_view& text) { text.remove_prefix(std::min(text.find_first_not_of(kBlanks), text.size())); }

std::string_view trimmed(std::string_view text) {
  skipBlanks(text);
  return text.substr(0, text.find_last_not_of(kBlanks) + 1);
}

// Takes what precedes `separator`, and the separator too; or everything, if there is none.
std::string_view takeUntil(std::string_view& text, std::string_view separator) {
  const size_t end = search(text, separator);
  const std::string_view taken = text.substr(0, end);
  text.remove_prefix(end == kAbsent ? text.size() : end + separator.size());
  return taken;
}

// Browsers escape only line ends and quotes in a name, so any other percent sign is itself.
std::string percentDecoded(std::string_view text, bool onlyBrowserEscapes) {
  std::string decoded;
  for (size_t i = 0; i < text.size(); i++) {
    uint8_t byte = 0;
    const char* digits = text.data() + i + 1;
    const bool isEscape = text[i] == '%' && i + 2 < text.size() &&
                          std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2 &&
                          (!onlyBrowserEscapes || byte == '\r' || byte == '\n' || byte == '"');
    decoded += isEscape ? static_cast<char>(byte) : text[i];
    if (isEscape) i += 2;
  }
  return decoded;
}

// Reads `form-data; name="a"; filename="b"`. False if it is not that.
bool readDisposition(std::string_view text, FormPart& part) {
  if (!equalsIgnoringCase(trimmed(takeUntil(text, ";")), "form-data")) return false;
  bool hasName = false;
  bool hasExtendedFilename = false;
  while (!text.empty()) {
    const std::string_view key = trimmed(takeUntil(text, "="));
    skipBlanks(text);
    std::string_view value;
    if (text.starts_with('"')) {
      text.remove_prefix(1);
      if (!text.contains('"')) return false;
      value = takeUntil(text, "\"");
      takeUntil(text, ";");
    } else {
      value = trimmed(takeUntil(text, ";"));
    }
    if (equalsIgnoringCase(key, "name")) {
      part.name = percentDecoded(value, true);
      hasName = true;
    } else if (equalsIgnoringCase(key, "filename") && !hasExtendedFilename) {
      part.filename = percentDecoded(value, true);
    } else if (equalsIgnoringCase(key, "filename*") && equalsIgnoringCase(takeUntil(value, "'"), "utf-8")) {
      takeUntil(value, "'");  // The language.
      part.filename = percentDecoded(value, false);
      hasExtendedFilename = true;
    }
  }
  return hasName;
}

Result<FormPart> readPart(std::string_view text) {
  FormPart part;
  bool hasDisposition = false;
  for (auto line = takeUntil(text, kLineEnd); !line.empty(); line = takeUntil(text, kLineEnd)) {
    if (!line.contains(':')) return malformed("expected :");
    const std::string_view name = trimmed(takeUntil(line, ":"));
    if (equalsIgnoringCase(name, "content-disposition")) {
      hasDisposition = readDisposition(line, part);
    } else if (equalsIgnoringCase(name, "content-type")) {
      part.type = trimmed(line);
    } else if (equalsIgnoringCase(name, "content-transfer-encoding")) {
      part.isBase64 = equalsIgnoringCase(trimmed(line), "base64");
    }
  }
  if (!hasDisposition) return malformed("expected a form-data Content-Disposition with a name");
  part.content = text;
  return part;
}

}  // namespace

Result<std::vector<FormPart>> parseMultipart(std::string_view body, std::string_view boundary) {
  const std::string delimiter = std::string("\r\n--").append(boundary);
  const std::string_view opening = std::string_view(delimiter).substr(kLineEnd.size());
  if (boundary.empty() || search(body, opening) == kAbsent) return malformed("no boundary found in multipart body");
  takeUntil(body, opening);

  std::vector<FormPart> parts;
  while (!body.starts_with("--")) {
    skipBlanks(body);
    if (!body.starts_with(kLineEnd)) return malformed("expected CRLF");
    body.remove_prefix(kLineEnd.size());
    const size_t end = search(body, delimiter);
    if (end == kAbsent) return malformed("expected boundary after body");
    Result<FormPart> part = readPart(body.substr(0, end));
    if (!part) return Failure(std::move(part).error());
    parts.push_back(*std::move(part));
    body.remove_prefix(end + delimiter.size());
  }
  return parts;
}

}  // namespace eddy::fetch

#include "modules/package_map.h"

#include <algorithm>
#include <cctype>
#include <ranges>

#include "modules/paths.h"

namespace eddy::modules {
namespace {

using enum Target::Kind;

std::string inQuotes(std::string_view text) { return std::string("\"").append(text).append("\""); }

// A part that could lead out of the package, or into another.
bool hasForbiddenSegment(std::string_view path) {
  std::string plain = percentDecode(path);
  for (char& c : plain) c = c == '\\' ? '/' : static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return std::ranges::any_of(std::views::split(plain, '/'), [](auto range) {
    const std::string_view part(range);
    return part == "." || part == ".." || part == "node_modules";
  });
}

bool hasScheme(std::string_view text) {
  const size_t end = text.find_first_not_of("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+-.");
  return end != std::string_view::npos && text[end] == ':' && std::isalpha(static_cast<unsigned char>(text[0]));
}

bool isIndex(std::string_view key) {
  return !key.empty() && key.find_first_not_of("0123456789") == std::string_view::npos && (key == "0" || key[0] != '0');
}

// One search of one map.
class Search {
 public:
  // kUnmatched lets an outer list of conditions go on; kBlocked, a null, does not.
  struct Answer {
    enum { kUnmatched, kBlocked, kFound } kind = kUnmatched;
    std::string target;
  };

  Search(const Manifest& manifest, std::string_view wanted, const Request& request)
      : manifest_(manifest),
        wanted_(wanted),
        request_(request),
        field_(wanted.starts_with('#') ? "imports" : "exports") {}

  Result<Answer> inMap(const Target& map) {
    const Target* best = nullptr;
    for (const Target& entry : map.children) {
      const size_t star = entry.key.find('*');
      if (star == std::string::npos) {
        if (entry.key == wanted_ && !wanted_.ends_with('/')) return under(entry.key, entry);
      } else if (fitsPattern(entry.key, star) && (!best || rank(entry.key) > rank(best->key))) {
        best = &entry;
      }
    }
    if (!best) return Answer{};
    if (wanted_.ends_with('/')) {
      request_.deprecate("DEP0155", "Use of deprecated trailing slash pattern mapping " + inQuotes(wanted_) + place() +
                                        " Mapping specifiers ending in \"/\" is no longer supported.");
    }
    starred_ = wanted_.substr(best->key.find('*'), wanted_.size() + 1 - best->key.size());
    return under(best->key, *best);
  }

  Result<Answer> under(std::string_view key, const Target& target) {
    key_ = key;
    return choose(target);
  }

 private:
  static std::pair<size_t, size_t> rank(std::string_view key) { return {key.find('*'), key.size()}; }

  bool fitsPattern(std::string_view key, size_t star) const {
    return key.rfind('*') == star && wanted_.size() >= key.size() && wanted_.starts_with(key.substr(0, star)) &&
           wanted_.ends_with(key.substr(star + 1));
  }

  Result<Answer> choose(const Target& target) const {
    switch (target.kind) {
      case kNull:
        return Answer{Answer::kBlocked};
      case kString:
        return expand(target.text);
      case kArray:
        return firstValid(target);
      case kObject:
        return firstApplicable(target);
      case kOther:
        break;
    }
    return invalidTarget(target.text, false);
  }

  Result<Answer> firstValid(const Target& list) const {
    Result<Answer> outcome = Answer{list.children.empty() ? Answer::kBlocked : Answer::kUnmatched};
    for (const Target& item : list.children) {
      Result<Answer> answer = choose(item);
      if (answer ? answer->kind == Answer::kFound : !answer.error().message.starts_with("Invalid \"")) return answer;
      if (!answer || answer->kind == Answer::kBlocked) outcome = std::move(answer);
    }
    return outcome;
  }

  Result<Answer> firstApplicable(const Target& choices) const {
    if (std::ranges::any_of(choices.children, isIndex, &Target::key)) {
      return invalidManifest(manifest_.path, request_.importer, "\"exports\" cannot contain numeric property keys.");
    }
    for (const Target& choice : choices.children) {
      if (choice.key != "default" && !std::ranges::contains(request_.conditions, choice.key)) continue;
      if (Result<Answer> answer = choose(choice); !answer || answer->kind != Answer::kUnmatched) return answer;
    }
    return Answer{};
  }

  Result<Answer> expand(const std::string& target) const {
    const bool isLocal = target.starts_with("./");
    const bool namesPackage =
        field_ == "imports" && !target.starts_with("../") && !target.starts_with('/') && !hasScheme(target);
    if (isLocal ? hasForbiddenSegment(target.substr(2)) : !namesPackage) {
      return invalidTarget(target, field_ == "exports" && !isLocal && !target.empty());
    }
    if (isLocal && hasForbiddenSegment(starred_)) {
      return invalidSpecifier(wanted_,
                              "request is not a valid match in pattern " + inQuotes(key_) + " for the " +
                                  inQuotes(field_) + " resolution of " + manifest_.path,
                              request_);
    }
    std::string expanded = starred_.empty() ? target
                                            : std::views::split(target, '*') | std::views::join_with(starred_) |
                                                  std::ranges::to<std::string>();
    if (isLocal && !wanted_.ends_with('/') &&
        (expanded.contains("//") || starred_.starts_with('/') || starred_.ends_with('/')))
      warnOfSlashes(expanded);
    return Answer{Answer::kFound, std::move(expanded)};
  }

  void warnOfSlashes(const std::string& expanded) const {
    const std::string fault = expanded.contains("//") ? "double slash" : "leading or trailing slash matching";
    request_.deprecate("DEP0166", "Use of deprecated " + fault + " resolving " + inQuotes(expanded) +
                                      " for module request " + inQuotes(wanted_) +
                                      (wanted_ == key_ ? "" : " matched to " + inQuotes(key_)) + place());
  }

  std::string place() const {
    return " in the " + inQuotes(field_) + " field module resolution of the package at " + manifest_.path +
           request_.origin() + ".";
  }

  Failure invalidTarget(const std::string& target, bool needsDot) const {
    const std::string role = key_ == "." ? " main target " + inQuotes(target) + " defined"
                                         : " target " + inQuotes(target) + " defined for '" + std::string(key_) + "'";
    return failure("ERR_INVALID_PACKAGE_TARGET", "Invalid " + inQuotes(field_) + role + " in the package config " +
                                                     manifest_.path + request_.origin() +
                                                     (needsDot ? "; targets must start with \"./\"" : ""));
  }

  const Manifest& manifest_;
  std::string_view wanted_;
  const Request& request_;
  std::string_view field_;
  std::string_view key_;
  std::string_view starred_;  // What the star of the key stands for.
};

}  // namespace

Result<std::string> mapExport(const Manifest& manifest, std::string_view subpath, const Request& request) {
  const Target& exports = manifest.exports;
  const size_t subpaths =
      std::ranges::count_if(exports.children, [](const Target& each) { return each.key.starts_with('.'); });
  if (subpaths != 0 && subpaths != exports.children.size()) {
    return invalidManifest(
        manifest.path, request.importer,
        "\"exports\" cannot contain some keys starting with '.' and some not. The exports object must either be "
        "an object of package subpath keys or an object of main entry condition name keys only.");
  }
  Search search(manifest, subpath, request);
  const bool isMainAlone = subpaths == 0 && subpath == "." && exports.kind != kOther;
  Result<Search::Answer> answer = isMainAlone ? search.under(".", exports) : search.inMap(exports);
  EDDY_TRY(answer);
  if (answer->kind == Search::Answer::kFound) return std::move(answer->target);
  const std::string lack = subpath == "."
                               ? "No \"exports\" main defined in "
                               : "Package subpath '" + std::string(subpath) + "' is not defined by \"exports\" in ";
  return failure("ERR_PACKAGE_PATH_NOT_EXPORTED", lack + manifest.path + request.origin());
}

Result<std::string> mapImport(const Manifest* manifest, std::string_view name, const Request& request) {
  if (name == "#" || name.ends_with('/'))
    return invalidSpecifier(name, "is not a valid internal imports specifier name", request);
  if (manifest) {
    Result<Search::Answer> answer = Search(*manifest, name, request).inMap(manifest->imports);
    EDDY_TRY(answer);
    if (answer->kind == Search::Answer::kFound) return std::move(answer->target);
  }
  return typeError("ERR_PACKAGE_IMPORT_NOT_DEFINED", "Package import specifier " + inQuotes(name) + " is not defined" +
                                                         (manifest ? " in package " + manifest->path : "") +
                                                         request.origin());
}

Failure invalidSpecifier(std::string_view specifier, std::string_view reason, const Request& request) {
  return typeError("ERR_INVALID_MODULE_SPECIFIER",
                   "Invalid module " + inQuotes(specifier) + " " + std::string(reason) + request.origin());
}

Failure invalidManifest(const std::string& path, std::string_view context, std::string_view reason) {
  std::string message = "Invalid package config " + path;
  if (!context.empty()) message.append(" while importing ").append(context);
  return failure("ERR_INVALID_PACKAGE_CONFIG", message.append(reason.empty() ? "." : ". ").append(reason));
}

}  // namespace eddy::modules

#include "forge/declarations.h"

#include <algorithm>

#include "engine/module.h"
#include "engine/native_object.h"

namespace eddy {
namespace {

using bind::Member;
using Kind = Member::Kind;

std::string describe(const TsType& type);

std::string describeRecord(const TsType& type) {
  std::string text = "{ ";
  auto part = type.parts.begin();
  for (const std::string_view name : bind::splitNames(type.fieldNames)) {
    text.append(name).append((*part)->optional ? "?: " : ": ").append(describe(**part)).append("; ");
    ++part;
  }
  return text + "}";
}

std::string join(std::span<const TsType* const> types, std::string_view separator) {
  std::string text;
  for (const TsType* type : types) text.append(text.empty() ? "" : separator).append("(" + describe(*type) + ")");
  return text;
}

std::string describe(const TsType& type) {
  if (type.fieldNames) return describeRecord(type);
  std::string text;
  std::span parts = type.parts;
  for (std::string_view rest = type.pattern; !rest.empty(); rest.remove_prefix(1)) {
    if (rest.starts_with("%...")) {
      text += join(parts, ", ");
      rest.remove_prefix(3);
    } else if (rest.starts_with("%|")) {
      text += join(parts, " | ");
      rest.remove_prefix(1);
    } else if (rest.starts_with('%')) {
      text += describe(*parts.front());
      parts = parts.subspan(1);
    } else {
      text += rest.front();
    }
  }
  return text;
}

std::string describeParameters(const Member& member) {
  const std::string_view signature = member.signature;
  const size_t open = signature.find('(') + 1;
  const auto names = bind::splitNames(signature.substr(open, signature.size() - open - 1));
  std::vector<const TsType*> types(member.parameters.begin(), member.parameters.end());
  std::erase(types, nullptr);
  if (names.size() != types.size()) {
    std::fprintf(stderr, "The binding \"%s\" names %zu parameters but takes %zu\n", member.signature, names.size(),
                 types.size());
    std::exit(1);
  }
  std::string text;
  for (size_t i = 0; i < names.size(); i++) {
    const bool optional =
        member.kind != Kind::kJob && std::ranges::all_of(std::span(types).subspan(i), &TsType::optional);
    text.append(names[i]).append(optional ? "?: " : ": ").append(describe(*types[i])).append(", ");
  }
  if (member.kind == Kind::kJob) text += "done: (error: Error | null, value: " + describe(*member.result) + ") => void";
  return "(" + text + ")";
}

std::string describeCall(const Member& member) {
  if (member.kind == Kind::kConstructor) return "constructor" + describeParameters(member) + ";\n";
  return std::string(nameOf(member.signature)) + (member.kind == Kind::kEvent ? "?" : "") + describeParameters(member) +
         ": " + (member.kind == Kind::kJob ? "void" : describe(*member.result)) + ";\n";
}

std::string declareClass(const Member& row) {
  std::string text = std::string("  export class ") + row.type->name;
  if (row.type->parent != &NativeObject::kClass) text.append(" extends ").append(row.type->parent->name);
  text += " {\n";
  for (const Member& member : row.children()) text += "    " + describeCall(member);
  return text + "  }\n";
}

std::string declareShared(const Member& row) {
  std::string text = std::string("  export const ") + row.signature + ": Float64Array;\n";
  for (const std::string_view field : bind::splitNames(row.result->fieldNames)) {
    text.append("  export const ").append(bind::indexName(field)).append(": number;\n");
  }
  return text;
}

std::string importOtherClasses(const bind::Module& importer) {
  std::string text;
  for (const bind::Module& module : bind::allModules()) {
    for (const Member& member : module.members) {
      if (&module == &importer || member.kind != Kind::kClass) continue;
      text.append("  import { ")
          .append(member.type->name)
          .append(" } from 'native:")
          .append(module.name)
          .append("';\n");
    }
  }
  return text;
}

std::string declareModule(const bind::Module& module) {
  std::string text;
  std::string hooks;
  for (const Member& member : module.members) {
    if (member.kind == Kind::kHook) {
      hooks += "    " + describeCall(member);
    } else if (member.kind == Kind::kClass) {
      text += declareClass(member);
    } else if (member.kind == Kind::kShared) {
      text += declareShared(member);
    } else if (member.kind == Kind::kValue) {
      text.append("  export const ").append(member.signature).append(": " + describe(*member.result) + ";\n");
    } else {
      text += "  export function " + describeCall(member);
    }
  }
  if (!hooks.empty()) text += "  export const hooks: {\n" + hooks + "  };\n";
  return std::string("declare module 'native:") + module.name + "' {\n" + text + importOtherClasses(module) + "}\n";
}

}  // namespace

std::string declareNativeModules() {
  std::string text;
  for (const bind::Module& module : bind::allModules()) text += declareModule(module);
  return text;
}

}  // namespace eddy

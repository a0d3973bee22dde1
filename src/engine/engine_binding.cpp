// What lib/ needs of the engine and of the realm's options.
#include "engine/bind.h"

namespace eddy {
namespace {

using Extras =
    Js<"{ getContinuationPreservedEmbedderData(): unknown; setContinuationPreservedEmbedderData(data: never): void }">;

Extras extras(Realm& realm) { return realm.context()->GetExtrasBindingObject(); }

bool hasOption(Realm& realm, std::string_view name) { return realm.options().has(name); }

std::vector<std::string> optionNames(Realm& realm) {
  std::vector<std::string> names;
  for (const auto& [name, values] : realm.options().values) names.push_back(name);
  return names;
}

std::optional<std::string> optionValue(Realm& realm, std::string_view name) {
  const std::string* value = realm.options().last(name);
  return value ? std::optional(*value) : std::nullopt;
}

std::vector<std::string> optionValues(Realm& realm, std::string_view name) {
  const auto found = realm.options().values.find(name);
  return found == realm.options().values.end() ? std::vector<std::string>() : found->second;
}

}  // namespace

EDDY_MODULE(engine, bind::value<&extras>("extras"), bind::function<&hasOption>("hasOption(name)"),
            bind::function<&optionNames>("optionNames()"), bind::function<&optionValue>("optionValue(name)"),
            bind::function<&optionValues>("optionValues(name)"));

}  // namespace eddy

#include "process/environment.h"

#include <unistd.h>

#include <ctime>

#include "engine/bind.h"

namespace eddy {

const std::shared_ptr<Variables>& Variables::ofProcess() {
  static const auto variables = std::make_shared<Variables>(std::nullopt);
  return variables;
}

std::optional<std::string> Variables::get(const std::string& name) {
  const std::scoped_lock lock(mutex_);
  if (copy_) return copy_->contains(name) ? std::optional(copy_->at(name)) : std::nullopt;
  const char* value = getenv(name.c_str());
  return value ? std::optional(value) : std::nullopt;
}

void Variables::set(const std::string& name, const std::string& value) {
  const std::scoped_lock lock(mutex_);
  if (!copy_) {
    setenv(name.c_str(), value.c_str(), 1);
  } else if (!name.empty()) {
    (*copy_)[name] = value;
  }
}

void Variables::remove(const std::string& name) {
  const std::scoped_lock lock(mutex_);
  copy_ ? void(copy_->erase(name)) : void(unsetenv(name.c_str()));
}

std::vector<std::pair<std::string, std::string>> Variables::entries() {
  const std::scoped_lock lock(mutex_);
  if (copy_) return {copy_->begin(), copy_->end()};
  std::vector<std::pair<std::string, std::string>> all;
  for (char** entry = environ; *entry; entry++) {
    const std::string_view text = *entry;
    if (const size_t equals = text.find('='); equals != text.npos) {
      all.emplace_back(text.substr(0, equals), text.substr(equals + 1));
    }
  }
  return all;
}

namespace {

using v8::Intercepted;
using Name = v8::Local<v8::Name>;
template <class T>
using Info = const v8::PropertyCallbackInfo<T>&;
using OnCoercion = bind::Callback<"onEnvironmentCoercion()", void()>;

Variables& variablesOf(Realm& realm) { return *realm.state<Environment>().variables; }

std::optional<std::string> lookUp(Realm& realm, Name name) {
  std::string key;
  return fromJs(realm, name, key) ? variablesOf(realm).get(key) : std::nullopt;
}

void noteChange(Realm& realm, std::string_view name) {
  if (name != "TZ" || &variablesOf(realm) != Variables::ofProcess().get()) return;
  tzset();
  realm.isolate()->DateTimeConfigurationChangeNotification(v8::Isolate::TimeZoneDetection::kRedetect);
}

Intercepted get(Name name, Info<v8::Value> info) {
  Realm& realm = Realm::of(info.GetIsolate());
  const std::optional<std::string> value = lookUp(realm, name);
  if (!value) return Intercepted::kNo;
  info.GetReturnValue().Set(toJs(realm, *value));
  return Intercepted::kYes;
}

Intercepted set(Name name, Value value, Info<void> info) {
  Realm& realm = Realm::of(info.GetIsolate());
  if (!value->IsString() && !value->IsNumber() && !value->IsBoolean() && OnCoercion::callHook(realm).IsEmpty()) {
    return Intercepted::kYes;
  }
  const auto read = [&](Value source, std::string& out) {
    v8::Local<v8::String> string;
    return source->ToString(realm.context()).ToLocal(&string) && fromJs(realm, string, out);
  };
  if (std::string key, text; read(name, key) && read(value, text)) {
    variablesOf(realm).set(key, text);
    noteChange(realm, key);
  }
  return Intercepted::kYes;
}

Intercepted query(Name name, Info<v8::Integer> info) {
  if (!lookUp(Realm::of(info.GetIsolate()), name)) return Intercepted::kNo;
  info.GetReturnValue().Set(v8::None);
  return Intercepted::kYes;
}

Intercepted remove(Name name, Info<v8::Boolean> info) {
  Realm& realm = Realm::of(info.GetIsolate());
  if (std::string key; fromJs(realm, name, key)) {
    variablesOf(realm).remove(key);
    noteChange(realm, key);
  }
  info.GetReturnValue().Set(true);
  return Intercepted::kYes;
}

void enumerate(Info<v8::Array> info) {
  Realm& realm = Realm::of(info.GetIsolate());
  auto names = variablesOf(realm).entries() | std::views::keys | std::ranges::to<std::vector>();
  info.GetReturnValue().Set(toJs(realm, std::move(names)).As<v8::Array>());
}

Intercepted define(Name name, const v8::PropertyDescriptor& descriptor, Info<void> info) {
  const bool isPlain = descriptor.has_value() && descriptor.has_writable() && descriptor.writable() &&
                       descriptor.has_enumerable() && descriptor.enumerable() && descriptor.has_configurable() &&
                       descriptor.configurable();
  if (isPlain) return set(name, descriptor.value(), info);
  const char* problem = descriptor.has_get() || descriptor.has_set()
                            ? "'process.env' does not accept an accessor(getter/setter) descriptor"
                            : "'process.env' only accepts a configurable, writable, and enumerable data descriptor";
  Realm::of(info.GetIsolate()).throwError(typeError("ERR_INVALID_OBJECT_DEFINE_PROPERTY", problem).error());
  return Intercepted::kYes;
}

// A name made of digits reaches V8's other set of interceptors.
template <auto Interceptor, class... A>
Intercepted byIndex(uint32_t index, A... arguments) {
  v8::Isolate* isolate = v8::Isolate::GetCurrent();
  return Interceptor(Realm::of(isolate).intern(std::to_string(index)), arguments...);
}

Js<"Record<string, string | undefined>"> makeEnvironment(Realm& realm) {
  const v8::Local<v8::ObjectTemplate> shape = v8::ObjectTemplate::New(realm.isolate());
  shape->SetHandler(v8::NamedPropertyHandlerConfiguration(get, set, query, remove, enumerate, define, nullptr));
  shape->SetHandler(v8::IndexedPropertyHandlerConfiguration(
      byIndex<get, Info<v8::Value>>, byIndex<set, Value, Info<void>>, byIndex<query, Info<v8::Integer>>,
      byIndex<remove, Info<v8::Boolean>>, nullptr, byIndex<define, const v8::PropertyDescriptor&, Info<void>>,
      nullptr));
  return shape->NewInstance(realm.context()).FromMaybe(v8::Local<v8::Object>());
}

}  // namespace

EDDY_MODULE(environment, bind::function<&makeEnvironment>("makeEnvironment()"), OnCoercion::hook());

}  // namespace eddy

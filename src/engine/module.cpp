#include "engine/module.h"

#include <algorithm>
#include <cctype>
#include <ranges>
#include <string>

#include "engine/native_object.h"
#include "engine/realm.h"

extern "C" const eddy::bind::Module __start_eddy_modules[], __stop_eddy_modules[];

namespace eddy::bind {
namespace {

using Kind = Member::Kind;

void set(Realm& realm, v8::Local<v8::Object> target, std::string_view name, v8::Local<v8::Value> value) {
  if (!value.IsEmpty()) std::ignore = target->CreateDataProperty(realm.context(), realm.intern(name), value);
}

// Empty if it is missing, or if the isolate is terminating.
v8::Local<v8::Object> getObject(Realm& realm, v8::Local<v8::Object> source, std::string_view name) {
  v8::Local<v8::Value> value;
  if (source.IsEmpty() || !source->Get(realm.context(), realm.intern(name)).ToLocal(&value)) return {};
  return value->IsObject() ? value.As<v8::Object>() : v8::Local<v8::Object>();
}

v8::Local<v8::Object> registered(Realm& realm, std::string_view key, auto make) {
  v8::Local<v8::Object> entry = getObject(realm, realm.registry(), key);
  if (entry.IsEmpty()) set(realm, realm.registry(), key, entry = make());
  return entry;
}

v8::Local<v8::Function> makeFunction(Realm& realm, const Member& member) {
  v8::Local<v8::Function> function;
  if (v8::Function::New(realm.context(), member.callback, {}, 0, v8::ConstructorBehavior::kThrow).ToLocal(&function)) {
    function->SetName(realm.intern(nameOf(member.signature)));
  }
  return function;
}

// Native code passes the registry, which no program can reach, to get a wrapper with nothing attached.
void construct(const v8::FunctionCallbackInfo<v8::Value>& info) {
  Realm& realm = Realm::of(info.GetIsolate());
  if (info.IsConstructCall()) {
    if (info.Length() == 1 && info[0]->IsObject() && info[0] == realm.registry()) return;
    const auto place = info.Data().As<v8::Uint32>()->Value();
    for (const Member& member : allModules()[place >> 16].members[place & 0xffff].children()) {
      if (member.kind == Kind::kConstructor) return member.callback(info);
    }
  }
  realm.throwError(typeError("ERR_ILLEGAL_CONSTRUCTOR", "Illegal constructor").error());
}

// `place` is the row's position, since a pointer to it would not survive the snapshot.
v8::Local<v8::Function> makeClass(Realm& realm, const Member& row, uint32_t place) {
  v8::Isolate* isolate = realm.isolate();
  const auto shape = v8::FunctionTemplate::New(isolate, construct, v8::Integer::NewFromUnsigned(isolate, place));
  shape->SetClassName(realm.intern(row.type->name));
  shape->InstanceTemplate()->SetInternalFieldCount(NativeObject::kFieldCount);
  v8::Local<v8::Function> constructor;
  if (!shape->GetFunction(realm.context()).ToLocal(&constructor)) return {};
  const v8::Local<v8::Object> prototype = getObject(realm, constructor, "prototype");
  if (prototype.IsEmpty()) return {};
  for (const Member& member : row.children()) {
    if (member.kind != Kind::kFunction && member.kind != Kind::kJob) continue;
    set(realm, prototype, nameOf(member.signature), makeFunction(realm, member));
  }
  if (row.type->parent != &NativeObject::kClass) {
    const auto inherited = getObject(realm, constructorOf(realm, *row.type->parent), "prototype");
    if (!inherited.IsEmpty()) std::ignore = prototype->SetPrototypeV2(realm.context(), inherited);
  }
  return constructor;
}

void addShared(Realm& realm, v8::Local<v8::Object> exports, const Member& member) {
  set(realm, exports, member.signature, sharedArray(realm, member.result->fieldNames));
  int32_t index = 0;
  for (const std::string_view field : splitNames(member.result->fieldNames)) {
    set(realm, exports, indexName(field), v8::Integer::New(realm.isolate(), index++));
  }
}

void fill(Realm& realm, v8::Local<v8::Object> exports, const Module& module) {
  uint32_t place = (&module - allModules().data()) << 16;
  for (const Member& member : module.members) {
    switch (member.kind) {
      case Kind::kFunction:
      case Kind::kJob:
        set(realm, exports, nameOf(member.signature), makeFunction(realm, member));
        break;
      case Kind::kClass:
        set(realm, exports, member.type->name, makeClass(realm, member, place));
        break;
      case Kind::kValue:
        set(realm, exports, member.signature, member.value(realm));
        break;
      case Kind::kShared:
        addShared(realm, exports, member);
        break;
      case Kind::kHook:
        set(realm, exports, "hooks", hooks(realm));
        break;
      case Kind::kConstructor:
      case Kind::kEvent:
        break;
    }
    place++;
  }
}

void collectReferences(std::span<const Member> members, std::vector<intptr_t>& references) {
  for (const Member& member : members) {
    if (member.callback) references.push_back(reinterpret_cast<intptr_t>(member.callback));
    collectReferences(member.children(), references);
  }
}

}  // namespace

const std::vector<Module>& allModules() {
  static const std::vector<Module> modules = [] {
    std::vector<Module> sorted(+__start_eddy_modules, +__stop_eddy_modules);
    std::ranges::sort(sorted, {}, [](const Module& module) { return std::string_view(module.name); });
    return sorted;
  }();
  return modules;
}

const intptr_t* externalReferences() {
  static const std::vector<intptr_t> references = [] {
    std::vector<intptr_t> all{reinterpret_cast<intptr_t>(construct)};
    for (const Module& module : allModules()) collectReferences(module.members, all);
    all.push_back(0);
    return all;
  }();
  return references.data();
}

v8::Local<v8::Object> loadModule(Realm& realm, std::string_view name) {
  const auto module = std::ranges::find(allModules(), name, &Module::name);
  if (module == allModules().end()) return {};
  const std::string key = "native:" + std::string(name);
  v8::Local<v8::Object> exports = getObject(realm, realm.registry(), key);
  if (exports.IsEmpty()) {
    // Registered before it is filled, so that a class finds its parent in an earlier row.
    set(realm, realm.registry(), key, exports = v8::Object::New(realm.isolate()));
    fill(realm, exports, *module);
  }
  return exports;
}

v8::Local<v8::Function> constructorOf(Realm& realm, const ClassInfo& type) {
  for (const Module& module : allModules()) {
    if (std::ranges::contains(module.members, &type, &Member::type)) {
      return getObject(realm, loadModule(realm, module.name), type.name).As<v8::Function>();
    }
  }
  return {};
}

v8::Local<v8::Object> newWrapper(Realm& realm, v8::Local<v8::Function> constructor) {
  if (constructor.IsEmpty()) return {};
  v8::Local<v8::Value> key = realm.registry();
  return constructor->NewInstance(realm.context(), 1, &key).FromMaybe(v8::Local<v8::Object>());
}

v8::Local<v8::Object> hooks(Realm& realm) {
  return registered(realm, "hooks", [&] { return v8::Object::New(realm.isolate()); });
}

v8::Local<v8::Float64Array> sharedArray(Realm& realm, const char* fieldNames) {
  const auto make = [&] {
    const size_t count = splitNames(fieldNames).size();
    return v8::Float64Array::New(v8::ArrayBuffer::New(realm.isolate(), count * sizeof(double)), 0, count);
  };
  return registered(realm, fieldNames, make).As<v8::Float64Array>();
}

std::string indexName(std::string_view field) {
  return std::string{'k', static_cast<char>(std::toupper(field.front()))}.append(field.substr(1));
}

std::vector<std::string_view> splitNames(std::string_view names) {
  std::vector<std::string_view> split;
  for (const auto name : std::views::split(names, std::string_view(", "))) split.emplace_back(name);
  return split;
}

}  // namespace eddy::bind

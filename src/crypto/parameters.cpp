#include "crypto/parameters.h"

#include <algorithm>
#include <bit>

namespace eddy::crypto {

void Parameters::add(std::string name, unsigned type, Octets value) {
  entries_.emplace_back(std::move(name), type, std::move(value));
}

bool Parameters::read(Realm& realm, Value object) {
  v8::Local<v8::Array> names;
  if (!object->IsObject() || !object.As<v8::Object>()->GetOwnPropertyNames(realm.context()).ToLocal(&names)) {
    return false;
  }
  for (uint32_t i = 0; i < names->Length(); i++) {
    Value key;
    Value value;
    std::string name;
    if (!names->Get(realm.context(), i).ToLocal(&key) || !fromJs(realm, key, name)) return false;
    if (!object.As<v8::Object>()->Get(realm.context(), key).ToLocal(&value)) return false;
    if (int64_t number = 0; fromJs(realm, value, number)) {
      add(std::move(name), OSSL_PARAM_INTEGER, Octets(std::bit_cast<std::array<uint8_t, sizeof number>>(number)));
    } else if (std::string text; fromJs(realm, value, text)) {
      add(std::move(name), OSSL_PARAM_UTF8_STRING, Octets(asBytes(text)));
    } else if (Octets bytes; fromJs(realm, value, bytes)) {
      add(std::move(name), OSSL_PARAM_OCTET_STRING, std::move(bytes));
    } else if (std::vector<Octets> big; fromJs(realm, value, big) && big.size() == 1) {
      static_assert(std::endian::native == std::endian::little);
      std::reverse(big[0].data(), big[0].data() + big[0].size());
      add(std::move(name), OSSL_PARAM_UNSIGNED_INTEGER, std::move(big[0]));
    } else if (!value->IsUndefined()) {
      return false;
    }
  }
  return true;
}

std::vector<OSSL_PARAM> Parameters::list() const {
  std::vector<OSSL_PARAM> list;
  list.reserve(entries_.size() + 1);
  for (const auto& [name, type, value] : entries_) {
    list.push_back({name.c_str(), type, const_cast<uint8_t*>(value.data()), value.size(), OSSL_PARAM_UNMODIFIED});
  }
  list.push_back(OSSL_PARAM_construct_end());
  return list;
}

}  // namespace eddy::crypto

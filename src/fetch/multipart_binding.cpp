#include "engine/bind.h"
#include "fetch/multipart.h"

namespace eddy {
namespace {

struct PartPlace {
  EDDY_RECORD(name, filename, type, isBase64, start, end);

  std::string name;
  std::optional<std::string> filename;
  std::optional<std::string> type;
  bool isBase64 = false;
  size_t start = 0;
  size_t end = 0;
};

Result<std::vector<PartPlace>> parseMultipart(Bytes bytes, std::string_view boundary) {
  const std::string_view body = asText(bytes);
  return fetch::parseMultipart(body, boundary).transform([&](std::vector<fetch::FormPart> parts) {
    std::vector<PartPlace> places;
    places.reserve(parts.size());
    for (auto& [name, filename, type, isBase64, content] : parts) {
      const auto start = static_cast<size_t>(content.data() - body.data());
      places.push_back(
          {std::move(name), std::move(filename), std::move(type), isBase64, start, start + content.size()});
    }
    return places;
  });
}

}  // namespace

EDDY_MODULE(multipart, bind::function<&parseMultipart>("parseMultipart(body, boundary)"));

}  // namespace eddy

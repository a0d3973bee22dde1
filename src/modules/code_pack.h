// One file of the compile cache. It holds all that one program compiled, so a start opens one file.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>

namespace eddy::modules {

class CodePack {
 public:
  struct Item {
    uint64_t key;
    std::string_view bytes;
  };

  // A file that is missing, damaged or open to another user's writes reads as an empty pack.
  explicit CodePack(std::string path);
  ~CodePack();
  CodePack(CodePack&&) = delete;

  // Empty if there is no such item, or if it is damaged. Valid until the next call.
  std::string_view read(uint64_t key);
  // The processor time of the run that wrote it, in milliseconds.
  uint64_t effort() const { return effort_; }

  // Replaces the file, atomically, with `items`, those that were read, and as many others as there is room for.
  bool write(std::span<const Item> items, uint64_t effort);

 private:
  struct Row {
    uint64_t key;
    uint64_t checksum;
    uint32_t offset;  // From the end of the rows.
    uint32_t size;
  };
  struct Entry {
    Row row;
    bool wasRead = false;
  };

  void open();

  std::string path_;
  int fd_ = -1;
  uint64_t effort_ = 0;
  uint64_t dataStart_ = 0;
  std::unordered_map<uint64_t, Entry> entries_;
  std::string buffer_;
};

uint64_t hashOf(std::string_view bytes);
// Makes the folder, and those above it, for this user alone. Returns 0 or a negative errno.
int makePrivateFolder(const std::string& path);
// Deletes the packs that were used longest ago, if there are too many or they take more than `limit` bytes.
void trimPacks(const std::string& folder, uint64_t limit);

inline constexpr std::string_view kPackSuffix = ".eddy-pack";

}  // namespace eddy::modules

#pragma once

#include <array>
#include <atomic>

#include "fs/contents.h"

namespace eddy::fs {

// Counts the jobs on a descriptor that wait for a thread or run on one, so that no other overtakes them.
class Claim {
 public:
  Claim() = default;
  Claim(Claim&&) = delete;
  ~Claim() { release(); }

  static std::optional<int32_t> descriptorIn(int32_t fd) { return fd; }
  static std::optional<int32_t> descriptorIn(Closing file) { return file.fd; }
  static std::optional<int32_t> descriptorIn(const Path&) { return std::nullopt; }
  static std::optional<int32_t> descriptorIn(const std::vector<Path>&) { return std::nullopt; }
  static std::optional<int32_t> descriptorIn(const File& file) {
    return std::visit([](const auto& each) { return descriptorIn(each); }, file);
  }

  static bool isTaken(int32_t fd) { return countOf(fd) > 0; }
  void take(int32_t fd) { ++*(count_ = &countOf(fd)); }
  void release() {
    if (count_) --*std::exchange(count_, nullptr);
  }

 private:
  // Descriptors that share a count only lose a short cut.
  static std::atomic<uint32_t>& countOf(int32_t fd) {
    static std::array<std::atomic<uint32_t>, 256> counts;
    return counts[static_cast<uint32_t>(fd) % counts.size()];
  }

  std::atomic<uint32_t>* count_ = nullptr;
};

}  // namespace eddy::fs

#pragma once

#include <algorithm>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace eddy::http2 {

// The bytes that a stream has yet to send.
class Body {
 public:
  size_t size() const { return size_; }

  // With an owner, the bytes stay where they are.
  void append(std::string_view bytes, std::shared_ptr<void> owner) {
    size_ += bytes.size();
    if (owner) {
      pieces_.push_back({.borrowed = bytes, .owner = std::move(owner)});
      return;
    }
    if (pieces_.empty() || pieces_.back().owner) pieces_.emplace_back();
    pieces_.back().copied.append(bytes);
  }

  void moveTo(std::string& output, size_t count) {
    size_ -= count;
    while (count > 0) {
      Piece& piece = pieces_[next_];
      const std::string_view rest = (piece.owner ? piece.borrowed : piece.copied).substr(offset_);
      const size_t taken = std::min(count, rest.size());
      output.append(rest.substr(0, taken));
      count -= taken;
      offset_ += taken;
      if (taken < rest.size()) return;
      piece = {};
      next_++;
      offset_ = 0;
    }
    if (size_ > 0) return;
    pieces_.clear();
    next_ = 0;
  }

 private:
  struct Piece {
    std::string copied;
    std::string_view borrowed;
    std::shared_ptr<void> owner;
  };

  std::vector<Piece> pieces_;
  size_t next_ = 0;
  size_t offset_ = 0;
  size_t size_ = 0;
};

}  // namespace eddy::http2

// Reads a file, or bytes in memory, from front to back.
#pragma once

#include "files/file.hpp"

namespace onepath::codec {

// Asking for more than there is throws an error that says "truncated".
class Cursor {
 public:
  explicit Cursor(const InputFile& file) : file_(&file), size_(file.size()) {}
  explicit Cursor(ByteView bytes) : size_(bytes.size()), fetched_(size_), ready_(bytes) {}

  std::uint64_t position() const { return fetched_ - ready_.size(); }
  bool at_end() const { return position() == size_; }

  // At least one byte. They stay valid until the next call.
  ByteView take_some(std::size_t at_most = SIZE_MAX);
  void take(std::span<std::byte> out);

  char peek() {
    if (ready_.empty()) fetch();
    return static_cast<char>(ready_.front());
  }

  char take() {
    const char letter = peek();
    ready_ = ready_.subspan(1);
    return letter;
  }

 private:
  void fetch();

  const InputFile* file_ = nullptr;
  std::uint64_t size_;
  std::uint64_t fetched_ = 0;
  Bytes buffer_;
  ByteView ready_;
};

}  // namespace onepath::codec

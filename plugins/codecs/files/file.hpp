// Files that many threads read or write at once, each at its own offset.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

#include "files/bytes.hpp"

namespace onepath::codec {

// Not mapped into memory: a file that shrinks or a mount that drops would then be a signal.
class InputFile {
 public:
  explicit InputFile(const std::string& path);
  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;
  ~InputFile();

  std::uint64_t size() const { return size_; }
  bool holds(std::uint64_t offset, std::uint64_t length) const {
    return offset <= size_ && length <= size_ - offset;
  }

  void read_into(std::uint64_t offset, std::span<std::byte> out) const;
  Bytes read(std::uint64_t offset, std::uint64_t length) const;    // checks before it allocates
  void require(std::uint64_t offset, std::uint64_t length) const;  // throws unless it `holds`

 private:
  int descriptor_;
  std::uint64_t size_ = 0;
};

class OutputFile {
 public:
  explicit OutputFile(const std::string& path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void write(std::uint64_t offset, std::span<const std::byte> bytes) const;
  void close();  // network file systems report a full disk only here

 private:
  int descriptor_;
};

}  // namespace onepath::codec

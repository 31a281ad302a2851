// Bytes that are read once, from front to back, straight into their place.
#pragma once

#include "files/file.hpp"
#include "files/parallel_for.hpp"

namespace onepath::codec {

class Stream {
 public:
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;
  virtual ~Stream() = default;

  std::uint64_t left() const { return size_ - position_; }

  // Asking for more than is left throws an error that says "truncated".
  void read(std::span<std::byte> out, const ParallelFor& parallel_for);
  Bytes read(std::size_t size);
  void require(std::uint64_t size) const;

  // Checks what can be checked only at the end.
  virtual void finish() {}

 protected:
  explicit Stream(std::uint64_t size) : size_(size) {}

 private:
  virtual void fetch(std::uint64_t position, std::span<std::byte> out,
                     const ParallelFor& parallel_for) = 0;

  std::uint64_t size_;
  std::uint64_t position_ = 0;
};

class FileStream : public Stream {
 public:
  explicit FileStream(const InputFile& file) : Stream(file.size()), file_(file) {}

 private:
  void fetch(std::uint64_t position, std::span<std::byte> out,
             const ParallelFor& parallel_for) override;

  const InputFile& file_;
};

// Bytes cut into shares for threads.
struct Shares {
  static constexpr std::size_t size = 1 << 20;

  std::size_t count() const { return (bytes.size() + size - 1) / size; }
  std::span<std::byte> operator[](std::size_t number) const {
    return bytes.subspan(number * size, std::min(size, bytes.size() - number * size));
  }

  std::span<std::byte> bytes;
};

}  // namespace onepath::codec

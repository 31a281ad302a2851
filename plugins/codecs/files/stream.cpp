#include "files/stream.hpp"

#include "files/fail.hpp"

namespace onepath::codec {

void Stream::require(std::uint64_t size) const {
  if (size > left()) {
    fail("truncated: {} bytes are needed at byte {}, but the file has {}", size, position_, size_);
  }
}

void Stream::read(std::span<std::byte> out, const ParallelFor& parallel_for) {
  require(out.size());
  if (!out.empty()) fetch(position_, out, parallel_for);
  position_ += out.size();
}

Bytes Stream::read(std::size_t size) {
  require(size);
  Bytes bytes(size);
  read(bytes, [](std::size_t count, const auto& body) {
    for (std::size_t item = 0; item < count; ++item) body(item);
  });
  return bytes;
}

void FileStream::fetch(std::uint64_t position, std::span<std::byte> out,
                       const ParallelFor& parallel_for) {
  const Shares shares{out};
  parallel_for(shares.count(), [&](std::size_t share) {
    file_.read_into(position + share * Shares::size, shares[share]);
  });
}

}  // namespace onepath::codec

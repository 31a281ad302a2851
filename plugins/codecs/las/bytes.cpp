// The parts of packing and unpacking that do not depend on the type.
#include "las/bytes.hpp"

#include "las/error.hpp"

namespace onepath::las {

const std::byte* Unpacker::take(std::size_t size) {
  if (size > rest_.size()) throw Error("a VLR ends before its last field");
  const std::byte* front = rest_.data();
  rest_ = rest_.subspan(size);
  return front;
}

void Packer::append(std::span<const std::byte> more) {
  bytes_.insert(bytes_.end(), more.begin(), more.end());
}

void copy_strided(const std::byte* from, std::size_t from_stride, std::byte* to,
                  std::size_t to_stride, std::size_t size, std::size_t rows) {
  with_fixed_size(size, [=](auto bytes) {
    for (std::size_t row = 0; row < rows; ++row)
      std::memcpy(to + row * to_stride, from + row * from_stride, bytes);
  });
}

}  // namespace onepath::las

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

}  // namespace onepath::las

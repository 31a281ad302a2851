#include "files/bytes.hpp"

#include "files/error.hpp"

namespace onepath::codec {

void append(Bytes& bytes, ByteView more) { bytes.insert(bytes.end(), more.begin(), more.end()); }

void append_big_endian(Bytes& bytes, std::uint32_t value, std::size_t size) {
  bytes.resize(bytes.size() + size);
  store_big_endian(std::span(bytes).last(size), value);
}

void swap_bytes(std::span<std::byte> values, std::size_t size) {
  std::byte* const end = values.data() + values.size();
  if (size == 2) {  // the usual case, in a form that vectorizes
    for (std::byte* at = values.data(); at != end; at += 2) {
      store(at, std::rotl(load<std::uint16_t>(at), 8));
    }
  } else if (size > 2) {
    for (std::byte* at = values.data(); at != end; at += size) std::reverse(at, at + size);
  }
}

std::size_t checked_product(std::size_t a, std::size_t b) {
  std::int64_t product = 0;
  if (__builtin_mul_overflow(a, b, &product)) {
    throw Error("the size that the header claims overflows 64 bits");
  }
  return static_cast<std::size_t>(product);
}

}  // namespace onepath::codec

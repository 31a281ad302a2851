// The encoder's rare steps.
#include "las/coding/encoder.hpp"

#include <algorithm>

namespace onepath::las {

[[gnu::noinline]] Bytes Encoder::enlarged(Bytes stream) {
  stream.resize(std::max<std::size_t>(4 * stream.size(), 1024));
  return stream;
}

// The whole stream is a number below 1, so a carry stops before its first byte.
[[gnu::noinline]] void Encoder::carry(std::byte* end) {
  std::uint8_t* digit = codec::octets(end) - 1;
  while (++*digit == 0) --digit;
}

[[gnu::noinline]] Bytes Encoder::trimmed(Bytes stream, std::size_t size, std::size_t zeros) {
  stream.resize(size - zeros);
  stream.resize(size);
  return {stream.begin() + 4, stream.end()};
}

}  // namespace onepath::las

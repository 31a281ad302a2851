// The encoder's rare steps.
#include "las/coding/encoder.hpp"

#include <algorithm>

namespace onepath::las {

[[gnu::noinline]] Bytes Encoder::enlarged(Bytes buffer) {
  buffer.resize(std::max<std::size_t>(4 * buffer.size(), 1024));
  return buffer;
}

// The whole stream is a number below 1, so a carry stops before its first byte.
[[gnu::noinline]] void Interval::carry(std::byte* end) {
  std::uint8_t* digit = codec::octets(end) - 1;
  while (++*digit == 0) --digit;
}

[[gnu::noinline]] Bytes Interval::trimmed(const std::byte* buffer, const std::byte* end,
                                          std::size_t zeros) {
  Bytes stream(buffer + 4, end);
  std::fill(stream.rbegin(), stream.rbegin() + static_cast<std::ptrdiff_t>(zeros), std::byte{0});
  return stream;
}

}  // namespace onepath::las

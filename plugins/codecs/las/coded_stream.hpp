// Feeds laz-perf's arithmetic decoder from memory, within bounds.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

#include "las/bytes.hpp"
#include "las/error.hpp"

namespace onepath::las {

// The decoder indexes its tables safely only while its value is below its range. Decoding keeps
// that true, and the first four bytes make it true unless they are all ones.
inline bool starts_in_range(std::span<const std::byte> stream) {
  return stream.size() >= 4 && load<std::uint32_t>(stream.data()) != 0xffffffff;
}

// laz-perf's input callback. Pass it by std::ref, to see what is left afterwards.
class CodedStream {
 public:
  // `overrun` is the message for a read past the end.
  CodedStream(std::span<const std::byte> bytes, const char* overrun)
      : rest_(bytes), overrun_(overrun) {}

  void operator()(unsigned char* out, std::size_t size) {
    if (size > rest_.size()) throw Error(overrun_);
    if (size == 1) {  // nearly every call
      *out = std::to_integer<unsigned char>(rest_.front());
    } else {
      std::memcpy(out, rest_.data(), size);
    }
    rest_ = rest_.subspan(size);
  }

  bool at_end() const { return rest_.empty(); }

 private:
  std::span<const std::byte> rest_;
  const char* overrun_;
};

}  // namespace onepath::las

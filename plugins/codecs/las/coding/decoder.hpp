// LAZ's arithmetic decoder, which is called as Encoder is.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "las/bytes.hpp"
#include "las/coding/model.hpp"
#include "las/error.hpp"

namespace onepath::las {

// Whatever the stream holds, each result is in range, and reading past the end throws.
class Decoder {
 public:
  static constexpr bool encodes = false;

  explicit Decoder(ByteView stream) : rest_(stream), value_(next_word(4)) {
    if (value_ == length_) throw Error("a LAZ chunk is damaged: it is not arithmetic-coded data");
  }

  [[gnu::always_inline]] std::uint32_t symbol(Model& model, std::uint32_t = 0) {
    model.prepare(true);
    // NOLINTNEXTLINE(clang-analyzer-core.DivideZero): narrow() keeps the length at 2^24 or more
    const std::uint32_t point = value_ / (length_ >> Model::precision);
    const std::uint32_t found = model.find(std::min(point, Model::certain - 1));
    narrow(model.take(found, length_));
    return found;
  }

  std::uint32_t bit(BitModel& model, std::uint32_t = 0) {
    const std::uint32_t found = value_ >= model.split(length_);
    narrow(model.take(found, length_));
    return found;
  }

  std::uint32_t few_bits(std::uint32_t count, std::uint32_t = 0) {
    const std::uint32_t unit = length_ >> count;
    const std::uint32_t found = value_ / unit;
    narrow({found * unit, unit});
    return found & ((1U << count) - 1);
  }

  // An encoder ends a stream with just the bytes that the decoder will have looked ahead to.
  bool at_end() const { return rest_.empty(); }

 private:
  [[gnu::noinline]] static std::uint32_t last_word(ByteView rest, unsigned used) {
    if (used > rest.size()) {
      throw Error("a LAZ chunk ends early: it is damaged, or the header promises too many points");
    }
    return rest.empty() ? 0 : codec::big_endian(rest) << (32 - 8 * rest.size());
  }

  // Returns the next four bytes, and moves past the first `used` of them.
  [[gnu::always_inline]] std::uint32_t next_word(unsigned used) {
    const std::uint32_t word = rest_.size() >= 4
                                   ? __builtin_bswap32(load<std::uint32_t>(rest_.data()))
                                   : last_word(rest_, used);
    rest_ = rest_.subspan(used);
    return word;
  }

  [[gnu::always_inline]] void narrow(Share share) {
    const unsigned due = std::countl_zero(share.length) & 24;  // bits, in whole bytes
    const std::uint64_t wide = std::uint64_t{value_ - share.start} << 32 | next_word(due / 8);
    value_ = static_cast<std::uint32_t>(wide << due >> 32);
    length_ = share.length << due;
  }

  ByteView rest_;
  std::uint32_t value_;
  std::uint32_t length_ = 0xffffffff;
};

}  // namespace onepath::las

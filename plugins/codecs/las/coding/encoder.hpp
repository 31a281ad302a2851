// LAZ's arithmetic encoder.
//
// Encoder and Decoder are called alike: each call takes a value and returns one. The encoder codes
// the value and gives it back; the decoder ignores it and gives what it finds. So one function
// template states a part of the format for both directions.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "las/bytes.hpp"
#include "las/coding/model.hpp"

namespace onepath::las {

// The usual encoder tests after each symbol whether a byte is due and whether its sum has carried.
// On noisy data both are coin tosses, and mispredicting them takes most of its time. This one keeps
// the stream's last eight bytes in a register and stores them after every symbol, so a carry needs
// a branch only where it runs through four full bytes. The stream is the same sum, byte for byte.
class Encoder {
 public:
  static constexpr bool encodes = true;

  [[gnu::always_inline]] std::uint32_t symbol(Model& model, std::uint32_t value) {
    model.prepare(false);
    narrow(model.take(value, length_));
    return value;
  }

  std::uint32_t bit(BitModel& model, std::uint32_t value) {
    narrow(model.take(value, length_));
    return value;
  }

  // The low `count` bits, at most 19, with no model.
  std::uint32_t few_bits(std::uint32_t count, std::uint32_t value) {
    value &= (1U << count) - 1;
    const std::uint32_t unit = length_ >> count;
    narrow({value * unit, unit});
    return value;
  }

  // The stream ends on a number inside the last interval, of which only one or two bytes are not 0.
  Bytes finish() {
    const bool roomy = length_ > 1U << 25;
    add(roomy ? 1U << 24 : 1U << 23);
    return trimmed(std::move(stream_), position_ + sizeof window_, roomy ? 3 : 2);
  }

 private:
  // These are static so that an encoder's address stays unknown, and its state in registers.
  static Bytes enlarged(Bytes stream);
  static void carry(std::byte* end);
  static Bytes trimmed(Bytes stream, std::size_t size, std::size_t zeros);

  [[gnu::always_inline]] void add(std::uint32_t step) {
    if (position_ + sizeof window_ > stream_.size()) [[unlikely]]
      stream_ = enlarged(std::move(stream_));
    window_ += step;
    if (window_ < step) [[unlikely]]
      carry(&stream_[position_]);
    store(&stream_[position_], __builtin_bswap64(window_));
  }

  [[gnu::always_inline]] void narrow(Share share) {
    add(share.start);
    const unsigned due = std::countl_zero(share.length) & 24;  // bits, in whole bytes
    length_ = share.length << due;
    window_ <<= due;
    position_ += due / 8;
  }

  Bytes stream_;  // after four bytes that only fill the first window
  std::size_t position_ = 0;
  std::uint64_t window_ = 0;
  std::uint32_t length_ = 0xffffffff;
};

// For either coder: the low `count` bits, at most 32, with no model.
template <class Coder>
std::uint32_t code_bits(Coder& coder, std::uint32_t count, std::uint32_t value) {
  if (count <= 19) return coder.few_bits(count, value);
  const std::uint32_t low = coder.few_bits(16, value);
  return coder.few_bits(count - 16, value >> 16) << 16 | low;
}

template <class Coder>
std::uint64_t code_64_bits(Coder& coder, std::uint64_t value) {
  const std::uint32_t low = code_bits(coder, 32, static_cast<std::uint32_t>(value));
  return std::uint64_t{code_bits(coder, 32, static_cast<std::uint32_t>(value >> 32))} << 32 | low;
}

}  // namespace onepath::las

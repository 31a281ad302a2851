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
struct Interval {
  // The room that so many symbols can need.
  static constexpr std::size_t most_bytes(std::size_t symbols) { return 3 * symbols + 16; }

  [[gnu::always_inline]] void add(std::uint32_t step) {
    window += step;
    if (window < step) [[unlikely]]
      carry(at);
    store(at, __builtin_bswap64(window));
  }

  [[gnu::always_inline]] void narrow(Share share) {
    add(share.start);
    const unsigned due = __builtin_clz(share.length) & 24;  // bits, in whole bytes
    length = share.length << due;
    window <<= due;
    at += due / 8;
  }

  // The stream ends on a number inside the last interval, of which only one or two bytes are not 0.
  Bytes finish(const std::byte* buffer) {
    const bool roomy = length > 1U << 25;
    add(roomy ? 1U << 24 : 1U << 23);
    return trimmed(buffer, at + sizeof window, roomy ? 3 : 2);
  }

  // These are static so that an interval's address stays unknown, and its state in registers.
  static void carry(std::byte* end);
  static Bytes trimmed(const std::byte* buffer, const std::byte* end, std::size_t zeros);

  std::byte* at = nullptr;  // in a buffer whose first four bytes only fill the first window
  std::uint64_t window = 0;
  std::uint32_t length = 0xffffffff;
};

class Encoder {
 public:
  static constexpr bool encodes = true;

  Encoder() = default;
  Encoder(Encoder&&) = default;  // a copy would point into the other's buffer

  [[gnu::always_inline]] std::uint32_t symbol(Model& model, std::uint32_t value) {
    model.prepare(false);
    narrow(model.take(value, interval_.length));
    return value;
  }

  std::uint32_t bit(BitModel& model, std::uint32_t value) {
    narrow(model.take(value, interval_.length));
    return value;
  }

  // The low `count` bits, at most 19, with no model.
  std::uint32_t few_bits(std::uint32_t count, std::uint32_t value) {
    value &= (1U << count) - 1;
    const std::uint32_t unit = interval_.length >> count;
    narrow({value * unit, unit});
    return value;
  }

  Bytes finish() {
    make_room();
    return interval_.finish(buffer_.data());
  }

 private:
  static Bytes enlarged(Bytes buffer);

  [[gnu::always_inline]] void make_room() {
    if (buffer_.data() + buffer_.size() - interval_.at >= 8) [[likely]]
      return;
    const std::ptrdiff_t position = interval_.at - buffer_.data();
    buffer_ = enlarged(std::move(buffer_));
    interval_.at = buffer_.data() + position;
  }

  [[gnu::always_inline]] void narrow(Share share) {
    make_room();
    interval_.narrow(share);
  }

  Bytes buffer_;
  Interval interval_;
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

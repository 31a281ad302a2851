// An arithmetic coder with no branch that depends on the data.
//
// The usual coder tests after each symbol whether its base has carried and whether a byte is due.
// On the low bytes of floats both are coin tosses, and mispredicting them takes most of its time.
// But the stream is just one long number: the sum of each symbol's step, shifted by the bytes that
// were due before it. So steps are summed by byte position here, and one backward pass resolves all
// carries. The sum is the same, and so is every byte of the stream.
#include "las/byte_coder.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <vector>

namespace onepath::las {
namespace {

constexpr std::uint32_t alphabet = 256;
constexpr std::uint32_t precision = 15;  // bits of a probability
constexpr std::uint32_t certain = 1U << precision;
constexpr std::uint32_t min_length = 1U << 24;  // below this, a byte is due

// Symbol frequencies. When and how they are refreshed is part of the format.
class Model {
 public:
  Model() {
    counts_.fill(1);
    divide();
  }

  std::uint32_t start(std::uint32_t symbol) const { return starts_[symbol]; }

  void count(std::uint32_t symbol) {
    ++counts_[symbol];
    if (--countdown_ > 0) return;
    total_ += period_;
    if (total_ > certain) {
      for (std::uint32_t& times : counts_) times = (times + 1) / 2;
      total_ = std::accumulate(counts_.begin(), counts_.end(), 0U);
    }
    divide();
    countdown_ = period_ = std::min(period_ * 5 / 4, 8 * (alphabet + 6));
  }

 private:
  void divide() {
    const std::uint32_t scale = (1U << 31) / total_;
    std::uint32_t below = 0;
    for (std::uint32_t symbol = 0; symbol < alphabet; ++symbol) {
      starts_[symbol] = scale * below >> (31 - precision);
      below += counts_[symbol];
    }
    starts_.back() = certain;
  }

  std::array<std::uint32_t, alphabet> counts_{};
  std::array<std::uint32_t, alphabet + 1> starts_{};
  std::uint32_t total_ = alphabet;
  std::uint32_t period_ = (alphabet + 6) / 2;
  std::uint32_t countdown_ = period_;
};

// steps[i] is a big-endian number that starts at byte i.
Bytes add_up(std::span<const std::uint32_t> steps) {
  Bytes sum(steps.size() + 3);
  std::uint64_t carry = 0;
  for (std::size_t i = sum.size(); i-- > 0; carry >>= 8) {
    if (i >= 3) carry += steps[i - 3];
    sum[i] = static_cast<std::byte>(carry);
  }
  return sum;
}

}  // namespace

Bytes code_bytes(std::span<const std::uint8_t> symbols, std::span<const std::uint8_t> contexts) {
  std::array<Model, context_count> models;
  // A symbol makes at most two bytes due. The steps at one position stay within one interval, so
  // their sum fits 32 bits.
  std::vector<std::uint32_t> steps(2 * symbols.size() + 1);
  std::size_t position = 0;
  std::uint32_t length = 0xffffffff;
  for (std::size_t i = 0; i < symbols.size(); ++i) {
    const std::uint32_t symbol = symbols[i];
    Model& model = models[contexts[i]];
    const std::uint32_t unit = length >> precision;
    const std::uint32_t is_last = (symbol + 1) / alphabet;  // that one gets what rounding leaves
    const std::uint32_t remainder = (length % certain) * is_last;
    steps[position] += model.start(symbol) * unit;
    length = (model.start(symbol + 1) - model.start(symbol)) * unit + remainder;
    const unsigned due = unsigned{length < min_length} + unsigned{length < (min_length >> 8)};
    position += due;
    length <<= 8 * due;
    model.count(symbol);
  }

  // The stream ends on a number inside the last interval, of which only one or two bytes are not 0.
  const bool roomy = length > 2 * min_length;
  steps[position] += roomy ? min_length : min_length / 2;
  Bytes stream = add_up(std::span(steps).first(position + 1));
  std::fill(stream.end() - (roomy ? 3 : 2), stream.end(), std::byte{0});
  return stream;
}

}  // namespace onepath::las

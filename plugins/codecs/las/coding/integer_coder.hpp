// Codes integers by their distance from a prediction.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "las/coding/encoder.hpp"

namespace onepath::las {

// Misses of 0 and 1 have magnitude 0, those of -1 and 2 have 1, -3 to -2 and 3 to 4 have 2, and so
// on. The magnitude is coded first, then the miss's rank within it: its top 8 bits with a model.
class IntegerCoder {
 public:
  // Values have `bits` bits, and wrap around. Each context has its own model of magnitudes.
  explicit IntegerCoder(std::uint32_t bits, std::size_t contexts = 1)
      : spare_bits_(32 - bits), magnitudes_(contexts, Model(bits + 1)) {
    ranks_.reserve(bits);
    for (std::uint32_t k = 1; k <= bits; ++k) ranks_.emplace_back(1U << std::min(k, modelled_bits));
  }

  // Only the low `bits` bits of the result count.
  template <class Coder>
  std::uint32_t code(Coder& coder, std::uint32_t predicted, std::uint32_t value,
                     std::size_t context = 0) {
    const auto miss = static_cast<std::int32_t>((value - predicted) << spare_bits_) >> spare_bits_;
    const std::uint32_t below = static_cast<std::uint32_t>(miss) - 1;
    const std::uint32_t k =
        coder.symbol(magnitudes_[context], std::bit_width(miss > 0 ? below : ~below));
    magnitude_ = k;
    if (k == 0) return predicted + coder.bit(small_, miss & 1);
    if (k == 32) return predicted + (1U << 31);

    const std::uint32_t mask = (1U << k) - 1;
    const std::uint32_t plain_bits = k - std::min(k, modelled_bits);
    std::uint32_t rank = coder.symbol(ranks_[k - 1], (below & mask) >> plain_bits) << plain_bits;
    if (plain_bits > 0) rank |= code_bits(coder, plain_bits, below);
    const std::uint32_t if_negative = (rank >> (k - 1)) - 1;  // all ones or all zeros
    return predicted + 1 + (rank | (~mask & if_negative));
  }

  std::uint32_t magnitude() const { return magnitude_; }  // of the last miss

 private:
  static constexpr std::uint32_t modelled_bits = 8;

  std::uint32_t spare_bits_;
  std::uint32_t magnitude_ = 0;
  Models magnitudes_;
  Models ranks_;
  BitModel small_;
};

}  // namespace onepath::las

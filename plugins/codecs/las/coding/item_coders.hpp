// Code the optional parts of a record against those of an earlier one, in all point formats.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include "las/bytes.hpp"
#include "las/coding/integer_coder.hpp"

namespace onepath::las {

class ByteCoder {
 public:
  using Value = std::uint8_t;

  template <class Coder>
  Value code(Coder& coder, Value last, Value now) {
    return static_cast<Value>(last + coder.symbol(differences_, static_cast<Value>(now - last)));
  }

 private:
  Model differences_{256};
};

// One symbol says which bytes have changed, and whether the colour is other than grey. Green is
// expected to change as red did, and blue as the mean of both, low and high bytes apart.
class ColourCoder {
 public:
  using Value = std::array<std::uint8_t, 6>;

  static bool is_grey(const Value& colour) {
    return std::equal(colour.begin(), colour.begin() + 4, colour.begin() + 2);
  }

  template <class Coder>
  Value code(Coder& coder, const Value& last, Value now) {
    constexpr unsigned coloured = 1U << 6;
    unsigned changes = is_grey(now) ? 0 : coloured;
    for (std::size_t i = 0; i < now.size(); ++i) changes |= unsigned{now[i] != last[i]} << i;
    changes = coder.symbol(changes_, changes);

    const auto code_byte = [&](std::size_t i, int trend) {
      const auto expected = static_cast<std::uint8_t>(std::clamp(last[i] + trend, 0, 255));
      now[i] = changes >> i & 1 ? bytes_[i].code(coder, expected, now[i]) : last[i];
      return now[i] - last[i];
    };
    const std::array red{code_byte(0, 0), code_byte(1, 0)};
    if (!(changes & coloured)) return {now[0], now[1], now[0], now[1], now[0], now[1]};
    for (std::size_t half = 0; half < 2; ++half) {
      const int green = code_byte(2 + half, red[half]);
      code_byte(4 + half, (red[half] + green) / 2);
    }
    return now;
  }

 private:
  Model changes_{128};
  std::array<ByteCoder, 6> bytes_;
};

class InfraredCoder {
 public:
  using Value = std::array<std::uint8_t, 2>;

  template <class Coder>
  Value code(Coder& coder, const Value& last, Value now) {
    const unsigned changes =
        coder.symbol(changes_, unsigned{now[0] != last[0]} | unsigned{now[1] != last[1]} << 1);
    for (std::size_t i = 0; i < now.size(); ++i) {
      now[i] = changes >> i & 1 ? bytes_[i].code(coder, last[i], now[i]) : last[i];
    }
    return now;
  }

 private:
  Model changes_{4};
  std::array<ByteCoder, 2> bytes_;
};

// A waveform packet: an index byte, a 64-bit offset, then five 32-bit words, the first its size.
class WaveCoder {
 public:
  using Value = std::array<std::byte, 29>;

  template <class Coder>
  Value code(Coder& coder, const Value& last, Value now) {
    now[0] = static_cast<std::byte>(coder.symbol(indices_, std::to_integer<unsigned>(now[0])));
    store(&now[1], code_offset(coder, load<std::uint64_t>(&last[1]), load<std::uint32_t>(&last[9]),
                               load<std::uint64_t>(&now[1])));
    for (std::size_t word = 0; word < 5; ++word) {
      const std::size_t at = 9 + 4 * word;
      const std::size_t which = std::min<std::size_t>(word, 2);
      store(&now[at], words_[which].code(coder, load<std::uint32_t>(&last[at]),
                                         load<std::uint32_t>(&now[at]), word - which));
    }
    return now;
  }

 private:
  enum Place : std::uint32_t { same, next, near, far };

  static Place place_of(std::uint64_t step, std::uint32_t last_size) {
    if (step == 0) return same;
    if (step + (1U << 31) >= 1ULL << 32) return far;
    return step == last_size ? next : near;
  }

  template <class Coder>
  std::uint64_t code_offset(Coder& coder, std::uint64_t last, std::uint32_t last_size,
                            std::uint64_t now) {
    place_ = coder.symbol(places_[place_], place_of(now - last, last_size));
    if (place_ == far) return code_64_bits(coder, now);
    if (place_ != near) return place_ == same ? last : last + last_size;
    step_ = steps_.code(coder, step_, static_cast<std::uint32_t>(now - last));
    return last + static_cast<std::uint64_t>(std::int64_t{static_cast<std::int32_t>(step_)});
  }

  Model indices_{256};
  Models places_{4, Model(4)};
  std::uint32_t place_ = same;
  IntegerCoder steps_{32};
  std::uint32_t step_ = 0;
  std::array<IntegerCoder, 3> words_{IntegerCoder(32), IntegerCoder(32), IntegerCoder(32, 3)};
};

}  // namespace onepath::las

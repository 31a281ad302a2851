// Decodes the items of version 1, which LASzip wrote before its release 2.0.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include "las/coding/decoder.hpp"
#include "las/coding/legacy_point.hpp"

namespace onepath::las {

class FirstPointDecoder {
 public:
  using Value = LegacyPoint;

  Value code(Decoder& decoder, Value point, const Value&) {
    point.plane[0] += step(decoder, x_, x_steps_, 0);
    point.plane[1] += step(decoder, y_, y_steps_, std::min(x_.magnitude(), 19U));
    oldest_ = (oldest_ + 1) % 3;
    const std::uint32_t magnitude = (x_.magnitude() + y_.magnitude()) / 2;
    point.z = z_.code(decoder, point.z, 0, std::min(magnitude, 19U));

    const unsigned changes = decoder.symbol(changes_);
    if (changes & 32) point.intensity = intensity_.code(decoder, point.intensity, 0);
    if (changes & 16) point.returns = returns_.code(decoder, point.returns, 0);
    if (changes & 8) point.classification = classes_.code(decoder, point.classification, 0);
    if (changes & 4) point.angle = angle_.code(decoder, point.angle, 0, magnitude < 3);
    if (changes & 2) point.user_data = user_data_.code(decoder, point.user_data, 0);
    if (changes & 1) point.source = source_.code(decoder, point.source, 0);
    return point;
  }

 private:
  using Steps = std::array<std::int32_t, 3>;

  std::uint32_t step(Decoder& decoder, IntegerCoder& integers, Steps& steps,
                     std::size_t context) const {
    const auto [low, high] = std::minmax(steps[0], steps[1]);
    const std::uint32_t found = integers.code(decoder, std::clamp(steps[2], low, high), 0, context);
    steps[oldest_] = static_cast<std::int32_t>(found);
    return found;
  }

  IntegerCoder x_{32}, y_{32, 20}, z_{32, 20};
  IntegerCoder intensity_{16}, angle_{8, 2}, source_{16};
  Model changes_{64};
  SuccessorCoder returns_, classes_, user_data_;
  Steps x_steps_{}, y_steps_{};
  std::size_t oldest_ = 0;
};

class FirstTimeDecoder {
 public:
  using Value = std::uint64_t;

  Value code(Decoder& decoder, Value last, Value) {
    if (step_ == 0) {
      const std::uint32_t symbol = decoder.symbol(without_step_);
      if (symbol == 2) return code_64_bits(decoder, 0);
      if (symbol == 1) step_ = next_step(decoder, 0, 0);
      return after(last, step_);
    }
    const std::uint32_t multiple = decoder.symbol(with_step_);
    if (multiple > most) return multiple == most + 1 ? code_64_bits(decoder, 0) : last;
    const std::int32_t step = multiple == 0
                                  ? next_step(decoder, step_ / 4, 2)
                                  : next_step(decoder, multiple * static_cast<std::uint32_t>(step_),
                                              context_of(multiple));
    if (multiple == 1 || ((multiple == 0 || multiple == most) && ++surprises_ == 4)) {
      step_ = step;
      surprises_ = 0;
    }
    return after(last, step);
  }

 private:
  static constexpr std::uint32_t most = 509;  // then come a new time and an unchanged one

  static Value after(Value time, std::int64_t step) { return time + static_cast<Value>(step); }

  static std::size_t context_of(std::uint32_t multiple) {
    return multiple == 1 ? 1 : 3 + std::size_t{multiple >= 10} + std::size_t{multiple >= 50};
  }

  std::int32_t next_step(Decoder& decoder, std::uint32_t expected, std::size_t context) {
    return static_cast<std::int32_t>(integers_.code(decoder, expected, 0, context));
  }

  Model without_step_{3};
  Model with_step_{most + 3};
  IntegerCoder integers_{32, 6};
  std::int32_t step_ = 0;
  int surprises_ = 0;
};

class FirstColourDecoder {
 public:
  using Value = ColourCoder::Value;

  Value code(Decoder& decoder, Value colour, const Value&) {
    const unsigned changes = decoder.symbol(changes_);
    for (std::size_t i = 0; i < colour.size(); ++i) {
      if (changes >> i & 1) colour[i] = bytes_.code(decoder, colour[i], 0, i);
    }
    return colour;
  }

 private:
  Model changes_{64};
  IntegerCoder bytes_{8, 6};
};

}  // namespace onepath::las

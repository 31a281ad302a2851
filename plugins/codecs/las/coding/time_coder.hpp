// Codes GPS times, by the bits of their doubles.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "las/coding/integer_coder.hpp"

namespace onepath::las {

// Follows up to four sequences of times, as of interleaved flight lines. A symbol says that a time
// goes on by some multiple of its sequence's usual step, starts a sequence, or is in another one.
class TimeCoder {
 public:
  // `with_repeats`: there is also a symbol for an unchanged time, as in point formats 1 to 5.
  TimeCoder(std::uint64_t first, bool with_repeats)
      : with_repeats_(with_repeats),
        without_step_(5 + with_repeats),
        with_step_(multiples + 4 + with_repeats) {
    sequences_[0].time = first;
  }

  template <class Coder>
  std::uint64_t code(Coder& coder, std::uint64_t time) {
    for (;;) {
      Sequence& sequence = sequences_[current_];
      const bool has_step = sequence.step != 0;
      const std::uint32_t repeat = has_step ? multiples : 0;
      const std::uint32_t start = (has_step ? multiples : 1) + with_repeats_;
      const std::uint32_t symbol = coder.symbol(has_step ? with_step_ : without_step_,
                                                Coder::encodes ? choose(time, repeat, start) : 0);
      if (with_repeats_ && symbol == repeat) return sequence.time;
      if (symbol < start) return go_on(coder, sequence, symbol, time);
      if (symbol == start) return start_sequence(coder, time);
      current_ = (current_ + symbol - start) % 4;
    }
  }

 private:
  // Symbols 0 to 500 are those multiples, and the ten after them are -1 to -10.
  static constexpr int most = 500;
  static constexpr int least = -10;
  static constexpr std::uint32_t multiples = most - least + 1;

  struct Sequence {
    bool reaches(std::uint64_t other) const { return other - time + (1U << 31) < 1ULL << 32; }

    std::uint64_t time = 0;
    std::int32_t step = 0;
    int surprises = 0;  // the fourth replaces the step
  };

  std::uint32_t choose(std::uint64_t time, std::uint32_t repeat, std::uint32_t start) const {
    const Sequence& sequence = sequences_[current_];
    if (with_repeats_ && time == sequence.time) return repeat;
    if (!sequence.reaches(time)) {
      for (std::uint32_t i = 1; i < 4; ++i) {
        if (sequences_[(current_ + i) % 4].reaches(time)) return start + i;
      }
      return start;
    }
    if (sequence.step == 0) return start - 1;
    const auto step = static_cast<std::int32_t>(time - sequence.time);
    const float ratio = std::clamp<float>(
        static_cast<float>(step) / static_cast<float>(sequence.step), least, most);
    const auto multiple = static_cast<int>(ratio + (ratio < 0 ? -0.5F : 0.5F));
    return multiple < 0 ? most - multiple : multiple;
  }

  static std::size_t context_of(int multiple) {
    if (multiple == 1) return 1;
    if (multiple == 0) return 7;
    if (multiple < 0) return multiple == least ? 6 : 5;
    return 2 + std::size_t{multiple >= 10} + std::size_t{multiple == most};
  }

  template <class Coder>
  std::uint64_t go_on(Coder& coder, Sequence& sequence, std::uint32_t symbol, std::uint64_t time) {
    const bool has_step = sequence.step != 0;
    const auto multiple = static_cast<int>(symbol > most ? most - symbol : symbol);
    const auto step = static_cast<std::int32_t>(integers_.code(
        coder, static_cast<std::uint32_t>(multiple) * static_cast<std::uint32_t>(sequence.step),
        static_cast<std::uint32_t>(time - sequence.time), has_step ? context_of(multiple) : 0));
    const bool is_surprise = multiple == 0 || multiple == most || multiple == least;
    if (!has_step || (is_surprise && ++sequence.surprises == 4)) {
      sequence.step = step;
      sequence.surprises = 0;
    } else if (multiple == 1) {
      sequence.surprises = 0;
    }
    return sequence.time += static_cast<std::uint64_t>(std::int64_t{step});
  }

  template <class Coder>
  std::uint64_t start_sequence(Coder& coder, std::uint64_t time) {
    const std::uint64_t high =
        integers_.code(coder, sequences_[current_].time >> 32, time >> 32, 8);
    time = high << 32 | code_bits(coder, 32, static_cast<std::uint32_t>(time));
    current_ = newest_ = (newest_ + 1) % 4;
    sequences_[current_] = {.time = time};
    return time;
  }

  bool with_repeats_;
  Model without_step_;
  Model with_step_;
  IntegerCoder integers_{32, 9};
  std::array<Sequence, 4> sequences_;
  std::uint32_t current_ = 0;
  std::uint32_t newest_ = 0;
};

}  // namespace onepath::las

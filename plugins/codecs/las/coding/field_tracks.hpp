// Code the standard fields of point formats 6 to 10 that have a layer each.
//
// A track follows one field on one scanner channel. It starts from the value before its first.
#pragma once

#include <array>
#include <cstdint>

#include "las/coding/plane_coder.hpp"
#include "las/coding/time_coder.hpp"
#include "las/context.hpp"

namespace onepath::las {

struct HeightTrack {
  using Value = std::uint32_t;

  explicit HeightTrack(Value first) { last.fill(first); }

  template <class Coder>
  Value code(Coder& coder, Context context, Value now) {
    Value& expected = last[context.level];
    return expected = integers.code(coder, expected, now, context.z_model);
  }

  std::array<Value, 8> last{};
  IntegerCoder integers{32, PlaneCoder::z_models};
};

struct ClassTrack {
  using Value = std::uint8_t;

  template <class Coder>
  Value code(Coder& coder, Context context, Value now) {
    return last = coder.symbol(models[2 * (last % 32) + (context.place == 3)], now);
  }

  Value last;
  Models models{64, Model(256)};
};

// The byte without the two bits of the scanner channel.
struct FlagTrack {
  using Value = std::uint8_t;

  static unsigned closed_up(Value flags) { return (flags & 0x0fU) | (flags & 0xc0U) >> 2; }

  template <class Coder>
  Value code(Coder& coder, Context, Value now) {
    const unsigned flags = coder.symbol(models[closed_up(last)], closed_up(now));
    return last = (flags & 0x0f) | (flags & 0x30) << 2;
  }

  Value last;
  Models models{64, Model(64)};
};

struct IntensityTrack {
  using Value = std::uint16_t;

  explicit IntensityTrack(Value first) { last.fill(first); }

  template <class Coder>
  Value code(Coder& coder, Context context, Value now) {
    Value& expected = last[2 * context.place + context.new_time];
    return expected = integers.code(coder, expected, now, context.place);
  }

  std::array<Value, 8> last{};
  IntegerCoder integers{16, 4};
};

struct AngleTrack {
  using Value = std::uint16_t;

  template <class Coder>
  Value code(Coder& coder, Context context, Value now) {
    if (context.new_angle) last = integers.code(coder, last, now, context.new_time);
    return last;
  }

  Value last;
  IntegerCoder integers{16, 2};
};

struct UserDataTrack {
  using Value = std::uint8_t;

  template <class Coder>
  Value code(Coder& coder, Context, Value now) {
    return last = coder.symbol(models[last / 4], now);
  }

  Value last;
  Models models{64, Model(256)};
};

struct SourceTrack {
  using Value = std::uint16_t;

  template <class Coder>
  Value code(Coder& coder, Context context, Value now) {
    if (context.new_source) last = integers.code(coder, last, now);
    return last;
  }

  Value last;
  IntegerCoder integers{16};
};

struct TimeTrack {
  using Value = std::uint64_t;

  explicit TimeTrack(Value first) : last(first), times(first, false) {}

  template <class Coder>
  Value code(Coder& coder, Context context, Value now) {
    if (context.new_time) last = times.code(coder, now);
    return last;
  }

  Value last;
  TimeCoder times;
};

}  // namespace onepath::las

// What the point formats 0 to 10 hold.
#pragma once

#include <cstdint>
#include <vector>

#include "las/fields.hpp"

namespace onepath::las {

inline constexpr std::size_t returns_offset = 14;  // of the byte with the return number

struct PointFormat {
  static const PointFormat& of(int number);  // throws if there is no such format

  // In record order, so x, y and z come first. They are unscaled.
  std::vector<Field> fields() const;

  std::uint16_t size;  // bytes, without extra bytes
  bool extended;       // formats 6 to 10, which LAZ stores in layers
  bool gps_time;
  bool rgb;
  bool nir;
  bool waveform;
};

}  // namespace onepath::las

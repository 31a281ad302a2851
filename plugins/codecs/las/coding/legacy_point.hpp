// Codes the first 20 bytes of a record of point formats 0 to 5.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "las/coding/item_coders.hpp"
#include "las/coding/plane_coder.hpp"

namespace onepath::las {

// Laid out as in the file.
struct LegacyPoint {
  unsigned number() const { return returns & 7U; }
  unsigned return_count() const { return returns >> 3 & 7U; }
  unsigned scan_direction() const { return returns >> 6 & 1U; }

  Plane plane;
  std::uint32_t z;
  std::uint16_t intensity;
  std::uint8_t returns, classification, angle, user_data;
  std::uint16_t source;
};
static_assert(sizeof(LegacyPoint) == 20);

// A byte with a model for each value that it had before.
class SuccessorCoder {
 public:
  template <class Coder>
  std::uint8_t code(Coder& coder, std::uint8_t last, std::uint8_t now) {
    return static_cast<std::uint8_t>(coder.symbol(models_[last], now));
  }

 private:
  Models models_{256, Model(256)};
};

class LegacyPointCoder {
 public:
  using Value = LegacyPoint;

  template <class Coder>
  Value code(Coder& coder, const Value& last, const Value& now) {
    const unsigned changes = coder.symbol(changes_, Coder::encodes ? changes_of(last, now) : 0);
    Value point = last;
    if (changes & new_returns) point.returns = returns_.code(coder, last.returns, now.returns);
    const unsigned kind = kind_of(point);
    if (changes & new_intensity) {
      intensities_[kind] =
          intensity_.code(coder, intensities_[kind], now.intensity, std::min(kind, 3U));
    }
    point.intensity = intensities_[kind];
    if (changes & new_class) {
      point.classification = classes_.code(coder, last.classification, now.classification);
    }
    if (changes & new_angle) {
      point.angle = angles_[point.scan_direction()].code(coder, last.angle, now.angle);
    }
    if (changes & new_user_data) {
      point.user_data = user_data_.code(coder, last.user_data, now.user_data);
    }
    if (changes & new_source) point.source = source_.code(coder, last.source, now.source);

    const bool single = point.return_count() == 1;
    point.plane = plane_.code(coder, last.plane, now.plane, kind, single);
    std::uint32_t& height = heights_[level_of(point.number(), point.return_count())];
    point.z = height = z_.code(coder, height, now.z, plane_.z_model(single));
    return point;
  }

 private:
  enum Change : unsigned {
    new_source = 1,
    new_user_data = 2,
    new_angle = 4,
    new_class = 8,
    new_intensity = 16,
    new_returns = 32,
  };

  static unsigned kind_of(const Value& point) {
    // A row for each count of returns, with a hexadecimal digit for each return number.
    constexpr std::uint32_t kinds[] = {0xfedcba98, 0xe0136aa9, 0xd1247bba, 0xc3458ccb,
                                       0xb6789ddc, 0xaabcdeed, 0x9abcdefe, 0x89abcdef};
    return kinds[point.return_count()] >> 4 * (7 - point.number()) & 15;
  }

  unsigned changes_of(const Value& last, const Value& now) const {
    return new_source * (now.source != last.source) |
           new_user_data * (now.user_data != last.user_data) |
           new_angle * (now.angle != last.angle) |
           new_class * (now.classification != last.classification) |
           new_intensity * (now.intensity != intensities_[kind_of(now)]) |
           new_returns * (now.returns != last.returns);
  }

  Model changes_{64};
  SuccessorCoder returns_, classes_, user_data_;
  std::array<ByteCoder, 2> angles_;
  IntegerCoder intensity_{16, 4};
  IntegerCoder source_{16};
  IntegerCoder z_{32, PlaneCoder::z_models};
  PlaneCoder plane_;
  std::array<std::uint16_t, 16> intensities_{};
  std::array<std::uint32_t, 8> heights_{};
};

}  // namespace onepath::las

// What the first layer of a LAZ chunk tells the others about a point.
#pragma once

#include <cstddef>
#include <cstdint>

namespace onepath::las {

inline constexpr std::size_t channel_count = 4;

// Each other layer picks its models by some of these, and by nothing else outside itself. So a
// layer stays valid as long as its own values and its part of every context stay the same.
struct Context {
  bool operator==(const Context&) const = default;

  std::uint16_t channel : 2 = 0;  // of the scanner
  std::uint16_t place : 2 = 0;    // 2 for a pulse's first return, plus 1 for its last
  std::uint16_t level : 3 = 0;    // how many returns follow
  std::uint16_t z_model : 5 = 0;  // by how well x and y were predicted
  // Whether a field differs from the channel's last. If not, its layer skips this point.
  std::uint16_t new_time : 1 = 0;
  std::uint16_t new_angle : 1 = 0;
  std::uint16_t new_source : 1 = 0;
  std::uint16_t unused : 1 = 0;
};

}  // namespace onepath::las

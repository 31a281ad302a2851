// Arithmetic whose results must be the same everywhere.
#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>
#include <utility>

namespace onepath {

// Exact at multiples of 90 degrees.
inline std::pair<double, double> cosine_and_sine(double degrees) {
  int quarters = 0;
  const double rest = std::remquo(degrees, 90.0, &quarters) * std::numbers::pi / 180;
  std::pair turn{std::cos(rest), std::sin(rest)};
  for (int i = 0; i < (quarters % 4 + 4) % 4; ++i) turn = {-turn.second, turn.first};
  return turn;
}

// The generator SplitMix64, whose state is any number.
constexpr std::uint64_t next_random(std::uint64_t& state) {
  std::uint64_t bits = state += 0x9e3779b97f4a7c15;
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return bits ^ bits >> 31;
}

}  // namespace onepath

// Random numbers from Philox4x32-10, whose key is the seed and whose counter starts at 0. That is
// cuRAND's stream of subsequence 0. Each element follows from its index alone.
#pragma once

#include "kernels/elements.hpp"

namespace onepath::array {

// The views are dense. The first two take float32, float64 and their complex types, whose parts
// are drawn one after the other.
void draw_uniform(const Run& run, std::uint64_t seed, double low, double high, const View& to);
void draw_normal(const Run& run, std::uint64_t seed, double mean, double deviation, const View& to);

// From `low` to `low + most`, which wrap like the bits of any integer type.
void draw_integers(const Run& run, std::uint64_t seed, std::uint64_t low, std::uint64_t most,
                   const View& to);

}  // namespace onepath::array

// What a whole image holds: its extremes, its histogram, and the levels that would flatten that.
#pragma once

#include "tasks/stencils.hpp"

namespace onepath::image {

// The finite samples of some channels, without the missing ones.
struct Samples {
  View image;
  Holes holes;
  int first_channel;
  int channels;
};

// Both only grow, from 0, so threads can update them in any order.
struct ExtremeKeys {
  ONEPATH_INLINE void add(float sample) {
    inverted_least = std::max(inverted_least, ~key_of_float(sample));
    greatest = std::max(greatest, key_of_float(sample));
  }

  std::uint32_t inverted_least;
  std::uint32_t greatest;
};

struct FindExtremes {
  Samples samples;
  ExtremeKeys* keys;
};

// Two values that are given, or that FindExtremes has left in the backend's memory.
struct Limits {
  ONEPATH_INLINE static Limits of(ExtremeKeys keys) {
    if (keys.greatest == 0) return {0, 0, nullptr};
    return {float_of_key(~keys.inverted_least), float_of_key(keys.greatest), nullptr};
  }

  ONEPATH_INLINE Limits known() const { return found == nullptr ? *this : of(*found); }

  // In float64, where the widest difference of two floats is finite. 0 if they are equal.
  ONEPATH_INLINE double scaled(float sample, double span) const {
    return high == low ? 0 : (double{sample} - low) * span / (double{high} - low);
  }

  // Negative outside. The last bin has `high` too.
  ONEPATH_INLINE int bin_of(float sample, int bins) const {
    if (!(sample >= low && sample <= high)) return -1;
    return std::min(static_cast<int>(scaled(sample, bins)), bins - 1);
  }

  float low;
  float high;
  const ExtremeKeys* found;
};

struct CountBins {
  Samples samples;
  Limits limits;
  int bins;
  unsigned long long* counts;  // for each channel in turn; CUDA's atomics want this type
};

// Turns each channel's counts into running totals.
struct Accumulate {
  ONEPATH_INLINE Box box() const { return {{0, channels, channels}, {0, 1, 1}}; }

  ONEPATH_INLINE void operator()(int channel, int) const {
    unsigned long long* own = counts + std::int64_t{channel} * bins;
    unsigned long long total = 0;
    unsigned long long first = 0;
    for (int bin = 0; bin < bins; ++bin) {
      if (first == 0) first = own[bin];
      total += own[bin];
      own[bin] = total - first;  // so that the darkest level stays at the bottom
    }
  }

  unsigned long long* counts;
  int bins;
  int channels;
};

// Gives each bin its equalized value. A channel with only one value gets NaN, and stays as it is.
struct FindLevels {
  ONEPATH_INLINE Box box() const { return {{0, bins, bins}, {0, channels, channels}}; }

  ONEPATH_INLINE void operator()(int bin, int channel) const {
    const std::int64_t first = std::int64_t{channel} * bins;
    const double level = static_cast<double>(totals[first + bin]) * white /
                         static_cast<double>(totals[first + bins - 1]);
    levels[first + bin] = static_cast<float>(white > 1 ? std::rint(level) : level);
  }

  const unsigned long long* totals;
  float* levels;
  int bins;
  int channels;
  float white;
};

}  // namespace onepath::image

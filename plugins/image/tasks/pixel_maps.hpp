// Operators that find each pixel from the same pixel of their inputs.
//
// A rule gives one channel of the result. `pixel[c]` and `other[c]` are the inputs' samples, with
// NaN for a missing one. `white` is a type's full intensity.
#pragma once

#include "tasks/statistics.hpp"

namespace onepath::image {

template <class Rule>
struct PixelMap {
  View from;
  View other;  // has no data if there is one input
  View to;
  Holes from_holes;
  Holes other_holes;
  Holes to_holes;
  Rule rule;
};

struct Conversion {
  template <class Pixel>
  ONEPATH_INLINE float operator()(const Pixel& pixel, const Pixel&, int c) const {
    if (c == to_colours) {
      if (has_alpha) return pixel[from_colours] * to_white / from_white;
      bool is_missing = true;
      for (int colour = 0; colour < from_colours; ++colour) is_missing &= std::isnan(pixel[colour]);
      return is_missing ? 0 : to_white;
    }
    float value = pixel[from_colours == 1 ? 0 : c];
    if (to_colours == 1 && from_colours > 1) {
      value = std::fma(299.0f, value, std::fma(587.0f, pixel[1], 114 * pixel[2])) / 1000;
    }
    return rescaled(value);
  }

  ONEPATH_INLINE float rescaled(float value) const {
    return rescales ? value * to_white / from_white : value;
  }

  int from_colours;
  int to_colours;
  bool has_alpha;
  bool rescales;
  float from_white;
  float to_white;
};

struct Standardization {
  template <class Pixel>
  ONEPATH_INLINE float operator()(const Pixel& pixel, const Pixel&, int c) const {
    const float unit = pixel[c] / white;
    return c == colours ? unit : (unit - moments[c]) / moments[colours + c];
  }

  const float* moments;  // each colour's mean, and then each one's deviation
  int colours;
  float white;
};

struct Stretching {
  template <class Pixel>
  ONEPATH_INLINE float operator()(const Pixel& pixel, const Pixel&, int c) const {
    if (c == colours || std::isnan(pixel[c])) return pixel[c];
    const auto value = static_cast<float>(limits.known().scaled(pixel[c], white));
    return std::min(std::max(value, 0.0f), white);
  }

  Limits limits;
  int colours;
  float white;
};

struct Thresholding {
  template <class Pixel>
  ONEPATH_INLINE float operator()(const Pixel& pixel, const Pixel&, int c) const {
    if (c == colours || std::isnan(pixel[c])) return pixel[c];
    return pixel[c] > value ? above : otherwise;
  }

  int colours;
  float value;
  float above;
  float otherwise;
};

struct Equalization {
  template <class Pixel>
  ONEPATH_INLINE float operator()(const Pixel& pixel, const Pixel&, int c) const {
    const int bin = c == colours ? -1 : limits.known().bin_of(pixel[c], bins);
    const float level = bin < 0 ? NAN : levels[std::int64_t{c} * bins + bin];
    return std::isnan(level) ? pixel[c] : level;
  }

  Limits limits;
  const float* levels;
  int bins;
  int colours;
};

struct Colouring {
  template <class Pixel>
  ONEPATH_INLINE float operator()(const Pixel& pixel, const Pixel&, int c) const {
    const float sample = pixel[channel];
    if (std::isnan(sample)) return 0;
    if (c == 3) return alpha_channel < 0 ? 255 : pixel[alpha_channel] * 255 / white;
    const auto last = static_cast<float>(stops - 1);
    const auto scaled = static_cast<float>(limits.known().scaled(sample, last));
    const float place = std::min(std::max(scaled, 0.0f), last);
    const int stop = std::min(static_cast<int>(place), stops - 2);
    const float* from = colours + std::int64_t{3} * stop + c;
    return std::fma(place - static_cast<float>(stop), from[3] - from[0], from[0]);
  }

  Limits limits;
  const float* colours;  // red, green and blue of each stop
  int stops;
  int channel;
  int alpha_channel;  // negative if there is none
  float white;
};

struct Blending {
  template <class Pixel>
  ONEPATH_INLINE float operator()(const Pixel& pixel, const Pixel& other, int c) const {
    const float below = has_alpha ? pixel[colours] : white;
    const float above = other_has_alpha ? other[colours] : white;
    const float cover = above * weight;
    const float rest = below * (1 - (is_over ? cover / white : weight));
    if (c == colours) return rest + cover;
    if (std::isnan(other[c])) return pixel[c];
    const float opacity = rest + cover;
    const float share = (has_alpha || other_has_alpha) && opacity > 0 ? cover / opacity : weight;
    return std::fma(share, other[c], (1 - share) * pixel[c]);
  }

  int colours;
  bool has_alpha;
  bool other_has_alpha;
  bool is_over;
  float weight;
  float white;
};

}  // namespace onepath::image

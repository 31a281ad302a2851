// What lies beyond an image's edges.
#pragma once

#include "tasks/view.hpp"

namespace onepath::image {

struct Border {
  enum class Mode : int { constant, edge, mirror, symmetric, wrap };
  static constexpr int outside = -1;

  // The place of the image that stands for `place`, or `outside`.
  ONEPATH_INLINE int resolve(int place, int size) const {
    if (static_cast<unsigned>(place) < static_cast<unsigned>(size)) return place;
    if (mode == Mode::constant) return outside;
    if (mode == Mode::edge || size == 1) return place < 0 ? 0 : size - 1;
    const int period = mode == Mode::wrap ? size : 2 * size - (mode == Mode::mirror ? 2 : 0);
    const int phase = (place % period + period) % period;
    return phase < size ? phase : period - phase - (mode == Mode::symmetric ? 1 : 0);
  }

  // Null where the fill stands.
  ONEPATH_INLINE const std::byte* row(const View& image, int y) const {
    y = resolve(y, image.y.size);
    return y == outside ? nullptr : image.row(y);
  }

  ONEPATH_INLINE const std::byte* pixel(const View& image, int x, int y) const {
    x = resolve(x, image.x.size);
    y = resolve(y, image.y.size);
    return x == outside || y == outside ? nullptr : image.at(x, y);
  }

  ONEPATH_INLINE double exact_fill(int channel) const { return fills[std::min(channel, 3)]; }
  ONEPATH_INLINE float fill(int channel) const { return static_cast<float>(exact_fill(channel)); }

  Mode mode;
  double fills[4];  // each a value of the image's type; further channels take the last
};

}  // namespace onepath::image

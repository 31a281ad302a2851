// Pixelation: the mean of each square block, and then those means at full size.
#pragma once

#include "tasks/view.hpp"

namespace onepath::image {

// Sums in float64, which is exact for integers.
struct BlockMeans {
  ONEPATH_INLINE Box box() const { return {means.x, means.y}; }

  ONEPATH_INLINE void operator()(int column, int row) const {
    const int width = std::min(size, from.x.size - column * size);
    const int height = std::min(size, from.y.size - row * size);
    with_sample_type(from.dtype, [&](auto zero) {
      using T = decltype(zero);
      for (int c = 0; c < from.channels; ++c) {
        double sum = 0;
        std::int64_t count = 0;
        for (int y = 0; y < height; ++y) {
          const auto* line = reinterpret_cast<const T*>(from.at(column * size, row * size + y));
          for (std::int64_t x = 0; x < width; ++x) {
            const T sample = line[x * from.channels + c];
            if (has_holes && holes.is_hole(sample)) continue;
            sum += sample;
            ++count;
          }
        }
        reinterpret_cast<T*>(means.at(column, row))[c] =
            rounded<T>(count == 0 ? holes.value : sum / static_cast<double>(count));
      }
    });
  }

  View from;
  View means;
  int size;
  bool has_holes;
  Holes holes;
};

struct SpreadBlocks {
  ONEPATH_INLINE Box box() const { return {to.x, to.y}; }

  ONEPATH_INLINE void operator()(int x, int y) const {
    with_sample_type(to.dtype, [&](auto zero) {
      using T = decltype(zero);
      const auto* mean = reinterpret_cast<const T*>(means.at(x / size, y / size));
      auto* pixel = reinterpret_cast<T*>(to.at(x, y));
      for (int c = 0; c < to.channels; ++c) pixel[c] = mean[c];
    });
  }

  View means;
  View to;
  int size;
};

}  // namespace onepath::image

// Weighted sums down the columns, and then along the rows: blurs and resizing.
//
// Each sum starts from 0 and takes its taps in order, by fused multiply-adds in float32, or in
// float64 where there are so many that their errors would show. Nothing is rounded to the image's
// type before the end.
#pragma once

#include "tasks/border.hpp"
#include "tasks/weighting.hpp"

namespace onepath::image {

// The places of the source that one place of the result sums.
struct Reach {
  int first;
  int count;
};

// The sums along one axis. Places of the result count from the first that is in memory.
struct Taps {
  ONEPATH_INLINE bool is_uniform() const { return reaches == nullptr; }
  ONEPATH_INLINE Reach reach(int index) const {
    return is_uniform() ? Reach{first + index, most} : reaches[index];
  }
  // All that `part` of the places in memory, `whole`, reaches.
  ONEPATH_INLINE Reach reach(Stretch part, Stretch whole) const {
    const int start = reach(part.begin - whole.begin).first;
    const Reach last = reach(part.end - 1 - whole.begin);
    return {start, last.first + last.count - start};
  }
  ONEPATH_INLINE const float* weights_of(int index) const {
    return is_uniform() ? weights : weights + std::int64_t{index} * most;
  }

  const float* weights;
  const Reach* reaches;  // neither end ever moves back; null if all places have the same weights
  int most;
  int first;  // of uniform taps: where those of index 0 start
};

struct Separable {
  // Float64 is several times slower, which a blur feels at every pixel of the source.
  ONEPATH_INLINE bool has_long_sums() const {
    return std::max(across.most, down.most) > (across.is_uniform() ? 640 : 256);
  }

  // A blur keeps the source's holes where they are.
  ONEPATH_INLINE float finish(float sum, float weight, int x, int y, int channel) const {
    if (!weighting.has_weight(channel)) return sum / divisor;
    if (across.is_uniform() && weighting.holes.is_hole(load(from.at(x, y), channel, from.dtype))) {
      return weighting.holes.value;
    }
    return weighting.finish(sum, weight);
  }

  View from;
  View to;
  Taps across;
  Taps down;
  Border border;
  Weighting weighting;
  float divisor;
  bool may_overshoot;  // some weights are negative
};

}  // namespace onepath::image

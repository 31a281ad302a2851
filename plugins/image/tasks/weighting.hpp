// Keeps transparent and missing samples out of a weighted sum.
#pragma once

#include "tasks/view.hpp"

namespace onepath::image {

// A pixel is summed in lanes: its samples times their weights, and the weights. The weight is the
// alpha channel, or for each sample 1 if it is there and 0 if it is missing.
struct Weighting {
  enum class Mode : int { none, alpha, holes };

  ONEPATH_INLINE int lanes() const { return mode == Mode::holes ? 2 * channels : channels; }

  ONEPATH_INLINE bool has_weight(int channel) const {
    return mode == Mode::holes || (mode == Mode::alpha && channel != channels - 1);
  }

  ONEPATH_INLINE int weight_lane(int channel) const {
    return mode == Mode::holes ? channels + channel : channels - 1;
  }

  // `sample(channel)` gives the pixel's samples.
  template <class Sample>
  ONEPATH_INLINE float lane(Sample sample, int number) const {
    if (mode != Mode::holes) {
      return has_weight(number) ? sample(number) * sample(channels - 1) : sample(number);
    }
    const float value = sample(number < channels ? number : number - channels);
    if (holes.is_hole(value)) return 0;
    return number < channels ? value : 1;
  }

  // For a channel that has a weight.
  ONEPATH_INLINE float finish(float sum, float weight) const {
    if (mode == Mode::alpha) return weight > 0 ? sum / weight : 0;
    return weight >= least_weight ? sum / weight : holes.value;
  }

  Mode mode;
  int channels;
  Holes holes;
  float least_weight;  // that the samples which are there must have
};

}  // namespace onepath::image

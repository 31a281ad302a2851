// The two ends of a blur or a resize: rows become lines of weighted lanes, and sums become pixels.
#if defined(ONEPATH_IMAGE_SEPARABLE_LINES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ONEPATH_IMAGE_SEPARABLE_LINES_INL
#undef ONEPATH_IMAGE_SEPARABLE_LINES_INL
#else
#define ONEPATH_IMAGE_SEPARABLE_LINES_INL
#endif

#include "cpu/lines-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace onepath::image::HWY_NAMESPACE {

class SeparableLines {
 protected:
  SeparableLines(const Separable& task, Box piece)
      : task_(task),
        piece_(piece),
        pixel_lanes_(task.weighting.lanes()),
        columns_(task.across.reach(piece.x, task.to.x)),
        rows_(task.down.reach(piece.y, task.to.y)),
        from_length_(columns_.count * pixel_lanes_),
        to_length_(piece.x.count() * pixel_lanes_),
        samples_(1, task.weighting.mode == Weighting::Mode::none ? 0 : from_length_) {}

  HWY_NOINLINE void read(int y, float* line) const {
    constexpr int rows_ahead = 4;
    if (y >= rows_.first + rows_.count) return void(std::fill_n(line, from_length_, 0.0f));
    prefetch_pixels(task_.from, columns_.first, y + rows_ahead, columns_.count);
    const Weighting weighting = task_.weighting;
    const bool is_plain = weighting.mode == Weighting::Mode::none;
    read_line(task_.from, task_.border, columns_.first, y, columns_.count,
              is_plain ? line : samples_[0]);
    for (int lane = 0; lane < pixel_lanes_ && !is_plain; ++lane) {
      for (std::ptrdiff_t x = 0; x < columns_.count; ++x) {
        const float* pixel = samples_[0] + x * weighting.channels;
        line[x * pixel_lanes_ + lane] = weighting.lane([pixel](int c) { return pixel[c]; }, lane);
      }
    }
  }

  // A result takes the place of its own sum, or of one before it.
  HWY_NOINLINE void write(float* sums, int y) const {
    const Weighting weighting = task_.weighting;
    prefetch_pixels(task_.to, piece_.x.begin, y + 2, piece_.x.count());
    if (weighting.mode != Weighting::Mode::none) {
      for (int x = 0; x < piece_.x.count(); ++x) {
        const float* pixel = sums + x * pixel_lanes_;
        float* result = sums + std::ptrdiff_t{x} * weighting.channels;
        for (int c = 0; c < weighting.channels; ++c) {
          result[c] =
              task_.finish(pixel[c], pixel[weighting.weight_lane(c)], piece_.x.begin + x, y, c);
        }
      }
    } else if (const float divisor = task_.divisor; divisor != 1) {
      for (std::ptrdiff_t i = 0; i < to_length_; ++i) sums[i] /= divisor;
    }
    write_pixels(sums, task_.to, piece_.x.begin, y, piece_.x.count());
  }

  const Separable& task_;
  const Box piece_;
  const std::ptrdiff_t pixel_lanes_;
  const Reach columns_;
  const Reach rows_;
  const std::ptrdiff_t from_length_;
  const std::ptrdiff_t to_length_;

 private:
  const Lines samples_;  // of one row, before they are weighted
};

}  // namespace onepath::image::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

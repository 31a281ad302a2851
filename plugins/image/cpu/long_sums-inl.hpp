// Blurs and resizing with hundreds of taps, on the CPU. Each row of the source is added to all the
// sums that reach it, so memory does not grow with the taps. A product of two floats is exact in
// float64, so it makes no difference that nothing is fused here.
#if defined(ONEPATH_IMAGE_LONG_SUMS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ONEPATH_IMAGE_LONG_SUMS_INL
#undef ONEPATH_IMAGE_LONG_SUMS_INL
#else
#define ONEPATH_IMAGE_LONG_SUMS_INL
#endif

#include "cpu/separable_lines-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace onepath::image::HWY_NAMESPACE {

class LongSums : SeparableLines {
 public:
  static constexpr int rows = 4;

  LongSums(const Separable& task, Box piece) : SeparableLines(task, piece) {}

  HWY_FLATTEN HWY_NOINLINE void fill() {
    const Lines line(1, std::max(from_length_, to_length_));
    std::vector<double> down(piece_.y.count() * from_length_);
    for (int y = rows_.first; y < rows_.first + rows_.count; ++y) {
      read(y, line[0]);
      for (int row = 0; row < piece_.y.count(); ++row) {
        const int index = piece_.y.begin + row - task_.to.y.begin;
        const Reach reach = task_.down.reach(index);
        if (y < reach.first || y >= reach.first + reach.count) continue;
        add(task_.down.weights_of(index)[y - reach.first], line[0], from_length_,
            &down[row * from_length_]);
      }
    }
    for (int row = 0; row < piece_.y.count(); ++row) {
      round(&down[row * from_length_], from_length_, line[0]);
      round(sums_across(line[0]).data(), to_length_, line[0]);
      write(line[0], piece_.y.begin + row);
    }
  }

 private:
  HWY_INLINE static void add(double weight, const float* values, std::ptrdiff_t count,
                             double* sums) {
    for (std::ptrdiff_t i = 0; i < count; ++i) sums[i] += weight * values[i];
  }

  HWY_INLINE static void round(const double* sums, std::ptrdiff_t count, float* values) {
    for (std::ptrdiff_t i = 0; i < count; ++i) values[i] = static_cast<float>(sums[i]);
  }

  // Pixels with the same weights go together.
  HWY_INLINE std::vector<double> sums_across(const float* line) const {
    const int together = task_.across.is_uniform() ? 256 : 1;
    std::vector<double> sums(to_length_);
    for (int x = 0; x < piece_.x.count(); x += together) {
      const int index = piece_.x.begin + x - task_.to.x.begin;
      const Reach reach = task_.across.reach(index);
      const float* weights = task_.across.weights_of(index);
      for (int tap = 0; tap < reach.count; ++tap) {
        add(weights[tap], line + (reach.first + tap - columns_.first) * pixel_lanes_,
            std::min(together, piece_.x.count() - x) * pixel_lanes_, &sums[x * pixel_lanes_]);
      }
    }
    return sums;
  }
};

}  // namespace onepath::image::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

// The tuned kernel for small box blurs of 8-bit images, in 16-bit integers.
//
// Each column's sum is kept from row to row. It gives the nearest integer to the exact mean, and so
// does float32: with an odd side of at most 15, a mean is further from a half than float32 can err.
#if defined(ONEPATH_IMAGE_BOX_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ONEPATH_IMAGE_BOX_INL
#undef ONEPATH_IMAGE_BOX_INL
#else
#define ONEPATH_IMAGE_BOX_INL
#endif

#include "cpu/lines-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace onepath::image::HWY_NAMESPACE {

class ByteBox {
 public:
  static bool can_do(const Separable& task) {
    const int side = task.down.most;
    return task.to.dtype == ONEPATH_UINT8 && task.weighting.mode == Weighting::Mode::none &&
           task.down.is_uniform() && side % 2 == 1 && side >= 3 && side <= 15 &&
           std::count(task.down.weights, task.down.weights + side, task.down.weights[0]) == side;
  }

  ByteBox(const Separable& task, Box piece)
      : task_(task),
        piece_(piece),
        side_(task.down.most),
        columns_(task.across.reach(piece.x, task.to.x)),
        length_(std::ptrdiff_t{columns_.count} * task.to.channels),
        sums_(length_ + 2 * count),
        line_(sums_.size()),
        rows_((side_ + 1) * sums_.size()) {}

  HWY_FLATTEN HWY_NOINLINE void blur() {
    const int top = task_.down.reach(piece_.y.begin - task_.to.y.begin).first;
    for (int row = 0; row < piece_.y.count() + side_ - 1; ++row) {
      std::uint8_t* entering = &rows_[row % (side_ + 1) * sums_.size()];
      const std::uint8_t* leaving = &rows_[(row + 1) % (side_ + 1) * sums_.size()];
      read(top + row, entering);
      std::uint16_t* HWY_RESTRICT sums = sums_.data();
      for (std::ptrdiff_t at = 0, end = length_; at < end; at += count) {
        const auto change = hn::Sub(hn::PromoteTo(wide, hn::LoadU(narrow, entering + at)),
                                    hn::PromoteTo(wide, hn::LoadU(narrow, leaving + at)));
        hn::StoreU(hn::Add(hn::LoadU(wide, sums + at), change), wide, sums + at);
      }
      if (row >= side_ - 1) write(piece_.y.begin + row - side_ + 1);
    }
  }

 private:
  static constexpr hn::ScalableTag<std::uint16_t> wide{};
  static constexpr hn::Rebind<std::uint8_t, decltype(wide)> narrow{};
  static constexpr std::ptrdiff_t count = hn::MaxLanes(wide);

  void read(int y, std::uint8_t* to) const {
    const std::ptrdiff_t channels = task_.to.channels;
    for_each_run(task_.from, task_.border, columns_.first, y, columns_.count,
                 [&](const std::byte* pixels, int length) {
                   if (pixels != nullptr) {
                     std::memcpy(to, pixels, length * channels);
                   } else {
                     for (int c = 0; c < channels; ++c)
                       to[c] = rounded<std::uint8_t>(task_.border.fill(c));
                   }
                   to += length * channels;
                 });
  }

  // Multiplying by a reciprocal that is rounded up is exact for these divisors and sums.
  HWY_INLINE void write(int y) {
    const int side = side_;
    const unsigned area = side * side;
    const int shift = 31 - std::countl_zero(area);
    const auto reciprocal = hn::Set(wide, (1U << (16 + shift)) / area + 1);
    const std::ptrdiff_t channels = task_.to.channels;
    const std::ptrdiff_t length = piece_.x.count() * channels;
    const std::uint16_t* sums = sums_.data();
    auto* pixels = reinterpret_cast<std::uint8_t*>(task_.to.at(piece_.x.begin, y));
    std::uint8_t* to = length < count ? line_.data() : pixels;
    for (std::ptrdiff_t next = 0; next < length; next += count) {
      const std::ptrdiff_t at = std::max<std::ptrdiff_t>(std::min(next, length - count), 0);
      auto sum = hn::Add(hn::Set(wide, area / 2), hn::LoadU(wide, sums + at));
      for (int tap = 1; tap < side; tap += 2) {
        sum = hn::Add(sum, hn::Add(hn::LoadU(wide, sums + at + tap * channels),
                                   hn::LoadU(wide, sums + at + (tap + 1) * channels)));
      }
      const auto mean = hn::ShiftRightSame(hn::MulHigh(sum, reciprocal), shift);
      hn::StoreU(hn::TruncateTo(narrow, mean), narrow, to + at);
    }
    if (to != pixels) std::memcpy(pixels, to, length);
  }

  const Separable& task_;
  const Box piece_;
  const int side_;
  const Reach columns_;
  const std::ptrdiff_t length_;
  std::vector<std::uint16_t> sums_;
  std::vector<std::uint8_t> line_;  // for a result that is shorter than a vector
  std::vector<std::uint8_t> rows_;  // those in the sums, and the next; zeros at first
};

}  // namespace onepath::image::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

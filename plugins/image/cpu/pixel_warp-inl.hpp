// Warps pixel by pixel on the CPU. Well inside the source, a pixel is moved as one word, or mixed
// as one vector, just as Warp::interpolate does it. All others take that function itself.
#if defined(ONEPATH_IMAGE_PIXEL_WARP_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ONEPATH_IMAGE_PIXEL_WARP_INL
#undef ONEPATH_IMAGE_PIXEL_WARP_INL
#else
#define ONEPATH_IMAGE_PIXEL_WARP_INL
#endif

#include "cpu/lines-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace onepath::image::HWY_NAMESPACE {

inline constexpr int tile_side = 64;

class PixelWarp {
 public:
  explicit PixelWarp(const Warp& task) : task_(task) {}

  void fill(Box piece) const {
    const Mapping& mapping = task_.mapping;
    const bool moves = task_.interpolation == Interpolation::nearest && mapping.is_affine;
    const int step = moves && mapping.steps[3] == 0 ? piece.x.count() : tile_side;
    for (int x = piece.x.begin; x < piece.x.end; x += step) {
      for (int y = piece.y.begin; y < piece.y.end; ++y) {
        const int count = std::min(step, piece.x.end - x);
        moves ? move_row(x, y, count) : mix_row(x, y, count);
      }
    }
  }

 private:
  static constexpr hn::FixedTag<float, 4> four{};
  using Pixel = hn::Vec<decltype(four)>;

  HWY_FLATTEN HWY_NOINLINE void fill_plainly(std::byte* pixel, Place place) const {
    task_.fill(pixel, place);
  }

  // Its ends are done plainly, until the rest is inside.
  HWY_NOINLINE void move_row(int x, int y, int count) const {
    const auto is_done_plainly = [&](int column) HWY_ATTR {
      const Place place = task_.mapping.affine_at(column, y);
      if (task_.from.x.holds(place.x.nearest(), 1) && task_.from.y.holds(place.y.nearest(), 1)) {
        return false;
      }
      fill_plainly(task_.to.at(column, y), place);
      return true;
    };
    for (; count > 0 && is_done_plainly(x); --count) ++x;
    while (count > 0 && is_done_plainly(x + count - 1)) --count;
    switch (task_.to.pixel_bytes()) {
      case 1: return move_inside(x, y, count, std::integral_constant<std::int64_t, 1>());
      case 2: return move_inside(x, y, count, std::integral_constant<std::int64_t, 2>());
      case 3: return move_inside(x, y, count, std::integral_constant<std::int64_t, 3>());
      case 4: return move_inside(x, y, count, std::integral_constant<std::int64_t, 4>());
      default: return move_inside(x, y, count, task_.to.pixel_bytes());
    }
  }

  template <class Bytes>
  HWY_INLINE void move_inside(int x, int y, int count, Bytes bytes) const {
    if (count == 0) return;
    const View from = task_.from;
    const std::int64_t across = task_.mapping.steps[0];
    const std::int64_t down = task_.mapping.steps[3];
    std::byte* to = task_.to.at(x, y);
    Place place = task_.mapping.affine_at(x, y);
    const auto source = [&]() HWY_ATTR {
      return from.data + (place.y.nearest() - from.y.begin) * from.stride +
             (place.x.nearest() - from.x.begin) * bytes;
    };
    if (across == 1LL << 32 && down == 0) return void(std::memcpy(to, source(), count * bytes));
    for (int i = 0; i < count; ++i, to += bytes) {
      std::memcpy(to, source(), bytes);
      place = {{place.x.bits + across}, {place.y.bits + down}};
    }
  }

  HWY_FLATTEN HWY_NOINLINE void mix_row(int x, int y, int count) const {
    Place places[tile_side];
    for (int i = 0; i < count; ++i) places[i] = task_.mapping.at(x + i, y);
    std::byte* to = task_.to.at(x, y);
    if (task_.interpolation == Interpolation::nearest || task_.to.channels > 4 ||
        task_.weighting.mode != Weighting::Mode::none) {
      for (int i = 0; i < count; ++i) fill_plainly(to + i * task_.to.pixel_bytes(), places[i]);
      return;
    }
    with_sample_type(task_.to.dtype, [&](auto zero) HWY_ATTR {
      auto* samples = reinterpret_cast<decltype(zero)*>(to);
      task_.interpolation == Interpolation::linear ? mix<Linear>(std::span(places, count), samples)
                                                   : mix<Cubic>(std::span(places, count), samples);
    });
  }

  template <class Filter, class T>
  HWY_INLINE void mix(std::span<const Place> places, T* to) const {
    constexpr int taps = Filter::taps;
    const View from = task_.from;
    const std::ptrdiff_t channels = from.channels;
    const int loaded_columns = taps + 3 / from.channels;  // each load takes four samples
    const bool has_fill = task_.border.mode == Border::Mode::constant;
    T fill[4];
    fill_plainly(reinterpret_cast<std::byte*>(fill),
                 has_fill ? Place{{-(9LL << 32)}, {-(9LL << 32)}} : places[0]);
    for (const Place place : places) {
      const int x = place.x.floor() + 1 - taps / 2;
      const int y = place.y.floor() + 1 - taps / 2;
      if (from.x.holds(x, loaded_columns) && from.y.holds(y, taps)) {
        const Filter across(place.x.fraction());
        const std::byte* row = from.data + (y - from.y.begin) * from.stride;
        Pixel sums[taps];
        for (int j = 0; j < taps; ++j, row += from.stride) {
          Pixel values[taps];
          for (int i = 0; i < taps; ++i) {
            values[i] =
                load_pixel(reinterpret_cast<const T*>(row) + (x - from.x.begin + i) * channels);
          }
          sums[j] = mixed(across, values);
        }
        float result[4];
        hn::StoreU(mixed(Filter(place.y.fraction()), sums), four, result);
        for (int c = 0; c < channels; ++c) to[c] = rounded<T>(result[c]);
      } else if (has_fill && (x <= -taps || y <= -taps || x >= from.x.size || y >= from.y.size)) {
        for (int c = 0; c < channels; ++c) to[c] = fill[c];
      } else {
        fill_plainly(reinterpret_cast<std::byte*>(to), place);
      }
      to += channels;
    }
  }

  template <class T>
  HWY_INLINE static Pixel load_pixel(const T* samples) {
    const auto loaded = hn::LoadU(hn::Rebind<T, decltype(four)>(), samples);
    if constexpr (std::is_integral_v<T>) {
      return hn::ConvertTo(four, hn::PromoteTo(hn::RebindToSigned<decltype(four)>(), loaded));
    } else {
      return loaded;
    }
  }

  HWY_INLINE static Pixel mixed(Linear filter, const Pixel (&values)[2]) {
    return fused(hn::Set(four, filter.fraction), hn::Sub(values[1], values[0]), values[0]);
  }

  HWY_INLINE static Pixel mixed(Cubic filter, const Pixel (&values)[4]) {
    const Pixel base = values[1];
    const Pixel ends = fused(hn::Set(four, filter.before), hn::Sub(values[0], base),
                             hn::Mul(hn::Set(four, filter.after), hn::Sub(values[3], base)));
    return hn::Add(base, fused(hn::Set(four, filter.next), hn::Sub(values[2], base), ends));
  }

  const Warp task_;
};

}  // namespace onepath::image::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

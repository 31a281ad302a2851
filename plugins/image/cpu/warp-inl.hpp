// Warps on the CPU, in tiles whose source stays in the first cache.
//
// The tuned kernel takes a row of a tile in steps. Plain loads, which unlike gathers are fast
// on every processor, copy the two pairs of neighbours of each pixel into arrays. Vectors then do
// what Warp::interpolate does, operation for operation.
#if defined(ONEPATH_IMAGE_WARP_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ONEPATH_IMAGE_WARP_INL
#undef ONEPATH_IMAGE_WARP_INL
#else
#define ONEPATH_IMAGE_WARP_INL
#endif

#include "cpu/pixel_warp-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace onepath::image::HWY_NAMESPACE {

template <int channels>
class ByteWarp {
 public:
  explicit ByteWarp(const Warp& task) : task_(task), from_(task.from) {
    for (int i = 0; i < tile_side; ++i) {
      const std::int64_t steps[] = {task.mapping.steps[0] * i, task.mapping.steps[3] * i};
      x_fractions_[i] = static_cast<std::uint32_t>(steps[0]);
      y_fractions_[i] = static_cast<std::uint32_t>(steps[1]);
      offsets_[i] =
          static_cast<std::uint32_t>((steps[0] >> 32) * channels + (steps[1] >> 32) * from_.stride);
    }
    if (task.border.mode != Border::Mode::constant) return;
    for (int c = 0; c < channels; ++c) {
      fill_ |= static_cast<std::uint64_t>(task.border.fill(c)) << 8 * c;
    }
    for (int i = 0; i < tile_side; ++i) set_to_fill(background_, i);
    interpolate(background_);
  }

  // Whether offsets within a tile's row fit 32 bits.
  static bool can_do(const Warp& task) {
    const auto most = [&](int step) {
      return (std::abs(static_cast<double>(task.mapping.steps[step])) * 0x1p-32 + 1) * tile_side;
    };
    return most(0) * channels + most(3) * static_cast<double>(task.from.stride) < 0x1p30;
  }

  // Each step takes several rows before the next starts. A load of what was just stored in another
  // width would wait for all stores before it.
  HWY_FLATTEN HWY_NOINLINE void fill(Box piece) {
    for (int x = piece.x.begin; x < piece.x.end; x += tile_side) {
      const int count = std::min(tile_side, piece.x.end - x);
      for (int top = piece.y.begin; top < piece.y.end; top += std::ssize(rows_)) {
        const auto rows =
            std::span(rows_).first(std::min<int>(std::ssize(rows_), piece.y.end - top));
        for (int y = top; Row & row : rows) locate(row, x, y++, count);
        for (Row& row : rows) fetch(row, count);
        for (int y = top; Row & row : rows) {
          prefetch(x + tile_side, y++);
          if (row.source != Source::background) interpolate(row);
        }
        for (int y = top; const Row& row : rows) {
          const Row& done = row.source == Source::background ? background_ : row;
          std::byte* to = task_.to.at(x, y++);
          if (count == tile_side) {
            std::memcpy(to, done.result, std::size_t{tile_side} * channels);
          } else {
            std::memcpy(to, done.result, std::size_t{channels} * count);
          }
        }
      }
    }
  }

 private:
  enum class Source { inside, background, mixed };

  struct Row {
    HWY_ALIGN std::int32_t offsets[tile_side];  // in bytes from the first's; if all are inside
    HWY_ALIGN std::uint64_t upper[tile_side];
    HWY_ALIGN std::uint64_t lower[tile_side];
    HWY_ALIGN std::uint8_t result[tile_side * 4];
    Place first;
    Source source;
  };

  // A pair of neighbours is loaded as eight bytes.
  HWY_INLINE bool is_inside(Place place) const {
    return from_.x.holds(place.x.floor(), (channels + 7) / channels) &&
           from_.y.holds(place.y.floor(), 2);
  }

  HWY_INLINE bool is_background(Place first, Place last) const {
    const auto is_beyond = [](Coordinate a, Coordinate b, int size) {
      return std::max(a.floor(), b.floor()) < -1 || std::min(a.floor(), b.floor()) >= size;
    };
    return task_.border.mode == Border::Mode::constant &&
           (is_beyond(first.x, last.x, from_.x.size) || is_beyond(first.y, last.y, from_.y.size));
  }

  HWY_INLINE const std::byte* address_inside(Place place) const {
    return from_.data + (place.y.floor() - from_.y.begin) * from_.stride +
           std::int64_t{place.x.floor() - from_.x.begin} * channels;
  }

  // A turned tile's source is short stretches of many rows, which no processor foresees.
  HWY_INLINE void prefetch(int x, int y) const {
    prefetch_pixels(task_.to, x, y, tile_side);
    if (x + tile_side > task_.to.x.end) return;
    constexpr int apart = 8;
    for (int i = y * 3 % apart; i < tile_side; i += apart) {
      const Place place = task_.mapping.affine_at(x + i, y);
      if (is_inside(place)) hwy::Prefetch(address_inside(place));
    }
  }

  HWY_INLINE void locate(Row& row, int x, int y, int count) const {
    const Place first = row.first = task_.mapping.affine_at(x, y);
    const Place last = task_.mapping.affine_at(x + count - 1, y);
    row.source = is_background(first, last) ? Source::background : Source::mixed;
    if (count % 8 != 0 || !is_inside(first) || !is_inside(last)) return;
    row.source = Source::inside;
    const auto carries = [](const std::uint32_t* fractions, Coordinate start,
                            std::int64_t step) HWY_ATTR {
      const Words room = hn::Set(words, ~static_cast<std::uint32_t>(start.bits));
      return hn::IfThenElseZero(hn::Gt(hn::Load(words, fractions), room),
                                hn::Set(words, static_cast<std::uint32_t>(step)));
    };
    for (int i = 0; i < tile_side; i += lanes) {
      const Words both = hn::Add(carries(x_fractions_ + i, first.x, channels),
                                 carries(y_fractions_ + i, first.y, from_.stride));
      hn::Store(hn::BitCast(integers, hn::Add(hn::Load(words, offsets_ + i), both)), integers,
                row.offsets + i);
    }
  }

  HWY_INLINE void set_to_fill(Row& row, int i) const {
    row.upper[i] = row.lower[i] = fill_ << 8 * channels | fill_;
  }

  HWY_INLINE void fetch(Row& row, int count) const {
    if (row.source == Source::mixed) return fetch_mixed(row, count);
    if (row.source == Source::background) return;
    const std::byte* origin = address_inside(row.first);
    const std::byte* below = origin + from_.stride;
    for (int first = 0; first < count; first += 8) {
      for (int i = first; i < first + 8; ++i) {
        const std::ptrdiff_t offset = row.offsets[i];
        std::memcpy(row.upper + i, origin + offset, sizeof row.upper[i]);
        std::memcpy(row.lower + i, below + offset, sizeof row.lower[i]);
      }
    }
  }

  HWY_INLINE std::uint64_t pixel_at(int x, int y) const {
    const std::byte* source = task_.border.pixel(from_, x, y);
    if (source == nullptr) return fill_;
    std::uint64_t pixel = 0;
    for (int c = 0; c < channels; ++c) pixel |= std::to_integer<std::uint64_t>(source[c]) << 8 * c;
    return pixel;
  }

  HWY_INLINE void fetch_mixed(Row& row, int count) const {
    for (int i = 0; i < count; ++i) {
      const Place place{{row.first.x.bits + i * task_.mapping.steps[0]},
                        {row.first.y.bits + i * task_.mapping.steps[3]}};
      const auto pair_in = [&, x = place.x.floor()](int y) HWY_ATTR {
        return pixel_at(x + 1, y) << 8 * channels | pixel_at(x, y);
      };
      if (is_inside(place)) {
        std::memcpy(row.upper + i, address_inside(place), sizeof row.upper[i]);
        std::memcpy(row.lower + i, address_inside(place) + from_.stride, sizeof row.lower[i]);
      } else if (is_background(place, place)) {
        set_to_fill(row, i);
      } else {
        row.upper[i] = pair_in(place.y.floor());
        row.lower[i] = pair_in(place.y.floor() + 1);
      }
    }
  }

  // As Coordinate::fraction.
  HWY_INLINE static Vector fractions(const std::uint32_t* steps, Coordinate start) {
    const Words bits =
        hn::Add(hn::Load(words, steps), hn::Set(words, static_cast<std::uint32_t>(start.bits)));
    const Vector one = hn::Set(floats, 1.0f);
    return hn::Sub(hn::Or(hn::BitCast(floats, hn::ShiftRight<9>(bits)), one), one);
  }

  HWY_INLINE static Vector mix(Vector from, Vector to, Vector fraction) {
    return fused(fraction, hn::Sub(to, from), from);
  }

  HWY_INLINE void mix_pairs(const std::uint64_t* pairs, Vector fraction,
                            Vector (&mixed)[channels]) const {
    const auto* halves = reinterpret_cast<const std::uint32_t*>(pairs);
    const Words first = hn::Load(words, halves);
    const Words second = hn::Load(words, halves + lanes);
    const Words parts[] = {hn::ConcatEven(words, second, first),
                           hn::ConcatOdd(words, second, first)};
    Vector samples[2 * channels];
    for (int i = 0; i < 2 * channels; ++i) {
      const std::uint32_t own = 0x80808000 + i % 4;
      const Words picks = hn::Dup128VecFromValues(words, own, own + 4, own + 8, own + 12);
      samples[i] = hn::ConvertTo(
          floats, hn::BitCast(integers, hn::TableLookupBytesOr0(parts[i / 4], picks)));
    }
    for (int c = 0; c < channels; ++c) {
      if (c < channels - 1 && task_.weighting.mode == Weighting::Mode::alpha) {
        samples[c] = hn::Mul(samples[c], samples[channels - 1]);
        samples[channels + c] = hn::Mul(samples[channels + c], samples[2 * channels - 1]);
      }
      mixed[c] = mix(samples[c], samples[channels + c], fraction);
    }
  }

  // Each word holds a pixel. This closes the gaps between them.
  HWY_INLINE static Words packed(Words pixels) {
    if constexpr (channels == 4) return pixels;
    static constexpr auto order = [] {
      struct {
        std::uint8_t in_blocks[16];
        std::int32_t across[lanes];
      } made{};
      for (int i = 0; i < 4 * channels; ++i) made.in_blocks[i] = i / channels * 4 + i % channels;
      for (int i = 0; i < lanes / 4 * channels; ++i)
        made.across[i] = i / channels * 4 + i % channels;
      return made;
    }();
    const auto blocks = hn::TableLookupBytes(pixels, hn::LoadDup128(octets, order.in_blocks));
    return hn::TableLookupLanes(hn::BitCast(words, blocks),
                                hn::SetTableIndices(words, order.across));
  }

  HWY_INLINE void interpolate(Row& row) const {
    const Place first = row.first;
    for (std::ptrdiff_t i = 0; i < tile_side; i += lanes) {
      const Vector across = fractions(x_fractions_ + i, first.x);
      const Vector down = fractions(y_fractions_ + i, first.y);
      Vector values[channels];
      Vector below[channels];
      mix_pairs(row.upper + i, across, values);
      mix_pairs(row.lower + i, across, below);
      Words pixels = hn::Zero(words);
      for (int c = channels - 1; c >= 0; --c) {
        values[c] = mix(values[c], below[c], down);
        if (c < channels - 1 && task_.weighting.mode == Weighting::Mode::alpha) {
          const Vector alpha = values[channels - 1];
          const Vector colour = hn::Min(hn::Div(values[c], alpha), hn::Set(floats, 255.0f));
          values[c] = hn::IfThenElseZero(hn::Gt(alpha, hn::Zero(floats)), colour);
        }
        pixels = shifted_in(pixels, nearest_in_range(values[c]));
      }
      hn::StoreU(hn::BitCast(octets, packed(pixels)), octets, row.result + i * channels);
    }
  }

  // From a row's first pixel to each of its others.
  HWY_ALIGN std::uint32_t x_fractions_[tile_side];
  HWY_ALIGN std::uint32_t y_fractions_[tile_side];
  HWY_ALIGN std::uint32_t offsets_[tile_side];  // in bytes, before any fraction carries

  Row rows_[8] = {};
  Row background_ = {};
  std::uint64_t fill_ = 0;
  const Warp task_;
  const View from_;
};

template <int channels = 4>
void warp_piece(const Warp& task, Box piece) {
  if constexpr (channels == 0) {
    PixelWarp(task).fill(piece);
  } else if (task.to.channels == channels && task.is_common() && ByteWarp<channels>::can_do(task)) {
    ByteWarp<channels>(task).fill(piece);
  } else {
    warp_piece<channels - 1>(task, piece);
  }
}

inline void execute_one(const Run& run, const Warp& task) {
  for_each_piece(run, task.box(), 64 * tile_side, tile_side,
                 [&](Box piece) HWY_ATTR { warp_piece(task, piece); });
}

}  // namespace onepath::image::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

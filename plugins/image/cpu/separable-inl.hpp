// Blurs and resizing on the CPU.
//
// A piece is a strip of the image, narrow enough for its lines to stay in the cache. Sums down the
// columns are sums of whole lines. A vector's worth of those rows is then transposed, so that sums
// along them are of whole, aligned vectors too, whatever each column's weights, and transposed
// back.
#if defined(ONEPATH_IMAGE_SEPARABLE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ONEPATH_IMAGE_SEPARABLE_INL
#undef ONEPATH_IMAGE_SEPARABLE_INL
#else
#define ONEPATH_IMAGE_SEPARABLE_INL
#endif

#include "cpu/box-inl.hpp"
#include "cpu/line_sums-inl.hpp"
#include "cpu/long_sums-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace onepath::image::HWY_NAMESPACE {

class SeparablePiece : SeparableLines {
 public:
  SeparablePiece(const Separable& task, Box piece)
      : SeparableLines(task, piece), ring_(task.down.most + rows_at_once - 1, from_length_) {}

  HWY_FLATTEN void fill() {
    const Lines rows(lanes, std::max(from_length_, packs_bytes() ? 0 : to_length_));
    const Lines columns(1, from_length_ * lanes);
    const Lines block(1, block_pixels * pixel_lanes_ * lanes);
    if (piece_.y.count() < lanes) std::fill_n(rows[0], lanes * rows.pitch(), 0.0f);
    std::fill_n(block[0], block.pitch(), 0.0f);
    for (int y = piece_.y.begin; y < piece_.y.end; y += lanes) {
      const int height = std::min<int>(lanes, piece_.y.end - y);
      sum_down(y, height, rows);
      transpose(rows[0], rows.pitch(), from_length_, columns[0], lanes);
      for (int x = 0; x < piece_.x.count(); x += block_pixels) {
        const int width = std::min(block_pixels, piece_.x.count() - x);
        sum_block(columns[0], x, width, block[0]);
        if (packs_bytes()) {
          write_bytes(block[0],
                      {{piece_.x.begin + x, piece_.x.begin + x + width}, {y, y + height}});
        } else {
          transpose_back(block[0], width * pixel_lanes_, rows[0] + x * pixel_lanes_, rows.pitch());
        }
      }
      for (int row = 0; row < height && !packs_bytes(); ++row) write(rows[row], y + row);
    }
  }

 private:
  static constexpr int block_pixels = 4 * lanes;

  bool packs_bytes() const {
    return task_.to.dtype == ONEPATH_UINT8 && task_.weighting.mode == Weighting::Mode::none &&
           task_.divisor == 1;
  }

  HWY_INLINE static void transpose_back(const float* block, std::ptrdiff_t length, float* to,
                                        std::ptrdiff_t pitch) {
    for (std::ptrdiff_t at = 0; at < length; at += lanes) {
      transpose(block + at * lanes, lanes, lanes, to + at, pitch);
    }
  }

  // Four results take the place of one float, so that a quarter as much is transposed back. A whole
  // block goes straight into the image.
  HWY_INLINE void write_bytes(float* block, Box box) const {
    const std::ptrdiff_t bytes = box.x.count() * pixel_lanes_;
    const std::ptrdiff_t length = (bytes + 3) / 4;
    const auto pack = [&](auto round) HWY_ATTR {
      for (std::ptrdiff_t at = 0; at < length; ++at) {
        Words four = round(block + (4 * at + 3) * lanes);
        for (int i = 2; i >= 0; --i) four = shifted_in(four, round(block + (4 * at + i) * lanes));
        hn::Store(hn::BitCast(floats, four), floats, block + at * lanes);
      }
    };
    if (task_.may_overshoot) {
      pack([](const float* sums) HWY_ATTR { return nearest_integers<std::uint8_t>(sums); });
    } else {
      pack([](const float* sums) HWY_ATTR { return nearest_in_range(hn::Load(floats, sums)); });
    }

    std::byte* to = task_.to.at(box.x.begin, box.y.begin);
    const std::ptrdiff_t stride = task_.to.stride;
    constexpr std::ptrdiff_t vector_bytes = 4 * lanes;
    for (std::ptrdiff_t at = 0; at < bytes; at += vector_bytes) {
      if (box.y.count() == lanes && at + vector_bytes <= bytes) {
        transpose(block + at / 4 * lanes, lanes, lanes,
                  [&](std::ptrdiff_t row, Vector four) HWY_ATTR {
                    hn::StoreU(hn::BitCast(octets, four), octets,
                               reinterpret_cast<std::uint8_t*>(to + row * stride + at));
                    hwy::Prefetch(to + row * stride + at + 256);
                  });
      } else {
        HWY_ALIGN float rows[lanes][lanes];
        transpose(block + at / 4 * lanes, lanes, lanes, rows[0], lanes);
        for (int row = 0; row < box.y.count(); ++row) {
          std::memcpy(to + row * stride + at, rows[row], std::min(vector_bytes, bytes - at));
        }
      }
    }
  }

  HWY_INLINE void sum_down(int y, int count, const Lines& rows) {
    const Taps taps = task_.down;
    const int step = taps.is_uniform() ? rows_at_once : 1;
    for (int row = 0; row < count; row += step) {
      const int index = y + row - task_.to.y.begin;
      const Reach reach = taps.reach(index);
      const float* const* lines = lines_of({reach.first, reach.count + step - 1});
      if (taps.is_uniform()) {
        sum_sliding(lines, taps.weights, reach.count, from_length_, rows, row);
      } else {
        sum_lines([lines](int tap) { return lines[tap]; }, taps.weights_of(index), reach.count,
                  from_length_, rows[row]);
      }
    }
  }

  // One block of pixels, from the piece's column `x` on.
  HWY_INLINE void sum_block(const float* columns, int x, int count, float* block) const {
    const Reach places{piece_.x.begin + x - task_.to.x.begin, count};
    if (const Taps& taps = task_.across; taps.is_uniform()) {
      const std::ptrdiff_t pixel = pixel_lanes_ * lanes;
      sum_lines([=](int tap) { return columns + (x + tap) * pixel; }, taps.weights, taps.most,
                count * pixel, block);
      return;
    }
    switch (pixel_lanes_) {
      case 1: return sum_across<1>(columns, places, block);
      case 3: return sum_across<3>(columns, places, block);
      case 4: return sum_across<4>(columns, places, block);
      default: return sum_across<0>(columns, places, block);
    }
  }

  // For pixels of `fixed` lanes, or of any number if that is 0.
  template <int fixed>
  HWY_FLATTEN HWY_NOINLINE void sum_across(const float* from, Reach places, float* to) const {
    constexpr int group = std::max(fixed, 1);
    const std::ptrdiff_t most = task_.across.most;
    const std::ptrdiff_t pixel = (fixed == 0 ? pixel_lanes_ : fixed) * lanes;
    const std::ptrdiff_t origin = columns_.first;
    const float* weights = task_.across.weights_of(places.first);
    for (const Reach reach : std::span(task_.across.reaches + places.first, places.count)) {
      for (std::ptrdiff_t lane = 0; lane < pixel; lane += group * lanes, to += group * lanes) {
        const float* values = from + (reach.first - origin) * pixel + lane;
        Vector sums[group];
        for (Vector& sum : sums) sum = hn::Zero(floats);
        const auto add = [&](std::ptrdiff_t tap) HWY_ATTR {
          const Vector weight = hn::Set(floats, weights[tap]);
          for (int i = 0; i < group; ++i) {
            sums[i] = fused(weight, hn::Load(floats, values + tap * pixel + i * lanes), sums[i]);
          }
        };
        // Enlarging has two taps, for which a loop would cost more than the sums.
        if (HWY_LIKELY(reach.count == 2)) {
          add(0);
          add(1);
        } else {
          for (int tap = 0; tap < reach.count; ++tap) add(tap);
        }
        for (int i = 0; i < group; ++i) hn::Store(sums[i], floats, to + i * lanes);
      }
      weights += most;
    }
  }

  const float* const* lines_of(Reach rows) {
    return ring_.rows(rows.first, rows.count,
                      [this](int y, float* line) HWY_ATTR { read(y, line); });
  }

  LineRing ring_;
};

inline void execute_one(const Run& run, const Separable& task) {
  if (ByteBox::can_do(task)) {
    return for_each_piece(run, {task.to.x, task.to.y},
                          strip_width(task.to.x, 16384, task.to.channels), 96,
                          [&](Box piece) HWY_ATTR { ByteBox(task, piece).blur(); });
  }
  if (task.has_long_sums()) {
    return for_each_piece(run, {task.to.x, task.to.y}, task.to.x.count(), LongSums::rows,
                          [&](Box piece) HWY_ATTR { LongSums(task, piece).fill(); });
  }
  const bool is_blur = task.across.is_uniform();
  const int pixel_lanes = task.weighting.lanes();
  // Neighbouring pieces share a border of taps, which must stay a small part of each.
  const std::ptrdiff_t samples = std::max<std::ptrdiff_t>(
      is_blur ? 1200 : 2400, std::ptrdiff_t{4} * task.across.most * pixel_lanes);
  const double shrink = std::max(static_cast<double>(task.from.x.size) / task.to.x.size, 1.0);
  const int width = strip_width(
      task.to.x, static_cast<std::ptrdiff_t>(static_cast<double>(samples) / shrink), pixel_lanes);
  const int resize_height = shrink > 1 ? 64 : 192;
  const int height = is_blur ? std::max(128, 4 * task.down.most) : resize_height;
  for_each_piece(run, {task.to.x, task.to.y}, width, height,
                 [&](Box box) HWY_ATTR { SeparablePiece(task, box).fill(); });
}

}  // namespace onepath::image::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

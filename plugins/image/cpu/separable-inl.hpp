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

HWY_BEFORE_NAMESPACE();
namespace onepath::image::HWY_NAMESPACE {

// Eight sums at a time keep both multipliers busy. `line_of(tap)` points to a tap's values.
template <class LineOf>
HWY_INLINE void sum_lines(LineOf line_of, const float* weights, int taps, std::ptrdiff_t length,
                          float* HWY_RESTRICT to) {
  constexpr int group = 8;
  for (std::ptrdiff_t at = 0; at < length; at += group * lanes) {
    Vector sums[group];
    for (Vector& sum : sums) sum = hn::Zero(floats);
    for (int tap = 0; tap < taps; ++tap) {
      const Vector weight = hn::Set(floats, weights[tap]);
      const float* line = line_of(tap) + at;
      for (int i = 0; i < group; ++i) {
        sums[i] = fused(weight, hn::Load(floats, line + i * lanes), sums[i]);
      }
    }
    for (int i = 0; i < group; ++i) hn::Store(sums[i], floats, to + at + i * lanes);
  }
}

// Rows that follow each other share all but one of their lines, so each load serves all of them.
inline constexpr int rows_at_once = 4;

HWY_INLINE void sum_sliding(const float* const* lines, const float* weights, int taps,
                            std::ptrdiff_t length, const Lines& to, int first) {
  for (std::ptrdiff_t at = 0; at < length; at += 2 * lanes) {
    Vector sums[rows_at_once][2];
    Vector values[rows_at_once][2];
    for (int i = 0; i < 2; ++i) {
      for (auto& row : sums) row[i] = hn::Zero(floats);
      for (int row = 1; row < rows_at_once; ++row) {
        values[row][i] = hn::Load(floats, lines[row - 1] + at + i * lanes);
      }
    }
    HWY_UNROLL(4)
    for (int tap = 0; tap < taps; ++tap) {
      const Vector weight = hn::Set(floats, weights[tap]);
      for (int i = 0; i < 2; ++i) {
        for (int row = 1; row < rows_at_once; ++row) values[row - 1][i] = values[row][i];
        values[rows_at_once - 1][i] =
            hn::Load(floats, lines[tap + rows_at_once - 1] + at + i * lanes);
        for (int row = 0; row < rows_at_once; ++row) {
          sums[row][i] = fused(weight, values[row][i], sums[row][i]);
        }
      }
    }
    for (int row = 0; row < rows_at_once; ++row) {
      for (int i = 0; i < 2; ++i) hn::Store(sums[row][i], floats, to[first + row] + at + i * lanes);
    }
  }
}

// Four floats from each of several rows.
template <class Tag>
HWY_INLINE hn::Vec<Tag> load_blocks(Tag tag, const float* from, std::ptrdiff_t pitch) {
  if constexpr (hn::MaxLanes(Tag()) == 4) {
    return hn::LoadU(tag, from);
  } else {
    const hn::Half<Tag> half;
    const std::ptrdiff_t rows = hn::MaxLanes(half) / 4;
    return hn::Combine(tag, load_blocks(half, from + rows * pitch, pitch),
                       load_blocks(half, from, pitch));
  }
}

// Makes a vector of each column of `lanes` rows. It takes four columns at a time.
HWY_INLINE void transpose(const float* from, std::ptrdiff_t from_pitch, std::ptrdiff_t columns,
                          float* HWY_RESTRICT to, std::ptrdiff_t to_pitch) {
  const hn::Repartition<double, decltype(floats)> pairs;
  for (std::ptrdiff_t column = 0; column < columns; column += 4) {
    Vector rows[4];
    for (int i = 0; i < 4; ++i) {
      rows[i] = load_blocks(floats, from + i * from_pitch + column, 4 * from_pitch);
    }
    const auto store_two = [&](std::ptrdiff_t first, Vector upper, Vector lower) HWY_ATTR {
      const auto a = hn::BitCast(pairs, upper);
      const auto b = hn::BitCast(pairs, lower);
      float* place = to + first * to_pitch;
      hn::Store(hn::BitCast(floats, hn::InterleaveLower(pairs, a, b)), floats, place);
      hn::Store(hn::BitCast(floats, hn::InterleaveUpper(pairs, a, b)), floats, place + to_pitch);
    };
    store_two(column, hn::InterleaveLower(floats, rows[0], rows[1]),
              hn::InterleaveLower(floats, rows[2], rows[3]));
    store_two(column + 2, hn::InterleaveUpper(floats, rows[0], rows[1]),
              hn::InterleaveUpper(floats, rows[2], rows[3]));
  }
}

class SeparablePiece {
 public:
  SeparablePiece(const Separable& task, Box piece)
      : task_(task),
        piece_(piece),
        pixel_lanes_(task.weighting.lanes()),
        columns_(task.across.reach(piece.x, task.to.x)),
        rows_(task.down.reach(piece.y, task.to.y)),
        from_length_(columns_.count * pixel_lanes_),
        to_length_(piece.x.count() * pixel_lanes_),
        ring_(task.down.most + rows_at_once - 1, from_length_),
        samples_(1, task.weighting.mode == Weighting::Mode::none ? 0 : from_length_) {}

  HWY_FLATTEN void fill() {
    const Lines rows(lanes, std::max(from_length_, to_length_));
    const Lines columns(1, from_length_ * lanes);
    const Lines block(1, block_pixels * pixel_lanes_ * lanes);
    std::fill_n(rows[0], lanes * rows.pitch(), 0.0f);
    std::fill_n(block[0], block.pitch(), 0.0f);
    for (int y = piece_.y.begin; y < piece_.y.end; y += lanes) {
      const int count = std::min<int>(lanes, piece_.y.end - y);
      sum_down(y, count, rows);
      transpose(rows[0], rows.pitch(), from_length_, columns[0], lanes);
      for (int x = 0; x < piece_.x.count(); x += block_pixels)
        sum_block(columns[0], x, block[0], rows);
      for (int row = 0; row < count; ++row) {
        if (packs_bytes()) {
          std::memcpy(task_.to.at(piece_.x.begin, y + row), rows[row], to_length_);
        } else {
          write(rows[row], y + row);
        }
      }
    }
  }

 private:
  static constexpr int block_pixels = 4 * lanes;

  // Four results then take the place of one float, and a quarter as much is transposed back.
  bool packs_bytes() const {
    return task_.to.dtype == ONEPATH_UINT8 && task_.weighting.mode == Weighting::Mode::none &&
           task_.divisor == 1;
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
      for (int i = 0; i < step; ++i)
        prefetch_pixels(task_.to, piece_.x.begin, y + row + i, piece_.x.count());
    }
  }

  // One block of pixels, from the piece's column `x` on.
  HWY_INLINE void sum_block(const float* columns, int x, float* block, const Lines& rows) const {
    const int count = std::min(block_pixels, piece_.x.count() - x);
    const Reach places{piece_.x.begin + x - task_.to.x.begin, count};
    if (const Taps& taps = task_.across; taps.is_uniform()) {
      const std::ptrdiff_t pixel = pixel_lanes_ * lanes;
      sum_lines([=](int tap) { return columns + (x + tap) * pixel; }, taps.weights, taps.most,
                count * pixel, block);
    } else if (pixel_lanes_ == 3) {
      sum_across<3>(columns, places, block);
    } else {
      pixel_lanes_ == 4 ? sum_across<4>(columns, places, block)
                        : sum_across<1>(columns, places, block);
    }
    std::ptrdiff_t first = x * pixel_lanes_;
    std::ptrdiff_t length = count * pixel_lanes_;
    if (packs_bytes()) {
      first /= 4;
      length = (length + 3) / 4;
      for (std::ptrdiff_t at = 0; at < length; ++at) {
        Words four = hn::Zero(words);
        for (int i = 3; i >= 0; --i) {
          four = shifted_in(four, nearest_integers<std::uint8_t>(block + (4 * at + i) * lanes));
        }
        hn::Store(hn::BitCast(floats, four), floats, block + at * lanes);
      }
    }
    for (std::ptrdiff_t at = 0; at < length; at += lanes) {
      transpose(block + at * lanes, lanes, lanes, rows[0] + first + at, rows.pitch());
    }
  }

  // `group` of a pixel's lanes at a time.
  template <int group>
  HWY_INLINE void sum_across(const float* from, Reach places, float* HWY_RESTRICT to) const {
    const Taps taps = task_.across;
    const int origin = columns_.first;
    const std::ptrdiff_t pixel = (group == 1 ? pixel_lanes_ : group) * lanes;
    for (int index = places.first; index < places.first + places.count; ++index) {
      const Reach reach = taps.reaches[index];
      const float* weights = taps.weights + std::ptrdiff_t{index} * taps.most;
      for (std::ptrdiff_t lane = 0; lane < pixel; lane += group * lanes, to += group * lanes) {
        const float* values = from + (reach.first - origin) * pixel + lane;
        Vector sums[group];
        for (Vector& sum : sums) sum = hn::Zero(floats);
        for (int tap = 0; tap < reach.count; ++tap, values += pixel) {
          const Vector weight = hn::Set(floats, weights[tap]);
          for (int i = 0; i < group; ++i) {
            sums[i] = fused(weight, hn::Load(floats, values + i * lanes), sums[i]);
          }
        }
        for (int i = 0; i < group; ++i) hn::Store(sums[i], floats, to + i * lanes);
      }
    }
  }

  const float* const* lines_of(Reach rows) {
    return ring_.rows(rows.first, rows.count,
                      [this](int y, float* line) HWY_ATTR { read(y, line); });
  }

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
  LineRing ring_;
  const Lines samples_;  // of one row, before they are weighted
};

inline void execute_one(const Run& run, const Separable& task) {
  if (ByteBox::can_do(task)) {
    return for_each_piece(run, {task.to.x, task.to.y},
                          strip_width(task.to.x, 16384, task.to.channels), 96,
                          [&](Box piece) HWY_ATTR { ByteBox(task, piece).blur(); });
  }
  const bool is_blur = task.across.is_uniform();
  const int pixel_lanes = task.weighting.lanes();
  // Neighbouring pieces share a border of taps, which must stay a small part of each.
  const std::ptrdiff_t samples =
      std::max<std::ptrdiff_t>(1200, std::ptrdiff_t{8} * task.across.most * pixel_lanes);
  const double shrink = std::max(static_cast<double>(task.from.x.size) / task.to.x.size, 1.0);
  const int width = strip_width(
      task.to.x, static_cast<std::ptrdiff_t>(static_cast<double>(samples) / shrink), pixel_lanes);
  const int height = is_blur ? std::max(128, 4 * task.down.most) : 64;
  for_each_piece(run, {task.to.x, task.to.y}, width, height,
                 [&](Box box) HWY_ATTR { SeparablePiece(task, box).fill(); });
}

}  // namespace onepath::image::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

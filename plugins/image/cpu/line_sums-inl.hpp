// Weighted sums of lines of floats, and the transposition that makes lines of their columns.
#if defined(ONEPATH_IMAGE_LINE_SUMS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ONEPATH_IMAGE_LINE_SUMS_INL
#undef ONEPATH_IMAGE_LINE_SUMS_INL
#else
#define ONEPATH_IMAGE_LINE_SUMS_INL
#endif

#include "cpu/lines-inl.hpp"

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

// Calls `take(column, vector)` for each column of `lanes` rows. It takes four columns at a time.
template <class Take>
HWY_INLINE void transpose(const float* from, std::ptrdiff_t from_pitch, std::ptrdiff_t columns,
                          Take take) {
  const hn::Repartition<double, decltype(floats)> pairs;
  for (std::ptrdiff_t column = 0; column < columns; column += 4) {
    Vector rows[4];
    for (int i = 0; i < 4; ++i) {
      rows[i] = load_blocks(floats, from + i * from_pitch + column, 4 * from_pitch);
    }
    const auto take_two = [&](std::ptrdiff_t first, Vector upper, Vector lower) HWY_ATTR {
      const auto a = hn::BitCast(pairs, upper);
      const auto b = hn::BitCast(pairs, lower);
      take(first, hn::BitCast(floats, hn::InterleaveLower(pairs, a, b)));
      take(first + 1, hn::BitCast(floats, hn::InterleaveUpper(pairs, a, b)));
    };
    take_two(column, hn::InterleaveLower(floats, rows[0], rows[1]),
             hn::InterleaveLower(floats, rows[2], rows[3]));
    take_two(column + 2, hn::InterleaveUpper(floats, rows[0], rows[1]),
             hn::InterleaveUpper(floats, rows[2], rows[3]));
  }
}

HWY_INLINE void transpose(const float* from, std::ptrdiff_t from_pitch, std::ptrdiff_t columns,
                          float* HWY_RESTRICT to, std::ptrdiff_t to_pitch) {
  transpose(from, from_pitch, columns, [=](std::ptrdiff_t column, Vector values) HWY_ATTR {
    hn::Store(values, floats, to + column * to_pitch);
  });
}

}  // namespace onepath::image::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

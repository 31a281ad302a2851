// Combines the items of each line in a tree that follows from the shape alone, so that a sum has
// the same bits on both paths and for any number of threads.
//
// One level of the tree sees a line as rows of `lanes` items, and combines 64 rows into one. Thus
// neighbouring threads of a GPU, or lanes of a vector, read neighbouring items, along whichever
// axis the lines run.
#pragma once

#include <array>
#include <bit>

#include "kernels/lines.hpp"
#include "kernels/loaders.hpp"

namespace onepath::array {

struct FoldLevel {
  static constexpr std::size_t rows = 64;

  explicit FoldLevel(Lines from) : in(from), out(from) {
    const std::size_t wanted = std::min(32 / std::max<std::size_t>(in.inner, 1), in.length / 16);
    const std::size_t lanes = in.length <= rows ? 1 : std::max<std::size_t>(wanted, 1);
    width = lanes * in.inner;
    blocks = std::max<std::size_t>(blocks_of(in.length, lanes * rows), 1);
    out.length = blocks * lanes;
  }

  // The items of a block, as indices from `first` to before `end`.
  ONEPATH_INLINE std::size_t first(std::size_t block) const {
    return block / blocks * in.length * in.inner + block % blocks * rows * width;
  }
  ONEPATH_INLINE std::size_t end(std::size_t block) const {
    const std::size_t of_lines = (block / blocks + 1) * in.length * in.inner;
    const std::size_t of_block = first(block) + rows * width;
    return of_block < of_lines ? of_block : of_lines;
  }
  ONEPATH_INLINE std::size_t line(std::size_t block, std::size_t column) const {
    return block / blocks * in.inner + column % in.inner;
  }

  Lines in;
  Lines out;
  std::size_t width;
  std::size_t blocks;  // of a line
};

// How many totals a fold needs room for.
inline std::size_t fold_room(Lines lines) {
  const Lines next = FoldLevel(lines).out;
  return next.size() + (next.length == 1 ? 0 : fold_room(next));
}

// A rule has a type `Total`, `identity()` and a commutative `combine`.
template <class T>
struct Sum {
  using Total = T;
  ONEPATH_INLINE static T identity() { return T{}; }
  ONEPATH_INLINE static T combine(T a, T b) { return a + b; }
};

// Keeps a NaN.
struct Greatest {
  using Total = double;
  ONEPATH_INLINE static double identity() { return -HUGE_VAL; }
  ONEPATH_INLINE static double combine(double a, double b) {
    return a > b || std::isnan(a) ? a : b;
  }
};

template <class Total, class Loader>
struct Loaded {
  ONEPATH_INLINE Total operator()(std::size_t index, std::size_t /*line*/) const {
    return loader.template get<Total>(index);
  }
  Loader loader;
};

#ifdef __CUDACC__

template <class Rule, class Item>
void fold_level(const Run& run, FoldLevel level, Item item, typename Rule::Total* totals) {
  for_each(run, level.out.size(), [=] ONEPATH_SHARED(std::size_t i) {
    const std::size_t block = i / level.width;
    const std::size_t column = i % level.width;
    const std::size_t line = level.line(block, column);
    const std::size_t end = level.end(block);
    auto total = Rule::identity();
    for (std::size_t at = level.first(block) + column; at < end; at += level.width) {
      total = Rule::combine(total, item(at, line));
    }
    totals[i] = total;
  });
}

#else

template <class Rule, class Item>
void fold_level(const Run& run, FoldLevel level, Item item, typename Rule::Total* totals) {
  constexpr std::size_t strip = 256;
  if (level.out.size() == 0) return;
  const std::size_t strips = blocks_of(level.width, strip);
  const std::size_t count = level.in.outer * level.blocks * strips;
  const std::size_t share = 4 * strip / std::min(strip, level.width);
  run.parallel_for(blocks_of(count, share), [=](std::size_t number) {
    std::array<typename Rule::Total, strip> kept;
    std::array<std::size_t, strip> lines;
    for (std::size_t i = number * share; i < std::min(count, (number + 1) * share); ++i) {
      const std::size_t block = i / strips;
      const std::size_t left = i % strips * strip;
      const std::size_t columns = std::min(strip, level.width - left);
      const std::size_t end = level.end(block);
      for (std::size_t c = 0; c < columns; ++c) lines[c] = level.line(block, left + c);
      std::fill_n(kept.begin(), columns, Rule::identity());
      for (std::size_t at = level.first(block) + left; at < end; at += level.width) {
        for (std::size_t c = 0; c < std::min(columns, end - at); ++c) {
          kept[c] = Rule::combine(kept[c], item(at + c, lines[c]));
        }
      }
      std::copy_n(kept.begin(), columns, totals + block * level.width + left);
    }
  });
}

#endif

template <class Total>
struct Subtotals {
  ONEPATH_INLINE Total operator()(std::size_t index, std::size_t /*line*/) const {
    return totals[index];
  }
  const Total* totals;
};

// Gives a total for each line, somewhere in `room`. item(index, line) gives an item as a Total.
template <class Rule, class Item>
Rule::Total* fold(const Run& run, Lines lines, Item item, typename Rule::Total* room = nullptr) {
  using Total = Rule::Total;
  if (room == nullptr) room = run.scratch<Total>(fold_room(lines));
  const FoldLevel level(lines);
  fold_level<Rule>(run, level, item, room);
  if (level.out.length == 1) return room;
  return fold<Rule>(run, level.out, Subtotals<Total>{room}, room + level.out.size());
}

}  // namespace onepath::array

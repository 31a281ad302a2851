// The CPU's stable sort: most significant digit first. All threads split a large range together,
// and each small range is then finished by one thread, within its cache. A digit starts at the
// highest bit in which its range's keys differ, so clustered keys waste no pass.
#pragma once

#include <onepath/sdk/for_each.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <utility>
#include <vector>

namespace onepath::detail {

template <class Key, class Row>
class RadixSort {
 public:
  struct Arrays {
    Key* keys;
    Row* rows;
  };

  RadixSort(Arrays result, Arrays spare) : arrays_{result, spare} {}

  void sort(const Run& run, std::size_t count) const {
    const std::size_t small = std::max<std::size_t>(count / 4 / run.threads(), 1 << 16);
    std::vector<Range> large{{0, count, 0}};
    std::vector<Range> ready;
    while (!large.empty()) {
      const Range range = large.back();
      large.pop_back();
      if (range.size() <= small || !split_together(run, range, large)) ready.push_back(range);
    }
    run.parallel_for(ready.size(), [&](std::size_t i) { finish(ready[i]); });
  }

 private:
  static constexpr int most_digit_bits = 10;
  static constexpr std::size_t insertion_limit = 24;
  using Counts = std::array<std::size_t, 1 << most_digit_bits>;

  struct Range {
    std::size_t begin;
    std::size_t end;
    int side;  // which of the two arrays holds it; 0 is the result
    std::size_t size() const { return end - begin; }
  };

  struct Digit {
    int shift;
    std::size_t values;
    Digit(Key differing, int most_bits) {
      const int width = static_cast<int>(std::bit_width(differing));
      shift = std::max(width - most_bits, 0);
      values = std::size_t{1} << (width - shift);
    }
    std::size_t of(Key key) const { return (key >> shift) & (values - 1); }
  };

  Key differing_bits(Range range, Key sample) const {
    const Key* keys = arrays_[range.side].keys;
    Key bits = 0;
    for (std::size_t i = range.begin; i < range.end; ++i) bits |= keys[i] ^ sample;
    return bits;
  }

  void tally(Range range, Digit digit, Counts& counts) const {
    const Key* keys = arrays_[range.side].keys;
    std::fill_n(counts.begin(), digit.values, 0);
    for (std::size_t i = range.begin; i < range.end; ++i) ++counts[digit.of(keys[i])];
  }

  // Moves each item to the other side, at the next free place for its digit.
  void scatter(Range range, Digit digit, Counts& places) const {
    const Arrays from = arrays_[range.side];
    const Arrays to = arrays_[1 - range.side];
    for (std::size_t i = range.begin; i < range.end; ++i) {
      const Key key = from.keys[i];
      const std::size_t place = places[digit.of(key)]++;
      to.keys[place] = key;
      to.rows[place] = from.rows[i];
    }
  }

  // Appends one range for each digit to `parts`. False if all the keys are equal.
  bool split_together(const Run& run, Range range, std::vector<Range>& parts) const {
    const auto slices = static_cast<std::size_t>(run.threads()) * 2;
    const auto slice = [&](std::size_t i) {
      return Range{range.begin + range.size() * i / slices,
                   range.begin + range.size() * (i + 1) / slices, range.side};
    };
    const Key sample = arrays_[range.side].keys[range.begin];
    std::vector<Key> differing(slices);
    run.parallel_for(slices,
                     [&](std::size_t i) { differing[i] = differing_bits(slice(i), sample); });
    const Key widest = *std::max_element(differing.begin(), differing.end());
    if (widest == 0) return false;

    const Digit digit(widest, most_digit_bits);
    std::vector<Counts> places(slices);
    run.parallel_for(slices, [&](std::size_t i) { tally(slice(i), digit, places[i]); });
    std::size_t next = range.begin;
    for (std::size_t value = 0; value < digit.values; ++value) {
      const std::size_t begin = next;
      for (Counts& counts : places) next += std::exchange(counts[value], next);
      if (next > begin) parts.push_back({begin, next, 1 - range.side});
    }
    run.parallel_for(slices, [&](std::size_t i) { scatter(slice(i), digit, places[i]); });
    return true;
  }

  void finish(Range range) const {
    const Key differing = range.size() <= insertion_limit
                              ? 0
                              : differing_bits(range, arrays_[range.side].keys[range.begin]);
    if (differing == 0) return insertion_sort(range);

    const Digit digit(differing,
                      std::min(most_digit_bits, static_cast<int>(std::bit_width(range.size()))));
    Counts places;
    tally(range, digit, places);
    std::size_t next = range.begin;
    for (std::size_t value = 0; value < digit.values; ++value) {
      next += std::exchange(places[value], next);
    }
    scatter(range, digit, places);

    // Neighbouring small parts share one insertion sort, in which no item leaves its part.
    const int side = 1 - range.side;
    std::size_t unsorted = range.begin;
    std::size_t begin = range.begin;
    for (std::size_t value = 0; value < digit.values; begin = places[value++]) {
      if (places[value] - begin <= insertion_limit) continue;
      insertion_sort({unsorted, begin, side});
      finish({begin, places[value], side});
      unsorted = places[value];
    }
    insertion_sort({unsorted, range.end, side});
  }

  // Leaves the range in the result arrays, from whichever side.
  void insertion_sort(Range range) const {
    const Arrays from = arrays_[range.side];
    const Arrays to = arrays_[0];
    for (std::size_t i = range.begin; i < range.end; ++i) {
      const Key key = from.keys[i];
      const Row row = from.rows[i];
      std::size_t place = i;
      for (; place > range.begin && to.keys[place - 1] > key; --place) {
        to.keys[place] = to.keys[place - 1];
        to.rows[place] = to.rows[place - 1];
      }
      to.keys[place] = key;
      to.rows[place] = row;
    }
  }

  std::array<Arrays, 2> arrays_;
};

}  // namespace onepath::detail

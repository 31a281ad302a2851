// A sorted list of the smallest keys seen, kept by a sorting network. The network has no branch and
// no computed index, so each vector lane or GPU thread keeps a list of its own, in registers.
#pragma once

#include <onepath/sdk/for_each.hpp>

#include <array>
#include <bit>
#include <cstdint>

namespace onepath::points {

// Calls order(a, b) for the pairs of Batcher's odd-even merge sort. `size` is a power of two.
template <class Order>
ONEPATH_SHARED constexpr void sorting_pairs(int size, Order order) {
  for (int run = 1; run < size; run *= 2) {
    for (int gap = run; gap > 0; gap /= 2) {
      for (int a = 0; a + gap < size; ++a) {
        const bool leads = ((a & gap) == 0) == (gap == run);
        if (leads && a / (2 * run) == (a + gap) / (2 * run)) order(a, a + gap);
      }
    }
  }
}

// The pairs that sort a sequence which rises and then falls. It is a bitonic merge of the next
// power of two, in which the missing places at the front hold minus infinity and drop out.
template <class Order>
ONEPATH_SHARED constexpr void merging_pairs(int size, Order order) {
  const int whole = static_cast<int>(std::bit_ceil(static_cast<unsigned>(size)));
  for (int gap = whole / 2; gap > 0; gap /= 2) {
    for (int a = 0; a + gap < size; ++a) {
      if (((a + whole - size) & gap) == 0) order(a, a + gap);
    }
  }
}

// Takes `batch` new keys into a sorted list of `capacity`, which keeps the smallest. The keys lie
// in one array, the list first. Each pair puts the smaller key in its first place.
template <int capacity, int batch>
struct MergeNetwork {
  static_assert(batch <= capacity);

  struct Pair {
    std::uint16_t low;
    std::uint16_t high;
  };

  template <class Order>
  static ONEPATH_SHARED constexpr void visit(Order order) {
    sorting_pairs(batch, [&](int a, int b) { order(capacity + a, capacity + b); });
    for (int i = 0; i < batch; ++i) order(capacity - 1 - i, capacity + i);
    merging_pairs(capacity, order);
  }

  static ONEPATH_SHARED constexpr int size() {
    int count = 0;
    visit([&](int, int) { ++count; });
    return count;
  }

  static ONEPATH_SHARED constexpr auto pairs() {
    std::array<Pair, size()> all{};
    int count = 0;
    visit([&](int a, int b) {
      all[count++] = {static_cast<std::uint16_t>(a), static_cast<std::uint16_t>(b)};
    });
    return all;
  }
};

// Calls `body` with the smallest compiled capacity, as an integral_constant, that holds the k
// nearest and the runner-up. False if there is none.
template <int... capacities, class Body>
bool with_capacity_for(int k, Body body) {
  return ((k < capacities && (body(std::integral_constant<int, capacities>()), true)) || ...);
}

}  // namespace onepath::points

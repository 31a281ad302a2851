// reduce, scan and compact for both paths. They combine items in a fixed tree, so that even a
// floating-point result is the same for every thread count and on every backend.
#pragma once

#include <onepath/sdk/for_each.hpp>

#include <functional>

namespace onepath {
namespace detail {

inline constexpr std::size_t fan_in = 64;

template <class T>
struct Load {
  const T* items;
  ONEPATH_SHARED T operator()(std::size_t index) const { return items[index]; }
};

template <class T>
struct Store {
  T* items;
  ONEPATH_SHARED void operator()(std::size_t index, T value) const { items[index] = value; }
};

// Combines each run of `fan_in` items. There is always at least one result.
template <class T, class Item, class Combine>
T* fold_runs(const Run& run, std::size_t count, T identity, Item item, Combine combine) {
  const std::size_t runs = std::max<std::size_t>(blocks_of(count, fan_in), 1);
  T* totals = run.scratch<T>(runs);
  for_each(run, runs, [=] ONEPATH_SHARED(std::size_t number) {
    const std::size_t end = (number + 1) * fan_in < count ? (number + 1) * fan_in : count;
    T total = identity;
    for (std::size_t i = number * fan_in; i < end; ++i) total = combine(total, item(i));
    totals[number] = total;
  });
  return totals;
}

}  // namespace detail

// Scratch memory that `reduce` or `scan` of `count` items of T needs, at most.
template <class T>
constexpr std::size_t fold_scratch_bytes(std::size_t count) {
  return 2 * (count / (detail::fan_in - 1) + 16) * sizeof(T) + 8192;
}

// Combines item(0) ... item(count - 1) with an associative function. The result stays in the
// backend's memory: use it in a later loop, or fetch it with Run::read_back.
template <class T, class Item, class Combine>
const T* reduce(const Run& run, std::size_t count, T identity, Item item, Combine combine) {
  const T* totals = detail::fold_runs(run, count, identity, item, combine);
  if (count <= detail::fan_in) return totals;
  return reduce(run, blocks_of(count, detail::fan_in), identity, detail::Load<T>{totals}, combine);
}

// How many of the items below `count` that `accepts`. It costs a read-back.
template <class Accepts>
std::size_t count_if(const Run& run, std::size_t count, Accepts accepts) {
  const auto one = [=] ONEPATH_SHARED(std::size_t i) -> std::size_t { return accepts(i) ? 1 : 0; };
  return run.read_back(reduce(run, count, std::size_t{0}, one, std::plus<>()));
}

// Calls emit(i, prefix) for each item, where `prefix` combines all the items before it.
template <class T, class Item, class Combine, class Emit>
void scan(const Run& run, std::size_t count, T identity, Item item, Combine combine, Emit emit) {
  constexpr std::size_t fan_in = detail::fan_in;
  const std::size_t runs = blocks_of(count, fan_in);
  T* starts = nullptr;
  if (runs > 1) {
    const T* totals = detail::fold_runs(run, count, identity, item, combine);
    starts = run.scratch<T>(runs);
    scan(run, runs, identity, detail::Load<T>{totals}, combine, detail::Store<T>{starts});
  }
  for_each(run, runs, [=] ONEPATH_SHARED(std::size_t number) {
    const std::size_t end = (number + 1) * fan_in < count ? (number + 1) * fan_in : count;
    T prefix = starts == nullptr ? identity : starts[number];
    for (std::size_t i = number * fan_in; i < end; ++i) {
      const T value = item(i);
      emit(i, prefix);
      prefix = combine(prefix, value);
    }
  });
}

// Calls place(i, rank) for each i that `keep` accepts, where `rank` counts the accepted items
// before it. Returns their number, which costs a read-back.
template <class Keep, class Place>
std::size_t compact(const Run& run, std::size_t count, Keep keep, Place place) {
  if (count == 0) return 0;
  auto* kept = run.scratch<std::size_t>(1);
  scan(
      run, count, std::size_t{0},
      [=] ONEPATH_SHARED(std::size_t i) -> std::size_t { return keep(i) ? 1 : 0; },
      [] ONEPATH_SHARED(std::size_t a, std::size_t b) { return a + b; },
      [=] ONEPATH_SHARED(std::size_t i, std::size_t rank) {
        if (keep(i)) place(i, rank++);
        if (i + 1 == count) *kept = rank;
      });
  return run.read_back(kept);
}

}  // namespace onepath

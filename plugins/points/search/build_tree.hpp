// Builds the spatial index once for all steps on a cloud, from one source for both paths.
#pragma once

#include <onepath/sdk/primitives.hpp>
#include <onepath/sdk/sort.hpp>

#include "search/coordinates.hpp"
#include "search/hilbert.hpp"
#include "search/tree.hpp"

namespace onepath::points {

inline constexpr const char* index_name = "points.index";

// In a plan. The index takes 18 bytes a point, and building it 9 more.
inline void reserve_tree(const Plan& plan, const Value& cloud) {
  const auto rows = static_cast<std::uint32_t>(std::max<std::size_t>(count(cloud), 1));
  plan.reserve_derived(
      index_name, cloud, {"x", "y", "z"},
      std::max(Tree<16>::for_points(rows, {}).bytes(), Tree<32>::for_points(rows, {}).bytes()));
  plan.reserve_scratch(std::size_t{rows} * 2 * sizeof(std::uint32_t) +
                       fold_scratch_bytes<Box>(rows) / 2 + fold_scratch_bytes<std::size_t>(rows) +
                       sort_scratch_bytes(rows) + fold_scratch_bytes<std::size_t>(rows / 32) +
                       (1 << 15));
}

inline Box bounding_box(const Run& run, Coordinates cloud) {
  return run.read_back(reduce(
      run, cloud.count, Box::empty(),
      [=] ONEPATH_SHARED(std::size_t row) { return Box::around(cloud[row]); },
      [] ONEPATH_SHARED(const Box& a, const Box& b) { return a.joined(b); }));
}

// The host fills it once, since that takes longer than a small cloud's search.
inline const std::uint16_t* curve_table([[maybe_unused]] const Run& run) {
#ifdef __CUDACC__
  auto* table = run.scratch<std::uint16_t>(HilbertCurve::table_size);
  for_each(run, HilbertCurve::table_size, [=] ONEPATH_SHARED(std::size_t index) {
    table[index] = HilbertCurve::table_entry(static_cast<unsigned>(index));
  });
  return table;
#else
  static const auto table = [] {
    std::array<std::uint16_t, HilbertCurve::table_size> entries{};
    for (unsigned index = 0; index < entries.size(); ++index) {
      entries[index] = HilbertCurve::table_entry(index);
    }
    return entries;
  }();
  return table.data();
#endif
}

// With one word of each row's position. The first sort finds the rows in the cloud's order.
inline void fill_keys(const Run& run, Coordinates cloud, Cells cells, const std::uint16_t* table,
                      int first_digit, std::uint64_t* keys, std::uint32_t* rows, bool is_first) {
  for_each(run, cloud.count, [=] ONEPATH_SHARED(std::size_t i) {
    if (is_first) rows[i] = static_cast<std::uint32_t>(i);
    keys[i] = cells.word(cloud[rows[i]], first_digit, [table](unsigned at) { return table[at]; });
  });
}

// Whether so many points share a key that their leaves would overlap.
inline bool has_crowded_cell(const Run& run, const std::uint64_t* sorted_keys, std::size_t count) {
  constexpr std::size_t step = 32;
  return 0 < count_if(run, (count - 1) / step, [=] ONEPATH_SHARED(std::size_t i) {
           return sorted_keys[i * step] == sorted_keys[(i + 1) * step];
         });
}

// Sorts `rows` along the curve, finely enough for compact leaves, however far a stray point lies.
inline void sort_along_curve(const Run& run, Coordinates cloud, Metric metric, std::uint64_t* keys,
                             std::uint32_t*& rows, std::uint32_t*& spare_rows) {
  const Cells cells(bounding_box(run, cloud), metric);
  const std::uint16_t* table = curve_table(run);
  std::uint64_t* spare_keys = keys + cloud.count;
  const auto sort_by_word = [&](int first_digit, bool is_first) {
    fill_keys(run, cloud, cells, table, first_digit, keys, rows, is_first);
    const int digits = std::min(cells.digits - first_digit, HilbertCurve::digits_per_word);
    sort(run, cloud.count, digits * HilbertCurve::digit_bits, keys, spare_keys, rows, spare_rows);
  };

  const int top = cells.first_digit_of_top_word();
  sort_by_word(top, true);
  if (top == 0 || !has_crowded_cell(run, keys, cloud.count)) return;
  // The grid's full resolution takes one stable sort for each word, the lowest first.
  for (int first = 0; first < cells.digits; first += HilbertCurve::digits_per_word)
    sort_by_word(first, first == 0);
}

// A cloud's index, which may yet have to be filled. The cloud must not be empty.
template <int width>
struct Index {
  Index(const Run& run, Coordinates cloud, Metric metric)
      : tree(Tree<width>::for_points(cloud.count, metric)) {
    const Derived derived = run.derived(index_name);
    tree.place_in(derived.memory);
    is_filled = derived.is_filled;
    run.set_result("index", std::string(is_filled ? "reused" : "built"));
  }

  Tree<width> tree;
  bool is_filled;
};

// `spare` is scratch memory for a word a point, which is free again afterwards.
template <int width>
Tree<width> build_tree(const Run& run, Coordinates cloud, Metric metric,
                       std::uint32_t* spare = nullptr) {
  const Index<width> index(run, cloud, metric);
  const Tree<width> tree = index.tree;
  if (index.is_filled) return tree;

  // The points take the place of the two arrays of keys, once those are spent.
  auto* rows = run.scratch<std::uint32_t>(cloud.count);
  if (spare == nullptr) spare = run.scratch<std::uint32_t>(cloud.count);
  sort_along_curve(run, cloud, metric, reinterpret_cast<std::uint64_t*>(tree.points), rows, spare);
  for_each(run, tree.padded_count(), [=] ONEPATH_SHARED(std::size_t place) {
    tree.points[place] = cloud[rows[place < cloud.count ? place : cloud.count - 1]];
  });
  for (int level = 0; level < tree.levels; ++level) {
    for_each(run, tree.padded_size(level),
             [=] ONEPATH_SHARED(std::size_t node) { tree.fill_box(level, node); });
  }
  return tree;
}

}  // namespace onepath::points

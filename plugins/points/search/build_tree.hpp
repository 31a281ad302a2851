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
                       sort_scratch_bytes(rows) + (1 << 15));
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

// Sorts `rows` along the curve, at the grid's full resolution: however far a stray point lies, the
// rest stay apart. A position of several words takes one stable sort for each, the lowest first.
inline void sort_along_curve(const Run& run, Coordinates cloud, Metric metric, std::uint64_t* keys,
                             std::uint32_t*& rows, std::uint32_t*& spare_rows) {
  const Cells cells(bounding_box(run, cloud), metric);
  const int digits = cells.digits;

  const std::uint16_t* table = curve_table(run);
  std::uint64_t* spare_keys = keys + cloud.count;
  for (int first = 0; first < digits; first += HilbertCurve::digits_per_word) {
    std::uint32_t* order = rows;
    for_each(run, cloud.count, [=] ONEPATH_SHARED(std::size_t i) {
      if (first == 0) order[i] = static_cast<std::uint32_t>(i);
      keys[i] =
          cells.word(cloud[order[i]], first, [table](unsigned index) { return table[index]; });
    });
    const int bits =
        std::min(digits - first, HilbertCurve::digits_per_word) * HilbertCurve::digit_bits;
    sort(run, cloud.count, bits, keys, spare_keys, rows, spare_rows);
  }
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

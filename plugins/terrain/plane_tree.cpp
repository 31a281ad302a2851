#include "plane_tree.hpp"

#include <bit>
#include <onepath/sdk/sort.hpp>

namespace onepath::terrain {
namespace {

// At each level the quadrant gives two bits, and says how the curve is turned within it.
ONEPATH_INLINE std::uint64_t along_hilbert_curve(std::uint32_t x, std::uint32_t y, int levels) {
  std::uint64_t position = 0;
  std::uint32_t is_swapped = 0;
  std::uint32_t is_mirrored = 0;
  for (int level = levels - 1; level >= 0; --level) {
    const std::uint32_t differ = (x ^ y) >> level & 1;
    const std::uint32_t east = (x >> level & 1) ^ is_mirrored ^ (differ & is_swapped);
    const std::uint32_t south = east ^ differ ^ 1;
    position = position << 2 | east << 1 | differ;
    is_swapped ^= south;
    is_mirrored ^= south & east;
  }
  return position;
}

std::uint32_t leaves_for(std::size_t count) {
  return static_cast<std::uint32_t>(std::bit_ceil(blocks_of(count, PlaneTree::leaf_size)));
}

// The points take the place of the two arrays of keys, once those are spent.
const PlaneTree::Point* sort_points(const Run& run, std::uint32_t* rows, std::uint32_t count) {
  const Places places(run.input());
  const Coordinate z(run.input(), "z");
  const RawBounds bounds = measure_raw(run, places, [] ONEPATH_SHARED(std::size_t) {
                             return true;
                           }).value_or(RawBounds());
  const auto least_x = static_cast<std::uint32_t>(bounds.least_x);
  const auto least_y = static_cast<std::uint32_t>(bounds.least_y);
  const int levels = 32 - std::countl_zero((bounds.most_x - least_x) | (bounds.most_y - least_y));

  auto* points = run.scratch<PlaneTree::Point>(count);
  auto* keys = reinterpret_cast<std::uint64_t*>(points);
  std::uint64_t* spare_keys = keys + count;
  auto* spare_rows = run.scratch<std::uint32_t>(count);
  for_each(run, count, [=] ONEPATH_SHARED(std::size_t i) {
    keys[i] = along_hilbert_curve(places.x.raw[rows[i]] - least_x, places.y.raw[rows[i]] - least_y,
                                  levels);
  });
  sort(run, count, 2 * levels, keys, spare_keys, rows, spare_rows);
  for_each(run, count, [=] ONEPATH_SHARED(std::size_t i) {
    const std::uint32_t row = rows[i];
    points[i] = {places.x.raw[row], places.y.raw[row], z.raw[row], row};
  });
  return points;
}

const PlaneTree::Box* box_points(const Run& run, const PlaneTree::Point* points,
                                 std::size_t count) {
  const std::uint32_t leaves = leaves_for(count);
  auto* boxes = run.scratch<PlaneTree::Box>(2 * std::size_t{leaves});
  for_each(run, leaves, [=] ONEPATH_SHARED(std::size_t leaf) {
    PlaneTree::Box box;
    const std::size_t end = std::min(count, (leaf + 1) * PlaneTree::leaf_size);
    for (std::size_t place = leaf * PlaneTree::leaf_size; place < end; ++place) {
      const auto [x, y, z, row] = points[place];
      box = {box.bounds.joined({x, y, x, y}), std::min(box.least_row, row)};
    }
    boxes[leaves + leaf] = box;
  });
  for (std::size_t first = leaves / 2; first > 0; first /= 2) {
    for_each(run, first, [=] ONEPATH_SHARED(std::size_t i) {
      const PlaneTree::Box* pair = boxes + 2 * (first + i);
      boxes[first + i] = {pair[0].bounds.joined(pair[1].bounds),
                          std::min(pair[0].least_row, pair[1].least_row)};
    });
  }
  return boxes;
}

}  // namespace

std::size_t PlaneTree::scratch_bytes(std::size_t count) {
  return count * (sizeof(Point) + sizeof(std::uint32_t)) + 2 * sizeof(Box) * leaves_for(count) +
         sort_scratch_bytes(count) + fold_scratch_bytes<RawBounds>(count);
}

PlaneTree::PlaneTree(const Run& run, std::uint32_t* rows, std::uint32_t row_count)
    : points(sort_points(run, rows, row_count)),
      boxes(box_points(run, points, row_count)),
      count(row_count),
      first_leaf(leaves_for(row_count)),
      y_step(points::scale(run.input()["y"]) / points::scale(run.input()["x"])) {}

}  // namespace onepath::terrain

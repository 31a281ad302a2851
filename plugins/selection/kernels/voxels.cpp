// The points are sorted by voxel, and each voxel's winner is found by scans, so that the time does
// not depend on how many points share a voxel.
#include "kernels/voxels.hpp"

#include <bit>

#include "kernels/sorter.hpp"

namespace onepath::selection {
namespace {

// Packs the indices of some axes into one number.
struct VoxelKey {
  Coordinates coordinates;
  Lattices lattices;
  std::array<std::int64_t, 3> lowest{};
  std::array<std::uint64_t, 3> factors{};  // 0 for an axis that is left out
  int bits = 0;

  ONEPATH_INLINE std::uint64_t operator()(std::size_t row) const {
    std::uint64_t key = 0;
    for (int axis = 0; axis < 3; ++axis) {
      const std::int64_t index = lattices[axis].index(coordinates.raw[axis][row]);
      key += static_cast<std::uint64_t>(index - lowest[axis]) * factors[axis];
    }
    return key;
  }
};

// One key, unless the indices need over 64 bits. The last is the most significant.
std::vector<VoxelKey> keys_for(const Coordinates& coordinates, const Lattices& lattices,
                               const Bounds& bounds) {
  std::vector<VoxelKey> keys{{coordinates, lattices}};
  for (int axis = 2; axis >= 0; --axis) {
    const std::int64_t a = lattices[axis].index(bounds.low[axis]);
    const std::int64_t b = lattices[axis].index(bounds.high[axis]);
    const auto bits = static_cast<int>(std::bit_width(static_cast<std::uint64_t>(std::abs(b - a))));
    if (bits == 0) continue;
    if (keys.back().bits + bits > 64) keys.push_back({coordinates, lattices});
    VoxelKey& key = keys.back();
    key.lowest[axis] = std::min(a, b);
    key.factors[axis] = std::uint64_t{1} << key.bits;
    key.bits += bits;
  }
  return keys;
}

// The points in the order of their voxels, and within each in the input's.
struct Grouped {
  std::size_t count;
  const std::uint32_t* rows;
  const bool* starts_voxel;
  std::uint32_t* spare;

  ONEPATH_INLINE bool ends_voxel(std::size_t place) const {
    return place + 1 == count || starts_voxel[place + 1];
  }
};

Grouped group_by_voxel(const Run& run, std::size_t count, const std::vector<VoxelKey>& voxel_keys) {
  Sorter sorter(run, count);
  for (const VoxelKey& key : voxel_keys) {
    const bool is_first = &key == voxel_keys.data();
    for_each(run, count, [=] ONEPATH_SHARED(std::size_t place) {
      if (is_first) sorter.rows[place] = static_cast<std::uint32_t>(place);
      sorter.keys[place] = key(sorter.rows[place]);
    });
    sorter.sort_by_keys(run, count, key.bits);
  }
  bool* starts = run.scratch<bool>(count);
  for_each(run, count, [=] ONEPATH_SHARED(std::size_t place) {
    starts[place] = place == 0 || sorter.keys[place] != sorter.keys[place - 1];
  });
  for (std::size_t i = 0; i + 1 < voxel_keys.size(); ++i) {
    const VoxelKey key = voxel_keys[i];
    for_each(run, count, [=] ONEPATH_SHARED(std::size_t place) {
      starts[place] = starts[place] || key(sorter.rows[place]) != key(sorter.rows[place - 1]);
    });
  }
  return {count, sorter.rows, starts, sorter.spare_rows};
}

// Of a stretch of points, since the last voxel that starts in it.
struct VoxelSum {
  std::array<std::int64_t, 3> raw;
  std::uint32_t count;
  bool has_start;

  ONEPATH_INLINE VoxelSum then(const VoxelSum& next) const {
    if (next.has_start) return next;
    return {{raw[0] + next.raw[0], raw[1] + next.raw[1], raw[2] + next.raw[2]},
            count + next.count,
            has_start};
  }
};

struct Centroids {
  const std::uint32_t* voxel_starts;  // for each place
  const VoxelSum* sums;               // at the start of each voxel
};

Centroids sum_voxels(const Run& run, Grouped grouped, Coordinates coordinates) {
  auto* sums = run.scratch<VoxelSum>(grouped.count);
  const auto alone = [=] ONEPATH_SHARED(std::size_t place) {
    const GridPoint point = coordinates.point(grouped.rows[place]);
    return VoxelSum{{point[0], point[1], point[2]}, 1, grouped.starts_voxel[place]};
  };
  scan(
      run, grouped.count, VoxelSum{}, alone,
      [] ONEPATH_SHARED(const VoxelSum& a, const VoxelSum& b) { return a.then(b); },
      [=] ONEPATH_SHARED(std::size_t place, const VoxelSum& before) {
        const VoxelSum sum = before.then(alone(place));
        const auto start = static_cast<std::uint32_t>(place + 1 - sum.count);
        grouped.spare[place] = start;
        if (grouped.ends_voxel(place)) sums[start] = sum;
      });
  return {grouped.spare, sums};
}

const double* distances_to_centroids(const Run& run, Grouped grouped, Coordinates coordinates) {
  const Centroids centroids = sum_voxels(run, grouped, coordinates);
  const Vector lengths = coordinates.step_lengths();
  auto* distances = run.scratch<double>(grouped.count);
  for_each(run, grouped.count, [=] ONEPATH_SHARED(std::size_t place) {
    const VoxelSum sum = centroids.sums[centroids.voxel_starts[place]];
    const GridPoint point = coordinates.point(grouped.rows[place]);
    double squared = 0;
    for (int axis = 0; axis < 3; ++axis) {
      // Times the count, to stay in whole numbers.
      const std::int64_t steps = std::int64_t{point[axis]} * sum.count - sum.raw[axis];
      const double apart = static_cast<double>(steps) * lengths[axis];
      squared += apart * apart;
    }
    distances[place] = squared;
  });
  return distances;
}

const double* distances_to_centers(const Run& run, Grouped grouped, Coordinates coordinates,
                                   Lattices lattices) {
  const Vector lengths = coordinates.step_lengths();
  auto* distances = run.scratch<double>(grouped.count);
  for_each(run, grouped.count, [=] ONEPATH_SHARED(std::size_t place) {
    const GridPoint point = coordinates.point(grouped.rows[place]);
    double squared = 0;
    for (int axis = 0; axis < 3; ++axis) {
      const double apart = (point[axis] - lattices[axis].center(point[axis])) * lengths[axis];
      squared += apart * apart;
    }
    distances[place] = squared;
  });
  return distances;
}

// The nearest of a stretch of points, since the last voxel that starts in it.
struct Winner {
  double distance;
  std::uint32_t row;
  bool has_start;

  ONEPATH_INLINE Winner then(const Winner& next) const {
    if (!next.has_start && distance <= next.distance) return *this;
    return {next.distance, next.row, has_start || next.has_start};
  }
};

void mark_nearest(const Run& run, Grouped grouped, const double* distances, bool* marks) {
  for_each(run, grouped.count, [=] ONEPATH_SHARED(std::size_t row) { marks[row] = false; });
  const auto alone = [=] ONEPATH_SHARED(std::size_t place) {
    return Winner{distances[place], grouped.rows[place], grouped.starts_voxel[place]};
  };
  scan(
      run, grouped.count, Winner{HUGE_VAL, 0, false}, alone,
      [] ONEPATH_SHARED(const Winner& a, const Winner& b) { return a.then(b); },
      [=] ONEPATH_SHARED(std::size_t place, const Winner& before) {
        if (grouped.ends_voxel(place)) marks[before.then(alone(place)).row] = true;
      });
}

}  // namespace

std::size_t voxel_scratch_bytes(std::size_t count, Pick pick) {
  std::size_t bytes = Sorter::scratch_bytes(count, 3) + count;
  if (pick != Pick::first) bytes += count * sizeof(double) + fold_scratch_bytes<Winner>(count);
  if (pick == Pick::nearest_centroid)
    bytes += count * sizeof(VoxelSum) + fold_scratch_bytes<VoxelSum>(count);
  return bytes;
}

const bool* mark_in_voxels(const Run& run, const Lattices& lattices, const Bounds& bounds,
                           Pick pick) {
  const std::size_t count = points::count(run.input());
  const Coordinates coordinates(run.input());
  const Grouped grouped = group_by_voxel(run, count, keys_for(coordinates, lattices, bounds));
  bool* marks = run.scratch<bool>(count);
  if (pick == Pick::first) {
    for_each(run, count, [=] ONEPATH_SHARED(std::size_t place) {
      marks[grouped.rows[place]] = grouped.starts_voxel[place];
    });
  } else if (pick == Pick::nearest_center) {
    mark_nearest(run, grouped, distances_to_centers(run, grouped, coordinates, lattices), marks);
  } else {
    mark_nearest(run, grouped, distances_to_centroids(run, grouped, coordinates), marks);
  }
  return marks;
}

void move_to_centers(const Run& run, const Lattice& lattice, std::int32_t* raw, std::size_t count) {
  for_each(run, count, [=] ONEPATH_SHARED(std::size_t row) {
    raw[row] = static_cast<std::int32_t>(center_on_grid(lattice, raw[row]));
  });
}

}  // namespace onepath::selection

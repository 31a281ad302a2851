#include "point_io/tables/stored_axes.hpp"

#include "point_io/tables/dense_values.hpp"

namespace onepath::points {
namespace {

constexpr std::size_t share_rows = 1 << 15;

std::size_t share_count(std::size_t rows) { return (rows + share_rows - 1) / share_rows; }

// Calls visit(share, axis, values).
template <class Visit>
void for_each_share(const Run& run, const StoredAxes& axes, std::size_t rows, Visit visit) {
  run.parallel_for(share_count(rows), [&](std::size_t share) {
    const std::size_t first = share * share_rows;
    std::vector<double> spare;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      visit(share, axis, axes[axis].values(first, std::min(share_rows, rows - first), spare));
    }
  });
}

}  // namespace

std::span<const double> StoredAxis::values(std::size_t first, std::size_t count,
                                           std::vector<double>& spare) const {
  const std::byte* from = data + first * size_of(dtype);
  if (dtype == ONEPATH_FLOAT64) return {reinterpret_cast<const double*>(from), count};
  spare.resize(count);
  convert_dense(from, dtype, spare.data(), ONEPATH_FLOAT64, count);
  return spare;
}

std::vector<std::uint32_t> find_unplaced(const Run& run, const StoredAxes& axes, std::size_t rows) {
  std::vector<std::vector<std::uint32_t>> shares(share_count(rows));
  for_each_share(run, axes, rows, [&](std::size_t share, std::size_t, auto values) {
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (std::isfinite(values[i])) continue;
      shares[share].push_back(static_cast<std::uint32_t>(share * share_rows + i));
    }
  });
  std::vector<std::uint32_t> all;
  for (std::vector<std::uint32_t>& share : shares) {
    std::ranges::sort(share);
    std::ranges::unique_copy(share, std::back_inserter(all));
  }
  return all;
}

}  // namespace onepath::points

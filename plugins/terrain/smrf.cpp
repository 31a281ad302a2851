#include "smrf.hpp"

#include "cloud.hpp"

namespace onepath::terrain {
namespace {

struct Erode {
  ONEPATH_INLINE double operator()(double a, double b) const { return a < b ? a : b; }
};

struct Dilate {
  ONEPATH_INLINE double operator()(double a, double b) const { return a > b ? a : b; }
};

// Picks among each cell and the four that lie `step` away, or as far as the block goes.
template <class Pick>
void spread(const Run& run, Block block, const double* from, double* to, std::int64_t step) {
  for_each_cell(run, block, [=] ONEPATH_SHARED(std::int64_t x, std::int64_t y) {
    const Pick pick{};
    const double across = pick(from[block.index(std::max(x - step, block.x.first), y)],
                               from[block.index(std::min(x + step, block.x.end - 1), y)]);
    const double along = pick(from[block.index(x, std::max(y - step, block.y.first))],
                              from[block.index(x, std::min(y + step, block.y.end - 1))]);
    to[block.index(x, y)] = pick(from[block.index(x, y)], pick(across, along));
  });
}

// Erosion or dilation by a diamond. Spreading one of radius r by up to r gives a diamond again, so
// the radius doubles with each pass. The result is in `to`, which may have traded places.
template <class Pick>
void by_diamond(const Run& run, Block block, std::int64_t radius, const double* from, double*& to,
                double*& spare) {
  spread<Pick>(run, block, from, to, 1);
  for (std::int64_t reached = 1; reached < radius; reached *= 2) {
    spread<Pick>(run, block, to, spare, std::min(reached, radius - reached));
    std::swap(to, spare);
  }
}

// Surfaces to work in, and the cells that are found not to be ground.
struct Workbench {
  Workbench(const Run& run, Block cells)
      : block(cells),
        eroded(run.scratch<double>(cells.size())),
        opened(run.scratch<double>(cells.size())),
        previous(run.scratch<double>(cells.size())),
        spare(run.scratch<double>(cells.size())),
        rejected(run.scratch<bool>(cells.size())) {}

  Block block;
  double* eroded;
  double* opened;
  double* previous;
  double* spare;
  bool* rejected;
};

// Pits are what a closing by one cell raises by more than a slope of 500%.
void reject_pits(const Run& run, Workbench bench, const double* lowest, double cell) {
  spread<Dilate>(run, bench.block, lowest, bench.spare, 1);
  spread<Erode>(run, bench.block, bench.spare, bench.opened, 1);
  for_each(run, bench.block.size(), [=] ONEPATH_SHARED(std::size_t i) {
    bench.rejected[i] = bench.opened[i] - lowest[i] > 5 * cell;
  });
}

// Leaves the surface in `previous`. With a `mesh`, every so many rows and columns come from a wide
// opening instead, which cuts a large roof into pieces that the window can span.
void cut_net(const Run& run, Workbench bench, const double* lowest, std::int64_t mesh) {
  if (mesh > 0) {
    by_diamond<Erode>(run, bench.block, 2 * mesh, lowest, bench.eroded, bench.spare);
    by_diamond<Dilate>(run, bench.block, 2 * mesh, bench.eroded, bench.opened, bench.spare);
  }
  for_each_cell(run, bench.block, [=] ONEPATH_SHARED(std::int64_t x, std::int64_t y) {
    const std::size_t i = bench.block.index(x, y);
    const bool is_net = mesh > 0 && (x % mesh == 0 || y % mesh == 0);
    bench.previous[i] = is_net ? bench.opened[i] : lowest[i];
    if (is_net) bench.rejected[i] = true;
  });
}

// Objects are what a wider opening of `previous` lowers by more than `rise` for each cell of
// radius.
void reject_objects(const Run& run, Workbench bench, double rise, std::int64_t widest) {
  for (std::int64_t radius = 1; radius <= widest; ++radius) {
    spread<Erode>(run, bench.block, radius == 1 ? bench.previous : bench.eroded, bench.spare, 1);
    std::swap(bench.eroded, bench.spare);
    by_diamond<Dilate>(run, bench.block, radius, bench.eroded, bench.opened, bench.spare);
    const double most = rise * static_cast<double>(radius);
    for_each(run, bench.block.size(), [=] ONEPATH_SHARED(std::size_t i) {
      bench.rejected[i] |= bench.previous[i] - bench.opened[i] > most;
    });
    std::swap(bench.previous, bench.opened);
    run.progress(static_cast<double>(radius) / static_cast<double>(widest));
  }
}

void clear_rejected(const Run& run, Workbench bench, double* heights) {
  for_each(run, bench.block.size(), [=] ONEPATH_SHARED(std::size_t i) {
    if (bench.rejected[i]) heights[i] = missing;
  });
}

}  // namespace

void Smrf::strip(const Run& run, const Layer& surface) const {
  const Block& block = surface.block;
  const auto in_cells = [&](double length) {
    return static_cast<std::int64_t>(std::min(std::ceil(length / cell), 0x1p52));
  };
  const Workbench bench(run, block);
  fill_from_nearest(run, surface, Sources::of(run, surface), block);
  reject_pits(run, bench, surface.values, cell);
  cut_net(run, bench, surface.values, in_cells(cut));
  // A window that spans the whole block leaves nothing for a wider one.
  reject_objects(run, bench, slope * cell,
                 std::min(in_cells(window), block.x.count() + block.y.count()));
  clear_rejected(run, bench, surface.values);
  fill_from_nearest(run, surface, Sources::of(run, surface), block);
}

}  // namespace onepath::terrain

// A cell's points are read twice. The first pass finds their count and range, by which the second
// can sum in fixed point. So a result depends on no order, nor on any point of another cell.
#include "statistics.hpp"

#include "atomics.hpp"

namespace onepath::terrain {
namespace {

struct Sample {
  double x;
  double y;
  double value;
};

// Points, grouped by cell. Within a cell they are in no order.
struct Bins {
  Block block;
  const std::uint32_t* starts;  // of each cell, and then the end of the last
  const Sample* samples;
};

struct Slot {
  std::uint32_t cell;
  std::uint32_t rank;  // in that cell
};

Bins sort_into_bins(const Run& run, points::ScaledColumn values, Lattice lattice, Block block,
                    Block cover) {
  const Places places(run.input());
  auto* slots = run.scratch<Slot>(places.count);
  auto* samples = run.scratch<Sample>(places.count);
  auto* starts = run.scratch<std::uint32_t>(block.size() + 1);  // counts, until they are summed
  for_each(run, block.size() + 1, [=] ONEPATH_SHARED(std::size_t cell) { starts[cell] = 0; });
  for_each(run, places.count, [=] ONEPATH_SHARED(std::size_t row) {
    const std::int64_t x = cover.x.nearest(lattice.x.cell_of(places.x[row]));
    const std::int64_t y = cover.y.nearest(lattice.y.cell_of(places.y[row]));
    Slot slot{no_cell, 0};
    if (block.has(x, y) && is_usable(values[row])) {
      slot.cell = static_cast<std::uint32_t>(block.index(x, y));
      slot.rank = increment(starts[slot.cell]);
    }
    slots[row] = slot;
  });
  scan(
      run, block.size() + 1, std::uint32_t{0},
      [=] ONEPATH_SHARED(std::size_t cell) { return starts[cell]; }, std::plus<>(),
      [=] ONEPATH_SHARED(std::size_t cell, std::uint32_t start) { starts[cell] = start; });
  for_each(run, places.count, [=] ONEPATH_SHARED(std::size_t row) {
    const Slot slot = slots[row];
    if (slot.cell == no_cell) return;
    samples[starts[slot.cell] + slot.rank] = {places.x[row], places.y[row], values[row]};
  });
  return {block, starts, samples};
}

// By products and square roots alone, which both paths round alike.
ONEPATH_INLINE double raised(double base, double power) {
  double result = 1;
  const int whole_part = static_cast<int>(power);
  for (int i = 0; i < whole_part; ++i) result *= base;
  double rest = power - whole_part;
  while (rest > 0) {
    base = std::sqrt(base);
    rest *= 2;
    if (rest < 1) continue;
    result *= base;
    rest -= 1;
  }
  return result;
}

// The least squared distance whose root is not below the radius.
double squared_limit(double radius) {
  double limit = radius * radius;
  while (limit > 0 && std::sqrt(std::nextafter(limit, 0)) >= radius) {
    limit = std::nextafter(limit, 0);
  }
  return limit;
}

// The points that count for one cell.
struct Disc {
  // Calls take(value, squared distance).
  template <class Take>
  ONEPATH_INLINE void visit(Take& take) const {
    for (std::int64_t row = y - reach; row <= y + reach; ++row) {
      const Sample* end = bins.samples + bins.starts[bins.block.index(x + reach, row) + 1];
      const Sample* sample = bins.samples + bins.starts[bins.block.index(x - reach, row)];
      for (; sample < end; ++sample) {
        const double dx = sample->x - centre_x;
        const double dy = sample->y - centre_y;
        const double squared = dx * dx + dy * dy;
        if (squared < limit) take(sample->value, squared);
      }
    }
  }

  Bins bins;
  std::int64_t reach;
  double limit;
  std::int64_t x;
  std::int64_t y;
  double centre_x;
  double centre_y;
};

struct Extremes {
  ONEPATH_INLINE void operator()(double value, double squared) {
    ++count;
    least = least < value ? least : value;
    most = most > value ? most : value;
    nearest = nearest < squared ? nearest : squared;
  }

  std::int64_t count = 0;
  double least = infinity;
  double most = -infinity;
  double nearest = infinity;  // squared
};

// Values are scaled to their range, and weights to the largest, so each term lies from 0 to 1.
class Sums {
 public:
  ONEPATH_INLINE Sums(const Extremes& extremes, bool weighs, double power)
      : extremes_(extremes),
        range_(extremes.most - extremes.least),
        per_range_(range_ > 1e-300 ? 1 / range_ : 0),
        unit_(0x1p62 / static_cast<double>(extremes.count)),
        half_power_(power / 2),
        weighs_(weighs) {}

  ONEPATH_INLINE void operator()(double value, double squared) {
    const double part = (value - extremes_.least) * per_range_;
    parts_ += fixed(part);
    squares_ += fixed(part * part);
    if (!weighs_) return;
    const double nearness = squared > 0 ? extremes_.nearest / squared : 1;
    const double weight = half_power_ == 0.5 ? std::sqrt(nearness) : raised(nearness, half_power_);
    weights_ += fixed(weight);
    weighted_ += fixed(weight * part);
  }

  ONEPATH_INLINE double operator[](Statistic statistic) const {
    const double mean = static_cast<double>(parts_) * 0x1p-62;
    switch (statistic) {
      case Statistic::min: return extremes_.least;
      case Statistic::max: return extremes_.most;
      case Statistic::mean: return extremes_.least + range_ * mean;
      case Statistic::count: return static_cast<double>(extremes_.count);
      case Statistic::idw:
        return extremes_.least +
               range_ * (static_cast<double>(weighted_) / static_cast<double>(weights_));
      default:
        return range_ *
               std::sqrt(std::max(static_cast<double>(squares_) * 0x1p-62 - mean * mean, 0.0));
    }
  }

 private:
  ONEPATH_INLINE std::int64_t fixed(double term) const {
    return static_cast<std::int64_t>(term * unit_);
  }

  Extremes extremes_;
  double range_;
  double per_range_;
  double unit_;
  double half_power_;
  bool weighs_;
  std::int64_t parts_ = 0;
  std::int64_t squares_ = 0;
  std::int64_t weights_ = 0;
  std::int64_t weighted_ = 0;
};

bool asks_for(const Summary& summary, Statistic statistic) {
  const Statistic* end = summary.statistics + summary.bands;
  return std::find(summary.statistics, end, statistic) != end;
}

void summarize(const Run& run, Summary summary, Bins bins, Lattice lattice, Layer layer) {
  const std::int64_t reach = summary.reach(lattice.x.cell);
  const double limit = summary.is_binned ? infinity : squared_limit(summary.radius);
  const bool weighs = asks_for(summary, Statistic::idw);
  const bool needs_sums =
      weighs || asks_for(summary, Statistic::mean) || asks_for(summary, Statistic::stdev);
  for_each_cell(run, layer.block, [=] ONEPATH_SHARED(std::int64_t x, std::int64_t y) {
    const Disc disc{bins, reach, limit, x, y, lattice.x.centre_of(x), lattice.y.centre_of(y)};
    double* values = layer.at(layer.block.index(x, y));
    Extremes extremes;
    disc.visit(extremes);
    if (extremes.count == 0) {
      for (std::size_t band = 0; band < layer.bands; ++band) values[band] = missing;
      return;
    }
    Sums sums(extremes, weighs, summary.power);
    if (needs_sums) disc.visit(sums);
    for (std::size_t band = 0; band < layer.bands; ++band) {
      values[band] = sums[summary.statistics[band]];
    }
  });
}

}  // namespace

std::size_t Summary::scratch_bytes(std::size_t points, std::size_t cells) const {
  return points * (sizeof(Slot) + sizeof(Sample)) + fold_scratch_bytes<std::uint32_t>(cells) +
         cells * (sizeof(std::uint32_t) + bands * sizeof(double));
}

Layer Summary::of(const Run& run, const Buffer& column, const Lattice& lattice, const Block& block,
                  const Block& cover) const {
  const Bins bins = sort_into_bins(run, points::ScaledColumn(column), lattice,
                                   block.grown(reach(lattice.x.cell)), cover);
  const Layer layer{run.scratch<double>(block.size() * bands), block, bands};
  summarize(run, *this, bins, lattice, layer);
  return layer;
}

}  // namespace onepath::terrain

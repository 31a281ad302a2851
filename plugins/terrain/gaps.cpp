#include "gaps.hpp"

namespace onepath::terrain {
namespace {

// The nearest sources so far, in order.
struct Nearest {
  static constexpr int wanted = 8;

  ONEPATH_INLINE std::int64_t worst() const {
    return count < wanted ? INT64_MAX : squared[wanted - 1];
  }

  ONEPATH_INLINE bool is_before(std::int64_t distance, std::uint32_t cell, int place) const {
    return distance < squared[place] || (distance == squared[place] && cell < cells[place]);
  }

  ONEPATH_INLINE void offer(std::int64_t distance, std::uint32_t cell) {
    if (count == wanted && !is_before(distance, cell, wanted - 1)) return;
    count = count < wanted ? count + 1 : wanted;
    int place = count - 1;
    for (; place > 0 && is_before(distance, cell, place - 1); --place) {
      squared[place] = squared[place - 1];
      cells[place] = cells[place - 1];
    }
    squared[place] = distance;
    cells[place] = cell;
  }

  std::int64_t squared[wanted] = {};  // distances
  std::uint32_t cells[wanted] = {};
  int count = 0;
};

struct Step {
  ONEPATH_INLINE int squared() const { return x * x + y * y; }

  std::int16_t x;
  std::int16_t y;
};

// The steps to all cells within a radius, in the order of `Nearest`.
struct Spiral {
  static constexpr std::int16_t radius = 12;
  static constexpr std::size_t length = 440;

  Spiral() {
    std::size_t count = 0;
    for (std::int16_t y = -radius; y <= radius; ++y) {
      for (std::int16_t x = -radius; x <= radius; ++x) {
        const Step step{x, y};
        if (step.squared() > 0 && step.squared() <= radius * radius) steps[count++] = step;
      }
    }
    std::stable_sort(steps, steps + length,
                     [](Step a, Step b) { return a.squared() < b.squared(); });
  }

  Step steps[length];
};

const Step* spiral_in_scratch(const Run& run) {
  static const Spiral once;
  const Spiral spiral = once;
  Step* steps = run.scratch<Step>(Spiral::length);
  for_each(run, Spiral::length, [=] ONEPATH_SHARED(std::size_t i) { steps[i] = spiral.steps[i]; });
  return steps;
}

// The quick way, which is enough in a small gap.
ONEPATH_INLINE bool search_spiral(const Sources& sources, const Step* spiral, std::int64_t x,
                                  std::int64_t y, Nearest& nearest) {
  const Block all{{0, sources.last_column + 1}, {0, sources.last_row + 1}};
  int count = 0;
  for (const Step* step = spiral; step < spiral + Spiral::length; ++step) {
    if (!all.has(x + step->x, y + step->y)) continue;
    const std::size_t cell = all.index(x + step->x, y + step->y);
    nearest.squared[count] = step->squared();
    nearest.cells[count] = static_cast<std::uint32_t>(cell);
    count += sources.nodes[cell];
    if (count < Nearest::wanted) continue;
    nearest.count = count;
    return true;
  }
  return false;
}

// A depth-first walk through the pyramid that takes the child nearest to a cell first. That order
// follows from a node's place, so the walk needs no stack.
class PyramidWalk {
 public:
  ONEPATH_INLINE PyramidWalk(const Sources& sources, std::int64_t x, std::int64_t y)
      : sources_(&sources), x_(x), y_(y), level_(sources.top) {}

  ONEPATH_INLINE void search(Nearest& nearest) {
    while (true) {
      const std::int64_t dx = gap(x_, column_);
      const std::int64_t dy = gap(y_, row_);
      const std::int64_t squared = dx * dx + dy * dy;
      if (squared <= nearest.worst() && sources_->has(level_, column_, row_)) {
        if (level_ > 0) {
          descend();
          continue;
        }
        nearest.offer(squared,
                      static_cast<std::uint32_t>(row_ * (sources_->last_column + 1) + column_));
      }
      if (!advance()) return;
    }
  }

 private:
  ONEPATH_INLINE std::int64_t gap(std::int64_t place, std::int64_t node) const {
    return place - Span{node << level_, (node + 1) << level_}.nearest(place);
  }

  // Of a node and its sibling along one axis.
  ONEPATH_INLINE std::int64_t nearer(std::int64_t place, std::int64_t node) const {
    return (node & ~std::int64_t{1}) | (place >= (node | 1) << level_ ? 1 : 0);
  }

  ONEPATH_INLINE void descend() {
    --level_;
    column_ = nearer(x_, 2 * column_);
    row_ = nearer(y_, 2 * row_);
  }

  // To the next sibling, or else to that of an ancestor.
  ONEPATH_INLINE bool advance() {
    for (; level_ < sources_->top; ++level_, column_ >>= 1, row_ >>= 1) {
      const bool starts_row = column_ == nearer(x_, column_);
      if (!starts_row && row_ != nearer(y_, row_)) continue;
      column_ ^= 1;
      if (!starts_row) row_ ^= 1;
      return true;
    }
    return false;
  }

  const Sources* sources_;
  std::int64_t x_;
  std::int64_t y_;
  int level_;
  std::int64_t column_ = 0;
  std::int64_t row_ = 0;
};

Block level_of(const Sources& sources, int level) {
  return {{0, (sources.last_column >> level) + 1}, {0, (sources.last_row >> level) + 1}};
}

void mark_sources(const Run& run, Layer layer, Sources sources, std::uint8_t* nodes) {
  for_each(run, layer.block.size(), [=] ONEPATH_SHARED(std::size_t cell) {
    nodes[cell] = std::isnan(*layer.at(cell)) ? 0 : 1;
  });
  for (int below = 0; below < sources.top; ++below) {
    const Block block = level_of(sources, below + 1);
    std::uint8_t* level = nodes + sources.starts[below + 1];
    for_each_cell(run, block, [=] ONEPATH_SHARED(std::int64_t x, std::int64_t y) {
      level[block.index(x, y)] =
          sources.has(below, 2 * x, 2 * y) || sources.has(below, 2 * x + 1, 2 * y) ||
          sources.has(below, 2 * x, 2 * y + 1) || sources.has(below, 2 * x + 1, 2 * y + 1);
    });
  }
}

ONEPATH_INLINE double window_mean(const Layer& layer, const Sources& sources, std::size_t band,
                                  std::int64_t x, std::int64_t y, std::int64_t radius) {
  const Block& block = layer.block;
  double sum = 0;
  double weights = 0;
  for (auto row = block.y.nearest(y - radius); row <= block.y.nearest(y + radius); ++row) {
    for (auto at = block.x.nearest(x - radius); at <= block.x.nearest(x + radius); ++at) {
      const std::size_t cell = block.index(at, row);
      if (sources.nodes[cell] == 0) continue;
      const std::int64_t across = std::max(at - x, x - at);
      const double weight = 1 / static_cast<double>(std::max(across, std::max(row - y, y - row)));
      sum += weight * layer.at(cell)[band];
      weights += weight;
    }
  }
  return sum / weights;  // NaN without a source
}

}  // namespace

Sources Sources::of(const Run& run, const Layer& layer) {
  Sources sources{.last_column = layer.block.x.count() - 1, .last_row = layer.block.y.count() - 1};
  for (; level_of(sources, sources.top).size() > 1; ++sources.top) {
    const auto size = static_cast<std::int64_t>(level_of(sources, sources.top).size());
    sources.starts[sources.top + 1] = sources.starts[sources.top] + size;
  }
  auto* nodes = run.scratch<std::uint8_t>(sources.starts[sources.top] + 1);
  sources.nodes = nodes;
  mark_sources(run, layer, sources, nodes);
  return sources;
}

void fill_from_window(const Run& run, Layer layer, Sources sources, Block wanted,
                      std::int64_t radius) {
  for_each_cell(run, wanted, [=] ONEPATH_SHARED(std::int64_t x, std::int64_t y) {
    double* values = layer.at(layer.block.index(x, y));
    if (!std::isnan(*values)) return;
    for (std::size_t band = 0; band < layer.bands; ++band) {
      values[band] = window_mean(layer, sources, band, x, y, radius);
    }
  });
}

void fill_from_nearest(const Run& run, Layer layer, Sources sources, Block wanted,
                       float* distances) {
  const Step* spiral = spiral_in_scratch(run);
  for_each_cell(run, wanted, [=] ONEPATH_SHARED(std::int64_t column, std::int64_t row) {
    const std::size_t cell = layer.block.index(column, row);
    if (!std::isnan(*layer.at(cell)) || !sources.has(sources.top, 0, 0)) return;
    const std::int64_t x = column - layer.block.x.first;
    const std::int64_t y = row - layer.block.y.first;
    Nearest nearest;
    if (!search_spiral(sources, spiral, x, y, nearest)) PyramidWalk(sources, x, y).search(nearest);
    for (std::size_t band = 0; band < layer.bands; ++band) {
      double sum = 0;
      for (int i = 0; i < nearest.count; ++i) sum += layer.at(nearest.cells[i])[band];
      layer.at(cell)[band] = sum / nearest.count;
    }
    if (distances == nullptr) return;
    distances[cell] = std::sqrt(static_cast<float>(nearest.squared[nearest.count - 1]));
  });
}

}  // namespace onepath::terrain

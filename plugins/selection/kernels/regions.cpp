#include "kernels/regions.hpp"

#include <cstring>

namespace onepath::selection {
namespace {

// As much as a kernel's arguments are sure to hold.
struct Parcel {
  std::array<std::uint32_t, 960> words;
};

// Copies a table to the backend's memory inside kernel arguments, which takes no transfer.
const void* send_words(const Run& run, const void* table, std::size_t count) {
  auto* copy = run.scratch<std::uint32_t>(count);
  Parcel parcel{};
  for (std::size_t done = 0; done < count; done += parcel.words.size()) {
    const std::size_t words = std::min(parcel.words.size(), count - done);
    std::memcpy(parcel.words.data(), static_cast<const std::byte*>(table) + done * 4, words * 4);
    for_each(run, words,
             [=] ONEPATH_SHARED(std::size_t i) { memcpy(copy + done + i, &parcel.words[i], 4); });
  }
  return copy;
}

template <class T>
const T* send(const Run& run, const std::vector<T>& table) {
  static_assert(sizeof(T) % 4 == 0);
  return static_cast<const T*>(send_words(run, table.data(), table.size() * sizeof(T) / 4));
}

enum class Cover : std::uint8_t { none, all, some };

struct Bands {
  Slices columns;
  Slices bands;
  const Edge* edges;
  const std::uint32_t* starts;
  const std::uint32_t* members;

  // Counts, for each polygon, the edges that a ray to the right crosses.
  ONEPATH_SHARED bool contains(double x, double y, std::uint32_t band) const {
    bool is_inside = false;
    std::uint64_t polygon = 0;
    for (std::uint32_t i = starts[band]; i < starts[band + 1]; ++i) {
      const Edge& edge = edges[members[i]];
      if (edge.polygon != polygon && is_inside) return true;
      polygon = edge.polygon;
      if (y < edge.y0 || y > edge.y1) continue;
      const double left = (edge.x1 - edge.x0) * (y - edge.y0) - (edge.y1 - edge.y0) * (x - edge.x0);
      if (left == 0 && x >= std::min(edge.x0, edge.x1) && x <= std::max(edge.x0, edge.x1))
        return true;
      is_inside ^= left > 0 && y < edge.y1;
    }
    return is_inside;
  }

  // A cell that no edge's box touches is wholly inside or outside.
  ONEPATH_SHARED Cover cover_of(std::uint32_t column, std::uint32_t band) const {
    for (std::uint32_t i = starts[band]; i < starts[band + 1]; ++i) {
      const Edge& edge = edges[members[i]];
      if (columns.of(std::min(edge.x0, edge.x1)) <= column &&
          column <= columns.of(std::max(edge.x0, edge.x1)))
        return Cover::some;
    }
    const double x = columns.middle(column);
    const double y = bands.middle(band);
    if (columns.of(x) != column || bands.of(y) != band) return Cover::some;  // thinner than a bit
    return contains(x, y, band) ? Cover::all : Cover::none;
  }
};

}  // namespace

const bool* mark_in_box(const Run& run, const Box& box, int axes, bool outside) {
  const std::size_t count = points::count(run.input());
  const Coordinates coordinates(run.input(), axes);
  bool* marks = run.scratch<bool>(count);
  for_each(run, count, [=] ONEPATH_SHARED(std::size_t row) {
    bool is_inside = true;
    for (int axis = 0; axis < axes; ++axis) {
      const double value = coordinates.value(axis, row);
      is_inside &= value >= box.low[axis] && value <= box.high[axis];
    }
    marks[row] = is_inside != outside;
  });
  return marks;
}

const bool* mark_in_outline(const Run& run, const Outline& outline, bool outside) {
  const Bands index{outline.columns, outline.bands, send(run, outline.edges),
                    send(run, outline.band_starts), send(run, outline.band_edges)};
  const std::size_t width = index.columns.count;
  auto* covers = run.scratch<Cover>(width * index.bands.count);
  for_each(run, width * index.bands.count, [=] ONEPATH_SHARED(std::size_t cell) {
    covers[cell] = index.cover_of(cell % width, cell / width);
  });

  const std::size_t count = points::count(run.input());
  const Coordinates coordinates(run.input(), 2);
  const Box box = outline.box;
  bool* marks = run.scratch<bool>(count);
  for_each(run, count, [=] ONEPATH_SHARED(std::size_t row) {
    const double x = coordinates.value(0, row);
    const double y = coordinates.value(1, row);
    bool is_inside = x >= box.low[0] && x <= box.high[0] && y >= box.low[1] && y <= box.high[1];
    if (is_inside) {
      const std::uint32_t band = index.bands.of(y);
      const Cover cover = covers[band * width + index.columns.of(x)];
      is_inside = cover == Cover::some ? index.contains(x, y, band) : cover == Cover::all;
    }
    marks[row] = is_inside != outside;
  });
  return marks;
}

}  // namespace onepath::selection

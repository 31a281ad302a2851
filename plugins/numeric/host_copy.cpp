#include "numeric/host_copy.hpp"

#include <onepath/sdk/for_each.hpp>

#include <array>
#include <numeric>

namespace onepath::numeric {
namespace {

constexpr std::int64_t tile_elements = 1 << 14;

std::int64_t offset_of(const View& view, std::size_t axes, std::int64_t number) {
  std::int64_t offset = 0;
  for (std::size_t axis = axes; axis-- > 1; number /= view.shape[axis]) {
    offset += number % view.shape[axis] * view.strides[axis];
  }
  return axes == 0 ? 0 : offset + number * view.strides[0];
}

// As stacks of matrices, in which the target is fastest along a row. If the source is fastest along
// another axis, that one counts the rows.
std::array<View, 2> as_matrices(const View& from, const View& to) {
  std::vector<std::size_t> order(to.rank());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(),
                           [&](std::size_t axis) { return std::abs(to.strides[axis]); });
  std::array views{from.permuted(order), to.permuted(order)};
  coalesce(views);
  if (views[0].rank() == 1) return {views[0].with_new_axis(0), views[1].with_new_axis(0)};
  const Shape& strides = views[0].strides;
  const auto fastest = std::ranges::min_element(
      strides.begin(), strides.end() - 1, {}, [](std::int64_t stride) { return std::abs(stride); });
  const std::size_t rank = strides.size();
  order = order_ending_with({static_cast<std::size_t>(fastest - strides.begin()), rank - 1}, rank);
  return {views[0].permuted(order), views[1].permuted(order)};
}

}  // namespace

void copy_on_host(const Run& run, const View& from, const View& to) {
  if (to.size() == 0) return;
  const std::array views = as_matrices(from, to);
  const View& source = views[0];
  const View& target = views[1];
  const std::size_t down = source.rank() - 2;
  const std::size_t across = down + 1;
  const std::int64_t rows = source.shape[down];
  const std::int64_t columns = source.shape[across];
  // A transposition goes in strips so narrow that their lines stay in the cache, whatever sets
  // those fall into.
  const bool transposes = source.strides[down] != 0 &&
                          std::abs(source.strides[down]) < std::abs(source.strides[across]);
  const std::int64_t width = std::min(columns, transposes && rows > 8 ? 32 : tile_elements);
  const std::int64_t height = std::min(rows, tile_elements / width);
  const std::int64_t tiles_across = (columns + width - 1) / width;
  const std::int64_t tiles_each = tiles_across * ((rows + height - 1) / height);
  const std::int64_t tiles = static_cast<std::int64_t>(to.size()) / (rows * columns) * tiles_each;
  const Converter convert = converter(from.dtype, to.dtype);

  const auto copy_tile = [&](std::int64_t tile) {
    const std::int64_t top = tile % tiles_each / tiles_across * height;
    const std::int64_t left = tile % tiles_across * width;
    const auto corner = [&](const View& view) {
      return view.data() + offset_of(view, down, tile / tiles_each) + top * view.strides[down] +
             left * view.strides[across];
    };
    const std::byte* in = corner(source);
    std::byte* out = corner(target);
    std::pair lines(down, std::min(height, rows - top));
    std::pair along(across, std::min(width, columns - left));
    if (along.second < 8 && lines.second > along.second) std::swap(lines, along);
    for (std::int64_t line = 0; line < lines.second; ++line) {
      convert(in + line * source.strides[lines.first], source.strides[along.first],
              out + line * target.strides[lines.first], target.strides[along.first], along.second);
    }
  };
  const std::int64_t share = 4 * tile_elements / (width * height);
  run.parallel_for(blocks_of(tiles, share), [&](std::size_t number) {
    const std::int64_t first = static_cast<std::int64_t>(number) * share;
    for (std::int64_t tile = first; tile < std::min(tiles, first + share); ++tile) copy_tile(tile);
  });
}

Gatherer::Gatherer(View view, onepath_dtype dtype)
    : view_(std::move(view)),
      item_size_(static_cast<std::int64_t>(size_of(dtype))),
      convert_(converter(view_.dtype, dtype)) {
  coalesce({&view_, 1});
  if (view_.rank() == 1) view_ = view_.with_new_axis(0);
}

void Gatherer::gather(std::size_t first, std::size_t count, void* out) const {
  const std::size_t down = view_.rank() - 2;
  const std::int64_t width = view_.shape.back();
  const std::int64_t step = view_.strides.back();
  auto* to = static_cast<std::byte*>(out);
  const auto end = static_cast<std::int64_t>(first + count);
  for (auto place = static_cast<std::int64_t>(first); place < end;) {
    const std::int64_t row = place / width;
    const std::int64_t column = place % width;
    const std::byte* from = view_.data() + offset_of(view_, down + 1, row) + column * step;
    // Short rows, such as a pixel's channels, go many at once, a column at a time.
    const std::int64_t rows =
        width < 8 && column == 0
            ? std::min((end - place) / width, view_.shape[down] - row % view_.shape[down])
            : 0;
    const std::int64_t taken = rows > 0 ? rows * width : std::min(width - column, end - place);
    if (rows == 0) convert_(from, step, to, item_size_, taken);
    for (std::int64_t i = 0; rows > 0 && i < width; ++i) {
      convert_(from + i * step, view_.strides[down], to + i * item_size_, width * item_size_, rows);
    }
    place += taken;
    to += taken * item_size_;
  }
}

}  // namespace onepath::numeric

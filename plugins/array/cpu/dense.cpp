// Copies, products and LAPACK's decompositions on the CPU.
#include <cmath>
#include <onepath/sdk/for_each.hpp>

#include "cpu/openblas.hpp"
#include "numeric/host_copy.hpp"

namespace onepath::array {
namespace {

struct Tile {
  std::int64_t height;
  std::int64_t width;
};

// OpenBLAS packs both operands anew for each tile, so tiles are as large as sharing them allows.
Tile tile_of(std::int64_t rows, std::int64_t columns, std::int64_t depth) {
  const double area = static_cast<double>(rows) * static_cast<double>(columns);
  const double least = 2e5 / static_cast<double>(depth);
  const double wanted = std::max(least, std::min(area / 32, 512.0 * 1024));
  const auto cut = [](std::int64_t extent, double side) {
    const auto pieces = std::max<std::int64_t>(std::llround(static_cast<double>(extent) / side), 1);
    return std::min(extent, static_cast<std::int64_t>(blocks_of(extent, 16 * pieces) * 16));
  };
  const double side = std::max(std::sqrt(wanted), 64.0);
  const std::int64_t width = cut(columns, std::max(side, wanted / static_cast<double>(rows)));
  return {cut(rows, std::max(wanted / static_cast<double>(width), 64.0)), width};
}

double cubed_size(const View& stack) {
  const auto columns = static_cast<double>(stack.shape[1]);
  return 10 * columns * columns * static_cast<double>(stack.shape[2]);
}

View column_major(const View& stack, std::int64_t number) {
  return stack.at(0, number).transposed();
}

}  // namespace

void load(Library /*library*/) {}  // only a device's are loaded ahead

void copy(const Run& run, const View& from, const View& to) {
  numeric::copy_on_host(run, from, to);
}

void multiply(const Run& run, const View& a, const View& b, const View& c, bool /*allows_tf32*/) {
  const std::int64_t rows = c.shape[1];
  const std::int64_t columns = c.shape[2];
  const Tile tile = tile_of(rows, columns, a.shape[2]);
  const auto across = static_cast<std::int64_t>(blocks_of(columns, tile.width));
  const auto each = across * static_cast<std::int64_t>(blocks_of(rows, tile.height));
  const double operations =
      2 * static_cast<double>(tile.height * tile.width) * static_cast<double>(a.shape[2]);
  openblas::for_each_matrix(run, c.shape[0] * each, operations, false, [&](std::int64_t number) {
    const std::int64_t matrix = number / each;
    const std::int64_t top = number % each / across * tile.height;
    const std::int64_t left = number % across * tile.width;
    const std::int64_t height = std::min(tile.height, rows - top);
    const std::int64_t width = std::min(tile.width, columns - left);
    openblas::multiply(a.at(0, matrix).narrowed(0, top, height),
                       b.at(0, matrix).narrowed(1, left, width),
                       c.at(0, matrix).narrowed(0, top, height).narrowed(1, left, width));
  });
}

void factor_cholesky(const Run& run, const View& stack, std::int32_t* statuses) {
  openblas::for_each_matrix(run, stack.shape[0], cubed_size(stack), false, [&](std::int64_t i) {
    statuses[i] = openblas::factor_cholesky(column_major(stack, i));
  });
}

void find_eigenvalues(const Run& run, const View& stack, const View& values, bool gives_vectors,
                      std::int32_t* statuses) {
  openblas::for_each_matrix(run, stack.shape[0], cubed_size(stack), false, [&](std::int64_t i) {
    statuses[i] =
        openblas::find_eigenvalues(column_major(stack, i), values.at(0, i).data(), gives_vectors);
  });
}

void find_singular_values(const Run& run, const View& stack, const View& values,
                          const SingularVectors* vectors, std::int32_t* statuses) {
  openblas::for_each_matrix(run, stack.shape[0], cubed_size(stack), false, [&](std::int64_t i) {
    const View a = column_major(stack, i);
    void* found = values.at(0, i).data();
    if (vectors == nullptr) {
      statuses[i] = openblas::find_singular_values(a, found, nullptr, nullptr);
      return;
    }
    const View u = column_major(vectors->u, i);
    const View vh = column_major(vectors->vh, i);
    statuses[i] = openblas::find_singular_values(a, found, &u, &vh);
  });
}

}  // namespace onepath::array

// Writes Matrix Market files: a dense matrix as an array, and a sparse one as coordinates.
#include "array_io/payload.hpp"
#include "array_io/printing.hpp"
#include "array_io/stored_types.hpp"
#include "mtx/header.hpp"

namespace onepath::array {
namespace {

constexpr const char* market_name = "Matrix Market";

std::string market_header(bool is_sparse, const Shape& shape, const numeric::View& values) {
  return codec::mtx::make_header({.is_sparse = is_sparse,
                                  .type = stored_type_of(values.dtype),
                                  .rows = static_cast<std::size_t>(shape[0]),
                                  .columns = static_cast<std::size_t>(shape[1]),
                                  .entries = values.size()});
}

void write_array(const Run& run, const numeric::View& matrix) {
  const auto print = [&](std::string& out, std::size_t first, std::size_t end) {
    for (auto item = static_cast<std::int64_t>(first); std::cmp_less(item, end); ++item) {
      const auto [column, row] = std::div(item, matrix.shape[0]);
      print_element(out, matrix.data() + row * matrix.strides[0] + column * matrix.strides[1],
                    matrix.dtype, ComplexStyle::two_words);
      out += '\n';
    }
  };
  write_text(run, market_header(false, matrix.shape, matrix), matrix.size(), print);
}

void write_coordinates(const Run& run, const SparseView& matrix) {
  const std::span starts(matrix.indptr.as<const std::int32_t>(), matrix.indptr.size());
  const auto print = [&](std::string& out, std::size_t first, std::size_t end) {
    auto next = std::ranges::upper_bound(starts, static_cast<std::int32_t>(first));
    for (std::size_t entry = first; entry < end; ++entry) {
      while (std::cmp_less_equal(*next, entry)) ++next;
      std::int64_t places[] = {next - starts.begin(), matrix.indices.as<std::int32_t>()[entry] + 1};
      if (matrix.by_column) std::swap(places[0], places[1]);
      for (const std::int64_t place : places) (out += std::to_string(place)) += ' ';
      print_element(out, matrix.values.data() + entry * size_of(matrix.values.dtype),
                    matrix.values.dtype, ComplexStyle::two_words);
      out += '\n';
    }
  };
  write_text(run, market_header(true, matrix.shape, matrix.values), matrix.values.size(), print);
}

}  // namespace

void check_mtx(const Call&, const Payload& payload) {
  if (payload.sparse) return;
  require_one_array(payload, market_name);
  as_matrix(payload.arrays[0].view, market_name);
}

void write_mtx(const Run& run, const Payload& payload) {
  if (payload.sparse) return write_coordinates(run, *payload.sparse);
  write_array(run, as_matrix(payload.arrays[0].view, market_name));
}

}  // namespace onepath::array

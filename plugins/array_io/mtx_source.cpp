// Reads Matrix Market files: an array as a dense matrix, and coordinates as CSR.
#include <onepath/sdk/array.hpp>

#include "array_io/sparse_source.hpp"
#include "array_io/stored_types.hpp"
#include "mtx/entries.hpp"
#include "numeric/host_copy.hpp"

namespace onepath::array {
namespace {

namespace mtx = codec::mtx;

class DenseMarket : public Source {
 public:
  DenseMarket(codec::TextFile text, const mtx::Header& header)
      : text_(std::move(text)),
        header_(header),
        stored_(numeric::View::dense(nullptr, dtype_of_stored(header.type),
                                     shape_of({header.columns, header.rows}))) {}

  void plan(const Plan& plan) const override {
    const onepath_dtype dtype = wanted_dtype(plan, stored_.dtype);
    add_buffer(plan, data_buffer, dtype, stored_.transposed().shape, 2);
    if (dtype != stored_.dtype) plan.reserve_scratch(stored_.bytes());
    plan.count_items(stored_.size());
    plan.estimate("cpu", static_cast<double>(text_.size()) * seconds_a_letter);
  }

  void load(const Run& run) const override {
    const numeric::View target = planned_buffer(run, data_buffer, wanted_dtype(run, stored_.dtype),
                                                stored_.transposed().shape, 2);
    if (target.base == nullptr) return;
    const bool converts = target.dtype != stored_.dtype;
    numeric::View parsed = stored_;
    parsed.base = converts ? run.scratch<std::byte>(stored_.bytes()) : target.data();
    mtx::read_dense(text_, header_, parsed.data(), run.codec_threads());
    if (converts) numeric::copy_on_host(run, parsed, target);
  }

 private:
  codec::TextFile text_;
  mtx::Header header_;
  numeric::View stored_;  // a row for each of the matrix's columns
};

class SparseMarket : public SparseSource {
 public:
  SparseMarket(codec::TextFile text, const mtx::Header& header)
      : text_(std::move(text)), header_(header) {
    layout = {.rows = header.rows,
              .columns = header.columns,
              .dtype = dtype_of_stored(header.type),
              .most_entries = mtx::most_entries(header),
              .scratch_an_entry = 2 * sizeof(std::int32_t) + header.type.size,
              .seconds = static_cast<double>(text_.size()) * seconds_a_letter};
  }

 private:
  void fill(const Run& run, const CompressedLines& matrix) const override {
    const std::size_t most = layout.most_entries;
    const mtx::Triplets triplets{run.scratch<std::int32_t>(most), run.scratch<std::int32_t>(most),
                                 run.scratch<std::byte>(most * header_.type.size)};
    const std::size_t count = mtx::read_sparse(text_, header_, triplets, run.codec_threads());
    group_by_line({{triplets.rows, count}, triplets.columns, triplets.values}, matrix);
  }

  codec::TextFile text_;
  mtx::Header header_;
};

}  // namespace

std::unique_ptr<Source> open_mtx(const Call&, const codec::InputFile& file) {
  codec::TextFile text(file);
  const mtx::Header header = mtx::read_header(text);
  if (header.is_sparse) return std::make_unique<SparseMarket>(std::move(text), header);
  return std::make_unique<DenseMarket>(std::move(text), header);
}

}  // namespace onepath::array

// A NumPy matrix with a row for each point, or a vector of records, as a table.
#include "files/encoding.hpp"
#include "files/fail.hpp"
#include "npy/header.hpp"
#include "npy/literals.hpp"
#include "point_io/tables/column_names.hpp"
#include "point_io/tables/dense_values.hpp"
#include "records/table.hpp"
#include "text/lines.hpp"

namespace onepath::points {
namespace {

namespace npy = codec::npy;

bool holds_real_numbers(const npy::Field& field) {
  const std::string_view code = field.description;
  const std::size_t kind = code.find_first_not_of("<>|=");
  return code.find_first_of("biuf") == kind && code.size() == kind + 2;
}

class NpySource : public TableSource {
 public:
  NpySource(const Call& call, const codec::InputFile& file) {
    codec::FileStream stream(file);
    const npy::Header header = npy::read_header(stream);
    stream.require(header.data_bytes());
    format = "NumPy";
    start_ = header.data_offset;
    header.has_records ? add_fields(header) : add_matrix(header);
    if (!name_as_told(call, fields_.size(), columns) && !header.has_records) name_by_place(columns);
    settle_names(*this, columns_remedy);
  }

  Loaded load(const codec::InputFile& file, const ColumnMemory& memory_for,
              const codec::ParallelFor& parallel_for) const override {
    codec::RecordTable table{start_, rows, record_size_};
    std::vector<std::pair<codec::Bytes, std::byte*>> halves;  // as stored, and their column
    for (const SourceColumn& column : columns) {
      const npy::Field& field = fields_[column.place];
      const std::size_t size = field.type().size;
      std::byte* to = memory_for(column);
      if (to == nullptr) continue;
      if (field.type() == codec::float16) {
        to = halves.emplace_back(codec::Bytes(rows * column.width * size), to).first.data();
      }
      const codec::RecordTable::Field wanted{is_by_columns_ ? 0 : field.offset, size, column.width,
                                             field.is_big_endian(), to};
      if (is_by_columns_) {
        read_records(file, {start_ + field.offset * rows, rows, size, {wanted}}, parallel_for);
      } else {
        table.fields.push_back(wanted);
      }
    }
    read_records(file, table, parallel_for);
    for (const auto& [stored, to] : halves) {
      convert_dense(stored.data(), ONEPATH_FLOAT16, to, ONEPATH_FLOAT32, stored.size() / 2);
    }
    return {rows};
  }

 private:
  [[noreturn]] static void refuse_shape(const npy::Header& header) {
    codec::fail("the array's shape is {}; points need a row each, with x, y and z, as in (N, 3)",
                npy::tuple_literal(header.shape));
  }

  void add(const npy::Field& field, std::size_t width = 1) {
    onepath_dtype dtype = numeric::dtype_of_stored(field.type());
    if (dtype == ONEPATH_FLOAT16) dtype = ONEPATH_FLOAT32;
    if (dtype == ONEPATH_BOOL8) dtype = ONEPATH_UINT8;
    columns.push_back({field.name, dtype, fields_.size(), width});
    fields_.push_back(field);
  }

  void add_matrix(const npy::Header& header) {
    if (header.shape.size() != 2 || header.shape[1] < 3) refuse_shape(header);
    if (header.shape[1] > limits::columns.value()) {
      codec::fail("points need a row each, as in (N, 3), and the array's shape {} has {}",
                  npy::tuple_literal(header.shape), limits::columns.refusal());
    }
    npy::Field field = header.fields[0];
    if (field.type().kind == codec::NumberType::complex) codec::fail("the array is complex");
    rows = header.shape[0];
    record_size_ = header.shape[1] * header.item_size;
    is_by_columns_ = header.fortran_order;
    for (; field.offset < record_size_; field.offset += header.item_size) add(field);
    if (rows == 3 && header.shape[1] > 16) {
      warnings.emplace_back(
          "the array was read as 3 points; if its rows are x, y and z, transpose it");
    }
  }

  void add_fields(const npy::Header& header) {
    if (header.shape.size() != 1) refuse_shape(header);
    rows = header.shape[0];
    record_size_ = header.item_size;
    for (const npy::Field& field : header.fields) {
      std::size_t width = 1;
      for (const std::size_t extent : field.shape) width *= extent;
      if (!holds_real_numbers(field) || width == 0) {
        left_out.push_back("the field " + codec::excerpt(field.name));
      } else if (width == 3 && codec::lower_case(field.name) == "xyz") {
        for (std::size_t axis = 0; axis < 3; ++axis) {
          add({axis_names[axis], field.description, {}, field.offset + axis * field.type().size});
        }
      } else {
        add(field, width);
      }
    }
  }

  std::vector<npy::Field> fields_;
  std::uint64_t start_ = 0;
  std::size_t record_size_ = 0;
  bool is_by_columns_ = false;
};

}  // namespace

std::unique_ptr<TableSource> open_npy(const Call& call, const codec::InputFile& file) {
  return std::make_unique<NpySource>(call, file);
}

}  // namespace onepath::points

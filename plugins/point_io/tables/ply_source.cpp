// The vertices of a PLY file, as a table.
#include <fmt/core.h>

#include "files/encoding.hpp"
#include "ply/vertices.hpp"
#include "point_io/tables/column_names.hpp"

namespace onepath::points {
namespace {

namespace ply = codec::ply;

class PlySource : public TableSource {
 public:
  explicit PlySource(const codec::InputFile& file) : header_(ply::read_header(file)) {
    const ply::Element& vertices = header_.vertices();
    format = "PLY";
    rows = vertices.count;
    is_text = header_.encoding == ply::Encoding::ascii;
    comments = header_.comments;
    for (std::size_t place = 0; place < vertices.properties.size(); ++place) {
      const auto& [name, type, length_type] = vertices.properties[place];
      length_type ? left_out.push_back("the list " + codec::excerpt(name))
                  : columns.push_back({name, numeric::dtype_of_stored(type), place});
    }
    for (const ply::Element& other : header_.elements) {
      if (&other == &vertices || other.count == 0) continue;
      left_out.push_back(fmt::format("{} of {}", other.count, codec::excerpt(other.name)));
      has_later_elements_ |= &other > &vertices;
    }
    settle_names(*this, "");
    if (is_text) keep_all_digits(header_.elements[&vertices - header_.elements.data()]);
  }

  Loaded load(const codec::InputFile& file, const ColumnMemory& memory_for,
              const codec::ParallelFor& parallel_for) const override {
    std::vector<std::byte*> targets(header_.vertices().properties.size());
    for (const SourceColumn& column : columns) targets[column.place] = memory_for(column);
    const bool is_followed =
        (is_text ? ply::read_ascii : ply::read_binary)(file, header_, targets, parallel_for);
    if (!is_followed || has_later_elements_) return {rows};
    return {rows, {fmt::format("what follows the header's {} vertices was left out", rows)}};
  }

 private:
  // Programs declare "float" and then print map coordinates, which float32 rounds to half a metre.
  void keep_all_digits(ply::Element& vertices) {
    for (SourceColumn& axis : std::span(columns).first(3)) {
      if (axis.dtype != ONEPATH_FLOAT32) continue;
      axis.dtype = ONEPATH_FLOAT64;
      vertices.properties[axis.place].type = numeric::stored_type_of(axis.dtype);
    }
  }

  ply::Header header_;
  bool has_later_elements_ = false;
};

}  // namespace

std::unique_ptr<TableSource> open_ply(const codec::InputFile& file) {
  return std::make_unique<PlySource>(file);
}

}  // namespace onepath::points

// What the start of a PLY, text or .npy file says, and how its columns are then loaded.
#pragma once

#include <functional>
#include <memory>

#include "files/file.hpp"
#include "files/parallel_for.hpp"
#include "point_io/tables/table_cloud.hpp"

namespace onepath::points {

struct SourceColumn {
  std::string name;
  onepath_dtype dtype;
  std::size_t place;      // among the file's
  std::size_t width = 1;  // values a point
};

// Dense memory for one of the source's columns, whose type may differ from the one foreseen. Null
// if no step reads it.
using ColumnMemory = std::function<std::byte*(const SourceColumn& column)>;

class TableSource {
 public:
  struct Loaded {
    std::size_t rows;
    std::vector<std::string> warnings{};
  };

  TableSource() = default;
  TableSource(const TableSource&) = delete;
  TableSource& operator=(const TableSource&) = delete;
  virtual ~TableSource() = default;

  virtual Loaded load(const codec::InputFile& file, const ColumnMemory& memory_for,
                      const codec::ParallelFor& parallel_for) const = 0;

  std::string format;
  std::uint64_t file_size = 0;
  std::size_t rows = 0;  // at most
  std::vector<SourceColumn> columns;
  bool is_text = false;
  bool degrees = false;
  std::vector<std::string> comments;
  std::vector<std::string> left_out;  // each as a warning names it
  std::vector<std::string> warnings;
};

std::unique_ptr<TableSource> open_ply(const codec::InputFile& file);
std::unique_ptr<TableSource> open_npy(const Call& call, const codec::InputFile& file);
std::unique_ptr<TableSource> open_text(const Call& call, const codec::InputFile& file);

}  // namespace onepath::points

// How a cloud keeps what a PLY, text or .npy file held beyond its columns.
#pragma once

#include <onepath/sdk.hpp>

#include <array>
#include <string>
#include <vector>

#include <onepath/sdk/points.hpp>
#include "files/bytes.hpp"
#include "numeric/stored_types.hpp"

namespace onepath::points {

// Of a column that a step adds: its value for the points that were set aside.
inline constexpr const char* unplaced_attribute = "unplaced";
inline constexpr const char* table_column_attribute = "@table.column";  // its name, as it was read
inline constexpr const char* ply_comments_attribute = "@ply.comments";
inline constexpr const char* unplaced_attachment = "@table.unplaced";  // an UnplacedPoints

// Points with a NaN or infinite coordinate, which no step sees.
struct UnplacedPoints {
  struct Column {
    std::string name;
    onepath_dtype dtype;
    std::size_t width;
    codec::Bytes values;
  };

  std::vector<std::uint32_t> rows;  // in the file, rising
  std::vector<Column> columns;
};

}  // namespace onepath::points

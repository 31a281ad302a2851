// The `array` kind, in one of three forms. Which one a file holds is known only once it is probed.
//
// plain   One buffer, of any shape and strides. Operators name it "data". The attribute `columns`
//         may name the places along its last axis.
// bundle  Several such buffers, or none, each known by its name: the members of an archive, or,
//         if the attribute `records` counts its axes, the fields of an array of records.
// sparse  A matrix, with the attributes `shape` and `sparse`, which is "csr" or "csc".
//         Its dense buffers are "indptr" and "indices", of int32, and "values", as in SciPy. The
//         indices of a row (csr) or a column (csc) are in range and strictly ascending.
#pragma once

#include <onepath/sdk/value.hpp>

namespace onepath::array {

inline constexpr const char* kind = "array";
inline constexpr const char* data_buffer = "data";
inline constexpr const char* indptr_buffer = "indptr";
inline constexpr const char* indices_buffer = "indices";
inline constexpr const char* values_buffer = "values";

// As NumPy prints it.
inline std::string shape_text(const Shape& shape) {
  std::string text;
  for (const std::int64_t extent : shape) {
    text += (text.empty() ? "" : ", ") + std::to_string(extent);
  }
  return "(" + text + (shape.size() == 1 ? ",)" : ")");
}

inline bool is_sparse(const Value& array) {
  return array.attribute<std::string>("sparse").has_value();
}

// The name of a plain array's buffer. Throws for the other forms.
inline std::string plain_buffer(const Value& array) {
  if (is_sparse(array)) throw Error("the array is sparse; array.cast makes it dense");
  const std::vector<std::string> names = array.buffer_names();
  if (names.size() == 1) return names[0];
  if (names.empty()) throw Error("the input holds no array");
  std::string list;
  for (const std::string& name : names) list += (list.empty() ? "" : ", ") + name;
  throw Error("the input holds several arrays (" + list +
              "); choose one with the 'key' of array.read or array.select");
}

}  // namespace onepath::array

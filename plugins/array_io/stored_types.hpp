// Translates types and shapes between the SDK's terms and those of the codecs.
#pragma once

#include "files/number_type.hpp"
#include "numeric/view.hpp"

namespace onepath::array {

onepath_dtype dtype_of_stored(codec::NumberType type);
codec::NumberType stored_type_of(onepath_dtype dtype);

inline Shape shape_of(const std::vector<std::size_t>& extents) {
  return {extents.begin(), extents.end()};
}

inline std::vector<std::size_t> extents_of(const Shape& shape) {
  return {shape.begin(), shape.end()};
}

}  // namespace onepath::array

// Translates types and shapes between the SDK's terms and those of the codecs.
#pragma once

#include "numeric/stored_types.hpp"
#include "numeric/view.hpp"

namespace onepath::array {

using numeric::dtype_of_stored;
using numeric::stored_type_of;

inline Shape shape_of(const std::vector<std::size_t>& extents) {
  return {extents.begin(), extents.end()};
}

inline std::vector<std::size_t> extents_of(const Shape& shape) {
  return {shape.begin(), shape.end()};
}

}  // namespace onepath::array

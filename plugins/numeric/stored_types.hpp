// Translates element types between the SDK's terms and those of the codecs.
#pragma once

#include <onepath/sdk/dtype.hpp>

#include <string_view>

#include "files/number_type.hpp"

namespace onepath::numeric {

inline constexpr std::string_view kind_letters = "iuf--cb";  // in the order of a dtype's code

inline onepath_dtype dtype_of_stored(codec::NumberType type) {
  return static_cast<onepath_dtype>(kind_letters.find(type.kind) * 256 + type.size * 8);
}

inline codec::NumberType stored_type_of(onepath_dtype dtype) {
  return {static_cast<codec::NumberType::Kind>(kind_letters.at(dtype >> 8)), size_of(dtype)};
}

}  // namespace onepath::numeric

// The standard fields of a layered LAZ file as they were coded, for a writer that leaves them
// alone.
#pragma once

#include <cstdint>
#include <vector>

#include "las/bytes.hpp"

namespace onepath::las {

inline constexpr std::uint32_t usual_chunk_rows = 50'000;

// One for each chunk of the usual size. Empty for a file that has none such.
using CodedFields = std::vector<Bytes>;

}  // namespace onepath::las

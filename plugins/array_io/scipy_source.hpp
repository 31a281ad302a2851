// Reads the sparse matrices of scipy.sparse.save_npz.
#pragma once

#include "array_io/source.hpp"
#include "npz/reader.hpp"

namespace onepath::array {

// Null if the members are not those of such a matrix.
std::unique_ptr<Source> open_scipy_matrix(const codec::InputFile& file,
                                          const std::vector<codec::npz::Member>& members);

}  // namespace onepath::array

// Reads the entries of a Matrix Market file, and mirrors those of a symmetric one.
#pragma once

#include "files/parallel_for.hpp"
#include "mtx/header.hpp"

namespace onepath::codec::mtx {

// Column by column, in the header's type.
void read_dense(const TextFile& text, const Header& header, std::byte* values,
                const ParallelFor& parallel_for);

// Room for `most_entries`, with values of the header's type.
struct Triplets {
  std::int32_t* rows;
  std::int32_t* columns;
  std::byte* values;
};

inline std::size_t most_entries(const Header& header) {
  return header.entries * (header.symmetry == Symmetry::general ? 1 : 2);
}

// Gives their number. Places count from 0, and the matrix's must fit 32 bits.
std::size_t read_sparse(const TextFile& text, const Header& header, const Triplets& triplets,
                        const ParallelFor& parallel_for);

}  // namespace onepath::codec::mtx

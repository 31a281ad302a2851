// Reads the vertices of a PLY file into dense, little-endian columns.
#pragma once

#include "files/parallel_for.hpp"
#include "ply/header.hpp"

namespace onepath::codec::ply {

// One for each property of a vertex. That of a list is null, and others may be.
using Columns = std::span<std::byte* const>;

// These give whether anything follows the vertices.
bool read_ascii(const InputFile& file, const Header& header, Columns columns,
                const ParallelFor& parallel_for);
bool read_binary(const InputFile& file, const Header& header, Columns columns,
                 const ParallelFor& parallel_for);

}  // namespace onepath::codec::ply

// Fills one lane from another. `to` has `count` rows from its start.
#pragma once

#include "kernels/lane.hpp"

namespace onepath::selection {

void fill_zeros(const Run& run, Lane to, std::size_t count);

// `to` must hold every value of `from`, and have its scale and offset or be float64 without any.
void convert(const Run& run, Lane from, Lane to, std::size_t count);

// Between int32 lanes: the whole number nearest to `change` of each, which must fit.
void regrid(const Run& run, Lane from, Axis change, Lane to, std::size_t count);

// To a lane of integers: the whole number nearest to `factor` times each, which must fit.
void multiply(const Run& run, Lane from, double factor, Lane to, std::size_t count);

// From int32 to int64: `naming` of the index of each point's cell.
void label_cells(const Run& run, Lane from, Lattice lattice, Axis naming, Lane to,
                 std::size_t count);

// To int64. False if a value is not a whole number that fits. Needs `fault_scratch_bytes`.
bool label_values(const Run& run, Lane from, Lane to, std::size_t count);

}  // namespace onepath::selection

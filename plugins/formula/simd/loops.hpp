// Each operation as a loop over a block of elements, in the processor's widest vectors.
#pragma once

#include <onepath/abi.h>

#include <array>
#include <cstddef>

#include "formula/operations.hpp"

namespace onepath::formula {

// A loop's count is a multiple of this, so no element ever takes a scalar path.
inline constexpr std::size_t loop_granule = 64;

using LoopOperands = std::array<const void*, 3>;
using Loop = void (*)(const LoopOperands& operands, void* result, std::size_t count);

// For Op::convert, and the exact and library operations. `operand_type` is the last operand's. The
// result overlaps no operand.
Loop loop_for(Op op, onepath_dtype operand_type, onepath_dtype result_type);

}  // namespace onepath::formula

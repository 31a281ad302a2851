// Runs a program on CUDA.
#pragma once

#include <onepath/sdk/call.hpp>

#include "formula/program.hpp"

namespace onepath::formula {

// Queues one kernel. With checks, it takes an `unsigned` of scratch memory, waits, and throws the
// message of one that fails.
void launch(const Run& run, const Program& program);

}  // namespace onepath::formula

// Runs a program on the CPU.
#pragma once

#include <onepath/sdk/call.hpp>

#include "formula/program.hpp"

namespace onepath::formula {

// On the job's threads. Throws the message of a check that fails.
void interpret(const Run& run, const Program& program);

}  // namespace onepath::formula

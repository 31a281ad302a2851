// What this machine's processor offers.
#pragma once

#include <string>

namespace onepath::cpu {

std::string processor_name();

// The threads that this process should use: OMP_NUM_THREADS if that is set, or else the least of
// its CPU affinity and its control groups' quotas.
int usable_threads();

// The best instruction set here of those that kernels are compiled for.
std::string vector_target();

}  // namespace onepath::cpu

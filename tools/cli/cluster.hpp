// `--scheduler`: Dask speaks only Python, so the Python package takes such a run over.
#pragma once

#include "commands.hpp"

namespace onepath::cli {

bool wants_cluster(const Arguments& arguments);

// Replaces this process, or throws.
[[noreturn]] void hand_to_cluster(const Arguments& arguments);

}  // namespace onepath::cli

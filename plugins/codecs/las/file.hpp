// The LAS codec uses files and threads as the others do.
#pragma once

#include "files/file.hpp"
#include "files/parallel_for.hpp"
#include "las/bytes.hpp"

namespace onepath::las {

using codec::InputFile;
using codec::OutputFile;
using codec::ParallelFor;

}  // namespace onepath::las

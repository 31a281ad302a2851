// Lets steps absorb the steps that feed them, so that the results in between are never stored.
#pragma once

#include "pipeline/pipeline.hpp"

namespace onepath::core {

inline constexpr std::size_t most_stages = 32;

// As onepath_operator::absorbs says. The absorbed steps leave the pipeline. Their passes must not
// have marked any as spent yet.
void fuse_steps(Pipeline& pipeline);

}  // namespace onepath::core

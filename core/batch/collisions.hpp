// Refuses a batch that would write a file twice, or write one that it reads.
#pragma once

#include "batch/jobs.hpp"
#include "job/claims.hpp"

namespace onepath::core {

// Throws a UsageError that names both uses. The names of parts come later, so for a pipeline with
// those it gives the claims to hold them to, and otherwise null.
std::shared_ptr<Claims> refuse_collisions(const Pipeline& pipeline, const JobMaker& maker,
                                          const BatchRequest& request);

}  // namespace onepath::core

// Makes one job of each input, and settles every path that it reads or writes.
#pragma once

#include "batch/inputs.hpp"
#include "job/job.hpp"

namespace onepath::core {

enum class IfExists { refuse, overwrite, skip };

struct BatchRequest {
  std::vector<std::string> inputs;  // files, folders and "@list"
  std::filesystem::path out = "out";
  IfExists if_exists = IfExists::refuse;
  std::size_t shard = 0;
  std::size_t shards = 1;
  // Empty for none. No job may read or write these.
  std::filesystem::path report;
  std::filesystem::path trace;
  std::vector<Input> found{};  // what `inputs` stand for, if they have been searched before
};

// Writes nothing. Throws a UsageError if outputs would leave `out`, collide, or replace what they
// may not.
std::vector<Job> make_jobs(const Registry& registry, const Pipeline& pipeline,
                           const BatchRequest& request);

// Those of a batch's jobs, to be run apart from the others. They still know all of their inputs.
std::vector<Job> some_of(const std::vector<Job>& jobs, const std::vector<std::size_t>& numbers);

std::size_t count_unskipped(const std::vector<Job>& jobs);

// What a job's readers read, or its writers write.
std::vector<std::filesystem::path> files_of(const Pipeline& pipeline, const Job& job, Role role);

}  // namespace onepath::core

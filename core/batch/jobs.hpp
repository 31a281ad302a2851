// Makes the jobs of a batch, once it is sure that they harm no file.
#pragma once

#include "batch/inputs.hpp"
#include "job/job_list.hpp"
#include "job/job_maker.hpp"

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
  std::shared_ptr<const InputList> found{};  // what `inputs` stand for, if that is known
};

// Writes nothing. Throws a UsageError if outputs would leave `out`, collide, or replace what they
// may not. The registry and the pipeline must outlast the list.
JobList make_jobs(const Registry& registry, const Pipeline& pipeline, const BatchRequest& request);

// What a job's readers read, or its writers write.
std::vector<std::filesystem::path> files_of(const Pipeline& pipeline, const Job& job, Role role);

}  // namespace onepath::core

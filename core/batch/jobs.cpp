#include "batch/jobs.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "batch/collisions.hpp"
#include "batch/inputs.hpp"
#include "errors.hpp"
#include "job/parts.hpp"

namespace onepath::core {
namespace fs = std::filesystem;
namespace {

std::shared_ptr<const InputList> inputs_of(const Registry& registry, const Pipeline& pipeline,
                                           const BatchRequest& request) {
  if (request.found) return request.found;
  auto inputs =
      std::make_shared<InputList>(find_inputs(request.inputs, registry, pipeline, request.out));
  if (request.inputs.empty()) inputs->add({});
  return inputs;
}

// It would fail every job alike.
void check_shared_inputs(const Pipeline& pipeline, const Job& job) {
  for (std::size_t i = 0; i < job.files.size(); ++i) {
    if (std::error_code unknown; !pipeline.steps[i].is_shared || fs::exists(job.files[i], unknown))
      continue;
    throw UsageError(fmt::format("{}: {} does not exist", pipeline.steps[i].label(), job.files[i]));
  }
}

// Whether all of a job's parts exist cannot be known without running it, so it is never skipped.
bool is_skipped(const Pipeline& pipeline, const Job& job, IfExists if_exists, PartFinder& parts) {
  std::vector<fs::path> outputs = files_of(pipeline, job, Role::writer);
  for (std::size_t step = 0; step < job.files.size() && if_exists == IfExists::refuse; ++step) {
    if (!pipeline.steps[step].has_parts) continue;
    if (const auto found = parts.find(job.files[step])) outputs.push_back(*found);
  }
  const auto first = std::find_if(outputs.begin(), outputs.end(), is_taken);
  if (first == outputs.end()) return false;
  if (if_exists == IfExists::refuse) {
    throw UsageError(
        fmt::format("{} exists; give --overwrite or --skip-existing", first->string()));
  }
  return if_exists == IfExists::skip && std::all_of(outputs.begin(), outputs.end(), is_taken);
}

}  // namespace

std::vector<fs::path> files_of(const Pipeline& pipeline, const Job& job, Role role) {
  std::vector<fs::path> files;
  for (std::size_t i = 0; i < job.files.size(); ++i) {
    if (pipeline.steps[i].role() == role && !job.files[i].empty()) files.emplace_back(job.files[i]);
  }
  return files;
}

JobList make_jobs(const Registry& registry, const Pipeline& pipeline, const BatchRequest& request) {
  if (pipeline.has_job_input == request.inputs.empty()) {
    throw UsageError(
        request.inputs.empty()
            ? "the pipeline reads an input, and none was given"
            : "the pipeline reads no input; leave out a reader's \"path\" to give it one");
  }
  const auto roster = std::make_shared<Roster>();
  roster->maker = std::make_shared<JobMaker>(registry, pipeline, request.out,
                                             inputs_of(registry, pipeline, request));
  const JobMaker& maker = *roster->maker;
  roster->claims = refuse_collisions(pipeline, maker, request);  // across shards too
  check_shared_inputs(pipeline, maker.job_for(0));

  roster->may_replace_outputs = request.if_exists != IfExists::refuse;
  roster->is_run.resize(maker.inputs().size());
  PartFinder parts;
  std::vector<std::size_t> mine;
  mine.reserve(maker.inputs().size() / request.shards + 1);
  for (std::size_t entry = request.shard; entry < maker.inputs().size(); entry += request.shards) {
    roster->is_run[entry] = !is_skipped(pipeline, maker.job_for(entry), request.if_exists, parts);
    mine.push_back(entry);
  }
  return {roster, std::move(mine)};
}

}  // namespace onepath::core

#include "batch/jobs.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "batch/inputs.hpp"
#include "errors.hpp"
#include "job/parts.hpp"

namespace onepath::core {
namespace fs = std::filesystem;
namespace {

std::shared_ptr<Claims> claim_files(const Pipeline& pipeline, const JobMaker& maker,
                                    const BatchRequest& request) {
  auto claims = std::make_shared<Claims>();
  const auto claim = [&](const fs::path& path, Claims::User claimant) {
    const std::optional<std::string> earlier = claims->claim(path, claimant);
    if (!earlier) return;
    const std::string user = claimant.text();
    if (*earlier == user && pipeline.passes.size() > 1) {
      throw UsageError(
          fmt::format("{} would be written more than once; give each value a path of its own, with "
                      "each swept name, or "
                      "{{repeat}}, in the writer's path",
                      path.string()));
    }
    throw UsageError(fmt::format("{} is both {} and {}; choose another path for the output",
                                 path.string(), *earlier, user));
  };
  if (pipeline.file.has_filename()) claims->note_input(pipeline.file, {"the pipeline"});
  for (const std::string& input : request.inputs) {
    if (input.starts_with('@')) claims->note_input(input.substr(1), {"a list of inputs"});
  }
  for (std::size_t entry = 0; entry < maker.inputs().size(); ++entry) {
    for (const fs::path& file : files_of(pipeline, maker.job_for(entry), Role::reader))
      claims->note_input(file, {"an input"});
  }
  for (std::size_t entry = 0; entry < maker.inputs().size(); ++entry) {
    const std::string& input = maker.inputs()[entry].file;
    for (const fs::path& file : files_of(pipeline, maker.job_for(entry), Role::writer))
      claim(file, {input.empty() ? "an output" : "an output of ", input.c_str()});
  }
  if (!request.report.empty()) claim(request.report, {"the report"});
  if (!request.trace.empty()) claim(request.trace, {"the trace"});
  return claims;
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
  std::vector<Input> inputs = request.inputs.empty() ? std::vector<Input>(1) : request.found;
  if (inputs.empty()) inputs = find_inputs(request.inputs, registry, pipeline, request.out);
  const auto roster = std::make_shared<Roster>();
  roster->maker = std::make_shared<JobMaker>(registry, pipeline, request.out, std::move(inputs));
  const JobMaker& maker = *roster->maker;
  roster->claims = claim_files(pipeline, maker, request);  // across shards too
  if (std::ranges::none_of(pipeline.steps, &Step::has_parts)) roster->claims.reset();
  check_shared_inputs(pipeline, maker.job_for(0));

  roster->may_replace_outputs = request.if_exists != IfExists::refuse;
  roster->is_run.resize(maker.inputs().size());
  PartFinder parts;
  std::vector<std::size_t> mine;
  for (std::size_t entry = request.shard; entry < maker.inputs().size(); entry += request.shards) {
    roster->is_run[entry] = !is_skipped(pipeline, maker.job_for(entry), request.if_exists, parts);
    mine.push_back(entry);
  }
  return {roster, std::move(mine)};
}

}  // namespace onepath::core

#include "batch/jobs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "batch/inputs.hpp"
#include "errors.hpp"
#include "job/parts.hpp"
#include "pipeline/path_template.hpp"

namespace onepath::core {
namespace fs = std::filesystem;
namespace {

class PathMaker {
 public:
  PathMaker(const Registry& registry, const Pipeline& pipeline, const fs::path& out,
            std::size_t jobs)
      : registry_(registry),
        pipeline_(pipeline),
        out_(out),
        out_is_file_(jobs == 1 && names_one_file()) {
    std::error_code unknown;
    if (!out_is_file_ && fs::exists(out, unknown) && !fs::is_directory(out, unknown)) {
      throw UsageError(fmt::format("{} is a file, and these outputs need a folder", out.string()));
    }
  }

  Job job_for(const Input& input) const {
    const FileNames names = names_of(input);
    Job job{.input = input.file,
            .relative_path = fs::path(input.reldir) / names.name,
            .roster = roster_};
    const std::optional<Pipeline> drawn = pipeline_.drawn_for(job.relative_path);
    job.files.reserve(pipeline_.steps.size());
    for (const Step& step : drawn ? drawn->steps : pipeline_.steps) {
      if (!step.op->has_file()) {
        job.files.emplace_back();
      } else if (step.role() == Role::writer) {
        job.files.push_back(output_path(step, names));
      } else {
        job.files.push_back(input_path(step, input, names));
      }
    }
    return job;
  }

 private:
  bool names_one_file() const {
    const std::vector<Step>& steps = pipeline_.steps;
    const auto writers = std::count_if(steps.begin(), steps.end(), [](const Step& step) {
      return step.role() == Role::writer && step.op->has_file();
    });
    const std::string extension = registry_.extension_of(out_);
    const auto& operators = registry_.operators();
    std::error_code unknown;
    return writers == 1 && std::ranges::none_of(steps, &Step::has_parts) &&
           !fs::is_directory(out_, unknown) &&
           std::any_of(operators.begin(), operators.end(),
                       [&](const auto& entry) { return entry.second.handles(extension); });
  }

  // A job with no input is named after its pipeline.
  FileNames names_of(const Input& input) const {
    const fs::path file = input.file.empty() ? pipeline_.file.native() : input.file;
    const std::string name = file.has_filename() ? file.filename().string() : "output";
    const std::size_t ext = registry_.extension_of(name).size();
    return {.name = name,
            .stem = name.substr(0, name.size() - (ext == 0 ? 0 : ext + 1)),
            .ext = name.substr(name.size() - ext),
            .dir = file.has_parent_path() ? file.parent_path().string() : ".",
            .reldir = input.reldir.empty() ? "." : input.reldir};
  }

  fs::path input_path(const Step& step, const Input& input, const FileNames& names) const {
    if (!step.path) return input.file;
    const fs::path path = expand_path(*step.path, names, pipeline_.values_of(step));
    return step.path->starts_with("{dir}") ? path : pipeline_.file.parent_path() / path;
  }

  // "{name}" keeps the input's format if the writer has it, or else takes the nearest that it has.
  // A refinement such as .copc.laz must be asked for.
  std::string own_name(const Operator& writer, const FileNames& names) const {
    const std::string extension = registry_.extension_of(names.name);
    const std::string last = extension.substr(extension.rfind('.') + 1);
    if (last != extension && writer.handles(last)) return names.stem + "." + last;
    return writer.handles(extension) ? names.name : names.stem + "." + writer.extensions.front();
  }

  fs::path output_path(const Step& step, FileNames names) const {
    names.keeps_part = step.has_parts;
    fs::path path = out_;
    if (!out_is_file_) {
      const std::string name = *step.path == "{name}"
                                   ? own_name(*step.op, names)
                                   : expand_path(*step.path, names, pipeline_.values_of(step));
      const fs::path inside = (fs::path(names.reldir) / name).lexically_normal();
      if (inside.is_absolute() || *inside.begin() == "..") {
        throw UsageError(
            fmt::format("{}: the path {} leads out of the output folder; choose that with -o",
                        step.label(), name));
      }
      path /= inside;
    }
    if (!step.op->handles(registry_.extension_of(path))) {
      throw UsageError(fmt::format("{} cannot write {}; it writes .{}", step.label(), path.string(),
                                   fmt::join(step.op->extensions, ", .")));
    }
    return path;
  }

  const Registry& registry_;
  const Pipeline& pipeline_;
  const fs::path& out_;
  bool out_is_file_;
  const std::shared_ptr<Roster> roster_ = std::make_shared<Roster>();
};

void check_collisions(const Pipeline& pipeline, const std::vector<Job>& jobs,
                      const BatchRequest& request) {
  Roster& roster = *jobs[0].roster;
  const auto claim = [&](const fs::path& path, const std::string& user) {
    const std::string* earlier = roster.claim(path, user);
    if (earlier == nullptr) return;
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
  if (pipeline.file.has_filename()) roster.note_input(pipeline.file, "the pipeline");
  for (const std::string& input : request.inputs) {
    if (input.starts_with('@')) roster.note_input(input.substr(1), "a list of inputs");
  }
  for (const Job& job : jobs) {
    for (const fs::path& file : files_of(pipeline, job, Role::reader))
      roster.note_input(file, "an input");
  }
  for (const Job& job : jobs) {
    const std::string user = job.input.empty() ? "an output" : "an output of " + job.input;
    for (const fs::path& file : files_of(pipeline, job, Role::writer)) claim(file, user);
  }
  if (!request.report.empty()) claim(request.report, "the report");
  if (!request.trace.empty()) claim(request.trace, "the trace");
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
void handle_existing(const Pipeline& pipeline, Job& job, IfExists if_exists, PartFinder& parts) {
  std::vector<fs::path> outputs = files_of(pipeline, job, Role::writer);
  for (std::size_t step = 0; step < job.files.size() && if_exists == IfExists::refuse; ++step) {
    if (!pipeline.steps[step].has_parts) continue;
    if (const auto found = parts.find(job.files[step])) outputs.push_back(*found);
  }
  const auto first = std::find_if(outputs.begin(), outputs.end(), is_taken);
  if (first == outputs.end()) return;
  if (if_exists == IfExists::refuse) {
    throw UsageError(
        fmt::format("{} exists; give --overwrite or --skip-existing", first->string()));
  }
  job.skip = if_exists == IfExists::skip && std::all_of(outputs.begin(), outputs.end(), is_taken);
}

}  // namespace

std::size_t count_unskipped(const std::vector<Job>& jobs) {
  return std::count_if(jobs.begin(), jobs.end(), [](const Job& job) { return !job.skip; });
}

std::vector<fs::path> files_of(const Pipeline& pipeline, const Job& job, Role role) {
  std::vector<fs::path> files;
  for (std::size_t i = 0; i < job.files.size(); ++i) {
    if (pipeline.steps[i].role() == role && !job.files[i].empty()) files.emplace_back(job.files[i]);
  }
  return files;
}

std::vector<Job> some_of(const std::vector<Job>& jobs, const std::vector<std::size_t>& numbers) {
  std::vector<Job> some;
  if (jobs.empty()) return some;
  const std::shared_ptr<Roster> roster = Roster::part_of(jobs[0].roster);
  for (const std::size_t number : numbers) {
    Job& job = some.emplace_back(jobs.at(number));
    job.roster = roster;
    roster->entries[job.entry].is_run = !job.skip;
  }
  return some;
}

std::vector<Job> make_jobs(const Registry& registry, const Pipeline& pipeline,
                           const BatchRequest& request) {
  if (pipeline.has_job_input == request.inputs.empty()) {
    throw UsageError(
        request.inputs.empty()
            ? "the pipeline reads an input, and none was given"
            : "the pipeline reads no input; leave out a reader's \"path\" to give it one");
  }
  std::vector<Input> inputs = request.inputs.empty() ? std::vector<Input>(1) : request.found;
  if (inputs.empty()) inputs = find_inputs(request.inputs, registry, pipeline, request.out);
  const PathMaker paths(registry, pipeline, request.out, inputs.size());
  std::vector<Job> all(inputs.size());
  std::transform(inputs.begin(), inputs.end(), all.begin(),
                 [&](const Input& input) { return paths.job_for(input); });
  check_collisions(pipeline, all, request);  // across shards too
  check_shared_inputs(pipeline, all[0]);

  Roster& roster = *all[0].roster;
  roster.may_replace_outputs = request.if_exists != IfExists::refuse;
  const std::vector<std::size_t>& readers = pipeline.steps_of(Role::reader);
  const auto steps_read = static_cast<std::ptrdiff_t>(readers.empty() ? 0 : readers.back() + 1);
  PartFinder parts;
  std::vector<Job> mine;
  mine.reserve(all.size() / request.shards + 1);
  for (std::size_t j = 0; j < all.size(); ++j) {
    roster.entries.push_back({{all[j].files.begin(), all[j].files.begin() + steps_read}});
    all[j].entry = j;
    if (j % request.shards != request.shard) continue;
    handle_existing(pipeline, mine.emplace_back(std::move(all[j])), request.if_exists, parts);
    roster.entries.back().is_run = !mine.back().skip;
  }
  return mine;
}

}  // namespace onepath::core

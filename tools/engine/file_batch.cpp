#include "engine/file_batch.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "errors.hpp"
#include "frontend/batch_options.hpp"
#include "frontend/profile_options.hpp"
#include "pipeline/json_file.hpp"

namespace onepath::engine {
namespace {

namespace fs = std::filesystem;

const frontend::Command& command_in(const Words& words) {
  static constexpr frontend::Command run{"run", "PIPELINE.json [INPUT...]", "", "", nullptr};
  static constexpr frontend::Command apply{"apply", "OP... INPUT...", "", "", nullptr};
  if (!words.empty() && words[0] == run.name) return run;
  if (!words.empty() && words[0] == apply.name) return apply;
  throw core::UsageError("the first word must be run or apply");
}

Words after_command(const Words& words) {
  return {words.begin() + (words.empty() ? 0 : 1), words.end()};
}

PipelineText read_pipeline(const fs::path& file) {
  try {
    return {core::read_json_text(file), file};
  } catch (const core::UsageError& error) {
    throw core::UsageError(fmt::format("{}: {}", file.string(), error.what()));
  }
}

}  // namespace

FileBatch::FileBatch(std::shared_ptr<Engine> engine, const Words& words,
                     const std::optional<PipelineText>& given,
                     std::shared_ptr<const core::InputList> found)
    : engine_(std::move(engine)), arguments_(command_in(words), after_command(words)) {
  frontend::add_run_options(arguments_);
  frontend::add_cluster_options(arguments_);
  arguments_.parse_for_program(1, SIZE_MAX);
  registry_ = engine_->registry(arguments_.texts("plugin-dir"));
  order_ = frontend::order_from(arguments_);
  if (words[0] == "apply") {
    pipeline_ = frontend::shorthand_from(arguments_, *registry_, order_);
    source_.text = core::to_line({{"steps", pipeline_.written_steps()}});
  } else {
    source_ = given ? *given : read_pipeline(order_.name);
    pipeline_ = core::Pipeline::from_text(source_.text, *registry_,
                                          frontend::overrides_from(arguments_), source_.file);
    pipeline_.profile = frontend::profile_from(arguments_, pipeline_.profile);
  }
  order_.request.found = std::move(found);
  jobs_ = frontend::jobs_for(*registry_, pipeline_, order_);
}

std::shared_ptr<Machine> FileBatch::machine(const core::Settings& settings) const {
  return engine_->machine(registry_, settings);
}

std::string FileBatch::run(Listener& listener) const {
  if (arguments_.has("scheduler") || arguments_.has("retries")) {
    throw core::UsageError("only the command and the Python package run jobs on a scheduler");
  }
  return run_jobs(jobs_, order_, listener);
}

std::string FileBatch::run_some(const Words& inputs, bool may_replace, Listener& listener) const {
  const core::InputList& all = jobs_.roster().maker->inputs();
  std::vector<std::size_t> numbers;
  for (const std::string& input : inputs) {
    const std::optional<std::size_t> found = all.find(input);
    if (!found) throw Error(input + " is not among the inputs that this process finds");
    numbers.push_back(*found);
  }
  const core::JobList some = jobs_.some(numbers);
  some.roster().may_replace_outputs = may_replace;
  return run_jobs(some, {.name = order_.name, .settings = order_.settings}, listener);
}

std::string FileBatch::run_jobs(core::JobList jobs, const frontend::Order& order,
                                Listener& listener) const {
  const std::shared_ptr<Machine> used = machine(order.settings);
  core::Batch batch{used->runtime(), pipeline_, std::move(jobs)};
  batch.keeps_records = false;
  Relay relay(listener);
  frontend::RunWatcher watcher(batch, order, relay);
  relay.attend(batch.timeline, [&] {
    batch.run(watcher);
    used->trim();
    if (const Words errors = watcher.finish(); !errors.empty()) throw Error(errors[0]);
  });
  return watcher.report();
}

Words FileBatch::words_elsewhere() const {
  const std::set<std::string> own{"output",  "overwrite", "skip-existing", "shard",   "report",
                                  "profile", "quiet",     "scheduler",     "retries", "backend"};
  Words words{"run", "--overwrite", "--output=" + fs::absolute(order_.request.out).string(),
              "--backend=" + order_.settings.backend};
  for (const frontend::Option& option : arguments_.options()) {
    if (own.contains(option.name)) continue;
    for (const std::string& value : arguments_.values_of(option)) {
      const bool is_path = option.name == "plugin-dir";
      words.push_back(fmt::format("--{}{}{}", option.name, value.empty() ? "" : "=",
                                  is_path ? fs::absolute(value).string() : value));
    }
  }
  words.insert(words.end(), {"--", order_.name});
  if (pipeline_.has_job_input) words.emplace_back("INPUTS");
  return words;
}

PipelineText FileBatch::pipeline_elsewhere() const {
  return {source_.text, fs::current_path() / source_.file};
}

core::InputList FileBatch::inputs_elsewhere() const {
  if (!pipeline_.has_job_input) return {};
  const core::InputList& here = jobs_.roster().maker->inputs();
  core::InputList inputs;
  for (std::size_t entry = 0; entry < here.size(); ++entry) {
    const core::Input input = here[entry];
    inputs.add({fs::absolute(input.file), input.reldir});
  }
  inputs.sort();
  return inputs;
}

std::string FileBatch::absolute_input(std::size_t number) const {
  const std::string input = jobs_.input(number);
  return input.empty() ? "" : fs::absolute(input).string();
}

}  // namespace onepath::engine

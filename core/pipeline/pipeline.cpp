#include "pipeline/pipeline.hpp"

#include <fmt/format.h>

#include "input_limits.hpp"
#include "pipeline/assignments.hpp"
#include "pipeline/fusion.hpp"
#include "pipeline/json_file.hpp"
#include "pipeline/path_template.hpp"
#include "pipeline/place.hpp"
#include "pipeline/profile_section.hpp"
#include "pipeline/step_parser.hpp"
#include "pipeline/variables.hpp"

namespace onepath::core {
namespace {

Json joined(Json params, const Json& more) {
  params.update(more);
  return params;
}

const Json& steps_within_limit(const Json& document, const Variables& variables) {
  const Json& steps = document["steps"];
  if (steps.size() > limits::steps.value() / variables.combinations())
    refuse(Pointer("/steps"), "there are " + limits::steps.refusal());
  return steps;
}

double lowest_draw(const std::string&, std::size_t) { return 0; }
double highest_draw(const std::string&, std::size_t) { return 1 - 0x1p-53; }

void add(Step step, Pipeline& pipeline, Pass& pass) {
  if (step.role() == Role::compute) pass.computes.push_back(pipeline.steps.size());
  if (step.role() == Role::writer) pass.writers.push_back(pipeline.steps.size());
  pipeline.steps.push_back(std::move(step));
}

// Later steps take a reader's output from the last step that this adds.
void add_with_companion(Step step, Pipeline& pipeline, Pass& pass) {
  if (step.companion == nullptr) return add(std::move(step), pipeline, pass);
  const bool is_reader = step.role() == Role::reader;
  const std::size_t first = pipeline.steps.size();
  Step companion{.id = step.id,
                 .op = step.companion,
                 .inputs = step.inputs,
                 .params = step.params,
                 .values = step.values,
                 .written_at = step.written_at,
                 .partner = is_reader ? first : first + 1};
  (is_reader ? companion : step).inputs = {{first, 0}};
  add(std::move(is_reader ? step : companion), pipeline, pass);
  add(std::move(is_reader ? companion : step), pipeline, pass);
}

// The steps that `where` stands for go around the step. Later ones take the last of them.
void add_with_where(Step step, Pipeline& pipeline, Pass& pass) {
  if (step.selector == nullptr) return add_with_companion(std::move(step), pipeline, pass);
  const auto last = [&pipeline] { return Source{pipeline.steps.size() - 1, 0}; };
  Step selection{.id = step.id,
                 .op = step.selector,
                 .params = step.params,
                 .values = step.values,
                 .written_at = step.written_at,
                 .input_names = {step.input_names.empty() ? "" : step.input_names[0]},
                 .served = step.op};
  if (step.role() == Role::reader) {
    add_with_companion(std::move(step), pipeline, pass);
    selection.inputs = {last()};
    return add(std::move(selection), pipeline, pass);
  }
  selection.inputs = {step.inputs[0]};
  Step rejoining = selection;
  rejoining.op = step.rejoiner;
  add(std::move(selection), pipeline, pass);
  rejoining.inputs.push_back(step.inputs[0] = last());
  add_with_companion(std::move(step), pipeline, pass);
  rejoining.inputs.push_back(last());
  if (rejoining.op != nullptr) add(std::move(rejoining), pipeline, pass);
}

void mark_spent(Pipeline& pipeline) {
  std::vector<std::size_t> last_pass(pipeline.steps.size());
  for (std::size_t pass = 0; pass < pipeline.passes.size(); ++pass) {
    for (const std::size_t step : pipeline.passes[pass].computes) last_pass[step] = pass;
    for (const std::size_t step : pipeline.passes[pass].writers) last_pass[step] = pass;
  }
  // An output may share the buffers of any step before it.
  for (std::size_t step = pipeline.steps.size(); step-- > 0;) {
    for (const Source source : pipeline.steps[step].inputs) {
      last_pass[source.step] = std::max(last_pass[source.step], last_pass[step]);
    }
    if (pipeline.steps[step].role() == Role::compute) {
      pipeline.passes[last_pass[step]].spent.push_back(step);
    }
  }
}

}  // namespace

// The steps as they are written, from which a pipeline follows for any random draws.
struct Pipeline::Recipe {
  Recipe(const Json& document, const Registry& registry, const Overrides& overrides,
         std::filesystem::path source_file)
      : file(std::move(source_file)),
        seed(overrides.seed),
        variables(document, registry),
        written(steps_within_limit(document, variables)),
        parser(registry, written, file.parent_path(),
               joined(variables.params(), variables.values(0, variables.all_axes(), lowest_draw)),
               overrides.is_in_memory) {
    for (const StepParser::Parsed& parsed : parser.parsed()) {
      Variables::Axes own = variables.axes_of(parsed.names);
      for (const Source source : parsed.step.inputs) {
        own.insert(axes[source.step].begin(), axes[source.step].end());
      }
      axes.push_back(std::move(own));
      has_job_input |= reads_for_each_job(parsed.step);
    }
  }

  static bool reads_for_each_job(const Step& step) {
    return step.reads_job_input() ||
           (step.role() == Role::reader && step.path && names_job_input(*step.path));
  }

  Step instance(std::size_t index, std::size_t combination, const Draw& draw) const {
    const StepParser::Parsed& parsed = parser.parsed()[index];
    Step step = parsed.step;
    if (!axes[index].empty()) {
      const Json all = variables.values(combination, variables.all_axes(), draw);
      step = parser.with_values(index, joined(variables.params(), all));
      step.values = std::make_shared<Json>(variables.values(combination, axes[index], draw));
    }
    const auto is_random = [this](const std::string& name) { return variables.is_random(name); };
    step.is_shared = has_job_input && step.role() == Role::reader && step.path &&
                     !reads_for_each_job(step) &&
                     std::none_of(parsed.names.begin(), parsed.names.end(), is_random);
    step.written_at = index;
    return step;
  }

  Pipeline expand(const Draw& draw) const {
    Pipeline pipeline{.file = file,
                      .params = std::make_shared<Json>(variables.params()),
                      .has_job_input = has_job_input};
    std::vector<std::map<std::size_t, std::size_t>> places(axes.size());  // by first combination
    for (std::size_t combination = 0; combination < variables.combinations(); ++combination) {
      Pass pass;
      for (std::size_t index = 0; index < axes.size(); ++index) {
        if (variables.first_like(combination, axes[index]) != combination) continue;
        Step step = instance(index, combination, draw);
        for (Source& source : step.inputs) {
          source.step =
              places[source.step].at(variables.first_like(combination, axes[source.step]));
        }
        add_with_where(std::move(step), pipeline, pass);
        places[index][combination] = pipeline.steps.size() - 1;
      }
      if (!pass.computes.empty() || !pass.writers.empty()) pipeline.passes.push_back(pass);
    }
    fuse_steps(pipeline);
    mark_spent(pipeline);
    for (std::size_t step = 0; step < pipeline.steps.size(); ++step) {
      pipeline.by_role.at(static_cast<std::size_t>(pipeline.steps[step].role())).push_back(step);
    }
    return pipeline;
  }

  const std::filesystem::path file;
  const std::uint64_t seed;
  const Variables variables;
  const Json written;
  const StepParser parser;
  std::vector<Variables::Axes> axes;  // that each step depends on
  bool has_job_input = false;
};

std::string Step::label() const {
  std::string label = served == nullptr ? op->name : "the 'where' of " + served->name;
  if (!id.empty()) label += fmt::format(" '{}'", id);
  if (!values) return label;
  std::vector<std::string> pairs;
  for (const auto& entry : values->items()) {
    pairs.push_back(entry.key() + "=" + to_line(entry.value()));
  }
  return fmt::format("{} ({})", label, fmt::join(pairs, ", "));
}

Pipeline Pipeline::load(const std::filesystem::path& file, const Registry& registry,
                        const Overrides& overrides) {
  try {
    return parse(read_json_file(file), registry, overrides, file);
  } catch (const UsageError& error) {
    throw UsageError(fmt::format("{}: {}", file.string(), error.what()));
  }
}

Pipeline Pipeline::from_text(const std::string& text, const Registry& registry,
                             const Overrides& overrides, const std::filesystem::path& file) {
  try {
    return parse(parse_json(text), registry, overrides, file);
  } catch (const UsageError& error) {
    if (!file.has_filename()) throw;
    throw UsageError(fmt::format("{}: {}", file.string(), error.what()));
  }
}

Pipeline Pipeline::parse(const Json& document, const Registry& registry, const Overrides& overrides,
                         const std::filesystem::path& file) {
  const Pointer root;
  if (!document.is_object()) refuse(root, R"(a pipeline must be an object with a list of "steps")");
  if (const Json version = document.value("version", Json(pipeline_version));
      version != pipeline_version) {
    refuse(root / "version", fmt::format("this onepath reads pipelines of version {}, not {:.60}",
                                         pipeline_version, version.dump()));
  }
  check_keys(document, root,
             {"version", "params", "sweep", "random", "repeat", "steps", "profile", "description",
              "$schema"});
  if (const Json steps = document.value("steps", Json()); !steps.is_array() || steps.empty()) {
    refuse(root / "steps", "expected a list of at least one step");
  }

  const auto recipe = std::make_shared<const Recipe>(
      with_assignments(document, registry, overrides.assignments), registry, overrides, file);
  if (recipe->variables.has_random()) recipe->expand(highest_draw);  // both ends must be allowed
  Pipeline pipeline = recipe->expand(lowest_draw);
  pipeline.profile = parse_profile_section(document);
  pipeline.recipe = recipe;
  return pipeline;
}

std::optional<Pipeline> Pipeline::drawn_for(const std::string& relative_path) const {
  if (!has_random()) return std::nullopt;
  Pipeline drawn = recipe->expand(draws_for(recipe->seed, relative_path));
  drawn.profile = profile;
  drawn.recipe = recipe;
  return drawn;
}

bool Pipeline::has_random() const { return recipe->variables.has_random(); }

const Json& Pipeline::written_steps() const { return recipe->written; }

std::uint64_t Pipeline::seed_of(const Step& step, const std::string& relative_path) const {
  return seed_for(recipe->seed, has_job_input ? relative_path : "", step.written_at);
}

Json Pipeline::values_of(const Step& step) const {
  return step.values ? joined(*params, *step.values) : *params;
}

const Step* Pipeline::step_with_user_code() const {
  const auto found = std::find_if(steps.begin(), steps.end(),
                                  [](const Step& step) { return step.op->runs_user_code; });
  return found == steps.end() ? nullptr : &*found;
}

}  // namespace onepath::core

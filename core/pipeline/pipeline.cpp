#include "pipeline/pipeline.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "errors.hpp"
#include "job/call.hpp"
#include "pipeline/json_file.hpp"
#include "pipeline/nearest_name.hpp"
#include "pipeline/parameters.hpp"
#include "pipeline/path_template.hpp"

namespace onepath::core {
namespace {

using Pointer = Json::json_pointer;

[[noreturn]] void refuse(const Pointer& place, const std::string& message) {
  throw UsageError(place.empty() ? message : place.to_string() + ": " + message);
}

// Runs `body`, and gives any error of its that place.
template <class Body>
decltype(auto) at(const Pointer& place, Body body) {
  try {
    return body();
  } catch (const Error& error) {
    refuse(place, error.what());
  }
}

void check_keys(const Json& object, const Pointer& place, const std::vector<std::string>& known) {
  for (const auto& entry : object.items()) {
    if (std::find(known.begin(), known.end(), entry.key()) != known.end()) continue;
    refuse(place / entry.key(), unknown_name("key", entry.key(), known));
  }
}

std::string string_at(const Json& value, const Pointer& place) {
  if (!value.is_string()) refuse(place, fmt::format("expected a string, not {:.60}", value.dump()));
  return value.get<std::string>();
}

template <class Named>
std::vector<std::string> names_of(const std::vector<Named>& list) {
  std::vector<std::string> names(list.size());
  std::transform(list.begin(), list.end(), names.begin(), [](auto& item) { return item.name; });
  return names;
}

class StepParser {
 public:
  StepParser(const Registry& registry, const Json& params) : registry_(registry), params_(params) {}

  std::vector<Step> take_steps() { return std::move(steps_); }

  void add(const Json& json) {
    const Pointer place = Pointer("/steps") / steps_.size();
    if (!json.is_object() || !json.contains("op")) {
      refuse(place, R"(a step must be an object with an "op", such as {"op": "points.read"})");
    }
    Step step;
    const std::string name = string_at(json["op"], place / "op");
    step.op = at(place / "op", [&] { return &registry_.operator_named(name); });
    if (json.contains("id")) step.id = parse_id(json["id"], place / "id");
    parse_params(step, json, place);
    connect(step, json, place);
    at(place, [&] { Call::check_parameters(step); });
    steps_.push_back(std::move(step));
  }

 private:
  std::string parse_id(const Json& json, const Pointer& place) const {
    std::string id = string_at(json, place);
    if (id.empty() || id.find('.') != std::string::npos)
      refuse(place, "an id must be a name with no dot");
    if (step_with_id(id)) refuse(place, fmt::format("an earlier step has the id '{}'", id));
    return id;
  }

  std::optional<std::size_t> step_with_id(const std::string& id) const {
    for (std::size_t i = 0; i < steps_.size(); ++i) {
      if (!id.empty() && steps_[i].id == id) return i;
    }
    return std::nullopt;
  }

  // "$name" takes its value from `params`, and "$$" starts a string with a dollar sign.
  Json substituted(Json value) const {
    if (value.is_structured()) {
      for (Json& item : value) item = substituted(item);
    }
    if (!value.is_string() || !value.get<std::string>().starts_with('$')) return value;
    const std::string name = value.get<std::string>().substr(1);
    if (name.starts_with('$')) return name;
    if (params_.contains(name)) return params_[name];
    std::vector<std::string> known;
    for (const auto& entry : params_.items()) known.push_back("$" + entry.key());
    throw UsageError(unknown_name("pipeline parameter", "$" + name, known));
  }

  void parse_params(Step& step, const Json& json, const Pointer& place) const {
    const Operator& op = *step.op;
    std::vector<std::string> keys = names_of(op.params);
    if (json.contains("where") && std::find(keys.begin(), keys.end(), "where") == keys.end()) {
      refuse(place / "where", op.name + " does not take 'where'");
    }
    keys.insert(keys.end(), {"op", "id", "inputs", "description"});
    check_keys(json, place, keys);

    for (const Param& param : op.params) {
      if (json.contains(param.name)) {
        if (!param.excludes.empty() && json.contains(param.excludes)) {
          refuse(place, fmt::format("give '{}' or '{}', not both", param.excludes, param.name));
        }
        at(place / param.name, [&] {
          step.params.set(param.name, parse_parameter(param, substituted(json[param.name])));
        });
      } else if (param.required) {
        refuse(place, fmt::format("{} needs '{}': {}", op.name, param.name, expectation(param)));
      } else if (!param.default_json.empty()) {
        step.params.set(param.name, parse_parameter(param, Json::parse(param.default_json)));
      }
    }
    if (const onepath_datum* path = step.params.find("path"); path != nullptr && op.has_file()) {
      step.path = *static_cast<const char* const*>(path->items);
      at(place / "path", [&] { check_path(op, *step.path); });
    }
  }

  // What depends on a job's input is checked when the jobs are made.
  void check_path(const Operator& op, const std::string& pattern) const {
    const std::string path = expand_path(pattern, {"a", "a", "a", "a", "a"}, params_);
    if (op.role != Role::writer) return;
    const std::string extension = registry_.extension_of(path);
    const bool is_spelt_out = !extension.empty() && extension == registry_.extension_of(pattern);
    if (is_spelt_out && !op.handles(extension)) {
      throw UsageError(fmt::format("{} cannot write .{}; it writes .{}", op.name, extension,
                                   fmt::join(op.extensions, ", .")));
    }
  }

  Source output_of(std::size_t index, const std::optional<std::string>& port) const {
    const Step& step = steps_[index];
    if (step.role() == Role::writer && !port) return step.inputs[0];
    const std::vector<std::string> names = names_of(step.op->outputs);
    if (!port && names.empty()) throw UsageError(step.label() + " has no output");
    const auto found = port ? std::find(names.begin(), names.end(), *port) : names.begin();
    if (found == names.end()) throw UsageError(unknown_name("output", *port, names));
    return {index, static_cast<std::size_t>(found - names.begin())};
  }

  // `reference` is "id" or "id.output".
  Source resolve(const std::string& reference) const {
    const std::size_t dot = reference.find('.');
    const std::string id = reference.substr(0, dot);
    if (const auto index = step_with_id(id)) {
      return output_of(*index, dot == std::string::npos ? std::nullopt
                                                        : std::optional(reference.substr(dot + 1)));
    }
    std::vector<std::string> ids;
    for (const Step& step : steps_) {
      if (!step.id.empty()) ids.push_back(step.id);
    }
    throw UsageError(unknown_name("earlier step", id, ids));
  }

  const std::string& kind_of(Source source) const {
    const Step& step = steps_[source.step];
    const std::string& kind = step.op->outputs[source.output].kind;
    return kind.empty() ? kind_of(step.inputs[0]) : kind;
  }

  void connect(Step& step, const Json& json, const Pointer& place) const {
    if (json.contains("inputs")) {
      const Json& listed = json["inputs"];
      for (const Json& item : listed.is_array() ? listed : Json::array({listed})) {
        const Pointer item_place =
            listed.is_array() ? place / "inputs" / step.inputs.size() : place / "inputs";
        const std::string reference = string_at(item, item_place);
        step.inputs.push_back(at(item_place, [&] { return resolve(reference); }));
      }
    } else if (!step.op->inputs.empty() && !steps_.empty()) {
      step.inputs.push_back(at(place, [&] { return output_of(steps_.size() - 1, std::nullopt); }));
    }
    at(place, [&] { check_inputs(step); });
  }

  void check_inputs(const Step& step) const {
    const Operator& op = *step.op;
    const std::size_t given = step.inputs.size();
    if (given < op.inputs.size() && !op.inputs[given].optional) {
      throw UsageError(fmt::format("{} lacks its input '{}'; {}", op.name, op.inputs[given].name,
                                   steps_.empty() ? "start the pipeline with a reader"
                                                  : R"(list earlier steps' ids in "inputs")"));
    }
    if (given > op.inputs.size() && (op.inputs.empty() || !op.inputs.back().repeated)) {
      throw UsageError(
          fmt::format("{} is given {} inputs and takes {}", op.name, given, op.inputs.size()));
    }
    for (std::size_t i = 0; i < given; ++i) {
      const Port& port = op.inputs[std::min(i, op.inputs.size() - 1)];
      const std::string& kind = kind_of(step.inputs[i]);
      if (port.kind.empty() || port.kind == kind) continue;
      throw UsageError(fmt::format("{} takes {}, but {} gives {}", op.name, port.kind,
                                   steps_[step.inputs[i].step].label(), kind));
    }
  }

  const Registry& registry_;
  const Json& params_;
  std::vector<Step> steps_;
};

}  // namespace

std::string Step::label() const {
  return id.empty() ? op->name : fmt::format("{} '{}'", op->name, id);
}

Pipeline Pipeline::load(const std::filesystem::path& file, const Registry& registry) {
  try {
    Pipeline pipeline = parse(read_json_file(file), registry);
    pipeline.file = file;
    return pipeline;
  } catch (const UsageError& error) {
    throw UsageError(fmt::format("{}: {}", file.string(), error.what()));
  }
}

Pipeline Pipeline::parse(const Json& document, const Registry& registry) {
  const Pointer root;
  if (!document.is_object()) refuse(root, R"(a pipeline must be an object with a list of "steps")");
  if (const Json version = document.value("version", Json(pipeline_version));
      version != pipeline_version) {
    refuse(root / "version", fmt::format("this onepath reads pipelines of version {}, not {:.60}",
                                         pipeline_version, version.dump()));
  }
  check_keys(document, root, {"version", "params", "steps", "description", "$schema"});
  auto params = std::make_shared<const Json>(document.value("params", Json::object()));
  if (!params->is_object()) refuse(root / "params", "expected an object of names and values");
  const Json steps = document.value("steps", Json());
  if (!steps.is_array() || steps.empty())
    refuse(root / "steps", "expected a list of at least one step");

  StepParser parser(registry, *params);
  for (const Json& step : steps) parser.add(step);
  return {.params = params, .steps = parser.take_steps()};
}

bool Pipeline::has_job_input() const {
  return std::any_of(steps.begin(), steps.end(), [this](const Step& step) {
    return step.reads_job_input() ||
           (step.role() == Role::reader && step.path && names_job_input(*step.path, *params));
  });
}

}  // namespace onepath::core

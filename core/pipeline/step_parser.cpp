#include "pipeline/step_parser.hpp"

#include <fmt/format.h>

#include "job/memory_steps.hpp"
#include "pipeline/parameters.hpp"
#include "pipeline/path_template.hpp"
#include "pipeline/place.hpp"
#include "pipeline/substitution.hpp"

namespace onepath::core {
namespace {

std::string string_at(const Json& value, const Pointer& place) {
  if (!value.is_string()) refuse(place, fmt::format("expected a string, not {:.60}", value.dump()));
  return value.get<std::string>();
}

Json from_folder(const std::filesystem::path& folder, Json paths) {
  if (paths.is_string()) return folder / paths.get<std::string>();
  if (paths.is_array()) {
    for (Json& path : paths) path = from_folder(folder, path);
  }
  return paths;
}

template <class Named>
std::vector<std::string> names_of(const std::vector<Named>& list) {
  std::vector<std::string> names(list.size());
  std::transform(list.begin(), list.end(), names.begin(), [](auto& item) { return item.name; });
  return names;
}

}  // namespace

StepParser::StepParser(const Registry& registry, const Json& steps, std::filesystem::path folder,
                       const Json& values, bool is_in_memory)
    : registry_(registry),
      written_(steps),
      folder_(std::move(folder)),
      is_in_memory_(is_in_memory) {
  for (const Json& step : steps) add(step, values);
}

Step StepParser::with_values(std::size_t index, const Json& values) const {
  const Step& first = parsed_[index].step;
  Step step{first.id, first.op, first.inputs};
  step.input_names = first.input_names;
  parse_params(step, index, values);
  at(Pointer("/steps") / index, [&] { complete(step); });
  return step;
}

void StepParser::add(const Json& json, const Json& values) {
  const Pointer place = Pointer("/steps") / parsed_.size();
  if (!json.is_object() || !json.contains("op")) {
    refuse(place, R"(a step must be an object with an "op", such as {"op": "points.read"})");
  }
  Step step{.op = &operator_of(json, place)};
  if (json.contains("id")) step.id = parse_id(json["id"], place / "id");
  std::set<std::string> used = parse_params(step, parsed_.size(), values);
  connect(step, json, place);
  at(place, [&] { complete(step); });
  parsed_.push_back({std::move(step), std::move(used)});
}

const Operator& StepParser::operator_of(const Json& json, const Pointer& place) const {
  const std::string name = string_at(json["op"], place / "op");
  if (name != input_step && name != output_step) {
    return *at(place / "op", [&] { return &registry_.operator_named(name); });
  }
  if (!is_in_memory_) {
    refuse(place / "op",
           fmt::format("'{}' is for a program that runs the pipeline in memory", name));
  }
  if (name == output_step) return output_operator();
  const Json kind = json.value("kind", Json(""));
  if (string_at(kind, place / "kind").empty()) {
    refuse(place, R"(an input needs a "kind", such as "points", "image" or "array")");
  }
  return input_operator(kind);
}

void StepParser::complete(Step& step) const {
  if (step.op->where == Where::rejoins) {
    throw UsageError(step.op->name + " is put in by 'where', and is no step of its own");
  }
  Call::check_parameters(step);
  complete_where(step);
  step.absorbs = Call::absorbs_others(step);
  const char* name = Call::companion_of(step);
  std::string conversion;
  if (step.op->is_in_memory) {
    conversion = step.role() == Role::reader ? step.op->outputs[0].kind + ".from_memory"
                                             : kind_of(step.inputs[0]) + ".to_memory";
    if (registry_.operators().contains(conversion)) name = conversion.c_str();
  }
  if (name == nullptr) return;
  const Operator& op = registry_.operator_named(name);
  if (op.role != Role::compute || op.inputs.size() != 1 || op.outputs.size() != 1) {
    throw UsageError(op.name + " is no compute step with one input and one output");
  }
  step.companion = &op;
}

void StepParser::complete_where(Step& step) const {
  const Operator& op = *step.op;
  if (!op.borrows_where || step.params.find("where") == nullptr) return;
  const bool is_reader = op.role == Role::reader;
  const std::string& kind = is_reader ? op.outputs[0].kind : kind_of(step.inputs.at(0));
  const bool gives_it_back = op.role == Role::compute && !op.outputs.empty() &&
                             (op.outputs[0].kind.empty() || op.outputs[0].kind == kind);
  step.selector = registry_.operator_that(Where::selects, kind);
  step.rejoiner = gives_it_back ? registry_.operator_that(Where::rejoins, kind) : nullptr;
  if (step.selector == nullptr || (gives_it_back && step.rejoiner == nullptr)) {
    throw UsageError(fmt::format("'where' does not apply to the kind '{}'", kind));
  }
  Call::check_parameters(
      {.id = step.id, .op = step.selector, .params = step.params, .served = &op});
}

std::string StepParser::parse_id(const Json& json, const Pointer& place) const {
  std::string id = string_at(json, place);
  if (id.empty() || id.find('.') != std::string::npos)
    refuse(place, "an id must be a name with no dot");
  if (step_with_id(id)) refuse(place, fmt::format("an earlier step has the id '{}'", id));
  return id;
}

std::optional<std::size_t> StepParser::step_with_id(const std::string& id) const {
  for (std::size_t i = 0; i < parsed_.size(); ++i) {
    if (!id.empty() && parsed_[i].step.id == id) return i;
  }
  return std::nullopt;
}

std::set<std::string> StepParser::parse_params(Step& step, std::size_t index,
                                               const Json& values) const {
  const Json& json = written_[index];
  const Pointer place = Pointer("/steps") / index;
  const Operator& op = *step.op;
  std::vector<std::string> keys = names_of(op.params);
  if (json.contains("where") && std::find(keys.begin(), keys.end(), "where") == keys.end()) {
    refuse(place / "where", op.name + " does not take 'where'");
  }
  keys.insert(keys.end(), {"op", "id", "inputs", "description"});
  check_keys(json, place, keys);

  std::set<std::string> used;
  for (const Param& param : op.params) {
    if (json.contains(param.name)) {
      if (!param.excludes.empty() && json.contains(param.excludes)) {
        refuse(place, fmt::format("give '{}' or '{}', not both", param.excludes, param.name));
      }
      at(place / param.name, [&] {
        Json value = param.formula ? bound_formula(json[param.name], values, used, step.params)
                                   : substituted(json[param.name], values, used);
        if (param.file) value = from_folder(folder_, std::move(value));
        step.params.set(param.name, parse_parameter(param, value));
      });
    } else if (param.required) {
      refuse(place, fmt::format("{} needs '{}': {}", op.name, param.name, expectation(param)));
    } else if (!param.default_json.empty()) {
      step.params.set(param.name, parse_parameter(param, Json::parse(param.default_json)));
    }
  }
  if (const onepath_datum* path = step.params.find("path"); path != nullptr && op.has_file()) {
    step.path = *static_cast<const char* const*>(path->items);
    at(place / "path", [&] {
      step.has_parts = op.writes_parts && placeholders_in(*step.path).contains("part");
      check_path(step, values);
    });
    used.merge(placeholders_in(*step.path));
  }
  return used;
}

// What depends on a job's input is checked when the jobs are made.
void StepParser::check_path(const Step& step, const Json& values) const {
  const Operator& op = *step.op;
  const std::string& pattern = *step.path;
  const std::string path = expand_path(pattern, {"a", "a", "a", "a", "a", step.has_parts}, values);
  if (op.role != Role::writer) return;
  const std::string extension = registry_.extension_of(path);
  const bool is_spelt_out = !extension.empty() && extension == registry_.extension_of(pattern);
  if (is_spelt_out && !op.handles(extension)) {
    throw UsageError(fmt::format("{} cannot write .{}; it writes .{}", op.name, extension,
                                 fmt::join(op.extensions, ", .")));
  }
}

Source StepParser::output_of(std::size_t index, const std::optional<std::string>& port) const {
  const Step& step = parsed_[index].step;
  if (step.role() == Role::writer && !port) return step.inputs[0];
  const std::vector<std::string> names = names_of(step.op->outputs);
  if (!port && names.empty()) throw UsageError(step.label() + " has no output");
  const auto found = port ? std::find(names.begin(), names.end(), *port) : names.begin();
  if (found == names.end()) throw UsageError(unknown_name("output", *port, names));
  return {index, static_cast<std::size_t>(found - names.begin())};
}

// `reference` is "id" or "id.output".
Source StepParser::resolve(const std::string& reference) const {
  const std::size_t dot = reference.find('.');
  const std::string id = reference.substr(0, dot);
  if (const auto index = step_with_id(id)) {
    return output_of(
        *index, dot == std::string::npos ? std::nullopt : std::optional(reference.substr(dot + 1)));
  }
  std::vector<std::string> ids;
  for (const Parsed& earlier : parsed_) {
    if (!earlier.step.id.empty()) ids.push_back(earlier.step.id);
  }
  throw UsageError(unknown_name("earlier step", id, ids));
}

const std::string& StepParser::kind_of(Source source) const {
  const Step& step = parsed_[source.step].step;
  const std::string& kind = step.op->outputs[source.output].kind;
  return kind.empty() ? kind_of(step.inputs[0]) : kind;
}

void StepParser::connect(Step& step, const Json& json, const Pointer& place) const {
  if (json.contains("inputs")) {
    const Json& listed = json["inputs"];
    for (const Json& item : listed.is_array() ? listed : Json::array({listed})) {
      const Pointer item_place =
          listed.is_array() ? place / "inputs" / step.inputs.size() : place / "inputs";
      const std::string reference = string_at(item, item_place);
      step.inputs.push_back(at(item_place, [&] { return resolve(reference); }));
      step.input_names.push_back(reference);
    }
  } else if (!step.op->inputs.empty() && !parsed_.empty()) {
    step.inputs.push_back(at(place, [&] { return output_of(parsed_.size() - 1, std::nullopt); }));
    step.input_names.push_back(parsed_.back().step.id);
  }
  at(place, [&] { check_inputs(step); });
}

void StepParser::check_inputs(const Step& step) const {
  const Operator& op = *step.op;
  const std::size_t given = step.inputs.size();
  if (given < op.inputs.size() && !op.inputs[given].optional) {
    throw UsageError(fmt::format("{} lacks its input '{}'; {}", op.name, op.inputs[given].name,
                                 parsed_.empty() ? "start the pipeline with a reader"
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
                                 parsed_[step.inputs[i].step].step.label(), kind));
  }
}

}  // namespace onepath::core

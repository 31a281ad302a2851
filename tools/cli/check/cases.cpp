#include "check/cases.hpp"

#include <algorithm>

#include "errors.hpp"

namespace onepath::cli {
namespace {

using core::Json;

constexpr const char* tried_id = "tried";

// Steps that make a value of that kind, in its usual forms. All are large enough for several
// threads.
std::vector<Json> sources_of(const std::string& kind, const core::Registry& registry, int seed) {
  const Json photo{{"op", "image.sample"}, {"size", 203}, {"seed", seed}};
  const auto matrix = [seed](const char* dtype) {
    return Json::array(
        {{{"op", "array.random"}, {"shape", {150, 150}}, {"dtype", dtype}, {"seed", seed}}});
  };
  if (kind == "image") {
    return {Json::array({photo}),
            Json::array({photo, {{"op", "image.convert"}, {"dtype", "float32"}, {"channels", 1}}})};
  }
  if (kind == "array" || kind.empty()) {
    Json strided = matrix("float32");
    strided.push_back({{"op", "array.slice"}, {"index", "1:, ::-2"}});
    return {matrix("float32"), matrix("float64"), strided};
  }
  if (kind == "points") {
    return {Json::array({{{"op", "points.sample"}, {"size", 30011}, {"seed", seed}}})};
  }
  if (!registry.operators().contains(kind + ".sample")) return {};
  return {Json::array({{{"op", kind + ".sample"}}})};
}

Json guessed_value(const Param& param) {
  if (!param.choices.empty()) return param.choices[0];
  if (param.type == Type::boolean) return true;
  if (param.type == Type::string) return "x";
  const double least = param.minimum.value_or(0) + (param.above_minimum ? 1 : 0);
  return std::min(std::max(least, 2.0), param.maximum.value_or(HUGE_VAL));
}

Json guessed_step(const core::Operator& op) {
  Json step{{"op", op.name}};
  for (const Param& param : op.params) {
    if (param.required) step[param.name] = guessed_value(param);
  }
  return step;
}

std::vector<Json> guessed_steps(const core::Operator& op, const core::Registry& registry) {
  std::vector<std::vector<Json>> sources;
  std::size_t forms = 1;
  for (const Port& port : op.inputs) {
    if (port.optional) break;
    sources.push_back(sources_of(port.kind, registry, static_cast<int>(sources.size())));
    if (sources.back().empty()) return {};
    forms = std::max(forms, sources.back().size());
  }
  std::vector<Json> all(forms, Json::array());
  for (std::size_t form = 0; form < forms; ++form) {
    Json step = guessed_step(op);
    for (std::size_t input = 0; input < sources.size(); ++input) {
      for (const Json& one : sources[input][form % sources[input].size()]) all[form].push_back(one);
      step["inputs"].push_back(all[form].back()["id"] = op.inputs[input].name + "_input");
    }
    all[form].push_back(step);
  }
  return all;
}

Json with_outputs(Json steps, const core::Operator& op) {
  steps.back()["id"] = tried_id;
  for (const Port& port : op.outputs) {
    steps.push_back({{"op", "output"}, {"inputs", std::string(tried_id) + "." + port.name}});
  }
  return steps;
}

Json example_of(const core::Operator& op) {
  const Json steps = Json::parse(op.example_json, nullptr, false);
  if (steps.is_array() && !steps.empty() && steps.back().is_object() &&
      steps.back().value("op", Json()) == op.name) {
    return steps;
  }
  throw Error("its example is not a JSON list of steps that ends with it");
}

}  // namespace

std::vector<Case> cases_for(const core::Operator& op, const core::Registry& registry,
                            const std::vector<std::string>& files) {
  std::vector<Case> cases;
  if (op.role == Role::reader && op.has_file()) {
    for (const std::string& file : files) {
      if (!op.handles(registry.extension_of(file))) continue;
      cases.push_back({with_outputs(Json::array({guessed_step(op)}), op), file, true});
    }
  } else if (!op.example_json.empty()) {
    cases.push_back({with_outputs(example_of(op), op), "", true});
  } else {
    for (const Json& steps : guessed_steps(op, registry))
      cases.push_back({with_outputs(steps, op)});
  }
  return cases;
}

}  // namespace onepath::cli

#include "pipeline/shorthand.hpp"

#include <fmt/core.h>

#include "pipeline/assignments.hpp"
#include "pipeline/place.hpp"

namespace onepath::core {
namespace {

std::string name_in(const std::string& word) { return word.substr(0, word.find(':')); }

// A misspelt operator counts too, so that it is not taken for a missing input.
bool is_operator(const std::string& word, const Registry& registry) {
  const std::string name = name_in(word);
  if (registry.operators().contains(name)) return true;
  if (std::error_code unknown; std::filesystem::exists(word, unknown)) return false;
  bool has_family = false;
  for (const auto& [known, op] : registry.operators()) {
    if (op.handles(registry.extension_of(word)) && name == word) return false;
    has_family |= name.starts_with(known.substr(0, known.find('.')) + ".");
  }
  return has_family;
}

// No "$name" is defined here, so a dollar sign is just that.
Json literal(Json value) {
  if (value.is_structured()) {
    for (Json& item : value) item = literal(item);
  }
  const bool has_sign = value.is_string() && value.get<std::string>().starts_with('$');
  return has_sign ? Json(fmt::format("${}", value.get<std::string>())) : value;
}

// Of those that take `kind`: one that has the file's extension, and then KIND.read or KIND.write.
const Operator& end_of_pipeline(const Registry& registry, Role role, const std::string& kind,
                                const std::filesystem::path& file) {
  const std::string verb = role == Role::reader ? "read" : "write";
  const auto fitness = [&](const Operator& op) {
    return std::pair(op.handles(registry.extension_of(file)), op.name == kind + "." + verb);
  };
  const Operator* best = nullptr;
  for (const auto& entry : registry.operators()) {
    const Operator& op = entry.second;
    if (op.role != role || !op.has_file()) continue;
    const std::string& own = (role == Role::reader ? op.outputs : op.inputs)[0].kind;
    const bool fits = kind.empty() ? fitness(op).first : own.empty() || own == kind;
    if (fits && (best == nullptr || fitness(op) > fitness(*best))) best = &op;
  }
  if (best != nullptr) return *best;
  throw UsageError(fmt::format("name the operator that should {} {}", verb, file.string()));
}

// The user wrote no JSON, so a fault's place is given as its operator.
Pipeline parse_steps(const Json& steps, const Registry& registry, const Overrides& overrides) {
  try {
    return Pipeline::parse({{"steps", steps}}, registry, overrides);
  } catch (const UsageError& error) {
    const std::string message = error.what();
    const std::string_view prefix = "/steps/";
    if (!message.starts_with(prefix)) throw;
    const std::string op = steps[std::stoul(message.substr(prefix.size()))]["op"];
    const std::string cause = message.substr(message.find(": ") + 2);
    throw UsageError(cause.starts_with(op) ? cause : op + ": " + cause);
  }
}

}  // namespace

Json step_of_shorthand(const std::string& word, const Operator& op) {
  Json step{{"op", op.name}};
  if (word.size() <= op.name.size() + 1) return step;
  for (const Assignment& given : split_assignments(word.substr(op.name.size() + 1))) {
    const auto param = std::find_if(op.params.begin(), op.params.end(),
                                    [&](const Param& one) { return one.name == given.name; });
    if (param == op.params.end()) {
      std::vector<std::string> known;
      known.reserve(op.params.size());
      for (const Param& one : op.params) known.push_back(one.name);
      throw UsageError(op.name + ": " + unknown_name("parameter", given.name, known));
    }
    if (step.contains(given.name)) {
      throw UsageError(fmt::format("{}: '{}' is given twice", op.name, given.name));
    }
    step[given.name] = literal(parse_value(given.text, param->type, param->list));
  }
  return step;
}

Pipeline take_shorthand(std::vector<std::string>& words, const Registry& registry,
                        const std::filesystem::path& out, const Overrides& overrides) {
  std::vector<const Operator*> ops;
  Json steps = Json::array();
  while (!words.empty() && (ops.empty() || is_operator(words[0], registry))) {
    ops.push_back(&registry.operator_named(name_in(words[0])));
    steps.push_back(step_of_shorthand(words[0], *ops.back()));
    words.erase(words.begin());
  }
  if (!ops.front()->inputs.empty()) {
    const Operator& reader = end_of_pipeline(registry, Role::reader, ops.front()->inputs[0].kind,
                                             words.empty() ? "the input" : words[0]);
    steps.insert(steps.begin(), Json{{"op", reader.name}});
    ops.insert(ops.begin(), &reader);
  }
  if (!ops.back()->outputs.empty()) {
    std::string kind;
    for (const Operator* op : ops) {
      if (!op->outputs.empty() && !op->outputs[0].kind.empty()) kind = op->outputs[0].kind;
    }
    steps.push_back({{"op", end_of_pipeline(registry, Role::writer, kind, out).name}});
  }
  return parse_steps(steps, registry, overrides);
}

}  // namespace onepath::core

#include "pipeline/schema.hpp"

#include <nlohmann/json.hpp>

#include "pipeline/pipeline.hpp"
#include "pipeline/profile_section.hpp"

namespace onepath::core {
namespace {

const char* role_name(Role role) {
  if (role == Role::compute) return "compute";
  return role == Role::reader ? "reader" : "writer";
}

Json item_schema(const Param& param) {
  Json schema = Json::object();
  switch (param.type) {
    case Type::boolean: schema["type"] = "boolean"; break;
    case Type::integer: schema["type"] = "integer"; break;
    case Type::number: schema["type"] = "number"; break;
    case Type::string: schema["type"] = "string"; break;
    case Type::json: break;
  }
  const auto bound = [&](double value) {
    const bool whole = param.type == Type::integer && std::abs(value) <= 0x1p53;
    return whole ? Json(static_cast<std::int64_t>(value)) : Json(value);
  };
  if (param.minimum)
    schema[param.above_minimum ? "exclusiveMinimum" : "minimum"] = bound(*param.minimum);
  if (param.maximum) schema["maximum"] = bound(*param.maximum);
  if (!param.choices.empty()) schema["enum"] = param.choices;
  return schema;
}

Json documented(const Param& param, const Json& rules) {
  Json schema{{"description", param.doc}};
  schema.update(rules);
  if (!param.default_json.empty()) schema["default"] = Json::parse(param.default_json);
  return schema;
}

Json param_schema(const Param& param) {
  const Json reference{{"$ref", "#/$defs/reference"}};
  Json forms = Json::array({item_schema(param), reference});
  if (param.list) forms.push_back({{"type", "array"}, {"items", {{"anyOf", forms}}}});
  return documented(param, {{"anyOf", forms}});
}

Json step_schema(const Operator& op) {
  Json properties{
      {"op", {{"const", op.name}}}, {"id", true}, {"inputs", true}, {"description", true}};
  Json schema{{"description", op.doc}, {"additionalProperties", false}};
  for (const Param& param : op.params) {
    properties[param.name] = param_schema(param);
    if (param.required) schema["required"].push_back(param.name);
    if (param.excludes.empty()) continue;
    schema["dependentSchemas"][param.name]["properties"][param.excludes] = false;
  }
  schema["properties"] = properties;
  return schema;
}

Json describe(const std::vector<Port>& ports) {
  Json list = Json::array();
  for (const Port& port : ports) {
    list.push_back({{"name", port.name},
                    {"kind", port.kind.empty() ? Json() : Json(port.kind)},
                    {"optional", port.optional},
                    {"repeated", port.repeated}});
  }
  return list;
}

}  // namespace

Json describe(const Operator& op) {
  Json params = Json::array();
  for (const Param& param : op.params) {
    Json entry{{"name", param.name}, {"list", param.list}, {"required", param.required}};
    entry.update(documented(param, item_schema(param)));
    if (!param.excludes.empty()) entry["excludes"] = param.excludes;
    params.push_back(entry);
  }
  return {{"name", op.name},
          {"description", op.doc},
          {"role", role_name(op.role)},
          {"inputs", describe(op.inputs)},
          {"outputs", describe(op.outputs)},
          {"params", params},
          {"extensions", op.extensions},
          {"deterministic", op.deterministic},
          {"capture_safe", op.capture_safe},
          {"runs_user_code", op.runs_user_code},
          {"tolerance", op.tolerance},
          {"plugin", op.plugin().name()}};
}

Json pipeline_schema(const Registry& registry) {
  Json schema = Json::parse(R"({
    "$schema": "https://json-schema.org/draft/2020-12/schema",
    "title": "onepath pipeline",
    "type": "object",
    "required": ["steps"],
    "additionalProperties": false,
    "properties": {
      "$schema": {"type": "string"},
      "version": {},
      "description": {"type": "string"},
      "params": {"description": "Values that steps take as \"$name\", and paths as {name}.", "type": "object"},
      "sweep": {
        "description": "The steps that depend on one of these names run once for each of its values.",
        "type": "object",
        "additionalProperties": {
          "type": ["array", "object"],
          "minItems": 1,
          "required": ["to"],
          "additionalProperties": false,
          "properties": {"from": {"type": "number"}, "to": {"type": "number"}, "step": {"type": "number"}}
        }
      },
      "random": {
        "description": "Names whose values are drawn from [lowest, highest], once for each repeat.",
        "type": "object",
        "additionalProperties": {"type": "array", "items": {"type": "number"}, "minItems": 2, "maxItems": 2}
      },
      "repeat": {"description": "How many draws, numbered {repeat} from 0.", "type": "integer", "minimum": 1},
      "steps": {"type": "array", "minItems": 1, "items": {"$ref": "#/$defs/step"}},
      "profile": {"description": "The profiler's settings. Options override them.", "type": "object", "additionalProperties": false}
    },
    "$defs": {
      "reference": {"description": "A value from params, sweep or random.", "type": "string", "pattern": "^\\$[^$]"},
      "step": {
        "type": "object",
        "required": ["op"],
        "properties": {
          "op": {},
          "id": {"type": "string", "pattern": "^[^.]+$"},
          "inputs": {
            "description": "Earlier steps, as id or id.output. The default is the previous step.",
            "type": ["string", "array"],
            "items": {"type": "string"}
          },
          "description": {"type": "string"}
        }
      }
    }
  })");
  schema["properties"]["version"]["const"] = pipeline_version;
  for (const Param& param : profile_params()) {
    schema["properties"]["profile"]["properties"][param.name] =
        documented(param, item_schema(param));
  }
  Json& step = schema["$defs"]["step"];
  for (const auto& [name, op] : registry.operators()) {
    step["properties"]["op"]["enum"].push_back(name);
    Json rule;
    rule["if"]["properties"]["op"]["const"] = name;
    rule["then"] = step_schema(op);
    step["allOf"].push_back(rule);
  }
  return schema;
}

}  // namespace onepath::core

#include "report/schema.hpp"

#include <nlohmann/json.hpp>

#include "report/history.hpp"
#include "report/report_writer.hpp"

namespace onepath::core {
namespace {

template <class T>
Json schema_of();

// Later versions may add properties, so others are allowed.
struct Properties {
  template <class T>
  void operator()(const char* name, const T&, const char* description) {
    add(name, description, schema_of<T>());
  }

  void add(const char* name, const char* description, const Json& rules) {
    schema["properties"][name] = {{"description", description}};
    schema["properties"][name].update(rules);
    if (is_required) schema["required"].push_back(name);
  }

  void rest_is_optional() { is_required = false; }

  Json schema{{"type", "object"}};
  bool is_required = true;
};

template <class T>
Json schema_of() {
  if constexpr (std::is_same_v<T, bool>) {
    return {{"type", "boolean"}};
  } else if constexpr (std::is_arithmetic_v<T>) {
    return {{"type", std::is_integral_v<T> ? "integer" : "number"}, {"minimum", 0}};
  } else if constexpr (std::is_same_v<T, std::string>) {
    return {{"type", "string"}};
  } else if constexpr (std::is_same_v<T, AnyObject>) {
    return {{"type", "object"}};
  } else if constexpr (std::is_enum_v<T>) {
    return {{"type", "string"}, {"enum", names_of(T())}};
  } else if constexpr (is_a<T, std::optional>) {
    Json schema = schema_of<typename T::value_type>();
    schema["type"] = Json::array({schema["type"], "null"});
    return schema;
  } else if constexpr (is_a<T, std::vector>) {
    return {{"type", "array"}, {"items", schema_of<typename T::value_type>()}};
  } else if constexpr (is_a<T, std::map>) {
    return {{"type", "object"}, {"additionalProperties", schema_of<typename T::mapped_type>()}};
  } else {
    Properties properties;
    const T example;
    T::fields(example, properties);
    return properties.schema;
  }
}

Properties document(const char* title, int version) {
  Properties properties{
      {{"$schema", "https://json-schema.org/draft/2020-12/schema"},
       {"title", title},
       {"description",
        "Times are milliseconds, MB is 2^20 bytes, and gbps is 10^9 bytes a second."},
       {"type", "object"}}};
  properties.add("version", "The version of this format.",
                 {{"type", "integer"}, {"const", version}});
  return properties;
}

}  // namespace

Json report_schema() {
  Properties properties = document("onepath report", report_version);
  properties("jobs", std::vector<JobFigures>(), "The jobs, in the order of their inputs.");
  const Summary summary;
  Summary::fields(summary, properties);
  return properties.schema;
}

Json history_schema() {
  Properties properties = document("onepath history entry", history_version);
  const HistoryEntry entry;
  HistoryEntry::fields(entry, properties);
  Json& summary = properties.schema["properties"]["summary"];
  summary = {{"description", summary["description"]}, {"type", "object"}};
  return properties.schema;
}

}  // namespace onepath::core

// Checks a pipeline's steps as they are written: their operators, parameters and inputs.
#pragma once

#include <nlohmann/json.hpp>
#include <set>

#include "pipeline/pipeline.hpp"

namespace onepath::core {

// It throws UsageErrors that give the JSON pointer of the fault.
class StepParser {
 public:
  struct Parsed {
    Step step;                    // its inputs count the steps as they are written
    std::set<std::string> names;  // of the values that it uses
  };

  // `values` holds every name that a step may use. `steps` must outlast the parser, and their
  // files are found from `folder`.
  StepParser(const Registry& registry, const Json& steps, std::filesystem::path folder,
             const Json& values, bool is_in_memory);

  const std::vector<Parsed>& parsed() const { return parsed_; }

  // That step again, with other values.
  Step with_values(std::size_t index, const Json& values) const;

 private:
  void add(const Json& json, const Json& values);
  const Operator& operator_of(const Json& json, const Json::json_pointer& place) const;
  void complete(Step& step) const;  // asks the operator what follows from the parameters
  void complete_where(Step& step) const;
  std::string parse_id(const Json& json, const Json::json_pointer& place) const;
  std::optional<std::size_t> step_with_id(const std::string& id) const;
  std::set<std::string> parse_params(Step& step, std::size_t index, const Json& values) const;
  void check_path(const Step& step, const Json& values) const;
  Source output_of(std::size_t index, const std::optional<std::string>& port) const;
  Source resolve(const std::string& reference) const;
  const std::string& kind_of(Source source) const;
  void connect(Step& step, const Json& json, const Json::json_pointer& place) const;
  void check_inputs(const Step& step) const;

  const Registry& registry_;
  const Json& written_;
  const std::filesystem::path folder_;
  const bool is_in_memory_;
  std::vector<Parsed> parsed_;
};

}  // namespace onepath::core

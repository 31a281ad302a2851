// One stage of a PDAL pipeline. To learn an option's value is to take it, and whatever no
// converter took is reported as missing. So no option is lost in silence.
#pragma once

#include <nlohmann/json.hpp>
#include <vector>

#include "finding.hpp"
#include "scanner.hpp"
#include "values/datum.hpp"

namespace onepath::pdal {

using core::Json;
using Names = std::initializer_list<const char*>;

class Stage {
 public:
  // `options` is an object. `inputs` are places in the list of stages.
  Stage(std::string type, std::string place, const Json& options, std::vector<std::size_t> inputs);

  const std::string& type() const { return type_; }
  const std::vector<std::size_t>& inputs() const { return inputs_; }
  bool is_reader() const { return type_.starts_with("readers."); }
  bool is_writer() const { return type_.starts_with("writers."); }
  bool has(const std::string& option) const;
  void require(const std::string& option) const;  // throws an Unconvertible
  std::string file() const;  // its `filename`, which is still to be taken; or empty

  // These take the option. An empty one counts as absent, and a bad one is Unconvertible.
  [[nodiscard]] std::vector<std::string> texts(const std::string& option);
  [[nodiscard]] std::vector<std::string> list(const std::string& option);  // split at commas too
  [[nodiscard]] std::optional<std::string> text(const std::string& option);
  [[nodiscard]] std::optional<double> number(const std::string& option);
  [[nodiscard]] std::optional<bool> flag(const std::string& option);
  [[nodiscard]] std::string required(const std::string& option);
  [[nodiscard]] double required_number(const std::string& option);

  // Takes two numbers as a list, if both are there.
  [[nodiscard]] std::optional<Json> pair(const std::string& first, const std::string& second);

  // Takes numbers into the parameters of the same names.
  void carry(Names options, Json& step);

  // Takes the option if it has one of those values, which our step implies.
  bool take_if(const std::string& option, Names values);

  // Takes those options, and notes why each makes no difference.
  void waive(Names options, const std::string& reason);

  // Both take the option. With none, they are about the whole stage.
  void note(const std::string& option, const std::string& text) { tell(false, option, text); }
  void gap(const std::string& option, const std::string& text) { tell(true, option, text); }

  // Replaces all that was told with one gap, which names every option.
  void leave_out(const std::string& cause);

  // With a gap for each option that was not taken.
  std::vector<Finding> findings() const;

 private:
  struct Option {
    std::string name;
    std::vector<std::string> values;
    bool is_taken = false;
  };

  Option* find(const std::string& option);
  Finding finding(bool is_gap, const std::string& option, const std::string& text) const;
  void tell(bool is_gap, const std::string& option, const std::string& text);

  std::string type_;
  std::string place_;
  std::vector<Option> options_;
  std::vector<std::size_t> inputs_;
  std::vector<Finding> findings_;
};

// A whole number as an integer, which parameters of either type take.
Json json_number(double value);

}  // namespace onepath::pdal

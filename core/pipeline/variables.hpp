// The values that a pipeline's steps take by name: its params, sweep, random and repeat.
#pragma once

#include <functional>
#include <nlohmann/json.hpp>
#include <set>

#include "modules/registry.hpp"

namespace onepath::core {

// A number in [0, 1) for a random name and a number of `repeat`.
using Draw = std::function<double(const std::string& name, std::size_t repeat)>;

// The draws of one input. They are the same on every machine, and in every version.
Draw draws_for(std::uint64_t seed, const std::string& relative_path);

// Likewise, the seed of the step that is written at that place.
std::uint64_t seed_for(std::uint64_t seed, const std::string& relative_path, std::size_t step);

// The parameter that some step gives "$name" to, or null.
const Param* first_use(const Json& document, const Registry& registry, const std::string& name);

// Each swept name is an axis, and so is `repeat`, along with all that is random. A combination is
// a number, in which the first axis counts slowest.
class Variables {
 public:
  using Axes = std::set<std::size_t>;

  Variables(const Json& document, const Registry& registry);  // throws a UsageError

  const Json& params() const { return params_; }
  bool has_random() const { return !random_.empty(); }
  std::size_t combinations() const { return combinations_; }

  Axes all_axes() const;
  Axes axes_of(const std::set<std::string>& names) const;
  bool is_random(const std::string& name) const { return random_.contains(name); }

  // The first combination that has the same values along `axes`.
  std::size_t first_like(std::size_t combination, const Axes& axes) const;

  // The names along `axes`, with their values.
  Json values(std::size_t combination, const Axes& axes, const Draw& draw) const;

 private:
  struct Axis {
    std::string name;
    Json values;
    std::size_t stride = 1;
  };

  struct Interval {
    double low;
    double high;
    bool is_whole;
  };

  Json params_;
  std::vector<Axis> axes_;
  std::map<std::string, Interval> random_;
  std::size_t combinations_ = 1;
};

}  // namespace onepath::core

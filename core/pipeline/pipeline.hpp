// A validated pipeline: a graph of steps, in which each step's inputs come before it. A step that
// depends on swept or random names stands in it once for each of their values.
#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <vector>

#include "modules/registry.hpp"
#include "profile/profile_settings.hpp"

namespace onepath::core {

inline constexpr int pipeline_version = 1;

// One output of a reader or a compute step. A writer is never a source: it passes its own on.
struct Source {
  std::size_t step;
  std::size_t output;
};

// A step as it is written, within the step that does its work.
struct Stage {
  Attributes params;
  std::vector<std::string> input_names;
  std::vector<std::int32_t> sources;  // as onepath_host::stage_input gives them
};

struct Step {
  std::string id;
  const Operator* op = nullptr;
  std::vector<Source> inputs;
  Attributes params;
  std::optional<std::string> path;       // with placeholders
  std::shared_ptr<const Json> values;    // the swept and random ones that it depends on, or null
  bool is_shared = false;                // a reader whose file is the same for all jobs
  std::size_t written_at = 0;            // its place in "steps"
  const Operator* companion = nullptr;   // of a reader or a writer
  std::optional<std::size_t> partner;    // of such a companion: that step's place in the pipeline
  std::vector<std::string> input_names;  // "id", "id.output", or empty
  bool absorbs = false;                  // it can do the work of earlier steps of its operator
  std::vector<Stage> stages;             // if it does: those, and then itself
  bool has_parts = false;                // a writer that fills in "{part}"
  const Operator* selector = nullptr;    // of a step with `where`
  const Operator* rejoiner = nullptr;    // of such a step that gives the kind that it takes
  const Operator* served = nullptr;      // of those two: that step's operator

  Role role() const { return op->role; }
  bool reads_job_input() const { return role() == Role::reader && op->has_file() && !path; }
  std::string label() const;  // for messages
};

// The steps that one combination of swept values adds, by their place in the pipeline. A job ends
// one pass before the next, so that it holds the results of only one.
struct Pass {
  std::vector<std::size_t> computes;
  std::vector<std::size_t> writers;
  std::vector<std::size_t> spent;  // the compute steps whose results no later pass needs
};

// What the command line changes.
struct Overrides {
  std::vector<std::string> assignments;  // each "name=value,..."
  std::uint64_t seed = 0;
  bool is_in_memory = false;  // it may have the steps "input" and "output"
};

// It points into the registry that it was parsed with.
struct Pipeline {
  // These throw a UsageError that gives the JSON pointer of the fault.
  static Pipeline load(const std::filesystem::path& file, const Registry& registry,
                       const Overrides& overrides = {});
  // As if `file` held that text. Its name may be empty.
  static Pipeline from_text(const std::string& text, const Registry& registry,
                            const Overrides& overrides, const std::filesystem::path& file);
  static Pipeline parse(const Json& document, const Registry& registry,
                        const Overrides& overrides = {}, const std::filesystem::path& file = {});

  // With the random values of the input that has this path within its folder. Only those values
  // differ from this pipeline's. Nothing if there are none.
  std::optional<Pipeline> drawn_for(const std::string& relative_path) const;

  bool has_random() const;
  const Json& written_steps() const;
  std::uint64_t seed_of(const Step& step, const std::string& relative_path) const;
  Json values_of(const Step& step) const;  // `params`, and the step's own
  const std::vector<std::size_t>& steps_of(Role role) const {
    return by_role.at(static_cast<std::size_t>(role));
  }
  const Step* step_with_user_code() const;  // the first, or null

  struct Recipe;

  std::filesystem::path file;  // empty if it came from none
  std::shared_ptr<const Json> params;
  std::vector<Step> steps;
  std::vector<Pass> passes;
  std::array<std::vector<std::size_t>, 3> by_role{};
  bool has_job_input = false;
  ProfileSettings profile{};
  std::shared_ptr<const Recipe> recipe;
};

}  // namespace onepath::core

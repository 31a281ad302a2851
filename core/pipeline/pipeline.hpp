// A validated pipeline: a graph of steps, in which each step's inputs come before it.
#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "modules/registry.hpp"

namespace onepath::core {

inline constexpr int pipeline_version = 1;

// One output of a reader or a compute step. A writer is never a source: it passes its own on.
struct Source {
  std::size_t step;
  std::size_t output;
};

struct Step {
  std::string id;
  const Operator* op = nullptr;
  std::vector<Source> inputs;
  Attributes params;
  std::optional<std::string> path;  // with placeholders

  Role role() const { return op->role; }
  bool reads_job_input() const { return role() == Role::reader && op->has_file() && !path; }
  std::string label() const;  // for messages
};

// It points into the registry that it was parsed with.
struct Pipeline {
  // These throw a UsageError that gives the JSON pointer of the fault.
  static Pipeline load(const std::filesystem::path& file, const Registry& registry);
  static Pipeline parse(const Json& document, const Registry& registry);

  bool has_job_input() const;

  std::filesystem::path file;  // empty if it came from none
  std::shared_ptr<const Json> params;
  std::vector<Step> steps;
};

}  // namespace onepath::core

#include "batch/collisions.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "errors.hpp"

namespace onepath::core {
namespace fs = std::filesystem;
namespace {

// Every file of a batch, with the words for its use.
struct Uses {
  using Visit = std::function<void(const fs::path&, const std::string& user)>;

  void inputs(const Visit& visit) const {
    if (pipeline.file.has_filename()) visit(pipeline.file, "the pipeline");
    for (const std::string& input : request.inputs) {
      if (input.starts_with('@')) visit(input.substr(1), "a list of inputs");
    }
    for (std::size_t entry = 0; entry < maker.inputs().size(); ++entry) {
      for (const fs::path& file : files_of(pipeline, maker.job_for(entry), Role::reader))
        visit(file, "an input");
    }
  }

  void outputs(const Visit& visit) const {
    for (std::size_t entry = 0; entry < maker.inputs().size(); ++entry) {
      const Job job = maker.job_for(entry);
      for (const fs::path& file : files_of(pipeline, job, Role::writer))
        visit(file, job.input.empty() ? "an output" : "an output of " + job.input);
    }
    if (!request.report.empty()) visit(request.report, "the report");
    if (!request.trace.empty()) visit(request.trace, "the trace");
  }

  const Pipeline& pipeline;
  const JobMaker& maker;
  const BatchRequest& request;
};

// It keeps only the keys of the outputs, a small part of what Claims would take.
bool may_collide(const Uses& uses) {
  std::vector<FileKey> written;
  uses.outputs([&](const fs::path& file, const std::string&) {
    written.push_back(key_of_path(file));
    if (const auto inode = key_of_inode(file)) written.push_back(*inode);
  });
  std::ranges::sort(written);
  bool is_shared = std::ranges::adjacent_find(written) != written.end();
  uses.inputs([&](const fs::path& file, const std::string&) {
    for (const auto key : {std::optional(key_of_path(file)), key_of_inode(file)})
      is_shared = is_shared || (key && std::ranges::binary_search(written, *key));
  });
  return is_shared;
}

std::shared_ptr<Claims> claim_all(const Uses& uses) {
  auto claims = std::make_shared<Claims>();
  uses.inputs(
      [&](const fs::path& file, const std::string& user) { claims->note_input(file, user); });
  uses.outputs([&](const fs::path& file, const std::string& user) {
    const std::optional<std::string> earlier = claims->claim(file, user);
    if (!earlier) return;
    if (*earlier == user && uses.pipeline.passes.size() > 1) {
      throw UsageError(
          fmt::format("{} would be written more than once; give each value a path of its own, with "
                      "each swept name, or {{repeat}}, in the writer's path",
                      file.string()));
    }
    throw UsageError(fmt::format("{} is both {} and {}; choose another path for the output",
                                 file.string(), *earlier, user));
  });
  return claims;
}

}  // namespace

std::shared_ptr<Claims> refuse_collisions(const Pipeline& pipeline, const JobMaker& maker,
                                          const BatchRequest& request) {
  const Uses uses{pipeline, maker, request};
  if (std::ranges::any_of(pipeline.steps, &Step::has_parts)) return claim_all(uses);
  if (may_collide(uses)) claim_all(uses);
  return nullptr;
}

}  // namespace onepath::core

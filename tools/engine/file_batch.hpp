// What `onepath run` or `onepath apply` would do, for a program: at once, or a few jobs at a time.
#pragma once

#include "engine/engine.hpp"
#include "engine/relay.hpp"

namespace onepath::engine {

// A pipeline's text, and the file that its paths start from.
struct PipelineText {
  std::string text;
  std::filesystem::path file;
};

// Thread-safe.
class FileBatch {
 public:
  // `words` start with the command. With `given`, the first operand only names the pipeline.
  // With `found`, the others are not searched. Throws a UsageError for all that the command would
  // refuse.
  FileBatch(std::shared_ptr<Engine> engine, const Words& words,
            const std::optional<PipelineText>& given,
            std::shared_ptr<const core::InputList> found = {});

  const core::Pipeline& pipeline() const { return pipeline_; }
  const frontend::Order& order() const { return order_; }
  const frontend::Arguments& arguments() const { return arguments_; }
  const core::JobList& jobs() const { return jobs_; }
  std::shared_ptr<Machine> machine(const core::Settings& settings) const;

  // These give the report. The second stores nothing but the outputs of the jobs with those inputs,
  // as `absolute_input` spells them.
  std::string run(Listener& listener) const;
  std::string run_some(const Words& inputs, bool may_replace, Listener& listener) const;

  // The same batch for another process, in any folder. It accepts outputs that exist, and leaves
  // it to `run_some` whether they may be replaced.
  Words words_elsewhere() const;
  PipelineText pipeline_elsewhere() const;
  core::InputList inputs_elsewhere() const;  // a later search might find outputs too
  std::string absolute_input(std::size_t number) const;

 private:
  std::string run_jobs(core::JobList jobs, const frontend::Order& order, Listener& listener) const;

  const std::shared_ptr<Engine> engine_;
  frontend::Arguments arguments_;
  std::shared_ptr<const core::Registry> registry_;
  frontend::Order order_;
  PipelineText source_;
  core::Pipeline pipeline_;
  core::JobList jobs_;
};

}  // namespace onepath::engine

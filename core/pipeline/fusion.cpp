#include "pipeline/fusion.hpp"

#include <algorithm>
#include <numeric>

namespace onepath::core {
namespace {

// For each step, the step that does its work.
std::vector<std::size_t> find_absorbers(const Pipeline& pipeline) {
  const std::vector<Step>& steps = pipeline.steps;
  std::vector<std::size_t> absorbers(steps.size());
  std::iota(absorbers.begin(), absorbers.end(), 0);
  std::vector<std::size_t> stage_counts(steps.size(), 1);
  std::vector<std::vector<std::size_t>> users(steps.size());
  for (std::size_t step = steps.size(); step-- > 0;) {
    for (const Source source : steps[step].inputs) users[source.step].push_back(step);
    if (users[step].empty()) continue;
    const std::size_t absorber = absorbers[users[step][0]];
    const auto takes_it = [&](std::size_t user) {
      return absorbers[user] == absorber && steps[user].absorbs && steps[user].op == steps[step].op;
    };
    if (stage_counts[absorber] < most_stages && std::ranges::all_of(users[step], takes_it)) {
      absorbers[step] = absorber;
      ++stage_counts[absorber];
    }
  }
  return absorbers;
}

// Goes depth first, so that the first input of the whole is that of its first stage's first input.
class StageGatherer {
 public:
  StageGatherer(const std::vector<Step>& steps, const std::vector<std::size_t>& absorbers)
      : steps_(steps), absorbers_(absorbers) {}

  std::int32_t add_stage(std::size_t index) {
    if (const auto found = results_.find(index); found != results_.end()) return found->second;
    Stage stage{steps_[index].params, steps_[index].input_names, {}};
    for (const Source source : steps_[index].inputs) {
      const bool is_inside = absorbers_[source.step] == absorbers_[index];
      stage.sources.push_back(is_inside ? add_stage(source.step) : add_input(source));
    }
    stages.push_back(std::move(stage));
    return results_[index] = -static_cast<std::int32_t>(stages.size());
  }

  std::vector<Stage> stages;
  std::vector<Source> inputs;

 private:
  std::int32_t add_input(Source source) {
    const auto found = std::ranges::find_if(inputs, [source](Source known) {
      return known.step == source.step && known.output == source.output;
    });
    const auto index = static_cast<std::int32_t>(found - inputs.begin());
    if (found == inputs.end()) inputs.push_back(source);
    return index;
  }

  const std::vector<Step>& steps_;
  const std::vector<std::size_t>& absorbers_;
  std::map<std::size_t, std::int32_t> results_;
};

void remove_absorbed(Pipeline& pipeline, const std::vector<std::size_t>& absorbers) {
  const auto is_absorbed = [&](std::size_t step) { return absorbers[step] != step; };
  std::vector<std::size_t> places(absorbers.size());
  std::vector<Step> kept;
  for (std::size_t step = 0; step < absorbers.size(); ++step) {
    places[step] = kept.size();
    if (!is_absorbed(step)) kept.push_back(std::move(pipeline.steps[step]));
  }
  for (Step& step : kept) {
    for (Source& source : step.inputs) source.step = places[source.step];
    if (step.partner) step.partner = places[*step.partner];
  }
  pipeline.steps = std::move(kept);
  for (Pass& pass : pipeline.passes) {
    std::erase_if(pass.computes, is_absorbed);
    for (std::size_t& step : pass.computes) step = places[step];
    for (std::size_t& step : pass.writers) step = places[step];
  }
}

}  // namespace

void fuse_steps(Pipeline& pipeline) {
  std::vector<Step>& steps = pipeline.steps;
  if (std::ranges::none_of(steps, &Step::absorbs)) return;
  const std::vector<std::size_t> absorbers = find_absorbers(pipeline);
  for (std::size_t step = 0; step < steps.size(); ++step) {
    if (absorbers[step] != step || !steps[step].absorbs) continue;
    StageGatherer gatherer(steps, absorbers);
    gatherer.add_stage(step);
    steps[step].stages = std::move(gatherer.stages);
    steps[step].inputs = std::move(gatherer.inputs);
  }
  remove_absorbed(pipeline, absorbers);
}

}  // namespace onepath::core

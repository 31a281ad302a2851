// The tasks of operators that work pixel by pixel, and of those that first look at all pixels.
#pragma once

#include "operators/parameters.hpp"

namespace onepath::image {

template <class Rule>
void queue_map(const Run& run, Queue& queue, Rule rule) {
  const Image input(run.input());
  const Image output(run.output());
  PixelMap<Rule> task{.from = input,
                      .to = output,
                      .from_holes = input.holes(),
                      .to_holes = output.holes_to_write(),
                      .rule = rule};
  if (run.input_count() > 1) {
    const Image other(run.input(1));
    task.other = other;
    task.other_holes = other.holes();
  }
  queue.add(task);
}

// Limits that are not known are the extremes of the samples, for which all must be there at once.
inline void plan_limits(const Plan& plan, const std::optional<Limits>& known) {
  known ? plan.allow_tiles() : plan.reserve_scratch(sizeof(ExtremeKeys));
}

inline Limits queue_limits(const Run& run, Queue& queue, const std::optional<Limits>& known,
                           const Samples& samples) {
  if (known) return *known;
  auto* keys = run.scratch<ExtremeKeys>(1);
  queue.add(FindExtremes{samples, keys});
  return {.found = keys};
}

}  // namespace onepath::image

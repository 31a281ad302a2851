// Gathers the tasks of several jobs' runs of one step, so that tasks of a kind share a launch.
#pragma once

#include <map>
#include <onepath/sdk/registration.hpp>
#include <typeindex>

#include "tasks/tasks.hpp"

namespace onepath::image {

class Queue {
 public:
  void start_job() { next_stage_ = 0; }

  // It comes after the job's earlier tasks.
  template <class Task>
  void add(const Task& task) {
    stage<Task>().push_back(task);
  }

  // Likewise, for tasks that do not depend on each other.
  template <class Task>
  void add_together(std::span<const Task> tasks) {
    std::ranges::copy(tasks, std::back_inserter(stage<Task>()));
  }

  // A copy of `values` in scratch memory, which the plan must have reserved.
  const float* constants(const Run& run, std::span<const float> values) {
    auto* copy = run.scratch<float>(values.size());
    std::vector<Constants>& tasks = stage<Constants>();
    for (std::size_t first = 0; first < values.size(); first += Constants::most) {
      const std::size_t count = std::min<std::size_t>(Constants::most, values.size() - first);
      tasks.push_back({copy + first, static_cast<int>(count)});
      std::copy_n(&values[first], count, tasks.back().values);
    }
    return copy;
  }

  void execute_on(const Run& run) const {
    for (const auto& entry : stages_) entry.second->execute_on(run);
  }

 private:
  struct Stage {
    virtual ~Stage() = default;
    virtual void execute_on(const Run& run) const = 0;
  };

  template <class Task>
  struct StageOf : Stage {
    void execute_on(const Run& run) const override { execute<Task>(run, tasks); }

    std::vector<Task> tasks;
  };

  template <class Task>
  std::vector<Task>& stage() {
    std::unique_ptr<Stage>& found = stages_[{next_stage_++, typeid(Task)}];
    if (!found) found = std::make_unique<StageOf<Task>>();
    return static_cast<StageOf<Task>&>(*found).tasks;
  }

  std::map<std::pair<int, std::type_index>, std::unique_ptr<Stage>> stages_;
  int next_stage_ = 0;
};

// Gives `run` and `run_many` to an operator that has `queue(const Run&, Queue&)`.
template <class Operator>
struct Queued {
  static void run(const Run& one) { run_many({&one, 1}); }

  static void run_many(std::span<const Run> runs) {
    Queue queue;
    for (const Run& one : runs) {
      queue.start_job();
      Operator::queue(one, queue);
    }
    queue.execute_on(runs[0]);
  }
};

}  // namespace onepath::image

// A thread that runs tasks in order, as a stream does.
#pragma once

#include <condition_variable>
#include <deque>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>

namespace onepath::sim {

class Queue {
 public:
  Queue();
  Queue(const Queue&) = delete;
  Queue& operator=(const Queue&) = delete;
  ~Queue();

  // After a task has thrown, work is skipped until `drain` has reported it. Markers always run.
  void push_work(std::function<void()> task) { push({std::move(task), true}); }
  void push_marker(std::function<void()> task) { push({std::move(task), false}); }

  // Waits for all tasks, and rethrows the first failure.
  void drain();

 private:
  struct Task {
    std::function<void()> body;
    bool skippable;
  };

  void push(Task task);
  void serve();

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Task> tasks_;  // the first is the one that is running
  std::exception_ptr failure_;
  bool closing_ = false;
  std::thread thread_;
};

}  // namespace onepath::sim

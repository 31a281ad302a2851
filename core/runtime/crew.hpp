// The threads that do all of a run's work on the host, for all of its jobs.
#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <thread>
#include <vector>

#include "modules/backend.hpp"

namespace onepath::core {

enum class Level;

// One team of the CPU backend's threads is the whole budget: jobs hand it their kernels, and sleep.
// A free thread starts a waiting kernel, or else helps with a running one's loop. Of either kind it
// takes the one of lowest `rank`, so many small jobs get a thread each, and a large one gets all.
class Crew {
 public:
  // While it lasts, the calling thread does its own work, and wakes nobody.
  class Bypass {
   public:
    Bypass();
    Bypass(const Bypass&) = delete;
    Bypass& operator=(const Bypass&) = delete;
    ~Bypass();

   private:
    Level before_;
  };

  Crew(const Backend& cpu, int threads) : cpu_(cpu), threads_(threads) {}
  Crew(const Crew&) = delete;
  Crew& operator=(const Crew&) = delete;
  ~Crew();

  // Called on each other thread that has worked on a loop, as it leaves, with when it came.
  using OnHelp = std::function<void(double since_ms)>;

  // Both wait for the work, and rethrow its error. A loop stops when an item throws, and gives the
  // error of the lowest such index. A loop inside a loop runs on the calling thread.
  void run(std::size_t rank, const std::function<void()>& task);
  void parallel_for(std::size_t rank, std::size_t count,
                    const std::function<void(std::size_t)>& body, const OnHelp& on_help = {});

 private:
  struct Work;
  struct Idler;
  using Lock = std::unique_lock<std::mutex>;

  void complete(Work& work);
  void post(Work& work);
  void call_idlers(std::size_t count);
  void serve();
  void await_work(Lock& lock);
  template <class GoOn>
  void take_part(Work& work, Lock& lock, GoOn go_on);

  const Backend& cpu_;
  const int threads_;
  std::mutex mutex_;
  std::vector<Idler*> idlers_;  // the latest last
  std::vector<Work*> open_;     // with items that nobody has taken, the most urgent first
  std::atomic<std::uint64_t> arrivals_{0};
  bool closing_ = false;
  std::thread team_;  // started on first use
};

}  // namespace onepath::core

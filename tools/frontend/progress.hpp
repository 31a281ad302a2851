// How far a batch is, how fast it goes, and how long it will take.
#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace onepath::frontend {

std::string rate(double items, double seconds);  // "12.3 M items/s"

// All jobs count alike towards the time left. `seconds` is the time since the batch began.
class Progress {
 public:
  explicit Progress(std::size_t jobs) : jobs_(jobs) {}

  // `job` only tells one job from another.
  void advance(const void* job, double fraction, std::uint64_t items);
  void finish(const void* job, std::uint64_t items);

  std::size_t jobs() const { return jobs_; }
  std::size_t finished() const { return finished_; }
  double fraction() const;
  std::string outlook(double seconds) const;  // "12.3 M items/s, 3 min 20 s left"
  std::string bar(double seconds) const;

 private:
  struct Running {
    double fraction = 0;
    double items = 0;
  };

  std::size_t jobs_;
  std::size_t finished_ = 0;
  double items_ = 0;  // of the finished jobs
  std::map<const void*, Running> running_;
};

}  // namespace onepath::frontend

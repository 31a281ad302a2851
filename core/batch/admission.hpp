// Lets jobs start, in their order, when there is host memory for them and a reason to.
#pragma once

#include <condition_variable>
#include <map>
#include <mutex>

#include "job/job.hpp"
#include "runtime/runtime.hpp"

namespace onepath::core {

// Thread-safe. A job that is larger than the whole limit starts when no other is in flight.
class Admission {
 public:
  // One job's place in the line, and then in flight. Each number from 0 must get one.
  class Ticket {
   public:
    Ticket(Admission& admission, std::size_t number) : admission_(admission), number_(number) {}
    Ticket(const Ticket&) = delete;
    Ticket& operator=(const Ticket&) = delete;
    ~Ticket();

    // `fleet` is the one that the job is likely to compute on. Tells if a limit held it back.
    std::optional<Limit> wait(std::size_t bytes, const Fleet& fleet, const Observer& observer);
    // For a job in flight that turns out to need another amount. It does not wait.
    void resize(std::size_t bytes);

   private:
    Admission& admission_;
    const std::size_t number_;
    std::optional<std::size_t> bytes_;
  };

  Admission(Runtime& runtime, std::size_t files_per_job);

 private:
  struct Applicant {
    std::size_t bytes;
    const Fleet& fleet;
    bool is_admitted = false;
    std::optional<Limit> held_back_by{};
    std::condition_variable admitted{};
  };

  void admit_in_order();
  bool has_room_for(std::size_t bytes, const Fleet& fleet) const;
  bool would_gain_from(std::size_t bytes, const Fleet& fleet) const;
  std::optional<Limit> limit_against(std::size_t bytes) const;

  Runtime& runtime_;
  const std::size_t most_for_open_files_;
  std::mutex mutex_;
  std::size_t first_in_line_ = 0;
  std::map<std::size_t, Applicant*> line_;  // null for a job that has left it
  std::size_t in_flight_ = 0;
  std::size_t bytes_ = 0;
};

}  // namespace onepath::core

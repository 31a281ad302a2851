#include "batch/admission.hpp"

#include <sys/resource.h>

#include "job/convoy.hpp"

namespace onepath::core {
namespace {

// A job keeps each of its outputs open until all are whole.
std::size_t most_jobs_with(std::size_t files_per_job) {
  constexpr std::size_t for_the_process = 128;
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return SIZE_MAX;
  return (limit.rlim_cur - std::min<std::size_t>(limit.rlim_cur, for_the_process)) /
         (files_per_job + 2);
}

}  // namespace

Admission::Admission(Runtime& runtime, std::size_t files_per_job)
    : runtime_(runtime), most_for_open_files_(most_jobs_with(files_per_job)) {}

void Admission::Ticket::resize(std::size_t bytes) {
  admission_.runtime_.memory_gate().change(*bytes_, bytes);
  const std::lock_guard lock(admission_.mutex_);
  admission_.bytes_ += bytes - std::exchange(*bytes_, bytes);
}

std::optional<Limit> Admission::Ticket::wait(std::size_t bytes, const Fleet& fleet,
                                             const Observer& observer) {
  Applicant self{bytes, fleet};
  std::unique_lock lock(admission_.mutex_);
  admission_.line_[number_] = &self;
  admission_.admit_in_order();
  self.admitted.wait(lock, [&] { return self.is_admitted; });
  lock.unlock();
  admission_.runtime_.memory_gate().enter(bytes, [&] { return observer.wants_to_stop(); });
  bytes_ = bytes;
  return self.held_back_by;
}

Admission::Ticket::~Ticket() {
  if (bytes_) admission_.runtime_.memory_gate().change(*bytes_, 0);
  const std::lock_guard lock(admission_.mutex_);
  if (bytes_) {
    admission_.bytes_ -= *bytes_;
    --admission_.in_flight_;
  } else {
    admission_.line_[number_] = nullptr;
  }
  admission_.admit_in_order();
}

// Whoever makes room admits the others. If each had to wake before the next could, a batch of small
// jobs would go no faster than threads wake.
void Admission::admit_in_order() {
  for (; !line_.empty() && line_.begin()->first == first_in_line_; ++first_in_line_) {
    if (Applicant* first = line_.begin()->second) {
      if (!has_room_for(first->bytes, first->fleet)) {
        if (would_gain_from(first->bytes, first->fleet))
          first->held_back_by = limit_against(first->bytes);
        return;
      }
      bytes_ += first->bytes;
      ++in_flight_;
      first->is_admitted = true;
      first->admitted.notify_one();
    }
    line_.erase(line_.begin());
  }
}

std::optional<Limit> Admission::limit_against(std::size_t bytes) const {
  const Settings& settings = runtime_.settings();
  if (settings.jobs > 0 && in_flight_ >= settings.jobs) return Limit::jobs;
  if (bytes_ + bytes > settings.host_memory.value_or(SIZE_MAX)) return Limit::host_memory;
  return std::nullopt;
}

bool Admission::has_room_for(std::size_t bytes, const Fleet& fleet) const {
  if (in_flight_ == 0) return true;
  if (bytes_ + bytes > runtime_.host_limit() || in_flight_ >= most_for_open_files_) return false;
  const std::size_t most = runtime_.settings().jobs;
  return most > 0 ? in_flight_ < most : would_gain_from(bytes, fleet);
}

// A large job keeps all threads busy by itself, so more of them only fill the gaps: one reads, one
// writes, and one is on each stream. Small jobs need one for each thread, as a photo's decoder has
// only one. Those that cost little memory get the gaps filled too, and enough company for a convoy.
bool Admission::would_gain_from(std::size_t bytes, const Fleet& fleet) const {
  constexpr std::size_t small_bytes_per_thread = std::size_t{128} << 20;
  const auto threads = static_cast<std::size_t>(runtime_.settings().threads);
  std::size_t most = std::min<std::size_t>(threads, 2);
  std::size_t spare = most - 1;
  if (fleet.backend().has_own_memory()) {
    most = 2 + std::max<std::size_t>(fleet.size(), 1) * fleet.streams_per_device();
    const bool may_join =
        bytes <= Convoy::most_bytes_each && runtime_.settings().optimizations.shared_transfers;
    spare = most + (may_join ? Convoy::most_jobs : 0);
  }
  const std::size_t most_small =
      std::max(most, threads + (bytes <= small_bytes_per_thread / 4 ? spare : 0));
  return in_flight_ < (bytes_ + bytes <= threads * small_bytes_per_thread ? most_small : most);
}

}  // namespace onepath::core

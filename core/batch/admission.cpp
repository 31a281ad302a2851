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

Admission::Admission(const Runtime& runtime, std::size_t files_per_job)
    : runtime_(runtime), most_for_open_files_(most_jobs_with(files_per_job)) {}

void Admission::Ticket::resize(std::size_t bytes) {
  const std::lock_guard lock(admission_.mutex_);
  admission_.bytes_ += bytes - std::exchange(*bytes_, bytes);
}

std::optional<Limit> Admission::Ticket::wait(std::size_t bytes, const Fleet& fleet) {
  std::unique_lock lock(admission_.mutex_);
  admission_.changed_.wait(lock, [&] { return admission_.first_in_line_ == number_; });
  std::optional<Limit> held_back_by;
  for (; !admission_.has_room_for(bytes, fleet); admission_.changed_.wait(lock)) {
    if (admission_.would_gain_from(bytes, fleet)) held_back_by = admission_.limit_against(bytes);
  }
  bytes_ = bytes;
  admission_.bytes_ += bytes;
  ++admission_.in_flight_;
  admission_.leave_line(number_);
  return held_back_by;
}

Admission::Ticket::~Ticket() {
  const std::lock_guard lock(admission_.mutex_);
  if (bytes_) {
    admission_.bytes_ -= *bytes_;
    --admission_.in_flight_;
    admission_.changed_.notify_all();
  } else {
    admission_.leave_line(number_);
  }
}

void Admission::leave_line(std::size_t number) {
  left_early_.insert(number);
  while (left_early_.erase(first_in_line_) > 0) ++first_in_line_;
  changed_.notify_all();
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
// writes, and one is on each stream. Small jobs need one for each thread, and enough for a convoy.
bool Admission::would_gain_from(std::size_t bytes, const Fleet& fleet) const {
  constexpr std::size_t small_bytes_per_thread = std::size_t{128} << 20;
  const auto threads = static_cast<std::size_t>(runtime_.settings().threads);
  std::size_t most = std::min<std::size_t>(threads, 2);
  std::size_t most_small = threads + most - 1;
  if (fleet.backend().has_own_memory()) {
    most = 2 + std::max<std::size_t>(fleet.size(), 1) * fleet.streams_per_device();
    most_small = threads + most + (bytes <= Convoy::most_bytes_each ? Convoy::most_jobs : 0);
  }
  return in_flight_ < (bytes_ + bytes <= threads * small_bytes_per_thread ? most_small : most);
}

}  // namespace onepath::core

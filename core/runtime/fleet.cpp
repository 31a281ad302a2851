#include "runtime/fleet.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "errors.hpp"

namespace onepath::core {

Fleet::Fleet(Backend& backend, const Settings& settings, std::shared_ptr<Pool> host_pool)
    : backend_(backend), settings_(settings), host_pool_(std::move(host_pool)) {}

Fleet::~Fleet() {
  {
    const std::lock_guard lock(mutex_);
    wanted_ = 0;
  }
  starters_.clear();  // waits for them
}

std::size_t Fleet::streams_per_device() const {
  if (!backend_.has_own_memory()) return SIZE_MAX;
  return settings_.optimizations.several_streams ? 3 : 1;
}

bool Fleet::is_started() const {
  const std::lock_guard lock(mutex_);
  return wanted_ > 0;
}

std::size_t Fleet::size() const {
  const std::lock_guard lock(mutex_);
  return count_usable();
}

std::set<int> Fleet::used_devices() const {
  const std::lock_guard lock(mutex_);
  std::set<int> indices;
  for (const Member& member : members_) {
    if (member.last_lease > 0) indices.insert(member.device->index());
  }
  return indices;
}

std::vector<Device*> Fleet::devices() const {
  const std::lock_guard lock(mutex_);
  std::vector<Device*> all;
  all.reserve(members_.size());
  for (const Member& member : members_) all.push_back(member.device.get());
  return all;
}

std::size_t Fleet::likely_room() const {
  const std::lock_guard lock(mutex_);
  return count_usable() > 0 ? largest_limit() : settings_.device_memory.value_or(SIZE_MAX);
}

std::optional<std::string> Fleet::dead_end() const {
  const std::lock_guard lock(mutex_);
  return all_tried_ && count_usable() == 0 ? std::optional(problem_) : std::nullopt;
}

std::optional<std::string> Fleet::start_failure() const {
  const std::lock_guard lock(mutex_);
  return start_failure_;
}

std::size_t Fleet::count_usable() const {
  return std::count_if(members_.begin(), members_.end(),
                       [](const Member& member) { return !member.is_lost; });
}

void Fleet::start_soon(std::size_t devices) {
  const std::lock_guard lock(mutex_);
  if (devices <= wanted_) return;
  wanted_ = devices;
  starters_.push_back(std::async(std::launch::async, [this] { finish_starting(); }));
}

void Fleet::finish_starting() {
  Lock lock(mutex_);
  while (!all_tried_ && count_usable() < wanted_) start_or_wait(lock);
}

void Fleet::require_a_device(Lock& lock) {
  wanted_ = std::max<std::size_t>(wanted_, 1);
  while (!all_tried_ && count_usable() == 0) start_or_wait(lock);
  if (count_usable() == 0) throw Error(problem_, ONEPATH_UNAVAILABLE);
}

// Starts one more device, or waits while another thread does.
void Fleet::start_or_wait(Lock& lock) {
  if (std::exchange(is_starting_, true)) return changed_.wait(lock);
  lock.unlock();
  std::vector<int> indices = backend_.has_own_memory() ? settings_.devices : std::vector{0};
  Member member;
  const onepath_status status = guarded([&] {
    if (indices.empty()) {
      indices.resize(std::max(backend_.device_count(), 1));
      std::iota(indices.begin(), indices.end(), 0);
    }
    const int index = indices[tried_];
    member = start(index, std::count(indices.begin(), indices.end(), index));
  });
  lock.lock();
  is_starting_ = false;
  all_tried_ = ++tried_ >= indices.size();
  changed_.notify_all();
  if (status == ONEPATH_OK) {
    members_.push_back(std::move(member));
  } else {
    start_failure_ = problem_ = host->last_error();
  }
}

Fleet::Member Fleet::start(int index, std::size_t sharers) {
  Member member;
  std::shared_ptr<Pool> pool = host_pool_;
  if (backend_.has_own_memory()) {
    if (!free_bytes_.contains(index)) free_bytes_[index] = backend_.free_memory(index);
    member.limit =
        std::min(free_bytes_[index], settings_.device_memory.value_or(SIZE_MAX)) / sharers;
    pool =
        std::make_shared<Pool>(backend_, index, member.limit, settings_.optimizations.device_pool);
  }
  member.device = std::make_unique<Device>(backend_, index, std::move(pool));
  return member;
}

std::size_t Fleet::largest_limit() const {
  std::size_t bytes = 0;
  for (const Member& member : members_) bytes = std::max(bytes, member.is_lost ? 0 : member.limit);
  return bytes;
}

std::size_t Fleet::room() {
  Lock lock(mutex_);
  require_a_device(lock);
  return largest_limit();
}

Fleet::Member* Fleet::least_busy(std::size_t bytes) {
  const auto load = [](const Member& one) { return std::pair(one.busy_streams, one.last_lease); };
  Member* best = nullptr;
  for (Member& member : members_) {
    const bool is_free = !member.is_lost && member.busy_streams < streams_per_device() &&
                         bytes <= member.limit - member.claimed_bytes;
    if (is_free && (best == nullptr || load(member) < load(*best))) best = &member;
  }
  return best;
}

Lease Fleet::lease(std::size_t bytes) {
  Lock lock(mutex_);
  const std::uint64_t ticket = tickets_++;
  changed_.wait(lock, [&] { return served_ == ticket; });
  Member* member = nullptr;
  const onepath_status status = guarded([&] {
    for (require_a_device(lock); (member = least_busy(bytes)) == nullptr; require_a_device(lock)) {
      if (bytes > largest_limit()) throw Error("no device is large enough", ONEPATH_OUT_OF_MEMORY);
      changed_.wait(lock);
    }
  });
  ++served_;
  changed_.notify_all();
  if (member == nullptr) throw Error(host->last_error(), status);
  ++member->busy_streams;
  member->claimed_bytes += bytes;
  member->last_lease = served_;
  return {*this, *member, bytes};
}

void Lease::end() {
  pause();
  const std::lock_guard lock(fleet_.mutex_);
  member_.claimed_bytes -= std::exchange(bytes_, 0);
  fleet_.changed_.notify_all();
}

void Lease::pause() {
  if (std::exchange(is_paused_, true)) return;
  const std::lock_guard lock(fleet_.mutex_);
  if (stream_) member_.idle_streams.push_back(std::move(stream_));
  --member_.busy_streams;
  fleet_.changed_.notify_all();
}

Stream& Lease::stream() {
  if (stream_) return *stream_;
  Fleet::Lock lock(fleet_.mutex_);
  if (std::exchange(is_paused_, false)) {
    fleet_.changed_.wait(lock, [&] { return member_.busy_streams < fleet_.streams_per_device(); });
    ++member_.busy_streams;
  }
  if (member_.is_lost) throw Error(fleet_.problem_, ONEPATH_DEVICE_FAULT);
  if (member_.idle_streams.empty()) {
    lock.unlock();
    stream_ = std::make_unique<Stream>(fleet_.backend_, device().index());
  } else {
    stream_ = std::move(member_.idle_streams.back());
    member_.idle_streams.pop_back();
  }
  return *stream_;
}

bool Lease::retire(const std::string& cause) {
  const std::lock_guard lock(fleet_.mutex_);
  if (member_.is_lost) return false;
  for (Fleet::Member& member : fleet_.members_) {
    if (member.device->index() == device().index()) member.is_lost = true;
  }
  fleet_.problem_ = fmt::format("device {} was lost ({})", device().index(), cause);
  fleet_.changed_.notify_all();
  return true;
}

}  // namespace onepath::core

#include "job/roster.hpp"

#include "job/job_maker.hpp"

namespace onepath::core {

const char* Roster::file_of(std::size_t entry, std::size_t step) {
  const std::lock_guard lock(mutex_);
  const auto [file, is_new] = files_.try_emplace({entry, step});
  if (is_new) file->second = maker->job_for(entry).files[step];
  return file->second.c_str();
}

void* Roster::state(const std::string& key, const std::function<std::shared_ptr<void>()>& create) {
  const std::lock_guard lock(mutex_);
  if (!states_.contains(key)) states_.emplace(key, create());
  return states_.at(key).get();
}

void Roster::forget_state() {
  const std::lock_guard lock(mutex_);
  states_.clear();
}

}  // namespace onepath::core

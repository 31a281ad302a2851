#include "job/roster.hpp"

#include <sys/stat.h>

namespace onepath::core {
namespace {

// One spelling for all the paths that lead to a file.
std::filesystem::path real_path(const std::filesystem::path& path) {
  std::error_code failure;
  const auto real = weakly_canonical(absolute(path, failure), failure);
  return failure ? path : real;
}

}  // namespace

std::shared_ptr<Roster> Roster::part_of(const std::shared_ptr<Roster>& whole) {
  auto part = std::make_shared<Roster>();
  part->whole_ = whole;
  part->may_replace_outputs = whole->may_replace_outputs;
  part->entries = whole->entries;
  for (Entry& entry : part->entries) entry.is_run = false;
  return part;
}

void Roster::note_input(const std::filesystem::path& file, const char* user) {
  const std::string& noted = users_.emplace(real_path(file), user).first->second;
  if (struct stat status{}; stat(file.c_str(), &status) == 0 && status.st_nlink == 1)
    inputs_.emplace(std::pair(status.st_dev, status.st_ino), &noted);
}

const std::string* Roster::claim(const std::filesystem::path& file, const std::string& user) {
  if (whole_) return whole_->claim(file, user);
  const std::filesystem::path real = real_path(file);
  if (struct stat status{}; stat(file.c_str(), &status) == 0) {
    const auto input = inputs_.find({status.st_dev, status.st_ino});
    if (input != inputs_.end()) return input->second;
  }
  const std::lock_guard lock(mutex_);
  const auto [earlier, is_new] = users_.emplace(real, user);
  return is_new ? nullptr : &earlier->second;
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

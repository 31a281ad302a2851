#include "job/claims.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

namespace onepath::core {
namespace {

// The same for all the spellings and links that lead to a file.
std::uint64_t key_of_path(const std::filesystem::path& path) {
  std::error_code failure;
  const auto real = weakly_canonical(absolute(path, failure), failure);
  return std::hash<std::string>()(failure ? path.native() : real.native());
}

// A second mount, or a file system that ignores case, gives a file another path. One with several
// hard links has no such key, since replacing one link harms no other.
std::optional<std::uint64_t> key_of_inode(const std::filesystem::path& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0 || status.st_nlink != 1) return std::nullopt;
  return std::hash<std::string>()(fmt::format("{} {}", status.st_dev, status.st_ino));
}

}  // namespace

void Claims::note_input(const std::filesystem::path& file, User user) {
  const std::lock_guard lock(mutex_);
  users_.try_emplace(key_of_path(file), user);
  if (const auto inode = key_of_inode(file)) users_.try_emplace(*inode, user);
}

std::optional<std::string> Claims::claim(const std::filesystem::path& file, User user) {
  const std::uint64_t path = key_of_path(file);
  const std::optional<std::uint64_t> inode = key_of_inode(file);
  const std::lock_guard lock(mutex_);
  if (inode && users_.contains(*inode)) return users_.at(*inode).text();
  const auto [earlier, is_new] = users_.try_emplace(path, user);
  return is_new ? std::nullopt : std::optional(earlier->second.text());
}

const char* Claims::kept(const std::string& subject) {
  const std::lock_guard lock(mutex_);
  return subjects_.insert(subject).first->c_str();
}

}  // namespace onepath::core

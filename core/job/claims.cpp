#include "job/claims.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

namespace onepath::core {

FileKey key_of_path(const std::filesystem::path& path) {
  std::error_code failure;
  const auto real = weakly_canonical(absolute(path, failure), failure);
  return std::hash<std::string>()(failure ? path.native() : real.native());
}

std::optional<FileKey> key_of_inode(const std::filesystem::path& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0 || status.st_nlink != 1) return std::nullopt;
  return std::hash<std::string>()(fmt::format("{} {}", status.st_dev, status.st_ino));
}

void Claims::note_input(const std::filesystem::path& file, const std::string& user) {
  const std::lock_guard lock(mutex_);
  users_.try_emplace(key_of_path(file), kept(user));
  if (const auto inode = key_of_inode(file)) users_.try_emplace(*inode, kept(user));
}

std::optional<std::string> Claims::claim(const std::filesystem::path& file,
                                         const std::string& user) {
  const FileKey path = key_of_path(file);
  const std::optional<FileKey> inode = key_of_inode(file);
  const std::lock_guard lock(mutex_);
  if (inode && users_.contains(*inode)) return *users_.at(*inode);
  const auto [earlier, is_new] = users_.try_emplace(path, kept(user));
  return is_new ? std::nullopt : std::optional(*earlier->second);
}

}  // namespace onepath::core

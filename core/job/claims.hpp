// Who reads or writes each file of a batch.
#pragma once

#include <filesystem>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>

namespace onepath::core {

// Files are known by hashes, to keep a large batch small. Two that shared one would get a run
// refused, and harm nothing.
using FileKey = std::uint64_t;

// The same for all the spellings and links that lead to a file.
FileKey key_of_path(const std::filesystem::path& path);
// A second mount, or a file system that ignores case, gives a file another path. One with several
// hard links has no such key, since replacing one link harms no other.
std::optional<FileKey> key_of_inode(const std::filesystem::path& path);

// Thread-safe. A user is told in words, such as "an output of a.laz".
class Claims {
 public:
  void note_input(const std::filesystem::path& file, const std::string& user);
  // Notes who writes a file, and gives whoever used it before.
  std::optional<std::string> claim(const std::filesystem::path& file, const std::string& user);

 private:
  const std::string* kept(const std::string& user) { return &*words_.insert(user).first; }

  std::mutex mutex_;
  std::unordered_map<FileKey, const std::string*> users_;
  std::set<std::string> words_;
};

}  // namespace onepath::core

// Who reads or writes each file of a batch.
#pragma once

#include <filesystem>
#include <memory_resource>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>

namespace onepath::core {

// Thread-safe. Files are known by hashes of 64 bits, to keep a large batch small. Two that shared
// one would get a run refused, and harm nothing.
class Claims {
 public:
  // As in "an output of " and a path. Both must outlast the claims.
  struct User {
    std::string text() const { return std::string(role) + subject; }

    const char* role;
    const char* subject = "";
  };

  void note_input(const std::filesystem::path& file, User user);
  // Notes who writes a file, and gives whoever used it before.
  std::optional<std::string> claim(const std::filesystem::path& file, User user);
  const char* kept(const std::string& subject);

 private:
  std::mutex mutex_;
  std::pmr::monotonic_buffer_resource memory_;
  std::pmr::unordered_map<std::uint64_t, User> users_{&memory_};
  std::set<std::string> subjects_;
};

}  // namespace onepath::core

// A folder of entries that any number of processes share, without locks. It only saves time, so
// whatever goes wrong with it is a miss, and no error.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace onepath::jit {

class DiskCache {
 public:
  // In $ONEPATH_CACHE_DIR, or $XDG_CACHE_HOME/onepath, or ~/.cache/onepath.
  static DiskCache of_user();

  // With an empty path, it keeps nothing.
  explicit DiskCache(std::filesystem::path folder, std::uintmax_t most_bytes = 256 << 20)
      : folder_(std::move(folder)), most_bytes_(most_bytes) {}

  const std::filesystem::path& folder() const { return folder_; }

  std::optional<std::string> find(std::string_view key) const;
  void store(std::string_view key, std::string_view content) const;

 private:
  std::filesystem::path file_for(std::string_view key) const;
  void prune() const;

  std::filesystem::path folder_;
  std::uintmax_t most_bytes_;
};

}  // namespace onepath::jit

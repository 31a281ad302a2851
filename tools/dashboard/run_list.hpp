// What the dashboard is told of a history folder, as JSON.
#pragma once

#include <filesystem>
#include <map>
#include <mutex>
#include <optional>
#include <string>

namespace onepath::dashboard {

// Thread-safe. An entry that has ended is read again only when its file changes.
class RunList {
 public:
  explicit RunList(std::filesystem::path folder) : folder_(std::move(folder)) {}

  // The newest runs and all live ones, in brief, and the entries that cannot be read.
  std::string overview();
  // Nothing if `name` is no entry's. Throws a UsageError if it cannot be read.
  std::optional<std::string> entry(const std::string& name) const;

 private:
  struct Known {
    enum class Kind { live, ended, damaged };

    std::filesystem::file_time_type changed;
    Kind kind = Kind::live;
    std::string json;
  };

  Known look_at(const std::string& name, std::filesystem::file_time_type changed) const;
  void refresh();

  const std::filesystem::path folder_;
  std::mutex mutex_;
  std::map<std::string, Known, std::greater<>> known_;  // by name, and so the newest first
  std::string folder_problem_;
};

}  // namespace onepath::dashboard

// What the jobs of one batch know of each other, and keep for each other.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

namespace onepath::core {

// Thread-safe, once the jobs have been made.
class Roster {
 public:
  // A job of any shard.
  struct Entry {
    std::vector<std::string> files;  // for each step up to the last reader: what it reads
    bool is_run = false;
  };

  // With the same entries, none of which is run, and the same claims.
  static std::shared_ptr<Roster> part_of(const std::shared_ptr<Roster>& whole);

  void note_input(const std::filesystem::path& file, const char* user);
  // Notes who writes a file, and gives whoever used it before.
  const std::string* claim(const std::filesystem::path& file, const std::string& user);

  // The one object of that key, which `create` gives at first.
  void* state(const std::string& key, const std::function<std::shared_ptr<void>()>& create);
  void forget_state();

  std::vector<Entry> entries;
  bool may_replace_outputs = false;

 private:
  std::shared_ptr<Roster> whole_;  // which keeps the claims, if this is a part
  std::recursive_mutex mutex_;     // one object may be made from another
  std::map<std::string, std::string> users_;
  // By device and inode: a second mount, or a file system that ignores case, gives a file another
  // path. Files with several hard links are left out, since replacing one link harms no other.
  std::map<std::pair<std::uint64_t, std::uint64_t>, const std::string*> inputs_;
  std::map<std::string, std::shared_ptr<void>> states_;
};

}  // namespace onepath::core

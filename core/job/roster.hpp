// What the jobs of one batch know of each other, and keep for each other.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

namespace onepath::core {

class Claims;
class JobMaker;

// Thread-safe, once the jobs have been made. An entry is a job of any shard.
class Roster {
 public:
  // What that step reads there. The text lasts as long as the roster.
  const char* file_of(std::size_t entry, std::size_t step);

  // The one object of that key, which `create` gives at first.
  void* state(const std::string& key, const std::function<std::shared_ptr<void>()>& create);
  void forget_state();

  std::shared_ptr<const JobMaker> maker;
  std::shared_ptr<Claims> claims;  // kept only if a writer has parts, whose names come late
  std::vector<bool> is_run;        // for each entry
  bool may_replace_outputs = false;

 private:
  std::recursive_mutex mutex_;  // one object may be made from another
  std::map<std::pair<std::size_t, std::size_t>, std::string> files_;
  std::map<std::string, std::shared_ptr<void>> states_;
};

}  // namespace onepath::core

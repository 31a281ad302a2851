// The files of a writer whose path holds "{part}". Their names are known only when it runs.
#pragma once

#include <map>
#include <set>

#include "job/claims.hpp"
#include "job/job.hpp"
#include "job/staged_file.hpp"

namespace onepath::core {

class StagedParts {
 public:
  StagedParts(const Job& job, std::size_t step);

  // The temporary file to fill. Throws if the part's own file is another's, or may not be replaced.
  const char* open(const std::string& name);
  void flush() const;
  std::vector<std::filesystem::path> commit();  // after `flush`

 private:
  Roster& roster_;
  const std::string pattern_;
  const std::string user_;
  StagingFolder folder_;
  std::map<std::filesystem::path, std::filesystem::path> temporaries_;  // by final path
};

// Finds what earlier runs have written for such paths, as far as the parts are named by numbers.
class PartFinder {
 public:
  std::optional<std::filesystem::path> find(const std::string& pattern);

 private:
  const std::set<std::string>& names_in(const std::filesystem::path& folder);

  std::map<std::filesystem::path, std::set<std::string>> listings_;
};

}  // namespace onepath::core

// Joins the reports of a batch's shards, as if they had run side by side.
#pragma once

#include <ostream>

#include "report/tally.hpp"

namespace onepath::core {

class Merger {
 public:
  // Each report's jobs, and then its summary.
  void add_job(const JobFigures& job, const Json& stored);
  void add_summary(const Summary& part);
  // For a part that began that long after the first. Parts of one `process` share its threads and
  // devices.
  void add_summary(const Summary& part, const std::string& process, double start_ms);

  Summary summary() const;
  // What suggests that these are not the shards of one batch, each once. No job is left out for it.
  std::vector<std::string> doubts() const;
  void write(std::ostream& out,
             const Summary& summary) const;  // with the jobs in the order of their inputs

 private:
  std::optional<Summary> sum_;
  Activity activity_;
  Tally tally_;
  std::multimap<std::string, std::string> jobs_;          // their JSON, by input
  std::map<std::string, std::set<std::string>> devices_;  // by process
  bool has_other_pipelines_ = false;
};

}  // namespace onepath::core

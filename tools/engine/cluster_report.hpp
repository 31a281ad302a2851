// The one report of a batch whose jobs other processes run.
#pragma once

#include "engine/file_batch.hpp"
#include "report/merger.hpp"

namespace onepath::engine {

class ClusterReport {
 public:
  // Throws a UsageError for options that a cluster cannot honour. The skipped jobs are in it at
  // once.
  explicit ClusterReport(std::shared_ptr<const FileBatch> batch);

  // Of some jobs that have just ended.
  void add(const std::string& report, const std::string& worker);
  // Gives that job's JSON.
  std::string add_failure(const std::string& input, const std::string& error);

  // Stores and shows what the options ask for, and gives the report.
  std::string finish(bool is_interrupted, Listener& listener);

 private:
  std::string add_unrun(const std::string& input, const core::JobRecord& record);

  const std::shared_ptr<const FileBatch> batch_;
  const double start_ms_ = core::steady_ms();
  const std::string started_ = core::timestamp(std::chrono::system_clock::now());
  std::optional<frontend::OutputFile> file_;
  core::Merger merger_;
  bool has_parts_ = false;
};

}  // namespace onepath::engine

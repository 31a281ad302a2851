// Passes what happens in a run to the console, and to whichever of the profile, the report and the
// history were asked for.
#pragma once

#include "batch/jobs.hpp"
#include "console.hpp"
#include "history_keeper.hpp"
#include "output_file.hpp"
#include "report/report_writer.hpp"

namespace onepath::cli {

class RunWatcher : public core::Observer {
 public:
  // `name` is the pipeline's. An empty `history` means none.
  RunWatcher(const core::Batch& batch, const core::BatchRequest& request, std::string name,
             const std::filesystem::path& history, Console& console);

  void on_progress(const core::Job& job, double fraction, std::uint64_t items) override;
  void on_warning(const core::Job& job, const std::string& message) override;
  void on_finished(const core::Job& job, const core::JobRecord& record) override;
  bool wants_to_stop() const override { return console_.wants_to_stop(); }

  void finish();

 private:
  void note(const core::Job& job, const core::JobRecord& record);

  const core::Batch& batch_;
  Console& console_;
  std::optional<core::Recorder> recorder_;
  std::optional<OutputFile> report_file_;
  std::optional<core::ReportWriter> report_;
  std::optional<HistoryKeeper> history_;
  std::mutex interval_mutex_;
  std::size_t ended_ = 0;
};

}  // namespace onepath::cli

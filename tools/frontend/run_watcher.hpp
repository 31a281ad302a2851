// Passes what happens in a run to the user, and to whichever of the profile, the report, the trace
// and the history were asked for.
#pragma once

#include <sstream>

#include "frontend/history_keeper.hpp"
#include "frontend/order.hpp"
#include "frontend/output_file.hpp"
#include "report/report_writer.hpp"
#include "report/trace_writer.hpp"

namespace onepath::frontend {

// A person at a terminal, or a program.
class Audience : public core::Observer {
 public:
  virtual void show(const std::string& profile) = 0;
  // A program gets the report, and each job's line of it as soon as that job has ended.
  virtual bool wants_report() const { return false; }
  virtual void on_reported(const std::string& /*line*/) {}
};

class RunWatcher : public core::Observer {
 public:
  // Throws a UsageError if one of the files cannot be made.
  RunWatcher(core::Batch& batch, const Order& order, Audience& audience);

  void on_progress(const core::Job& job, double fraction, std::uint64_t items) override;
  void on_warning(const core::Job& job, const std::string& message) override;
  void on_finished(const core::Job& job, const core::JobRecord& record) override;
  bool wants_to_stop() const override { return audience_.wants_to_stop(); }

  // Gives an error for each file that could not be stored. One does not cost the others.
  std::vector<std::string> finish();
  std::string report() const { return report_text_.str(); }  // if the audience wants it

 private:
  void note(const core::Job& job, const core::JobRecord& record);
  void finish_report();

  const core::Batch& batch_;
  Audience& audience_;
  std::optional<core::Recorder> recorder_;
  std::optional<OutputFile> trace_file_;
  std::optional<core::TraceWriter> trace_;
  std::optional<OutputFile> report_file_;
  std::ostringstream report_text_;
  std::optional<core::ReportWriter> report_;
  std::optional<HistoryKeeper> history_;
  std::mutex interval_mutex_;
  std::size_t ended_ = 0;
};

}  // namespace onepath::frontend

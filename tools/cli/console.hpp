// What the user sees of a run: messages and progress on stderr, and its results on stdout.
#pragma once

#include <mutex>
#include <string_view>

#include "frontend/messages.hpp"
#include "frontend/progress.hpp"
#include "frontend/run_watcher.hpp"

namespace onepath::cli {

using namespace frontend;

class Console : public Audience {
 public:
  // When `quiet`, it shows only warnings and errors.
  Console(const core::Pipeline& pipeline, const core::JobList& jobs, bool quiet);

  void on_progress(const core::Job& job, double fraction, std::uint64_t items) override;
  void on_warning(const core::Job& job, const std::string& message) override;
  void on_finished(const core::Job& job, const core::JobRecord& record) override;
  bool wants_to_stop() const override;

  void show(const std::string& text) override;  // also when quiet
  void summarize(double wall_ms);
  bool any_failed() const { return totals_.failed > 0; }

 private:
  double seconds() const { return (core::steady_ms() - started_ms_) / 1000; }
  void draw_bar();
  void erase_bar();
  void list_results(const core::Job& job, const core::JobRecord& record);
  std::string line_for(const core::Job& job, const core::JobRecord& record) const;

  const core::Pipeline& pipeline_;
  const bool quiet_;
  const bool is_terminal_;
  const double started_ms_ = core::steady_ms();
  std::mutex mutex_;
  Progress progress_;
  core::Totals totals_;
  std::size_t next_to_list_ = 0;
  std::map<std::size_t, std::string> unlisted_;
  double drawn_ms_ = 0;
  bool bar_is_visible_ = false;
};

}  // namespace onepath::cli

// What the user sees of a run: messages and progress on stderr, and its results on stdout.
#pragma once

#include <mutex>
#include <string_view>

#include "progress.hpp"
#include "report/totals.hpp"

namespace onepath::cli {

// Text from files and their names, without the control characters that would steer a terminal.
std::string printable(std::string_view text);

// "onepath: LEVEL: TEXT" on stderr.
void print_message(std::string_view level, std::string_view text);

// `text`, after the name of the job's input.
std::string about(const core::Job& job, std::string_view text);

// "6 done, 0 skipped, 0 failed in 290 ms: 405,937 items, 1.4 M items/s; 6 on cpu"
std::string outcome_in_words(const core::Totals& totals, double wall_ms);

class Console : public core::Observer {
 public:
  // When `quiet`, it shows only warnings and errors.
  Console(const core::Pipeline& pipeline, const std::vector<core::Job>& jobs, bool quiet);

  void on_progress(const core::Job& job, double fraction, std::uint64_t items) override;
  void on_warning(const core::Job& job, const std::string& message) override;
  void on_finished(const core::Job& job, const core::JobRecord& record) override;
  bool wants_to_stop() const override;

  void show(const std::string& text);  // also when quiet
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
  const core::Job* next_to_list_;
  std::map<const core::Job*, std::string> unlisted_;
  double drawn_ms_ = 0;
  bool bar_is_visible_ = false;
};

}  // namespace onepath::cli

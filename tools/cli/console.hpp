// What the user sees of a run: messages and progress on stderr, and the outputs' paths on stdout.
#pragma once

#include <mutex>
#include <string_view>

#include "job/job.hpp"

namespace onepath::cli {

// Text from files and their names, without the control characters that would steer a terminal.
std::string printable(std::string_view text);

// "onepath: LEVEL: TEXT" on stderr.
void print_message(std::string_view level, std::string_view text);

// `text`, after the name of the job's input.
std::string about(const core::Job& job, std::string_view text);

// 1234567 as "1,234,567".
std::string grouped(std::uint64_t number);

class Console : public core::Observer {
 public:
  // When `quiet`, it shows only warnings and errors.
  Console(std::size_t jobs, bool quiet);

  void on_progress(const core::Job& job, const core::Step& step, double fraction) override;
  void on_warning(const core::Job& job, const std::string& message) override;
  void on_finished(const core::Job& job, const core::JobRecord& record) override;
  bool wants_to_stop() const override;

  void summarize(const std::vector<core::JobRecord>& records, double wall_ms) const;

 private:
  void erase_progress();

  std::size_t jobs_;
  bool quiet_;
  bool shows_progress_;
  std::mutex mutex_;
  std::size_t finished_ = 0;
  double job_started_ms_ = core::steady_ms();
  double drawn_ms_ = 0;
  bool progress_visible_ = false;
};

}  // namespace onepath::cli

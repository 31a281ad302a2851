#include "console.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>

#include "signals.hpp"

namespace onepath::cli {
namespace {

using Status = core::JobRecord::Status;

std::size_t terminal_width() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

std::string printable(std::string_view text) {
  std::string shown(text);
  std::replace_if(
      shown.begin(), shown.end(), [](unsigned char c) { return c < 0x20 || c == 0x7f; }, '?');
  return shown;
}

void print_message(std::string_view level, std::string_view text) {
  std::fputs(fmt::format("onepath: {}: {}\n", level, printable(text)).c_str(), stderr);
}

std::string about(const core::Job& job, std::string_view text) {
  return job.input.empty() ? std::string(text) : fmt::format("{}: {}", job.input.string(), text);
}

std::string grouped(std::uint64_t number) {
  if (number < 1000) return std::to_string(number);
  return fmt::format("{},{:03}", grouped(number / 1000), number % 1000);
}

Console::Console(std::size_t jobs, bool quiet)
    : jobs_(jobs), quiet_(quiet), shows_progress_(!quiet && isatty(STDERR_FILENO) != 0) {}

void Console::on_progress(const core::Job& job, const core::Step& step, double fraction) {
  constexpr double frame_ms = 50;
  constexpr int bar_width = 20;
  if (!shows_progress_) return;
  const std::lock_guard lock(mutex_);
  const double now = core::steady_ms();
  if (fraction > 0 && now - drawn_ms_ < frame_ms) return;
  drawn_ms_ = now;
  fraction = fraction > 0 ? std::min(fraction, 1.0) : 0;
  const std::string line =
      fmt::format("[{}/{}] [{:{}}] {:3.0f}% {} {}", finished_ + 1, jobs_,
                  std::string(static_cast<std::size_t>(fraction * bar_width), '#'), bar_width,
                  fraction * 100, step.label(), job.input.filename().string());
  std::fputs(fmt::format("\r{:.{}}\x1b[K", printable(line), terminal_width() - 1).c_str(), stderr);
  progress_visible_ = true;
}

void Console::erase_progress() {
  if (std::exchange(progress_visible_, false)) std::fputs("\r\x1b[K", stderr);
}

void Console::on_warning(const core::Job& job, const std::string& message) {
  const std::lock_guard lock(mutex_);
  erase_progress();
  print_message("warning", about(job, message));
}

void Console::on_finished(const core::Job& job, const core::JobRecord& record) {
  const std::lock_guard lock(mutex_);
  erase_progress();
  ++finished_;
  const double now = core::steady_ms();
  const double seconds = (now - std::exchange(job_started_ms_, now)) / 1000;
  if (record.status == Status::failed && !wants_to_stop())
    print_message("error", about(job, record.error));
  if (record.status != Status::ok || quiet_) return;
  fmt::print(
      stderr, "{}\n",
      printable(about(job, fmt::format("{} items in {:.2f} s on {} ({})", grouped(record.items),
                                       seconds, record.backend, record.reason))));
  for (const auto& output : record.outputs) fmt::print("{}\n", printable(output.native()));
  std::fflush(stdout);
}

bool Console::wants_to_stop() const { return stop_signal() != 0; }

void Console::summarize(const std::vector<core::JobRecord>& records, double wall_ms) const {
  const auto count = [&](Status status) {
    return std::count_if(records.begin(), records.end(), [status](const core::JobRecord& record) {
      return record.status == status;
    });
  };
  if (wants_to_stop()) print_message("error", "interrupted; finished outputs are kept");
  if (quiet_ || (records.size() == 1 && count(Status::skipped) == 0)) return;
  fmt::print(stderr, "{} done, {} skipped, {} failed in {:.2f} s\n", count(Status::ok),
             count(Status::skipped), count(Status::failed), wall_ms / 1000);
}

}  // namespace onepath::cli

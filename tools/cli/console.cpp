#include "console.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "batch/jobs.hpp"
#include "report/units.hpp"
#include "signals.hpp"

namespace onepath::cli {
namespace {

using Status = core::JobRecord::Status;

bool can_redraw() {
  const char* kind = std::getenv("TERM");
  return isatty(STDERR_FILENO) != 0 && (kind == nullptr || std::string_view(kind) != "dumb");
}

std::size_t terminal_width() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

// A result that is an object is what the step is for. Plain ones are details, for the report.
std::string findings_line(const core::Job& job, const core::Step& step,
                          const core::StepRecord& record) {
  const core::Json result = record.result.to_json();
  if (std::ranges::none_of(result, &core::Json::is_object)) return "";
  core::Json line{{"input", job.input}, {"op", step.op->name}};
  if (!step.id.empty()) line["id"] = step.id;
  if (record.values) line["values"] = *record.values;
  line["result"] = result;
  return core::to_line(line) + "\n";
}

}  // namespace

Console::Console(const core::Pipeline& pipeline, const core::JobList& jobs, bool quiet)
    : pipeline_(pipeline), quiet_(quiet), is_terminal_(can_redraw()), progress_(jobs.unskipped()) {}

void Console::on_progress(const core::Job& job, double fraction, std::uint64_t items) {
  constexpr double frame_ms = 50;
  if (quiet_) return;
  const std::lock_guard lock(mutex_);
  progress_.advance(&job, fraction, items);
  if (core::steady_ms() - drawn_ms_ >= frame_ms) draw_bar();
}

void Console::draw_bar() {
  if (quiet_ || !is_terminal_ || progress_.finished() == progress_.jobs()) return;
  drawn_ms_ = core::steady_ms();
  std::fputs(fmt::format("\r{:.{}}\x1b[K", progress_.bar(seconds()), terminal_width() - 1).c_str(),
             stderr);
  bar_is_visible_ = true;
}

void Console::erase_bar() {
  if (std::exchange(bar_is_visible_, false)) std::fputs("\r\x1b[K", stderr);
}

void Console::on_warning(const core::Job& job, const std::string& message) {
  const std::lock_guard lock(mutex_);
  erase_bar();
  print_message("warning", about(job, message));
}

void Console::on_finished(const core::Job& job, const core::JobRecord& record) {
  const std::lock_guard lock(mutex_);
  erase_bar();
  totals_.count(record.status, record.backend, record.fell_back, record.items);
  if (!job.skip) progress_.finish(&job, record.status == Status::ok ? record.items : 0);
  const bool was_stopped = wants_to_stop() && record.error.find("interrupted") != std::string::npos;
  if (record.status == Status::failed && !was_stopped)
    print_message("error", about(job, record.error));
  if (quiet_) return;
  if (record.status == Status::ok)
    std::fputs((printable(line_for(job, record)) + "\n").c_str(), stderr);
  list_results(job, record);
  if (!job.skip && !wants_to_stop()) draw_bar();
}

std::string Console::line_for(const core::Job& job, const core::JobRecord& record) const {
  const std::string chunks = record.chunks > 1 ? fmt::format(", {} chunks", record.chunks) : "";
  std::string line = about(
      job, fmt::format("{} items in {} on {}{} ({})", core::grouped(record.items),
                       core::time_in_words(record.ms), record.backend, chunks, record.reason));
  if (progress_.jobs() == 1) return line;
  if (!is_terminal_ && progress_.finished() < progress_.jobs())
    line += "; " + progress_.outlook(seconds());
  return fmt::format("[{}/{}] {}", progress_.finished(), progress_.jobs(), line);
}

// In the order of the jobs, whichever ends first.
void Console::list_results(const core::Job& job, const core::JobRecord& record) {
  std::string& lines = unlisted_[job.number];
  for (std::size_t i = 0; record.status == Status::ok && i < record.steps.size(); ++i)
    lines += findings_line(job, pipeline_.steps[i], record.steps[i]);
  for (const std::string& output : record.outputs) lines += printable(output) + "\n";
  for (; const auto next = unlisted_.extract(next_to_list_); ++next_to_list_) {
    std::fputs(next.mapped().c_str(), stdout);
  }
  std::fflush(stdout);
}

bool Console::wants_to_stop() const { return stop_signal() != 0; }

void Console::show(const std::string& text) {
  const std::lock_guard lock(mutex_);
  erase_bar();
  std::fputs(text.c_str(), stderr);
}

void Console::summarize(double wall_ms) {
  const std::lock_guard lock(mutex_);
  erase_bar();
  if (wants_to_stop()) print_message("error", "interrupted; finished outputs are kept");
  if (quiet_ || (totals_.jobs == 1 && totals_.skipped == 0)) return;
  std::fputs((outcome_in_words(totals_, wall_ms) + "\n").c_str(), stderr);
}

}  // namespace onepath::cli

#include "report/report_writer.hpp"

#include "report/json_writer.hpp"

namespace onepath::core {

std::string ReportWriter::head() {
  return "{\n  \"version\": " + std::to_string(report_version) + ",\n  \"jobs\": [";
}

ReportWriter::ReportWriter(std::ostream& out) : out_(out) { out_ << head(); }

void ReportWriter::add_job(std::size_t number, std::string line) {
  const std::lock_guard lock(mutex_);
  early_.emplace(number, std::move(line));
  for (; const auto job = early_.extract(next_); ++next_) {
    out_ << (next_ == 0 ? "\n    " : ",\n    ") << job.mapped();
  }
}

void ReportWriter::finish(const Summary& summary) {
  std::string rest = "\n  ]";
  JsonWriter(rest, 0).write_members(summary, true);
  const std::lock_guard lock(mutex_);
  out_ << rest << "\n}\n";
}

}  // namespace onepath::core

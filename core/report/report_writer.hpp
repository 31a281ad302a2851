// Writes a report while its jobs end, so that only those that end ahead of their turn are in
// memory.
#pragma once

#include <mutex>
#include <ostream>

#include "report/summary.hpp"

namespace onepath::core {

inline constexpr int report_version = 1;

// Thread-safe.
class ReportWriter {
 public:
  static std::string head();  // what each of its files starts with

  explicit ReportWriter(std::ostream& out);

  // `line` is a JobFigures as JSON. Each number from 0 must come, in any order.
  void add_job(std::size_t number, std::string line);
  void finish(const Summary& summary);

 private:
  std::ostream& out_;
  std::mutex mutex_;
  std::size_t next_ = 0;
  std::map<std::size_t, std::string> early_;
};

}  // namespace onepath::core

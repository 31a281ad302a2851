// Writes spans, as they come, in the Trace Event format that Perfetto opens.
#pragma once

#include <ostream>
#include <thread>

#include "job/job_list.hpp"

namespace onepath::core {

// The host is one process, with a track for each thread, and each device another, with a track for
// each stream. Thread-safe.
class TraceWriter : public SpanListener {
 public:
  static constexpr std::string_view head = R"({"displayTimeUnit":"ms","traceEvents":[)";

  // Times count from `start_ms`. The spans' jobs are places in `jobs`, which must outlast it.
  TraceWriter(std::ostream& out, double start_ms, const JobList& jobs);

  void on_span(const Span& span) override;
  void finish();

 private:
  struct Track {
    int process;
    int thread;
  };

  Track track_of(const Span& span);
  int process_of(const Stream& stream);
  void write_name(Track track, const char* what, const std::string& name);

  std::ostream& out_;
  const double start_ms_;
  const JobList& jobs_;

  std::mutex mutex_;
  std::map<std::pair<const Backend*, int>, int> processes_;
  std::map<std::pair<const Backend*, int>, Track> streams_;
  std::map<std::thread::id, Track> threads_;
  int next_id_ = 2;  // for processes and threads alike, as in an operating system
  int job_threads_ = 0;
  int workers_ = 0;
};

}  // namespace onepath::core

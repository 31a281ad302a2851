#include "report/trace_writer.hpp"

#include <algorithm>
#include <cmath>

#include "report/json_writer.hpp"
#include "report/units.hpp"

namespace onepath::core {
namespace {

constexpr int host_process = 1;

struct CopyArguments {
  explicit CopyArguments(const Span& span) {
    constexpr std::size_t listed_keys = 16;
    for (const Copy& copy : span.copies) {
      bytes += copy.bytes;
      is_pinned &= copy.is_pinned;
      if (keys.size() < listed_keys) keys.emplace_back(copy.key);
    }
    gbps = gbps_of(in_megabytes(bytes), span.ms());
    is_hit = span.copies[0].cache == CacheUse::hit;
  }

  static void fields(auto& self, auto& visit) {
    visit("bytes", self.bytes, "");
    visit("data", self.keys, "");
    visit("cache_hit", self.is_hit, "");
    if (self.is_hit) return;
    visit("pinned", self.is_pinned, "");
    visit("gbps", self.gbps, "");
  }

  std::uint64_t bytes = 0;
  std::vector<std::string> keys;
  bool is_hit = false;
  bool is_pinned = true;
  double gbps = 0;
};

// Both ends are rounded alike, so that slices which nest still do.
std::int64_t nanoseconds(double ms) { return std::llround(std::max(ms, 0.0) * 1e6); }

}  // namespace

TraceWriter::TraceWriter(std::ostream& out, double start_ms, const JobList& jobs)
    : out_(out), start_ms_(start_ms), jobs_(jobs) {
  out_ << head << '\n'
       << R"({"ph":"M","pid":1,"tid":1,"name":"process_name","args":{"name":"onepath"}})";
}

void TraceWriter::on_span(const Span& span) {
  const std::int64_t start = nanoseconds(span.start_ms - start_ms_);
  const std::int64_t length = std::max(nanoseconds(span.end_ms - start_ms_), start) - start;
  std::string text = fmt::format(R"(,"ts":{}.{:03},"dur":{}.{:03},"cat":"{}","name":)",
                                 start / 1000, start % 1000, length / 1000, length % 1000,
                                 span.kind == Span::Kind::job ? "job" : name_of(span.phase));
  JsonWriter writer(text);
  const std::string input = jobs_.input(span.job);
  writer.write(span.kind == Span::Kind::job && !input.empty() ? std::string_view(input)
                                                              : span.name);
  text += R"(,"args":{"job":)";
  writer.write(span.job);
  text += R"(,"input":)";
  writer.write(input);
  if (span.kind == Span::Kind::help) text += R"(,"helping":true)";
  if (!span.copies.empty()) writer.write_members(CopyArguments(span), true);

  const std::lock_guard lock(mutex_);
  const Track track = track_of(span);
  out_ << ",\n"
       << R"({"ph":"X","pid":)" << track.process << R"(,"tid":)" << track.thread << text << "}}";
}

void TraceWriter::finish() {
  const std::lock_guard lock(mutex_);
  out_ << "\n]}\n";
}

// The crew's threads run steps. The others each see one job at a time through.
TraceWriter::Track TraceWriter::track_of(const Span& span) {
  if (const Stream* stream = span.stream) {
    const auto [known, is_new] = streams_.try_emplace({&stream->backend(), stream->number()});
    if (!is_new) return known->second;
    known->second = {process_of(*stream), next_id_++};
    write_name(known->second, "thread",
               fmt::format("stream {}: {}", stream->number(), stream->purpose()));
    return known->second;
  }
  const auto [known, is_new] = threads_.try_emplace(std::this_thread::get_id());
  if (!is_new) return known->second;
  known->second = {host_process, next_id_++};
  const bool is_worker = span.kind <= Span::Kind::help && span.copies.empty();
  write_name(
      known->second, "thread",
      is_worker ? fmt::format("worker {}", workers_++) : fmt::format("jobs {}", job_threads_++));
  return known->second;
}

int TraceWriter::process_of(const Stream& stream) {
  const auto [known, is_new] = processes_.try_emplace({&stream.backend(), stream.device()});
  if (!is_new) return known->second;
  const int id = known->second = next_id_++;
  write_name({id, id}, "process",
             fmt::format("{} device {}", stream.backend().name(), stream.device()));
  return id;
}

void TraceWriter::write_name(Track track, const char* what, const std::string& name) {
  out_ << fmt::format(
      ",\n"
      R"({{"ph":"M","pid":{},"tid":{},"name":"{}_name","args":{{"name":{}}}}})",
      track.process, track.thread, what, to_json_line(name));
}

}  // namespace onepath::core

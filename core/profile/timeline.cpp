#include "profile/timeline.hpp"

#include "modules/backend.hpp"
#include "values/megabytes.hpp"

namespace onepath::core {

Timeline::Timeline(const ProfileSettings& settings, double start_ms)
    : start_ms_(start_ms), tracker_(settings.hot_threshold) {
  tracker_.set_enabled(settings.tracking);
}

void Timeline::add(const Span& span) {
  for (SpanListener* listener : listeners_) listener->on_span(span);
  if (span.kind == Span::Kind::help || !tracker_.is_enabled()) return;
  if (!span.copies.empty()) tracker_.record_batch(span.copies);
  std::uint64_t copied = 0;
  for (const Copy& copy : span.copies) copied += copy.cache == CacheUse::hit ? 0 : copy.bytes;

  const double start = span.start_ms - start_ms_;
  const double end = span.end_ms - start_ms_;
  const bool is_job = span.kind == Span::Kind::job;
  const std::lock_guard lock(mutex_);
  activity_.add(is_job ? Activity::jobs_ms : Activity::lane_of(span.phase), start, end, span.ms());
  if (copied > 0) {
    activity_.add(span.phase == Phase::upload ? Activity::upload_mb : Activity::download_mb, start,
                  end, in_megabytes(copied));
  }
  if (span.stream != nullptr) {
    occupancy_.add(span.stream->device(), span.phase == Phase::compute, start, end);
  }
}

Occupancy::Times Timeline::occupancy() const {
  const std::lock_guard lock(mutex_);
  return occupancy_.times();
}

Activity Timeline::activity() const {
  const std::lock_guard lock(mutex_);
  return activity_;
}

}  // namespace onepath::core

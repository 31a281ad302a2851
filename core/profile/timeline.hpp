// Hears of all that a batch's threads and streams do, and keeps its sums in bounded memory.
#pragma once

#include <mutex>
#include <onepath/tracker.hpp>

#include "profile/activity.hpp"
#include "profile/occupancy.hpp"
#include "profile/profile_settings.hpp"

namespace onepath::core {

class Stream;

// What it points to lasts only while it is being added.
struct Span {
  enum class Kind : std::uint8_t {
    work,    // a step, or a batch of copies
    help,    // a thread's part in a step whose time is told otherwise
    filing,  // making or renaming a writer's file, on the job's own thread
    job
  };

  double ms() const { return end_ms - start_ms; }

  Kind kind;
  Phase phase;
  std::string_view name;
  std::size_t job;  // the first, if several shared it
  double start_ms;  // on the scale of steady_ms; on a device, from its events
  double end_ms;
  const Stream* stream = nullptr;  // null: the thread that adds it
  std::span<const Copy> copies{};
};

// Called from many threads at once.
class SpanListener {
 public:
  virtual ~SpanListener() = default;
  virtual void on_span(const Span& span) = 0;
};

// Thread-safe. While its tracker is off, it only tells its listeners.
class Timeline {
 public:
  explicit Timeline(const ProfileSettings& settings = {}, double start_ms = steady_ms());

  void listen(SpanListener& listener) { listeners_.push_back(&listener); }  // before the batch runs
  void add(const Span& span);
  bool has_listener() const { return !listeners_.empty(); }  // only those hear of help

  double start_ms() const { return start_ms_; }
  TransferTracker& tracker() { return tracker_; }
  const TransferTracker& tracker() const { return tracker_; }
  Occupancy::Times occupancy() const;
  Activity activity() const;

 private:
  const double start_ms_;
  std::vector<SpanListener*> listeners_;
  TransferTracker tracker_;
  mutable std::mutex mutex_;
  Occupancy occupancy_;
  Activity activity_;
};

}  // namespace onepath::core

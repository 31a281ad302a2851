#include "engine/relay.hpp"

#include "frontend/messages.hpp"

namespace onepath::engine {

void Relay::attend(core::Timeline& timeline, const std::function<void()>& work) {
  if (!listener_.trackers.empty()) timeline.listen(*this);
  std::future<void> done = std::async(std::launch::async, work);
  try {
    while (done.wait_for(std::chrono::milliseconds(50)) != std::future_status::ready) {
      deliver();
      listener_.poll();
    }
  } catch (...) {
    is_stopped_ = true;
    done.wait();
    throw;
  }
  deliver();
  done.get();
}

void Relay::deliver() {
  std::unique_lock lock(mutex_);
  const auto posted = std::exchange(posted_, {});
  lock.unlock();
  for (const auto& [hook, text] : posted) (listener_.*hook)(text);
}

void Relay::post(Hook hook, std::string text) {
  const std::lock_guard lock(mutex_);
  posted_.emplace_back(hook, std::move(text));
}

void Relay::on_warning(const core::Job& job, const std::string& message) {
  post(&Listener::warn, frontend::about(job, message));
}

void Relay::on_finished(const core::Job&, const core::JobRecord& record) {
  for (TransferTracker* tracker : listener_.trackers) {
    for (std::size_t i = 0; i < record.read_backs; ++i) tracker->record_read_back();
  }
}

void Relay::on_span(const core::Span& span) {
  if (span.copies.empty()) return;
  for (TransferTracker* tracker : listener_.trackers) tracker->record_batch(span.copies);
}

}  // namespace onepath::engine

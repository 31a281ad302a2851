// Brings what happens on a run's threads to the thread of the program that started it.
#pragma once

#include "frontend/run_watcher.hpp"

namespace onepath::engine {

// The program's side. Any of these may throw, which stops the run and comes out of it.
class Listener {
 public:
  virtual ~Listener() = default;
  virtual void warn(const std::string& /*message*/) {}
  virtual void on_job(const std::string& /*json*/) {}
  virtual void show(const std::string& /*profile*/) {}
  virtual void poll() {}  // several times a second

  std::vector<TransferTracker*> trackers;  // which hear of each copy
};

class Relay : public frontend::Audience, public core::SpanListener {
 public:
  explicit Relay(Listener& listener) : listener_(listener) {}

  // Does `work` on another thread, which also keeps this one's current device as it is.
  void attend(core::Timeline& timeline, const std::function<void()>& work);
  void deliver();  // what has come so far

  void on_warning(const core::Job& job, const std::string& message) override;
  void on_finished(const core::Job& job, const core::JobRecord& record) override;
  void on_span(const core::Span& span) override;
  void show(const std::string& profile) override { post(&Listener::show, profile); }
  void on_reported(const std::string& line) override { post(&Listener::on_job, line); }
  bool wants_report() const override { return true; }
  bool wants_to_stop() const override { return is_stopped_; }

 private:
  using Hook = void (Listener::*)(const std::string&);

  void post(Hook hook, std::string text);

  Listener& listener_;
  std::atomic<bool> is_stopped_{false};
  std::mutex mutex_;
  std::vector<std::pair<Hook, std::string>> posted_;
};

}  // namespace onepath::engine

#include "profile/wait_meter.hpp"

#include <sys/resource.h>

#include <algorithm>

#include "profile/phase.hpp"

namespace onepath::core {
namespace {

thread_local WaitMeter::Stint* running = nullptr;

double ms_of(timeval time) {
  return static_cast<double>(time.tv_sec) * 1e3 + static_cast<double>(time.tv_usec) / 1e3;
}

}  // namespace

WaitMeter::Stint::Reading WaitMeter::Stint::Reading::now() {
  rusage usage{};
  getrusage(RUSAGE_THREAD, &usage);
  return {steady_ms(), ms_of(usage.ru_utime) + ms_of(usage.ru_stime), usage.ru_nvcsw,
          usage.ru_nivcsw};
}

WaitMeter::Stint::Stint(WaitMeter* meter) : meter_(running == nullptr ? meter : nullptr) {
  if (meter_ != nullptr) start();
}

WaitMeter::Stint::~Stint() {
  if (meter_ != nullptr) stop();
}

void WaitMeter::Stint::start() {
  running = this;
  start_ = Reading::now();
}

// The processor's time lags by up to a tick at both ends. That evens out, if no stint is clamped.
void WaitMeter::Stint::stop() {
  const Reading end = Reading::now();
  running = nullptr;
  const double ms = end.ms - start_.ms;
  const double off_ms = ms - (end.processor_ms - start_.processor_ms);
  const auto blocks = static_cast<double>(end.blocks - start_.blocks);
  const auto preemptions = static_cast<double>(end.preemptions - start_.preemptions);
  const std::lock_guard lock(meter_->mutex_);
  meter_->ms_ += ms;
  if (blocks > 0) meter_->waiting_ms_ += off_ms * blocks / (blocks + preemptions);
}

WaitMeter::Pause::Pause() : stint_(running) {
  if (stint_ != nullptr) stint_->stop();
}

WaitMeter::Pause::~Pause() {
  if (stint_ != nullptr) stint_->start();
}

double WaitMeter::waiting_share() const {
  const std::lock_guard lock(mutex_);
  return ms_ > 0 ? std::clamp(waiting_ms_ / ms_, 0.0, 1.0) : 0;
}

}  // namespace onepath::core

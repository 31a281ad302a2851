#include "signals.hpp"

#include <atomic>
#include <csignal>
#include <cstdint>
#include <ctime>

namespace onepath::cli {
namespace {

std::atomic<int> arrived{0};
std::atomic<std::int64_t> arrived_ms{0};
static_assert(decltype(arrived)::is_always_lock_free && decltype(arrived_ms)::is_always_lock_free);

// `timeout` and other wrappers signal the process and then its group. That is one request.
void on_signal(int signal) {
  constexpr std::int64_t echo_ms = 1000;
  timespec time{};
  clock_gettime(CLOCK_MONOTONIC, &time);
  const std::int64_t now_ms = time.tv_sec * 1000 + time.tv_nsec / 1'000'000;
  std::int64_t first_ms = 0;
  if (arrived_ms.compare_exchange_strong(first_ms, now_ms)) {
    arrived = signal;
  } else if (now_ms - first_ms >= echo_ms) {
    std::signal(signal, SIG_DFL);
    std::raise(signal);
  }
}

}  // namespace

void catch_stop_signals() {
  struct sigaction action {};
  action.sa_handler = on_signal;
  action.sa_flags = SA_RESTART;
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
  struct sigaction before {};
  sigaction(SIGHUP, nullptr, &before);
  if (before.sa_handler != SIG_IGN) sigaction(SIGHUP, &action, nullptr);  // as under nohup
}

int stop_signal() { return arrived; }

}  // namespace onepath::cli

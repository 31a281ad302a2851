#include "signals.hpp"

#include <atomic>
#include <csignal>

namespace onepath::cli {
namespace {

std::atomic<int> arrived{0};
static_assert(decltype(arrived)::is_always_lock_free);

}  // namespace

void catch_stop_signals() {
  struct sigaction action {};
  action.sa_handler = [](int signal) { arrived = signal; };
  action.sa_flags = static_cast<int>(SA_RESTART | SA_RESETHAND);
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
}

int stop_signal() { return arrived; }

}  // namespace onepath::cli

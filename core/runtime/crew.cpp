#include "runtime/crew.hpp"

#include <algorithm>
#include <chrono>
#include <utility>

#include "profile/phase.hpp"

namespace onepath::core {

enum class Level { outside, task, loop };

namespace {

thread_local Level level = Level::outside;

// A kernel's loops follow each other closely, and waking a thread takes longer than many of them.
// So a thread waits awake at first. One that is in a loop does not yield meanwhile: on a busy
// machine, that would hold the loop up for a whole time slice.
template <class IsReady>
bool is_ready_soon(IsReady is_ready) {
  const auto end = std::chrono::steady_clock::now() + std::chrono::microseconds(100);
  while (!is_ready()) {
    if (std::chrono::steady_clock::now() >= end) return false;
  }
  return true;
}

// All threads come for the mutex at once, and each holds it only for a moment.
void take_again(std::unique_lock<std::mutex>& lock) {
  if (!lock.try_lock() && !is_ready_soon([&] { return lock.try_lock(); })) lock.lock();
}

}  // namespace

struct Crew::Work {
  bool is_exhausted() const { return next >= count; }
  bool is_done() const { return is_exhausted() && takers == 0; }

  const Level kind;
  const std::size_t rank;
  const std::size_t count;
  const std::function<void(std::size_t)>& body;
  const OnHelp* on_help = nullptr;
  const std::thread::id owner = std::this_thread::get_id();
  std::atomic<std::size_t> next{0};
  std::atomic<bool> has_ended{false};  // for those who do not hold the mutex

  // The crew's mutex guards these.
  int takers = 0;
  std::size_t failed_index = SIZE_MAX;
  std::exception_ptr failure{};
  std::condition_variable done{};
};

struct Crew::Idler {
  std::atomic<bool> is_called{false};
  std::condition_variable call{};
};

Crew::Bypass::Bypass() : before_(std::exchange(level, Level::loop)) {}
Crew::Bypass::~Bypass() { level = before_; }

Crew::~Crew() {
  {
    const std::lock_guard lock(mutex_);
    closing_ = true;
    call_idlers(SIZE_MAX);
  }
  if (team_.joinable()) team_.join();
}

void Crew::run(std::size_t rank, const std::function<void()>& task) {
  if (level != Level::outside) return task();
  const std::function<void(std::size_t)> body = [&](std::size_t) { task(); };
  Work work{Level::task, rank, 1, body};
  complete(work);
}

void Crew::parallel_for(std::size_t rank, std::size_t count,
                        const std::function<void(std::size_t)>& body, const OnHelp& on_help) {
  if (level == Level::loop || count == 0) {
    for (std::size_t index = 0; index < count; ++index) body(index);
    return;
  }
  Work work{Level::loop, rank, count, body, on_help ? &on_help : nullptr};
  complete(work);
}

void Crew::complete(Work& work) {
  Lock lock(mutex_);
  const bool is_member = level != Level::outside;
  if (!is_member || work.count > 1) post(work);
  if (is_member) take_part(work, lock, [] { return true; });
  bool has_lingered = false;
  while (!work.is_done()) {
    // While the last items end elsewhere, a member helps others, with one item at a time.
    const auto other = std::find_if(open_.begin(), open_.end(),
                                    [](const Work* open) { return open->kind == Level::loop; });
    if (is_member && other != open_.end()) {
      take_part(**other, lock, [] { return false; });
    } else if (is_member && !std::exchange(has_lingered, true)) {
      lock.unlock();
      is_ready_soon([&] { return work.has_ended.load(); });
      take_again(lock);
    } else {
      work.done.wait(lock);
    }
  }
  if (work.failure) std::rethrow_exception(work.failure);
}

void Crew::post(Work& work) {
  if (!team_.joinable()) {
    team_ = std::thread([this] {
      const auto member = [](void* crew, std::size_t) { static_cast<Crew*>(crew)->serve(); };
      cpu_.table().parallel_for(threads_, threads_, member, this);
      const std::lock_guard joined(mutex_);  // ThreadSanitizer cannot see OpenMP's own join
    });
  }
  const auto is_more_urgent = [](const Work* a, const Work* b) {
    return std::pair(a->kind, a->rank) < std::pair(b->kind, b->rank);
  };
  open_.insert(std::upper_bound(open_.begin(), open_.end(), &work, is_more_urgent), &work);
  ++arrivals_;
  call_idlers(work.count);
}

// The latest first: it may still be awake, and its caches hold what the job's last step left.
void Crew::call_idlers(std::size_t count) {
  for (; count > 0 && !idlers_.empty(); --count, idlers_.pop_back()) {
    idlers_.back()->is_called = true;
    idlers_.back()->call.notify_one();
  }
}

void Crew::serve() {
  Lock lock(mutex_);
  while (!closing_) {
    if (open_.empty()) {
      await_work(lock);
    } else {
      take_part(*open_.front(), lock,
                [this, seen = arrivals_.load()] { return arrivals_ == seen; });
    }
  }
}

void Crew::await_work(Lock& lock) {
  Idler self;
  idlers_.push_back(&self);
  lock.unlock();
  is_ready_soon([&] {
    if (!self.is_called) std::this_thread::yield();
    return self.is_called.load();
  });
  take_again(lock);
  self.call.wait(lock, [&] { return self.is_called.load(); });
}

// Items are taken in order, so every index below a failed one has been started.
template <class GoOn>
void Crew::take_part(Work& work, Lock& lock, GoOn go_on) {
  ++work.takers;
  std::size_t index = work.next++;
  if (work.is_exhausted()) std::erase(open_, &work);
  lock.unlock();
  const Level before = std::exchange(level, work.kind);
  std::exception_ptr failure;
  try {
    const bool is_told = work.on_help != nullptr && work.owner != std::this_thread::get_id();
    const double since_ms = is_told ? steady_ms() : 0;
    for (; index < work.count; index = go_on() ? work.next++ : work.count) work.body(index);
    if (is_told) (*work.on_help)(since_ms);
  } catch (...) {
    failure = std::current_exception();
    work.next = work.count;
  }
  level = before;
  take_again(lock);
  if (failure && index < work.failed_index) {
    work.failed_index = index;
    work.failure = std::move(failure);
  }
  if (work.is_exhausted()) std::erase(open_, &work);
  --work.takers;
  if (!work.is_done()) return;
  work.has_ended = true;
  work.done.notify_one();
}

}  // namespace onepath::core

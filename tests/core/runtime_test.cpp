// The parts that outlast a job: the crew, the pools, the cache and the leases.
#include <latch>

#include "support/engine.hpp"

namespace onepath::test {
namespace {

constexpr std::size_t kilobyte = 1024;

struct SimPool {
  std::size_t held() { return 100 * kilobyte - sim.free_memory(0); }

  Engine engine{"memory=100K"};
  core::Backend& sim = engine.registry.backend_named("sim");
};

onepath_status nothing(void*) { return ONEPATH_OK; }

void write_to(const core::Stream& stream, const core::Memory& memory) {
  const onepath_access access{memory.get(), 1};
  stream.launch(nothing, nullptr, {&access, 1});
}

}  // namespace

TEST_CASE("a loop runs on several threads, and a loop inside it on the calling one") {
  const Engine engine;
  core::Crew crew(engine.registry.host_backend(), 3);
  std::latch all_running(3);
  std::atomic<int> on_calling_thread = 0;
  crew.run(0, [&] {
    crew.parallel_for(0, 3, [&](std::size_t) {
      all_running.arrive_and_wait();
      const auto caller = std::this_thread::get_id();
      crew.parallel_for(
          0, 100, [&](std::size_t) { on_calling_thread += std::this_thread::get_id() == caller; });
    });
  });
  CHECK(on_calling_thread == 300);
}

TEST_CASE("however many jobs hand it work, a crew does each item once, on its own threads") {
  const Engine engine;
  core::Crew crew(engine.registry.host_backend(), 3);
  std::mutex mutex;
  std::set<std::thread::id> threads;
  std::vector<int> visits(4000);
  std::vector<std::future<void>> jobs;
  for (std::size_t job = 0; job < 8; ++job) {
    const auto visit = [&, job](std::size_t item) {
      const std::lock_guard lock(mutex);
      threads.insert(std::this_thread::get_id());
      ++visits[job * 500 + item];
    };
    jobs.push_back(std::async(std::launch::async, [&crew, job, visit] {
      for (int round = 0; round < 10; ++round)
        crew.run(job, [&] { crew.parallel_for(job, 500, visit); });
    }));
  }
  for (auto& job : jobs) job.get();
  CHECK(threads.size() <= 3);
  CHECK(std::count(visits.begin(), visits.end(), 10) == 4000);
}

TEST_CASE("a block is at most an eighth larger than was asked for, and a large one 5%") {
  for (std::size_t bytes = 2048; bytes < 1 << 30; bytes += bytes / 7) {
    CHECK(core::Pool::block_size(bytes) >= bytes);
    CHECK(core::Pool::block_size(bytes) <= bytes + bytes / (bytes < 80 << 20 ? 8 : 20));
  }
}

TEST_CASE_FIXTURE(SimPool,
                  "a pool keeps its blocks up to 80% of its limit, and then drops the oldest") {
  core::Pool pool(sim, 0, 50 * kilobyte);
  const void* first = pool.take(16 * kilobyte).get();
  CHECK(pool.take(16 * kilobyte - 100).get() == first);
  pool.take(4 * kilobyte);
  pool.take(20 * kilobyte);
  CHECK(held() == 40 * kilobyte);
  pool.take(1 * kilobyte);
  CHECK(held() == 25 * kilobyte);

  const core::Memory most = pool.take(48 * kilobyte);
  CHECK(guarded([&] { pool.take(3 * kilobyte); }) == ONEPATH_OUT_OF_MEMORY);
}

TEST_CASE_FIXTURE(SimPool, "a pool drops its blocks when an allocation fails") {
  core::Pool pool(sim, 0, 1000 * kilobyte);
  pool.take(64 * kilobyte);
  pool.take(60 * kilobyte);
  CHECK(held() == 60 * kilobyte);
}

TEST_CASE_FIXTURE(SimPool,
                  "a block that is still in use goes only to a stream, which waits for it") {
  core::Pool pool(sim, 0, 100 * kilobyte);
  const core::Stream first(sim, 0);
  const core::Stream second(sim, 0);
  core::Memory memory = pool.take(kilobyte);
  const void* address = memory.get();
  write_to(first, memory);
  core::Pool::give_back_after(std::move(memory), first, first.record());

  const core::Memory for_the_host = pool.take(kilobyte);
  CHECK(for_the_host.get() != address);
  pool.take(kilobyte, &second);  // and comes straight back, as when a job fails
  const core::Memory also_for_the_host = pool.take(kilobyte);
  CHECK(also_for_the_host.get() != address);
  const core::Memory again = pool.take(kilobyte, &second);
  CHECK(again.get() == address);
  CHECK_NOTHROW(write_to(second, again));
}

TEST_CASE("the cache drops the least recently used entry that no job holds") {
  core::DeviceCache cache;
  const core::Storage held(1);
  const core::Storage used_again(1);
  const core::Storage stale(1);
  const core::Memory memory = std::make_shared<int>();
  cache.insert(held, memory);
  cache.insert(used_again, std::make_shared<int>());
  cache.insert(stale, std::make_shared<int>());
  cache.find(used_again);
  CHECK(cache.evict());
  CHECK_FALSE(cache.find(stale));
  CHECK(cache.evict());
  CHECK_FALSE(cache.evict());
  CHECK(cache.find(held).get() == memory.get());
}

TEST_CASE("a lease goes to the least busy device that has the memory, and never to a lost one") {
  Engine engine("devices=2,memory=10K");
  core::Fleet& fleet = engine.runtime().fleet(engine.registry.backend_named("sim"));
  fleet.start_soon(2);
  while (fleet.size() < 2) std::this_thread::yield();
  core::Lease large = fleet.lease(9 * kilobyte);
  core::Lease small = fleet.lease(0);
  const int other = small.device().index();
  CHECK(other != large.device().index());
  CHECK(fleet.lease(2 * kilobyte).device().index() == other);

  CHECK(small.retire("it melted"));
  CHECK(fleet.lease(0).device().index() != other);
  large.retire("so did this");
  CHECK(message_of([&] { fleet.lease(0); }) == Containing{"was lost (so did this)"});
}

}  // namespace onepath::test

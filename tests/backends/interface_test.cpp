// What the core expects of every backend, and of the CPU's threads.
#include <latch>
#include <numeric>
#include <thread>

#include "support/engine.hpp"
#include "support/gpu.hpp"

namespace onepath::test {
namespace {

// Up on one stream and down on another, in a size that is pinned and one that is not.
void check_round_trip(const char* name) {
  const Engine engine;
  core::Backend& backend = engine.registry.backend_named(name);
  for (const std::size_t count : {10, 2'000'000}) {
    std::vector<int> sent(count);
    std::iota(sent.begin(), sent.end(), 1);
    std::vector<int> received(count);
    const auto storage = std::make_shared<core::Storage>(count * sizeof(int));
    storage->device = backend.allocate(0, storage->bytes);
    const auto borrowed = [](std::vector<int>& items) {
      return core::Memory(core::Memory(), items.data());
    };

    const core::Stream first(backend, 0);
    const core::Stream second(backend, 0);
    core::Transfer up(first);
    core::Transfer down(second);
    storage->host = borrowed(sent);
    up.upload({storage});
    second.wait(first.record());
    storage->host = borrowed(received);
    down.download({storage});
    second.synchronize();
    CHECK((received == sent));
    CHECK(up.uploads().bytes == storage->bytes);
  }
}

void check_refusals(const char* name) {
  const Engine engine;
  core::Backend& backend = engine.registry.backend_named(name);
  CHECK(guarded([&] { backend.allocate(0, std::size_t{1} << 60); }) == ONEPATH_OUT_OF_MEMORY);
  CHECK(guarded([&] { backend.stream(backend.device_count()); }) == ONEPATH_UNAVAILABLE);
  CHECK_NOTHROW(backend.stream(0).synchronize());
  for (const std::size_t bytes : {0, 1, 3 << 20, 4 << 20}) {
    const core::Memory memory = backend.allocate(0, bytes);
    CHECK(memory.get() != nullptr);
    CHECK(reinterpret_cast<std::uintptr_t>(memory.get()) % 256 == 0);
  }
}

}  // namespace

TEST_CASE("an event orders copies on two streams of sim") { check_round_trip("sim"); }
GPU_TEST_CASE("an event orders copies on two streams of cuda") { check_round_trip("cuda"); }

TEST_CASE("cpu and sim refuse what they lack, and then still give aligned memory") {
  check_refusals("cpu");
  check_refusals("sim");
}

GPU_TEST_CASE("cuda refuses what it lacks, and then still gives aligned memory") {
  check_refusals("cuda");
}

GPU_TEST_CASE("cuda describes its device") {
  const core::Attributes device = Engine().registry.backend_named("cuda").describe(0);
  for (const std::string name : {"name", "compute_capability", "multiprocessors", "cores",
                                 "max_block_size", "max_grid_size", "memory_mb", "copy_engines"}) {
    CHECK_MESSAGE(device.find(name) != nullptr, name);
  }
  CHECK(from_datum<int>(device.find("warp_size")).value() == 32);
}

TEST_CASE("a loop runs on several threads, and a loop inside it on the calling one") {
  const Engine engine;
  const core::Backend& cpu = engine.registry.host_backend();
  std::latch all_running(3);
  std::atomic<int> on_calling_thread = 0;
  cpu.parallel_for(3, 3, [&](std::size_t) {
    all_running.arrive_and_wait();
    const auto caller = std::this_thread::get_id();
    cpu.parallel_for(
        3, 100, [&](std::size_t) { on_calling_thread += std::this_thread::get_id() == caller; });
  });
  CHECK(on_calling_thread == 300);
}

}  // namespace onepath::test

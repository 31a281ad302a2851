// What the core expects of every backend.
#include <numeric>

#include "support/engine.hpp"
#include "support/gpu.hpp"

namespace onepath::test {
namespace {

// Up on one stream and down on another, with an event between them.
void check_round_trip(const char* name) {
  const Engine engine;
  core::Backend& backend = engine.registry.backend_named(name);
  const onepath_transfer& transfer = backend.transfer();
  std::vector<int> sent(2'000'000);
  std::iota(sent.begin(), sent.end(), 1);
  std::vector<int> received(sent.size());
  const std::size_t bytes = sent.size() * sizeof(int);
  const core::Memory memory = backend.allocate(0, bytes);
  const core::Stream first(backend, 0);
  const core::Stream second(backend, 0);

  const onepath_copy up{memory.get(), sent.data(), bytes};
  const onepath_copy down{received.data(), memory.get(), bytes};
  check(transfer.upload(first.handle(), &up, 1));
  second.wait(first.record());
  check(transfer.download(second.handle(), &down, 1));
  second.synchronize();
  CHECK((received == sent));
}

void check_refusals(const char* name) {
  const Engine engine;
  core::Backend& backend = engine.registry.backend_named(name);
  CHECK(guarded([&] { backend.allocate(0, std::size_t{1} << 60); }) == ONEPATH_OUT_OF_MEMORY);
  CHECK(guarded([&] { core::Stream(backend, backend.device_count()); }) == ONEPATH_UNAVAILABLE);
  CHECK_NOTHROW(core::Stream(backend, 0).synchronize());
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

}  // namespace onepath::test

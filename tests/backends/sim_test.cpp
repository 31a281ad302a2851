// The mistakes that `sim` exists to catch.
#include <future>

#include "support/engine.hpp"

namespace onepath::test {
namespace {

onepath_status nothing(void*) { return ONEPATH_OK; }

void touch(const core::Stream& stream, const void* memory, bool writes) {
  const onepath_access access{memory, writes};
  stream.launch(nothing, nullptr, {&access, 1});
}

struct TwoStreams {
  Engine engine{"devices=2"};
  core::Backend& sim = engine.registry.backend_named("sim");
  core::Memory memory = sim.allocate(0, 16);
  core::Stream first{sim, 0};
  core::Stream second{sim, 0};

  std::string refusal_of_upload(const onepath_copy& copy) const {
    return message_of([&] { check(sim.transfer().upload(first.handle(), &copy, 1)); });
  }
};

}  // namespace

TEST_CASE_FIXTURE(TwoStreams, "sim refuses memory of the wrong side or of another device") {
  const Containing refused{"not this device's memory"};
  char on_host[32] = {};
  const core::Memory elsewhere = sim.allocate(1, 16);
  CHECK(message_of([&] { touch(first, on_host, false); }) == refused);
  CHECK(message_of([&] { touch(first, elsewhere.get(), false); }) == refused);
  CHECK(refusal_of_upload({on_host, on_host + 16, 16}) == refused);
  CHECK(refusal_of_upload({memory.get(), on_host, 17}) == refused);
  CHECK(refusal_of_upload({memory.get(), elsewhere.get(), 16}) ==
        Containing{"passed as host memory"});
}

TEST_CASE("sim fails a kernel that reads back from a host pointer") {
  CHECK(Engine("1").transform(R"({"op": "test.fault", "how": "host pointer"})").error ==
        Containing{"not this device's memory"});
}

TEST_CASE_FIXTURE(TwoStreams, "sim refuses a use that does not wait for a conflicting one") {
  const Containing refused{"without waiting for its event"};
  touch(first, memory.get(), true);
  CHECK(message_of([&] { touch(second, memory.get(), false); }) == refused);
  second.wait(first.record());
  CHECK_NOTHROW(touch(second, memory.get(), false));
  CHECK_NOTHROW(touch(first, memory.get(), false));
  CHECK(message_of([&] { touch(first, memory.get(), true); }) == refused);
  second.record().synchronize();
  CHECK_NOTHROW(touch(first, memory.get(), true));
}

TEST_CASE_FIXTURE(TwoStreams, "sim's streams run apart from the host and from each other") {
  using Signal = std::promise<void>;
  Signal signal;
  std::future<void> heard = signal.get_future();
  const auto listen = [](void* future) -> onepath_status {
    const auto status = static_cast<std::future<void>*>(future)->wait_for(std::chrono::minutes(1));
    return status == std::future_status::ready ? ONEPATH_OK : ONEPATH_FAILED;
  };
  const auto tell = [](void* promise) -> onepath_status {
    static_cast<Signal*>(promise)->set_value();
    return ONEPATH_OK;
  };
  first.launch(listen, &heard, {});
  second.launch(tell, &signal, {});
  CHECK_NOTHROW(first.synchronize());
  second.synchronize();
}

TEST_CASE_FIXTURE(TwoStreams, "sim's fresh memory is poisoned") {
  CHECK(std::string(static_cast<char*>(memory.get()), 16) == std::string(16, '\xff'));
}

TEST_CASE_FIXTURE(TwoStreams,
                  "sim reports a kernel's own failure once, at the next synchronization") {
  first.launch([](void*) { return host->fail(ONEPATH_FAILED, "it broke"); }, nullptr, {});
  CHECK(message_of([&] { first.synchronize(); }) == "it broke");
  CHECK_NOTHROW(first.synchronize());
}

TEST_CASE("after an injected fault, all of that device fails, and no other") {
  const Engine engine("devices=2,fail=kernel:1");
  core::Backend& sim = engine.registry.backend_named("sim");
  const core::Stream stream(sim, 0);
  CHECK_NOTHROW(stream.launch(nothing, nullptr, {}));
  CHECK(message_of([&] { stream.synchronize(); }) == "injected kernel fault");
  CHECK(message_of([&] { core::Stream(sim, 0).record().synchronize(); }) ==
        "injected kernel fault");
  CHECK_NOTHROW(core::Stream(sim, 1).synchronize());
}

TEST_CASE("sim fails one call, a range of them, or all from one on") {
  for (const auto& one : {std::pair{"2", ".x..."}, {"2-3", ".xx.."}, {"3-", "..xxx"}}) {
    const Engine engine(std::string("fail=alloc:") + one.first);
    std::string calls;
    while (calls.size() < 5) {
      calls += guarded([&] { engine.registry.backend_named("sim").allocate(0, 1); }) ? 'x' : '.';
    }
    CHECK(calls == one.second);
  }
}

TEST_CASE("a bad ONEPATH_SIM is refused with the item at fault") {
  for (const std::string item :
       {"devices=0", "memory=much", "fail=kernel", "fail=disk:1", "fail=copy:-2", "yes"}) {
    const Engine engine("devices=2," + item);
    CHECK(message_of([&] { engine.registry.backend_named("sim").device_count(); }) ==
          Containing{"ONEPATH_SIM has '" + item + "'"});
  }
}

}  // namespace onepath::test

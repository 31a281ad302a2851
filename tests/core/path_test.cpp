// Which path a job takes, and what it copies.
#include "support/engine.hpp"
#include "support/gpu.hpp"
#include "support/tree.hpp"

namespace onepath::test {
namespace {

// With a read-back and a size that depends on the data.
const char* const chain = R"({"op": "table.scale"}, {"op": "table.compact"}, {"op": "table.scan"})";
const char* const chain_input = "x 1 -2 3 4\n";
const char* const chain_output = "sum 0 2 8\nlast 0 2 6\n";

// One thread, so that an estimate is the CPU's whole time. The toy takes a second to start.
struct WithToy : Engine {
  WithToy() : Engine("", {test_modules("toy")}) { settings.threads = 1; }
};

void check_one_upload_and_download(const char* backend) {
  Engine engine;
  engine.settings.backend = backend;
  const Outcome outcome = engine.transform(chain, chain_input);
  CHECK(outcome.text == chain_output);
  CHECK(outcome.uploads.batches == 1);
  CHECK(outcome.downloads.batches == 1);
  CHECK(outcome.read_backs == 1);
}

}  // namespace

TEST_CASE_FIXTURE(WithToy, "a job goes to the device only if that is faster, start-up included") {
  const Outcome small = transform(R"({"op": "test.costly", "seconds": 0.5})");
  CHECK(small.backend == "cpu");
  CHECK(small.reason == Containing{"too small to gain from a GPU"});
  CHECK_FALSE(runtime().fleet(registry.backend_named("toy")).is_started());

  const Outcome large = transform(R"({"op": "test.costly", "seconds": 2})");
  CHECK(large.result<std::string>(1, "kernel") == "toy");
  CHECK(large.reason == "estimated 1000 ms on toy with start-up and transfers, 2000 ms on the CPU");

  CHECK(transform(R"({"op": "test.costly", "seconds": 0.5})").backend == "toy");
}

TEST_CASE_FIXTURE(WithToy, "more threads make the CPU the faster path") {
  settings.threads = 4;
  CHECK(transform(R"({"op": "test.costly", "seconds": 2})").backend == "cpu");
}

TEST_CASE_FIXTURE(WithToy, "a batch shares the device's start-up") {
  const auto records =
      run_batch(pipeline(R"({"op": "table.read"}, {"op": "test.costly", "seconds": 0.6})"),
                {{folder.write("a.tab", "x 1"), folder.write("b.tab", "x 1")}});
  CHECK(records.at(0).backend == "toy");
  CHECK(records.at(1).backend == "toy");
}

TEST_CASE_FIXTURE(WithToy, "one step that cannot run on the device keeps the whole job off it") {
  const std::pair<const char*, const char*> cases[] = {
      {R"({"op": "test.costly"}, {"op": "table.subtract"})", "table.subtract has no toy kernel"},
      {R"({"op": "test.costly", "rule_out": "toy"})",
       "test.costly cannot run on toy: it is too odd"}};
  for (const auto& one : cases) {
    settings.backend = "auto";
    const Outcome outcome = transform(one.first);
    CHECK(outcome.result<std::string>(1, "kernel") == "cpu");
    CHECK(outcome.reason == one.second);
    settings.backend = "toy";
    CHECK(transform(one.first).error == one.second);
  }
}

TEST_CASE_FIXTURE(WithToy, "a step that rules out the CPU takes the device, however small it is") {
  const char* step = R"({"op": "test.costly", "seconds": 0, "rule_out": "cpu"})";
  CHECK(transform(step).backend == "toy");
  settings.backend = "cpu";
  CHECK(transform(step).error == "test.costly cannot run on cpu: it is too odd");
}

TEST_CASE_FIXTURE(WithToy,
                  "a step that rules out the CPU fails without a device, for both reasons") {
  const ScopedVariable unplugged("TOY_UNPLUGGED", "1");
  const std::string error = transform(R"({"op": "test.costly", "rule_out": "cpu"})").error;
  CHECK(error == Containing{"toy is unavailable"});
  CHECK(error == Containing{"test.costly cannot run on cpu: it is too odd"});
}

TEST_CASE_FIXTURE(WithToy, "a library's start-up counts once, however many steps use it") {
  const std::string step = R"({"op": "test.costly", "seconds": 1.2, "startup": 0.5})";
  CHECK(transform(step).backend == "cpu");
  const std::string twice = step + ", " + step;
  CHECK(transform(twice).reason == Containing{"estimated 1500 ms on toy"});
}

TEST_CASE_FIXTURE(WithToy, "a device that does not open is passed over, unless it was named") {
  const ScopedVariable unplugged("TOY_UNPLUGGED", "1");
  const Outcome outcome = transform(R"({"op": "test.costly"})");
  CHECK(outcome.backend == "cpu");
  CHECK(outcome.reason == "toy is unavailable: it is unplugged");
  CHECK_FALSE(outcome.fell_back);
  settings.backend = "toy";
  CHECK(message_of<core::BackendUnavailable>([&] { transform(R"({"op": "test.costly"})"); }) ==
        "the backend 'toy' is unavailable: it is unplugged");
}

TEST_CASE("sim takes a job only when it was asked for, and the job computes") {
  CHECK(Engine().transform(chain).backend == "cpu");
  Engine engine("devices=2");
  engine.settings.devices = {1};
  const Outcome outcome = engine.transform(chain);
  CHECK(outcome.reason == "sim stands in for the GPU");
  CHECK(outcome.device.value() == 1);
  CHECK(engine.transform(R"({"op": "table.write", "path": "b.tab"})").reason == "no step computes");
  engine.settings.backend = "cpu";
  CHECK(engine.transform(chain).reason == "asked for by name");
}

TEST_CASE("only what is needed is loaded, uploaded and downloaded") {
  Engine engine("1");
  const Outcome outcome =
      engine.run(R"({"op": "table.read"}, {"op": "table.scale", "to": "between"},
      {"op": "table.scale", "from": "between", "to": "y"}, {"op": "table.scale", "to": "dropped"},
      {"op": "table.write", "columns": ["x", "kept", "y"]})",
                 engine.folder.write("a.tab", "x 1 2\nkept 3 4\nunused 5 6\n"));
  CHECK(outcome.text == "x 1 2\nkept 3 4\ny 4 8\n");
  CHECK(outcome.result<std::vector<std::string>>(0, "loaded") ==
        std::vector<std::string>{"x", "kept"});
  CHECK(outcome.uploads.bytes == 2 * sizeof(double));
  CHECK(outcome.downloads.bytes == 2 * sizeof(double));
}

TEST_CASE("a job that writes nothing that it computed downloads nothing") {
  const Outcome outcome = Engine("1").transform(R"({"op": "table.reduce"})");
  CHECK(outcome.result<double>(1, "sum") == 6);
  CHECK(outcome.downloads.batches == 0);
}

TEST_CASE("a chain makes one upload and one download") { check_one_upload_and_download("sim"); }
GPU_TEST_CASE("a chain makes one upload and one download on cuda") {
  check_one_upload_and_download("cuda");
}

TEST_CASE("a failure that the CPU would repeat is not tried again") {
  const Outcome outcome = Engine("1").transform(R"({"op": "test.fault", "how": "throw"})");
  CHECK(outcome.backend == "sim");
  CHECK_FALSE(outcome.fell_back);
}

TEST_CASE("a job that fits the device neither whole nor in chunks does not start there") {
  const char* subtract = R"({"op": "table.subtract"})";  // a block of 256 bytes in, and one out
  CHECK(Engine("memory=512").transform(subtract).backend == "sim");
  CHECK(Engine("memory=511").transform(subtract).reason ==
        Containing{"cannot be cut: table.subtract needs all of its input at once"});

  Engine engine("1");
  engine.settings.device_memory = 512;
  CHECK(engine.transform(subtract).peak_device_bytes == 48);
  engine.settings.device_memory = 511;
  const Outcome outcome = engine.transform(R"({"op": "table.scale"})");
  CHECK(outcome.reason == Containing{"not even one row fits"});
  CHECK(outcome.backend == "cpu");
  CHECK_FALSE(outcome.fell_back);
  engine.settings.backend = "sim";
  CHECK(engine.transform(subtract).error == Containing{"--backend auto would use the CPU"});
}

TEST_CASE("a kernel that outgrows the limit on device memory falls back") {
  Engine engine("1");
  engine.settings.device_memory = 10'000;
  const Outcome outcome = engine.transform(R"({"op": "test.scratch", "extra": 10000})");
  CHECK(outcome.fell_back);
  CHECK(outcome.reason == Containing{"has outgrown"});
  CHECK(outcome.text == "x 1 2 3\n");
}

}  // namespace onepath::test

// Whatever goes wrong on a device, a batch ends with the clean run's bytes or a clear error. `sim`
// aborts if memory is leaked, or used out of order.
#include "support/skipping.hpp"
#include "support/tables.hpp"

namespace onepath::test {
namespace {

using Status = core::JobRecord::Status;

struct Scenario {
  const char* name;
  const char* machine;
  std::size_t jobs;
  const char* document;
};

constexpr Scenario scenarios[] = {
    {"a size that depends on the data", "1", 1,
     R"("steps": [{"op": "table.read"}, {"op": "table.scale"}, {"op": "table.compact"},
                  {"op": "table.scan"}, {"op": "table.write"}])"},
    {"small jobs with a shared input", "devices=2", 6,
     R"("steps": [{"op": "table.read", "id": "a"}, {"op": "table.read", "id": "b", "path": "in/000.tab"},
                  {"op": "table.offset", "inputs": ["a", "b"]}, {"op": "test.company"}, {"op": "table.write"}])"},
    {"a sweep", "1", 2,
     R"("sweep": {"f": [2, 3, 4]}, "steps": [{"op": "table.read"}, {"op": "table.window"},
        {"op": "table.scale", "from": "y", "factor": "$f"}, {"op": "table.write", "path": "{stem}_{f}.tab"}])"},
    {"chunks", "devices=2,memory=15K", 2,
     R"("steps": [{"op": "table.read"}, {"op": "table.window"}, {"op": "table.write"}])"}};

struct Trial {
  Trial(const Scenario& scenario, const std::string& fault, const char* backend)
      : engine(scenario.machine + fault) {
    engine.settings.backend = backend;
    const core::BatchRequest request = folder_of_tables(engine, scenario.jobs, 1000);
    records = engine.run_batch(engine.whole_pipeline(scenario.document), request);
    outputs = contents_of(request.out);
  }

  bool was_disturbed() const {
    return !engine.warnings.empty() || std::any_of(records.begin(), records.end(), [](auto& one) {
      return one.status != Status::ok;
    });
  }

  Engine engine;
  std::vector<core::JobRecord> records;
  std::map<std::string, std::string> outputs;
};

// Whether the fault struck.
bool check_fault(const Scenario& scenario, const std::string& fault, const char* backend,
                 const std::map<std::string, std::string>& clean) {
  INFO(std::string(scenario.name), fault, " under ", std::string(backend));
  const Trial trial(scenario, fault, backend);
  std::map<std::string, std::string> expected;
  for (std::size_t job = 0; job < scenario.jobs; ++job) {
    const core::JobRecord& record = trial.records[job];
    if (record.status != Status::ok) {
      CHECK(std::string(backend) != "auto");
      CHECK(record.error == Containing{"injected"});
      continue;
    }
    for (const auto& file : clean) {
      if (file.first.starts_with(name_of_job(job).substr(0, 3))) expected.insert(file);
    }
  }
  CHECK((trial.outputs == expected));
  return trial.was_disturbed();
}

Outcome scale_on(Engine& engine) {
  Outcome outcome = engine.transform(R"({"op": "table.scale"})", to_text({{"x", Column(5000, 1)}}));
  CHECK((outcome.text == to_text({{"x", Column(5000, 2)}})));
  return outcome;
}

}  // namespace

TEST_CASE("a fault at each allocation, copy and kernel in turn leaves whole outputs or none") {
  for (const Scenario& scenario : scenarios) {
    const auto clean = Trial(scenario, "", "cpu").outputs;
    for (const char* backend : {"auto", "sim"}) {
      for (const std::string kind : {"alloc", "copy", "kernel"}) {
        // A fault that lasts always shows, so the first that does not is past the last call.
        int call = 1;
        for (; check_fault(scenario, fmt::format(",fail={}:{}-", kind, call), backend, clean);
             call += is_quick() ? 1 + call : 1) {
          check_fault(scenario, fmt::format(",fail={}:{}", kind, call), backend, clean);
          check_fault(scenario, fmt::format(",fail={}:{}-{}", kind, call, call + 1), backend,
                      clean);
        }
        CHECK(call > 1);
      }
    }
  }
}

TEST_CASE("out of memory, a job tries without the caches, alone, in chunks, then on the CPU") {
  {
    Engine engine("fail=alloc:2");
    CHECK(scale_on(engine).chunks == 1);
    CHECK(engine.warnings.empty());
  }
  for (const std::string calls : {"2-3", "2-5"}) {
    Engine engine("fail=alloc:" + calls);
    const Outcome outcome = scale_on(engine);
    CHECK(outcome.backend == "sim");
    CHECK((outcome.chunks > 1) == (calls == "2-5"));
  }
  Engine engine("fail=alloc:2-");
  const Outcome outcome = scale_on(engine);
  CHECK(outcome.fell_back);
  CHECK(engine.warnings.back() == Containing{"running the job on the CPU"});
}

TEST_CASE("a job is cut when others have taken memory that was free at the start") {
  Engine engine("memory=100K");
  core::Backend& sim = engine.registry.backend_named("sim");
  REQUIRE(engine.runtime().fleet(sim).room() == 100 << 10);
  const core::Memory taken = sim.allocate(0, 70 << 10);
  const Outcome outcome = scale_on(engine);
  CHECK(outcome.backend == "sim");
  CHECK(outcome.chunks > 1);
}

TEST_CASE("a lost device gets no more work, and the user is told once") {
  for (const std::string backend : {"auto", "sim"}) {
    Engine engine("devices=2,fail=kernel:1");
    engine.settings = {.backend = backend, .jobs = 1};
    const auto records = engine.run_batch(
        engine.pipeline(R"({"op": "table.read"}, {"op": "table.scale"}, {"op": "table.write"})"),
        folder_of_tables(engine, 5, 1));
    CHECK(engine.warnings.at(0) == Containing{"sim device 0 is lost"});
    CHECK(engine.warnings.size() == (backend == "auto" ? 2 : 1));
    CHECK(records[0].backend == (backend == "auto" ? "cpu" : "sim"));
    for (std::size_t job = backend == "auto" ? 1 : 0; job < 5; ++job)
      CHECK(records[job].device.value() == 1);
  }
}

TEST_CASE("a device that was named and does not start gets one warning") {
  Engine engine("1");
  engine.settings.devices = {5};
  CHECK(scale_on(engine).backend == "cpu");
  CHECK(engine.warnings == std::vector<std::string>{"--device names one that sim cannot use: there "
                                                    "is no device 5; it has 1, counted from 0"});
}

TEST_CASE("with its last device lost, auto goes on with the CPU, and a named backend fails") {
  {
    Engine engine("fail=copy:1");
    CHECK(scale_on(engine).fell_back);
    CHECK(scale_on(engine).reason == "sim is unavailable: device 0 was lost (injected copy fault)");
  }
  Engine engine("fail=copy:1");
  engine.settings.backend = "sim";
  CHECK(engine.transform(R"({"op": "table.scale"})").error == "injected copy fault");
  CHECK(engine.transform(R"({"op": "table.scale"})").error == Containing{"device 0 was lost"});
}

TEST_CASE(
    "an interruption stops jobs that compute, that wait for a device and that wait to start") {
  Engine engine("1");
  engine.stops_on_warning = true;
  const core::BatchRequest request = folder_of_tables(engine, 100, 1);
  const auto records = engine.run_batch(
      engine.pipeline(R"({"op": "table.read"}, {"op": "test.wait"}, {"op": "table.write"})"),
      request);
  for (const core::JobRecord& record : records) CHECK(record.error == Containing{"interrupted"});
  CHECK(files_in(request.out).empty());
}

}  // namespace onepath::test

// What jobs that run side by side share, and what holds them back.
#include <sys/resource.h>

#include "support/gpu.hpp"
#include "support/tables.hpp"
#include "support/traffic_jam.hpp"

namespace onepath::test {
namespace {

constexpr std::size_t staged = 1000;  // rows
constexpr std::size_t copied_in_place = 270'000;

const std::string read_step = R"({"op": "table.read", "id": "own"}, )";
const std::string write_step = R"(, {"op": "table.write"})";

void check_scaled(const Engine& engine, std::size_t jobs, std::size_t rows, double factor,
                  double offset = 0) {
  for (std::size_t job = 0; job < jobs; ++job) {
    Column expected = uneven_column(rows, job);
    for (double& item : expected) item = item * factor + offset;
    CHECK((to_table(read_file(engine.folder / "out" / name_of_job(job))).at("x") == expected));
  }
}

// Counts a job from its first progress to its end, and keeps each in flight for a while.
struct Census : Engine {
  using Engine::Engine;

  void on_progress(const core::Job& job, double fraction, std::uint64_t) override {
    std::unique_lock lock(mutex);
    if (fraction > 0.99) return void(in_flight.erase(&job));
    if (!in_flight.insert(&job).second) return;
    most = std::max(most, in_flight.size());
    lock.unlock();
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }

  std::mutex mutex;
  std::set<const core::Job*> in_flight;
  std::size_t most = 0;
};

struct Jam {
  Jam(Engine& engine, const std::string& steps, const core::BatchRequest& request)
      : pipeline(engine.pipeline(read_step + steps + write_step)),
        batch{engine.runtime(), pipeline, core::make_jobs(engine.registry, pipeline, request)} {
    run_after_jam(batch,
                  engine.runtime().fleet(engine.registry.backend_named(engine.settings.backend)));
  }

  core::Pipeline pipeline;
  core::Batch batch;
};

void check_shared_transfers(const char* backend) {
  Engine engine;
  engine.settings = {backend, {0}};
  const Jam jam(engine, R"({"op": "table.scale"}, {"op": "table.compact"}, {"op": "table.scale"})",
                folder_of_tables(engine, 20, 100));
  check_scaled(engine, 20, 100, 4);
  CHECK(jam.batch.timeline.tracker().statistics().uploads.batches < 20);
  CHECK(jam.batch.timeline.tracker().statistics().downloads.batches < 20);
  for (const core::JobRecord& record : jam.batch.records) {
    CHECK(record.uploads.batches == 1);
    CHECK(record.uploads.bytes == 800);
  }
}

void check_several_devices(Engine& engine, std::size_t rows) {
  const auto records =
      engine.run_batch(engine.pipeline(read_step + R"({"op": "table.scale"})" + write_step),
                       folder_of_tables(engine, 6, rows));
  check_scaled(engine, 6, rows, 2);
  for (const core::JobRecord& record : records) CHECK(record.backend == engine.settings.backend);
}

}  // namespace

TEST_CASE("jobs are in flight together, on the CPU and on a device") {
  for (const char* backend : {"cpu", "sim"}) {
    Engine engine;
    engine.settings = {.backend = backend, .threads = 4};
    const auto records = engine.run_batch(
        engine.pipeline(read_step + R"({"op": "table.scale"}, {"op": "test.meet", "jobs": 4})"),
        folder_of_tables(engine, 4, 10));
    for (const core::JobRecord& record : records) CHECK(record.error == std::string());
  }
}

TEST_CASE("--host-memory and --jobs hold readers back") {
  constexpr std::size_t job_bytes = sizeof(double) * 2 * 1024;
  const auto most_in_flight = [](const core::Settings& settings, std::size_t warnings) {
    Census census;
    census.settings = settings;
    census.run_batch(census.pipeline(read_step + R"({"op": "table.scale"})" + write_step),
                     folder_of_tables(census, 12, 1024));
    check_scaled(census, 12, 1024, 2);
    CHECK(census.warnings.size() == warnings);
    return census.most;
  };
  CHECK(most_in_flight({.threads = 8, .host_memory = 3 * job_bytes - 1}, 0) <= 2);
  CHECK(most_in_flight({.threads = 8, .host_memory = job_bytes - 1}, 12) == 1);
  CHECK(most_in_flight({.threads = 8, .jobs = 1}, 0) == 1);
}

TEST_CASE("batches that run side by side keep to --host-memory together") {
  Census census;
  census.settings = {.threads = 8, .host_memory = 3 * sizeof(double) * 1024};
  const core::Pipeline pipeline =
      census.pipeline(read_step + R"({"op": "table.scale"})" + write_step);
  const core::BatchRequest request = folder_of_tables(census, 12, 1024);
  const core::JobList jobs = core::make_jobs(census.registry, pipeline, request);
  core::Batch first{census.runtime(), pipeline, jobs.some({0, 1, 2, 3, 4, 5})};
  core::Batch second{census.runtime(), pipeline, jobs.some({6, 7, 8, 9, 10, 11})};
  std::thread other([&] { second.run(census); });
  first.run(census);
  other.join();
  check_scaled(census, 12, 1024, 2);
  CHECK(census.most == 1);
}

TEST_CASE("small jobs that wait for a device share their transfers") {
  check_shared_transfers("sim");
}
GPU_TEST_CASE("small jobs that wait for cuda share their transfers") {
  check_shared_transfers("cuda");
}

TEST_CASE("small jobs share a launch, and one that fails in it fails alone") {
  Engine engine;
  engine.settings.backend = "sim";
  const Jam clean(engine, R"({"op": "test.company"})", folder_of_tables(engine, 20, 1));
  CHECK(std::any_of(clean.batch.records.begin(), clean.batch.records.end(),
                    [](const auto& record) { return Outcome{record}.result<int>(1, "jobs") > 1; }));

  const core::BatchRequest request = folder_of_tables(engine, 20, 1);
  engine.folder.write("in/007.tab", "x 13\n");
  const Jam unlucky(engine, R"({"op": "test.company"})", request);
  for (std::size_t job = 0; job < 20; ++job) {
    CHECK(unlucky.batch.records[job].error == (job == 7 ? "test.company: that is unlucky" : ""));
  }
}

TEST_CASE("a shared input is read and uploaded once, and counts in the totals only") {
  Engine engine("1");
  engine.settings.optimizations.shared_transfers = false;
  engine.folder.write("shared.tab", "x 1 5\n");
  const auto records = engine.run_batch(
      engine.pipeline(read_step + R"({"op": "table.read", "id": "all", "path": "shared.tab"},
                      {"op": "table.offset", "inputs": ["own", "all"]})" +
                      write_step),
      folder_of_tables(engine, 10, 3));
  check_scaled(engine, 10, 3, 1, 5);
  CHECK(engine.transfers.uploads.batches == 11);
  CHECK(engine.transfers.cache_misses == 1);
  CHECK(engine.transfers.cache_hits == 9);
  int reads = 0;
  for (const core::JobRecord& record : records) {
    CHECK(record.uploads.bytes == 3 * sizeof(double));
    reads += record.steps[1].result.find("loaded") != nullptr;
  }
  CHECK(reads == 1);
}

TEST_CASE("a missing shared input is refused, and a damaged one fails each job with its name") {
  Engine engine;
  const core::Pipeline pipeline =
      engine.pipeline(read_step + R"({"op": "table.read", "path": "all.tab"})" + write_step);
  const core::BatchRequest request = folder_of_tables(engine, 2, 1);
  CHECK(message_of<core::UsageError>([&] { engine.run_batch(pipeline, request); }) ==
        Containing{"all.tab does not exist"});
  engine.folder.write("all.tab", "x one\n");
  for (const auto& record : engine.run_batch(pipeline, request)) {
    CHECK(record.error == Containing{"all.tab: 'one' is not a number"});
  }
}

TEST_CASE("jobs with many outputs wait rather than run out of file descriptors") {
  rlimit before{};
  REQUIRE(getrlimit(RLIMIT_NOFILE, &before) == 0);
  const rlimit few{200, before.rlim_max};
  REQUIRE(setrlimit(RLIMIT_NOFILE, &few) == 0);
  Engine engine("1");
  const auto records =
      engine.run_batch(engine.whole_pipeline(R"("repeat": 30, "steps": [{"op": "table.read"},
      {"op": "table.scale", "factor": "$repeat"}, {"op": "table.write", "path": "{stem}_{repeat}.tab"}])"),
                       folder_of_tables(engine, 20, 1));
  setrlimit(RLIMIT_NOFILE, &before);
  for (const auto& record : records) CHECK(record.outputs.size() == 30);
}

TEST_CASE("the cache gives way to a job that needs its memory") {
  Engine engine("memory=40K");
  engine.folder.write("shared.tab", to_text({{"x", Column(4000, 5)}}));
  engine.run_batch(
      engine.pipeline(read_step + R"({"op": "table.read", "id": "all", "path": "shared.tab"},
                                   {"op": "table.offset", "inputs": ["own", "all"]})" +
                      write_step),
      folder_of_tables(engine, 2, 3));
  CHECK(engine.transfers.cache_misses == 1);
  const Outcome outcome =
      engine.transform(R"({"op": "table.subtract"})", to_text({{"x", Column(2000)}}));
  CHECK(outcome.backend == "sim");
}

TEST_CASE("steps share what is derived from the same column, and only that") {
  for (const char* sim : {"", "1"}) {
    const Outcome outcome = Engine(sim).transform(R"({"op": "table.window"},
        {"op": "table.window", "inputs": "input"}, {"op": "table.scale"}, {"op": "table.window"})");
    CHECK_FALSE(outcome.result<bool>(1, "had_index"));
    CHECK(outcome.result<bool>(2, "had_index"));
    CHECK_FALSE(outcome.result<bool>(4, "had_index"));
  }
}

TEST_CASE("jobs go to each of two to four devices") {
  for (const std::size_t devices : {2, 3, 4}) {
    Engine engine(fmt::format("devices={}", devices));
    engine.settings.backend = "sim";
    engine.settings.optimizations.shared_transfers = false;
    core::Fleet& fleet = engine.runtime().fleet(engine.registry.backend_named("sim"));
    fleet.start_soon(devices);
    while (fleet.size() < devices) std::this_thread::yield();
    check_several_devices(engine, devices == 2 ? copied_in_place : staged);
    CHECK(fleet.used_devices().size() == devices);
  }
}

GPU_TEST_CASE("a GPU that is named twice works as two") {
  Engine engine;
  engine.settings = {"cuda", {0, 0}};
  check_several_devices(engine, staged);
  check_several_devices(engine, copied_in_place);
  CHECK(engine.runtime().fleet(engine.registry.backend_named("cuda")).size() == 2);
}

TEST_CASE("outputs are the same for all threads, limits, devices, shards and optimizations") {
  const auto outputs = [](const char* sim, const core::Settings& settings, std::size_t shards = 1) {
    Engine engine(sim);
    engine.settings = settings;
    core::BatchRequest request = folder_of_tables(engine, 9, 3000);
    const core::Pipeline pipeline =
        engine.whole_pipeline(R"("random": {"f": [1, 2]}, "repeat": 2, "steps": [
        {"op": "table.read"}, {"op": "table.window"}, {"op": "table.scale", "from": "y", "to": "z", "factor": "$f"},
        {"op": "table.write", "path": "{stem}_{repeat}.tab"}])");
    for (request.shards = shards; request.shard < shards; ++request.shard)
      engine.run_batch(pipeline, request);
    CHECK(engine.warnings.empty());
    return contents_of(request.out);
  };
  const auto expected = outputs("", {.threads = 1});
  REQUIRE(expected.size() == 18);
  CHECK((outputs("", {.threads = 7}) == expected));
  CHECK((outputs("", {.host_memory = 200'000}, 4) == expected));
  CHECK((outputs("1", {}) == expected));
  CHECK((outputs("devices=4", {.threads = 3}, 2) == expected));
  CHECK((outputs("devices=3,memory=100K", {}) == expected));
  CHECK((outputs("devices=2", {.devices = {1, 1}, .device_memory = 40'000}) == expected));
  CHECK((outputs("1", {.optimizations = {false, false, false, false, false, false}}) == expected));
}

}  // namespace onepath::test

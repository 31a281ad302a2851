// A job that does not fit its device is cut, and gives the uncut bytes.
#include "support/gpu.hpp"
#include "support/tables.hpp"

namespace onepath::test {
namespace {

const std::string input =
    to_text({{"x", uneven_column(10'000)}, {"kept", uneven_column(10'000, 1)}});

std::string uncut(const std::string& steps) { return Engine().transform(steps, input).text; }

Outcome check_in_chunks(Engine& engine, const std::string& steps, const std::string& expected) {
  engine.settings.device_memory = 30'000;
  Outcome outcome = engine.transform(steps, input);
  CHECK(outcome.error == std::string());
  CHECK((outcome.text == expected));
  CHECK(outcome.chunks > 4);
  CHECK(outcome.uploads.batches == outcome.chunks);
  CHECK(outcome.downloads.batches == outcome.chunks);
  CHECK(outcome.peak_device_bytes <= 30'000);
  return outcome;
}

void check_rows(const char* backend) {
  const std::string steps =
      R"({"op": "table.scale", "to": "y"}, {"op": "table.scale", "from": "y", "to": "z"})";
  const std::string expected = uncut(steps);
  Engine engine;
  engine.settings = {backend, {0}};
  const Outcome outcome = check_in_chunks(engine, steps, expected);
  CHECK(outcome.uploads.bytes == 10'000 * sizeof(double));
}

}  // namespace

TEST_CASE("steps that work row by row upload each row once") { check_rows("sim"); }
GPU_TEST_CASE("steps that work row by row upload each row once to cuda") { check_rows("cuda"); }

TEST_CASE("a chunk borrows what its steps reach, and what that in turn reaches") {
  const std::string steps =
      R"({"op": "table.window", "rows": 7}, {"op": "table.scale", "from": "y", "to": "z"},
                               {"op": "table.window", "from": "z", "rows": 11})";
  const std::string expected = uncut(steps);
  for (const char* sim : {"1", "devices=4"}) {
    Engine engine(sim);
    check_in_chunks(engine, steps, expected);
  }
}

TEST_CASE("the chunks of one job go to every device") {
  const std::string expected = uncut(R"({"op": "table.scale"})");
  Engine engine("devices=3");
  engine.settings.device_memory = 30'000;
  core::Fleet& fleet = engine.runtime().fleet(engine.registry.backend_named("sim"));
  fleet.start_soon(3);
  while (fleet.size() < 3) std::this_thread::yield();
  check_in_chunks(engine, R"({"op": "table.scale"})", expected);
  CHECK(fleet.used_devices().size() == 3);
}

TEST_CASE("a second input goes whole to each chunk") {
  Engine engine("1");
  engine.folder.write("amount.tab", "x 0 5\n");
  const std::string steps = R"({"op": "table.read", "id": "amount", "path": "amount.tab"},
                               {"op": "table.offset", "inputs": ["input", "amount"]})";
  check_in_chunks(engine, steps, engine.transform(steps, input).text);
  CHECK(engine.transfers.cache_misses == 1);
}

TEST_CASE("a wide reach takes the whole device for each chunk, and a wider one goes to the CPU") {
  Engine engine("1");
  const auto window = [](int rows) {
    return fmt::format(R"({{"op": "table.window", "rows": {}}})", rows);
  };
  check_in_chunks(engine, window(500), uncut(window(500)));

  const Outcome outcome = engine.transform(window(5000), input);
  CHECK(outcome.fell_back);
  CHECK(outcome.reason == Containing{"no chunk that fits"});
  CHECK((outcome.text == uncut(window(5000))));
}

TEST_CASE("a job is not cut where that could change its result") {
  Engine engine("memory=30000");
  const std::pair<const char*, const char*> cases[] = {
      {R"({"op": "table.scale"}, {"op": "table.scan"})", "table.scan needs all of its input"},
      {R"({"op": "table.scale"}, {"op": "table.window"})", "finds neighbours by other columns"},
      {R"({"op": "table.window"}, {"op": "table.window", "by": "kept"})",
       "finds neighbours by other columns"},
      {R"({"op": "table.offset", "inputs": ["input", "input"]})", "works on another input"}};
  for (const auto& one : cases) {
    const Outcome outcome = engine.transform(one.first, input);
    CHECK(outcome.backend == "cpu");
    CHECK(outcome.reason == Containing{one.second});
  }
}

}  // namespace onepath::test

// What an operator can do through the SDK, and what it is told when it goes wrong.
#include <onepath/sdk/byte_size.hpp>

#include "support/engine.hpp"
#include "support/gpu.hpp"

namespace onepath::test {
namespace {

// Runs `body` with an engine for the host, and then with one for the simulated device.
template <class Body>
void on_each_path(Body body) {
  for (const std::string backend : {"cpu", "sim"}) {
    CAPTURE(backend);
    Engine engine;
    engine.settings.backend = backend;
    body(engine);
  }
}

void check_replanning(Engine& engine) {
  const char* steps = R"({"op": "table.compact"}, {"op": "table.scale", "to": "y"})";
  const Outcome outcome = engine.transform(steps, "x 1 -2 3 -4\n");
  CHECK(outcome.text == "x 1 3\ny 2 6\n");
  CHECK(outcome.result<std::string>(1, "unit") == "metre");
  CHECK(engine.transform(steps, "x -1\n").text == "x\ny\n");
}

}  // namespace

TEST_CASE("a step that adds a column shares the others") {
  on_each_path([](Engine& engine) {
    CHECK(engine.transform(R"({"op": "table.scale", "to": "y"})", "x 1 2\nz 5 6\n").text ==
          "x 1 2\nz 5 6\ny 2 4\n");
  });
}

TEST_CASE("a step that replaces a column leaves its input as it was") {
  on_each_path([](Engine& engine) {
    CHECK(engine
              .transform(R"({"op": "table.scale", "id": "big", "factor": 10},
                              {"op": "table.subtract", "inputs": ["big", "input"]})")
              .text == "x 9 18 27\n");
  });
}

TEST_CASE("an optional, repeated port takes any number of inputs") {
  on_each_path([](Engine& engine) {
    CHECK(engine.transform(R"({"op": "table.subtract"})").text == "x 1 2 3\n");
    CHECK(engine
              .transform(
                  R"({"op": "table.subtract", "inputs": ["input", "input", "input", "input"]})")
              .text == "x -2 -4 -6\n");
  });
}

TEST_CASE("each output of a step can be a strided view of a computed column") {
  on_each_path([](Engine& engine) {
    const Outcome outcome =
        engine.transform(R"({"op": "table.scale"}, {"op": "table.views", "id": "v"},
        {"op": "table.write", "inputs": "v.reversed", "path": "reversed.tab"},
        {"op": "table.write", "inputs": "v", "path": "first.tab"})",
                         "x 1 2 3 4 5\n");
    CHECK(outcome.text == "x 10 8 6 4 2\n");
    CHECK(read_file(engine.folder / "out/first.tab") == "x 4 8\n");
    CHECK(read_file(engine.folder / "out/input.tab") == "x 4 8\n");
  });
}

TEST_CASE("a trimmed column keeps its attributes, and later steps are planned for its size") {
  on_each_path(check_replanning);
}

GPU_TEST_CASE("later steps are planned for a size that a CUDA kernel found") {
  Engine engine;
  engine.settings.backend = "cuda";
  check_replanning(engine);
}

TEST_CASE("an attachment follows its value, and is released with the job") {
  on_each_path([](Engine& engine) {
    for (int job = 0; job < 2; ++job) {
      const Outcome outcome =
          engine.transform(R"({"op": "test.index"}, {"op": "table.scale"}, {"op": "test.index"})");
      CHECK_FALSE(outcome.result<bool>(1, "reused"));
      CHECK(outcome.result<bool>(3, "reused"));
      CHECK(outcome.result<int>(3, "alive") == 1);
    }
  });
}

TEST_CASE("state lasts from job to job, and each stream has its own") {
  Engine engine;
  const auto calls_on = [&](const char* backend) {
    engine.settings.backend = backend;
    return engine.transform(R"({"op": "test.count"})").result<int>(1, "calls");
  };
  CHECK(calls_on("cpu") == 1);
  CHECK(calls_on("cpu") == 2);
  CHECK(calls_on("sim") == 1);
}

TEST_CASE("scratch memory that was reserved piece by piece costs no further allocation") {
  Engine engine("fail=alloc:2");
  engine.settings.backend = "sim";
  CHECK(engine.transform(R"({"op": "test.scratch"})").error == std::string());
}

TEST_CASE("a warning reaches the observer and the step's record, and the job goes on") {
  on_each_path([](Engine& engine) {
    const Outcome outcome = engine.transform(R"({"op": "test.warn", "id": "w"})");
    CHECK(outcome.text == "x 1 2 3\n");
    CHECK(outcome.steps[1].warnings == std::vector<std::string>{"mind the gap"});
    CHECK(engine.warnings == std::vector<std::string>{"test.warn 'w': mind the gap"});
  });
}

TEST_CASE("a cancelled kernel ends its job, which does not fall back and writes nothing") {
  for (const char* sim : {"", "1"}) {
    Engine engine(sim);
    engine.stops_on_warning = true;
    const Outcome outcome = engine.transform(R"({"op": "test.wait"})");
    CHECK(outcome.error == "test.wait: interrupted");
    CHECK_FALSE(outcome.fell_back);
    CHECK(files_in(engine.folder / "out").empty());
  }
}

TEST_CASE("an operator's mistake fails its job with the cause, and the next job runs") {
  const std::pair<std::string, std::string> mistakes[] = {
      {"throw", "test.fault: it broke"},
      {"throw a number", "an exception of unknown type"},
      {"throw in a loop", "item 500 broke"},
      {"missing column", "the table value has no buffer 'nothing'"},
      {"negative size", "'y' has a negative size"},
      {"huge size", "the size of 'y' overflows"},
      {"huge reservation", "overflows"},
      {"huge scratch", "overflows"},
      {"view past the end", "the view 'y' reaches outside 'x'"},
      {"view before the start", "the view 'y' reaches outside 'x'"},
      {"unplanned read", "the plan did not ask to read 'x'"},
      {"wrong type", "'x' is not a dense array of float32"},
      {"undeclared change", "must declare dynamic outputs"},
      {"large read-back", "limited to 4 KiB"}};
  on_each_path([&](Engine& engine) {
    for (const auto& mistake : mistakes) {
      CAPTURE(mistake.first);
      const Outcome outcome =
          engine.transform(R"({"op": "test.fault", "how": ")" + mistake.first + "\"}");
      CHECK(outcome.error == Containing{mistake.second});
      CHECK(files_in(engine.folder / "out").empty());
    }
    CHECK(engine.transform(R"({"op": "table.scale"})").text == "x 2 4 6\n");
  });
}

TEST_CASE("a column that is first asked for after the read is refused, not uploaded from nowhere") {
  on_each_path([](Engine& engine) {
    const Outcome outcome =
        engine.run(R"({"op": "table.read"}, {"op": "test.fault", "how": "late read"})",
                   engine.folder.write("a.tab", "x 1\nunused 2\n"));
    CHECK(outcome.error == "test.fault reads a buffer that its first plan did not");
  });
}

TEST_CASE("sizes are read in powers of 1024") {
  CHECK(parse_byte_size("4096").value() == 4096);
  CHECK(parse_byte_size("256m").value() == 256 << 20);
  CHECK(parse_byte_size("1.5G").value() == 3 << 29);
  CHECK(parse_byte_size("2KiB").value() == 2048);
  CHECK(parse_byte_size("2KB").value() == 2048);
  for (const char* text : {"", "G", "0", "-1G", "2X", "2GG", "nan", "1e30"}) {
    CHECK_MESSAGE(!parse_byte_size(text), std::string(text));
  }
}

}  // namespace onepath::test

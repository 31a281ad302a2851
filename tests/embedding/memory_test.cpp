// Pipelines on a program's own buffers.
#include <algorithm>
#include <cstring>
#include <future>
#include <nlohmann/json.hpp>
#include <onepath/engine.hpp>

#include "support/environment.hpp"
#include "support/text_checks.hpp"
#include "support/tree.hpp"

namespace onepath::test {
namespace {

using Json = nlohmann::json;

template <class T>
Data array_of(const std::vector<T>& items) {
  return Data("array").add("data", Array::of(items));
}

template <class T>
std::vector<T> items_of(const Data& data, const char* name = "data") {
  const Array array = data[name];
  return {array.elements<T>().begin(), array.elements<T>().end()};
}

Steps formula(const char* text) {
  return Steps().input("array").then("expr", {{"formula", text}}).output();
}

Json job_of(const Result& result) { return Json::parse(result.report())["jobs"][0]; }

template <class Body>
onepath_status status_of(Body body) {
  try {
    body();
  } catch (const Error& error) {
    return error.status();
  }
  return ONEPATH_OK;
}

}  // namespace

TEST_CASE("a pipeline that is built in code runs on buffers, and reports") {
  const std::vector<float> a{3, 1, 2};
  const std::vector<float> b{10, 20, 30};
  const Steps steps = Steps()
                          .input("array", "a")
                          .input("array", "b")
                          .then("expr", {{"formula", "a + b"}, {"inputs", std::vector{"a", "b"}}})
                          .output()
                          .then("array.sort", {{"inputs", "a"}, {"descending", true}})
                          .output();
  for (const char* backend : {"cpu", "sim"}) {
    const Result result =
        Engine().pipeline(steps, {"--backend", backend}).run({array_of(a), array_of(b)});
    CHECK(items_of<float>(result.output(0)) == std::vector<float>{13, 21, 32});
    CHECK(items_of<float>(result.output(1)) == std::vector<float>{3, 2, 1});
    CHECK(job_of(result)["backend"] == backend);
    CHECK(job_of(result)["items"] == 6);
    CHECK(job_of(result)["uploads"] == (backend == std::string("sim") ? 1 : 0));
  }
}

TEST_CASE("the C interface gives its version, and lists a value's attributes") {
  CHECK(std::count(onepath_version(), std::strchr(onepath_version(), 0), '.') == 2);
  onepath_value* value = nullptr;
  REQUIRE(onepath_value_make("points", &value) == ONEPATH_OK);
  with_datum(2154, [&](const onepath_datum& code) {
    CHECK(onepath_value_set_attribute(value, nullptr, "epsg", &code) == ONEPATH_OK);
  });
  CHECK(onepath_value_attribute_name(value, nullptr, 0) == std::string("epsg"));
  CHECK(onepath_value_attribute_name(value, nullptr, 1) == nullptr);
  onepath_value_free(value);
}

TEST_CASE("a sweep gives one output for each value") {
  const std::vector<double> one{1};
  const Result result =
      Engine()
          .pipeline(R"({"sweep": {"n": [2, 3]}, "steps": [{"op": "input", "kind": "array"},
                                         {"op": "expr", "formula": "x * $n"}, {"op": "output"}]})")
          .run({array_of(one)});
  REQUIRE(result.outputs().size() == 2);
  CHECK(items_of<double>(result.output(1)) == std::vector<double>{3});
}

TEST_CASE("a setting's text stays text") {
  const std::string text = "$a \"b\" \\ \n é";
  CHECK(Json::parse("{" + Setting("key", text).json() + "}")["key"] == "$" + text);
  CHECK(Json::parse("{" + Setting("key", 0.1).json() + "}")["key"] == 0.1);
}

TEST_CASE("an input is not copied, and its owner is released with the last value that has it") {
  auto owner = std::make_shared<std::vector<int>>(std::vector{1, 2, 3, 4});
  const std::weak_ptr<std::vector<int>> watched = owner;
  std::optional<Array> kept;
  {
    Array array = Array::of(*owner);
    array.owner = std::move(owner);
    const Steps steps = Steps().input("array").then("array.slice", {{"index", "2:"}}).output();
    kept = Engine().pipeline(steps).run({Data("array").add("data", array)}).output()["data"];
  }
  REQUIRE_FALSE(watched.expired());
  CHECK(kept->data == watched.lock()->data() + 2);
  kept.reset();
  CHECK(watched.expired());
}

TEST_CASE("a result outlasts its engine") {
  const std::vector<double> many(1 << 20, 2);
  const Data data =
      Engine().pipeline(formula("x * x"), {"--backend=sim"}).run({array_of(many)}).output();
  CHECK(std::ranges::count(data["data"].elements<double>(), 4.0) == 1 << 20);
}

TEST_CASE("the columns of one table of records go up as one") {
  struct Record {
    double x, y, z;
  };
  std::vector<Record> records;
  records.reserve(1 << 15);
  for (int i = 0; i < 1 << 15; ++i) records.push_back({1e6 + i % 128, 2e6 + (i >> 7), 5});
  Data cloud("points");
  for (const auto& [name, first] :
       {std::pair{"x", &records[0].x}, {"y", &records[0].y}, {"z", &records[0].z}}) {
    cloud.add(name, {first, ONEPATH_FLOAT64, {1 << 15}, {sizeof(Record)}});
  }
  const Steps steps = Steps().input("points").then("points.features").output();
  const Result result = Engine().pipeline(steps, {"--backend=sim"}).run({cloud});
  CHECK(job_of(result)["upload_mb"] == 0.75);
  CHECK(std::ranges::count(items_of<float>(result.output(), "normal_z"), 1.0F) == 1 << 15);
  CHECK(result.output()["y"].data == &records[0].y);
}

TEST_CASE("data that stays on a device makes no transfer, and keeps its device") {
  const ScopedVariable machine("ONEPATH_SIM", "devices=2");
  const Engine engine;
  const std::vector<float> numbers{1, 2, 3};
  const Result first =
      engine.pipeline(formula("x + 1"), {"--device=1"}).run_and_stay({array_of(numbers)});
  CHECK(job_of(first)["downloads"] == 0);

  const Result second = engine.pipeline(formula("x * 2")).run({first.output()});
  CHECK(second.output()["data"].place.backend == "sim");
  CHECK(second.output()["data"].place.device == 1);
  CHECK(Json::parse(second.report())["transfers"]["total_transfer_mb"] == 0);

  // As a program's own memory there.
  Array own = second.output()["data"];
  own.place = engine.device("sim", 1);
  const Data given = Data("array").add("data", own);
  const Steps total = Steps().input("array").then("array.reduce");
  CHECK(job_of(engine.pipeline(total).run({given}))["steps"][1]["result"]["value"] == 18);
  CHECK(message_of([&] { engine.pipeline(total, {"--backend=cpu"}).run({given}); }) ==
        "the inputs lie on sim, and the backend is cpu");

  const Result elsewhere =
      engine.pipeline(formula("x"), {"--device=0"}).run_and_stay({array_of(numbers)});
  const Pipeline both = engine.pipeline(Steps().input("array").input("array").output());
  CHECK(message_of([&] {
          both.run({given, elsewhere.output()});
        }) == "the inputs lie on different devices");
}

TEST_CASE("results that are let go give their device's memory back") {
  const Pipeline pipeline =
      Engine().pipeline(formula("x + 1"), {"--backend=sim", "--device-memory=20M"});
  const std::vector<float> numbers(1 << 20);
  for (int i = 0; i < 30; ++i) CHECK_NOTHROW(pipeline.run_and_stay({array_of(numbers)}));
}

TEST_CASE("engines live side by side, and threads share a pipeline") {
  const Pipeline pipeline = Engine().pipeline(formula("x + 1"), {"--backend=sim"});
  std::vector<std::future<bool>> runs;
  runs.reserve(8);
  for (int thread = 0; thread < 8; ++thread) {
    runs.push_back(std::async(std::launch::async, [&, thread] {
      const std::vector<int> own(50'000, thread);
      const Pipeline used =
          thread % 2 == 0 ? pipeline : Engine().pipeline(formula("x + 1"), {"--backend=sim"});
      return items_of<std::int64_t>(used.run({array_of(own)}).output()) ==
             std::vector<std::int64_t>(50'000, thread + 1);
    }));
  }
  for (std::future<bool>& run : runs) CHECK(run.get());
}

TEST_CASE("bad usage, a failed job and a missing backend have statuses of their own") {
  const Engine engine;
  const std::vector<float> numbers{1, 2};
  const Pipeline solve = engine.pipeline(Steps().input("array").then("array.cholesky").output());
  CHECK(status_of([&] { engine.pipeline(Steps().then("no.such")); }) == ONEPATH_BAD_USAGE);
  CHECK(status_of([&] { engine.pipeline(formula("x"), {"--treads=2"}); }) == ONEPATH_BAD_USAGE);
  CHECK(status_of([&] { solve.run(); }) == ONEPATH_BAD_USAGE);
  CHECK(status_of([&] { solve.run({array_of(numbers)}); }) == ONEPATH_FAILED);
  CHECK(status_of([&] {
          engine.pipeline(formula("x"), {"--backend=none"}).run({array_of(numbers)});
        }) == ONEPATH_UNAVAILABLE);
  CHECK(message_of([&] { solve.run({Data("image")}); }) ==
        "input: it takes array, and was given image");
  CHECK(message_of([&] {
          Data("array").add("data", {nullptr, ONEPATH_FLOAT32, {2}});
        }) == "'data' has no data");
  CHECK(
      message_of([&] {
        Data("array").add("data", {const_cast<float*>(numbers.data()), ONEPATH_FLOAT32, {2}, {3}});
      }) == Containing{"not aligned"});
}

TEST_CASE("a watcher stops a job, and its exception comes out") {
  const std::vector<double> zero{0};
  const Pipeline endless =
      Engine().pipeline(Steps().input("table").then("test.gate", {{"folder", "/no/such/folder"}}),
                        {"--plugin-dir", test_modules("plugins")});
  const Data table = Data("table").add("x", Array::of(zero));
  CHECK(status_of([&] { endless.run({table}, {.wants_to_stop = [] { return true; }}); }) ==
        ONEPATH_CANCELLED);
  const Watcher throwing{.wants_to_stop = []() -> bool { throw std::range_error("enough"); }};
  CHECK(message_of<std::range_error>([&] { endless.run({table}, throwing); }) == "enough");
}

}  // namespace onepath::test

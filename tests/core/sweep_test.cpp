// Sweeps, random values, --set, and the words of `apply`.
#include <nlohmann/json.hpp>

#include "pipeline/shorthand.hpp"
#include "pipeline/variables.hpp"
#include "support/tables.hpp"

namespace onepath::test {
namespace {

const std::string scale_steps =
    R"(, "steps": [{"op": "table.read"}, {"op": "table.scale", "factor": "$f"},
                                    {"op": "table.write", "path": "{stem}_{f}.tab"}])";

struct Sweeps : Engine {
  Sweeps() : Engine("1") {}

  core::JobRecord run_on(const std::string& text, const std::string& document) {
    std::filesystem::remove_all(folder / "out");
    return run_batch(whole_pipeline(document), {{folder.write("a.tab", text)}, folder / "out"})
        .at(0);
  }

  // The values that the compute steps depend on.
  std::string values_in(const std::string& document,
                        const std::vector<std::string>& set = {}) const {
    const core::Pipeline pipeline = whole_pipeline(document, {set});
    std::string list;
    for (const std::size_t step : pipeline.steps_of(Role::compute)) {
      if (!list.empty()) list += ' ';
      list += pipeline.values_of(pipeline.steps[step]).dump();
    }
    return list;
  }

  std::string refusal_of(const std::string& document,
                         const std::vector<std::string>& set = {}) const {
    return message_of<core::UsageError>([&] { whole_pipeline(document, {set}); });
  }

  std::string applied(std::vector<std::string> words, const char* out = "out") const {
    std::string text;
    for (const core::Step& step : core::take_shorthand(words, registry, out).steps) {
      text +=
          step.op->name + (step.role() == Role::compute ? step.params.to_json().dump() : "") + " ";
    }
    return text + core::Json(words).dump();
  }
};

}  // namespace

#define SWEEP_TEST_CASE(name) TEST_CASE_FIXTURE(Sweeps, name)

SWEEP_TEST_CASE("a sweep uploads once, and runs each step once for each value that it depends on") {
  const core::JobRecord record =
      run_on("x 1\n", R"("sweep": {"a": [2, 3], "b": [10, 100]}, "steps": [
      {"op": "table.read"}, {"op": "table.scale", "factor": 7}, {"op": "table.write"},
      {"op": "table.scale", "factor": "$a"}, {"op": "table.scale", "factor": "$b"},
      {"op": "table.write", "path": "{a}_{b:03}.tab"}])");
  const std::map<std::string, std::string> expected{{"a.tab", "x 7\n"},
                                                    {"2_010.tab", "x 140\n"},
                                                    {"2_100.tab", "x 1400\n"},
                                                    {"3_010.tab", "x 210\n"},
                                                    {"3_100.tab", "x 2100\n"}};
  CHECK((contents_of(folder / "out") == expected));
  CHECK(record.steps.size() == 3 + 2 + 4 + 4);
  CHECK(record.steps.back().values->dump() == R"({"a":3,"b":100})");
  CHECK(record.uploads.batches == 1);
  CHECK(record.downloads.batches == 4);
}

SWEEP_TEST_CASE("a sweep holds the results of one value at a time") {
  settings.device_memory = 16 << 10;
  const core::JobRecord record =
      run_on(to_text({{"x", Column(1000)}}), R"("sweep": {"f": {"to": 50}})" + scale_steps);
  CHECK(record.outputs.size() == 50);
  CHECK(record.chunks == 1);
  CHECK(record.peak_device_bytes == 2 * 8000);
}

SWEEP_TEST_CASE("a value that fails is named, and its job leaves no output") {
  const core::JobRecord record = run_on("x 1\n", R"("sweep": {"how": ["well", "throw"]}, "steps": [
      {"op": "table.read"}, {"op": "test.fault", "how": "$how"}, {"op": "table.write", "path": "{how}.tab"}])");
  CHECK(record.error == R"(test.fault (how="throw"): it broke)");
  CHECK(files_in(folder / "out").empty());
}

SWEEP_TEST_CASE("a range leaves out its end, and has no binary noise") {
  const auto range = [&](const std::string& text) {
    return values_in(R"("sweep": {"f": )" + text + "}" + scale_steps);
  };
  CHECK(range(R"({"from": 0, "to": 30, "step": 10})") == R"({"f":0} {"f":10} {"f":20})");
  CHECK(range(R"({"from": 2, "to": -1, "step": -2})") == R"({"f":2} {"f":0})");
  CHECK(range(R"({"from": 0.1, "to": 0.4, "step": 0.1})") == R"({"f":0.1} {"f":0.2} {"f":0.3})");
  CHECK(range(R"({"from": -0.3, "to": 0.05, "step": 0.1})") ==
        Containing{R"({"f":-0.1} {"f":0.0})"});
}

SWEEP_TEST_CASE("a bad sweep, random or repeat is refused with its place") {
  const std::pair<std::string, std::string> cases[] = {
      {R"("sweep": [1])", "/sweep: expected an object"},
      {R"("sweep": {"f": 1})", "/sweep/f: expected a list"},
      {R"("sweep": {"f": []})", "/sweep/f: the sweep has no value"},
      {R"("sweep": {"f": {"from": 3, "to": 3}})", "has no value"},
      {R"("sweep": {"f": {"to": 3, "step": 0}})", "/sweep/f/step: the step cannot be 0"},
      {R"("sweep": {"f": {"to": 3, "stepp": 1}})", "did you mean 'step'"},
      {R"("sweep": {"f": {"to": 1e15}})", "over 100000 combinations"},
      {R"("sweep": {"f": {"to": 1000}, "g": {"to": 1000}})", "over 100000 combinations"},
      {R"("sweep": {"f": [1, "two"]})", "/steps/1/factor: 'factor' must be a number"},
      {R"("sweep": {"f": [1], "stem": [1]})", "/sweep/stem: that is the name of a placeholder"},
      {R"("params": {"f": 1}, "sweep": {"f": [1]})", "'f' is given twice"},
      {R"("random": {"f": [2, 1]})", "/random/f: expected [lowest, highest]"},
      {R"("random": {"f": [1, 2]}, "repeat": 0)", "/repeat: expected an integer of at least 1"}};
  for (const auto& one : cases)
    CHECK(refusal_of(one.first + scale_steps) == Containing{one.second});
  CHECK(
      refusal_of(
          R"("random": {"n": [1, 10]}, "steps": [{"op": "table.read"}, {"op": "test.echo", "count": "$n"}])") ==
      Containing{"from 1 to 9, not 10"});
  CHECK(message_of([&] {
          run_on("x 1\n", R"("sweep": {"f": [1, 2]}, "steps": [{"op": "table.read"},
        {"op": "table.scale", "factor": "$f"}, {"op": "table.write"}])");
        }) == Containing{"a path of its own"});
}

SWEEP_TEST_CASE("random values follow from the seed, the relative path and the number alone") {
  const std::string document =
      R"("random": {"f": [-30, 30]}, "repeat": 3, "steps": [{"op": "table.read"},
      {"op": "table.scale", "factor": "$f"}, {"op": "table.write", "path": "{stem}_{repeat}.tab"}])";
  const auto draws = [&](const std::string& root, const std::string& file, std::uint64_t seed) {
    folder.write(root + "/" + file, "x 1\n");
    const std::filesystem::path out = folder / (root + "-out");
    run_batch(whole_pipeline(document, {.seed = seed}), {{folder / root}, out});
    Column values;
    for (const auto& output : contents_of(out))
      values.push_back(to_table(output.second).at("x").at(0));
    return values;
  };
  const Column first = draws("one", "sub/a.tab", 0);
  const core::Draw draw = core::draws_for(0, "sub/a.tab");
  CHECK((first == Column{std::lerp(-30.0, 30.0, draw("f", 0)), std::lerp(-30.0, 30.0, draw("f", 1)),
                         std::lerp(-30.0, 30.0, draw("f", 2))}));
  CHECK((draws("two", "sub/a.tab", 0) == first));
  CHECK((draws("three", "a.tab", 0) != first));
  CHECK((draws("four", "sub/a.tab", 1) != first));
}

TEST_CASE("draws are uniform, and never change") {
  const core::Draw draw = core::draws_for(7, "sub/a.tab");
  CHECK(draw("angle", 2) == 0.5044561992728464);
  std::array<int, 10> tenths{};
  for (std::size_t repeat = 0; repeat < 10'000; ++repeat)
    ++tenths.at(static_cast<std::size_t>(draw("a", repeat) * 10));
  for (const int count : tenths) CHECK(std::abs(count - 1000) < 120);
}

SWEEP_TEST_CASE("a random name that an integer parameter takes is whole, and reaches both ends") {
  const core::JobRecord record = run_on("x 1\n", R"("random": {"n": [2, 4]}, "repeat": 50,
      "steps": [{"op": "table.read"}, {"op": "test.echo", "count": "$n"}])");
  std::set<int> counts;
  for (std::size_t step = 1; step <= 50; ++step)
    counts.insert(Outcome{record}.result<int>(step, "count"));
  CHECK((counts == std::set{2, 3, 4}));
}

SWEEP_TEST_CASE("--set gives a value the type of its parameter") {
  const std::string document =
      R"("params": {"n": 1, "label": "a", "modes": ["linear"], "tag": "t"}, "steps": [
      {"op": "table.read"}, {"op": "test.echo", "count": "$n", "label": "$label", "modes": "$modes"}])";
  CHECK(values_in(document, {"n=2,label=007", "modes=[nearest, linear],tag=true"}) ==
        R"({"n":2,"label":"007","modes":["nearest","linear"],"tag":"true"})");
  CHECK(values_in(document, {R"(label="a,\"b",tag='c=[d')"}) ==
        Containing{R"("a,\"b","modes":["linear"],"tag":"c=[d")"});
  CHECK(values_in(document, {"label=it's f(1,2)"}) == Containing{"\"it's f(1,2)\""});
  CHECK(refusal_of(document, {"n=many"}) == Containing{"'count' must be an integer"});
  CHECK(refusal_of(document, {"lable=b"}) ==
        Containing{"--set lable=b: unknown name 'lable'; did you mean 'label'?"});
  CHECK(refusal_of(document, {"n=1,2"}) == Containing{"put a list in brackets"});
  CHECK(refusal_of(document, {"modes=[linear"}) == Containing{"a bracket is not closed"});
  CHECK(refusal_of(document, {"label='a"}) == Containing{"a quote is not closed"});
}

SWEEP_TEST_CASE("--set replaces a sweep, a random range or repeat") {
  const std::string sweep = R"("sweep": {"f": [1, 2]})" + scale_steps;
  CHECK(values_in(sweep, {"f=.5"}) == R"({"f":0.5})");
  CHECK(values_in(sweep, {"f=[3,4]"}) == R"({"f":3} {"f":4})");
  CHECK(values_in(sweep, {R"(f={"from": 5, "to": 7})"}) == R"({"f":5} {"f":6})");
  CHECK(values_in(R"("random": {"f": [1, 2]})" + scale_steps, {"f=4,repeat=2"}) ==
        R"({"repeat":0,"f":4.0} {"repeat":1,"f":4.0})");
}

SWEEP_TEST_CASE("apply puts a reader and a writer around its operators, and leaves the inputs") {
  CHECK(
      applied({"table.scale:factor=3,to=$1", "table.subtract", "a.tab", "table.tab"}) ==
      R"(table.read table.scale{"from":"x","to":"$1","factor":3.0} table.subtract{} table.write ["a.tab","table.tab"])");
  CHECK(applied({"table.write", "a.tab"}) == R"(table.read table.write ["a.tab"])");
  CHECK(applied({"points.sample"}, "a.png") == "points.sample points.render []");
  CHECK(applied({"points.sample"}) == "points.sample points.write []");

  const auto refusal = [&](const std::vector<std::string>& words) {
    return message_of<core::UsageError>([&] { applied(words); });
  };
  CHECK(refusal({"table.scale", "table.scal", "a.tab"}) ==
        Containing{"did you mean 'table.scale'?"});
  CHECK(refusal({"table.scale:factr=2"}) ==
        "table.scale: unknown parameter 'factr'; did you mean 'factor'?");
  CHECK(refusal({"table.scale:factor=two"}) ==
        R"(table.scale: 'factor' must be a number, not "two")");
  CHECK(refusal({"table.scale:to=a,to=b"}) == Containing{"'to' is given twice"});
  CHECK(refusal({"table.write", "folder"}) == "name the operator that should read folder");
}

}  // namespace onepath::test

// libFuzzer's entry points: `fuzz --target=NAME CORPUS`, as tools/fuzz calls it.
//
// Each input goes through the whole engine, as a user's would. Any error message passes. A crash, a
// hang, an exception that is none of onepath's, and a binary output that cannot be read again do
// not.
#include <fmt/core.h>

#include <map>
#include <nlohmann/json.hpp>

#include "batch/batch.hpp"
#include "batch/jobs.hpp"
#include "errors.hpp"
#include "pipeline/shorthand.hpp"
#include "support/scratch_folder.hpp"

namespace onepath::test {
namespace {

using core::Json;
using core::Pipeline;
using Words = std::vector<std::string>;

// A way for a file to go: the name that it gets, and the arguments of `onepath apply`.
struct Route {
  const char* input;
  Words operators;
  const char* output;
};

const std::map<std::string, std::vector<Route>> routes{
    {"las",
     {{"in.laz", {"points.read"}, "out.laz"},
      {"in.laz", {"points.read"}, "out.las"},
      {"in.laz", {"points.read"}, "out.copc.laz"},
      {"in.laz", {"points.read", "points.filter:where=intensity > 99"}, "out.laz"},
      {"in.laz", {"points.features:k=4,features=[planarity]"}, "out.laz"},
      {"in.laz", {"points.read"}, "out.csv"},
      {"in.laz", {"points.read"}, "out.ply"}}},
    {"ply",
     {{"in.ply", {"points.read"}, "out.ply"},
      {"in.ply", {"points.read"}, "out.las"},
      {"in.ply", {"points.read"}, "out.npy"}}},
    {"text",
     {{"in.csv", {"points.read"}, "out.csv"},
      {"in.xyz", {"points.read"}, "out.las"},
      {"in.pts", {"points.read"}, "out.ply"},
      {"in.csv", {"array.read"}, "out.csv"},
      {"in.csv", {"array.read"}, "out.npy"}}},
    {"npy",
     {{"in.npy", {"array.read"}, "out.npy"},
      {"in.npz", {"array.read"}, "out.npz"},
      {"in.npy", {"array.read"}, "out.csv"},
      {"in.npy", {"points.read"}, "out.npy"},
      {"in.npy", {"image.read"}, "out.npy"}}},
    {"mtx",
     {{"in.mtx", {"array.read"}, "out.mtx"},
      {"in.mtx", {"array.read"}, "out.npz"},
      {"in.mtx", {"array.reduce:operation=sum"}, "out.npy"}}},
    {"pnm", {{"in.pnm", {"image.read"}, "out.pam"}, {"in.pnm", {"image.read"}, "out.npy"}}}};

[[noreturn]] void report(const std::string& fault) {
  fmt::print(stderr, "fuzz: {}\n", fault);
  std::abort();
}

class Fuzzer : core::Observer {
 public:
  explicit Fuzzer(std::string target) : target_(std::move(target)) {
    std::filesystem::current_path(folder_.path());
    apply({"points.sample:size=300", "points.write"}, {"", "cloud.las"});
    apply({"image.sample:size=24", "image.write"}, {"", "photo.ppm"});
    apply({"array.random:shape=[5,5]", "array.write"}, {"", "numbers.npy"});
  }

  void test(const std::string& input) {
    std::filesystem::remove_all("out");
    try {
      if (target_ == "formula") return test_formula(input);
      if (target_ == "pipeline")
        return run_on_samples(Pipeline::from_text(input, registry_, {}, {}));
      if (target_ == "apply") return test_arguments(input);
      test_file(input);
    } catch (const core::UsageError& error) {
      if (*error.what() == '\0') report("a refusal without a cause");
    }
  }

 private:
  // The size picks the route, so that a seed is an ordinary file.
  void test_file(const std::string& input) {
    const std::vector<Route>& all = routes.at(target_);
    const Route& route = all[input.size() % all.size()];
    const std::string output = std::string("out/") + route.output;
    if (apply(route.operators, {folder_.write(route.input, input), output}).cause != ONEPATH_OK)
      return;
    const std::string& first = route.operators[0];
    const std::string reader = first.substr(0, first.find('.')) + ".read";
    const core::JobRecord again =
        apply({reader}, {output, std::string("out/again-") + route.output});
    // The layout of text is guessed, and odd names can mislead that.
    const bool has_excuse = output.ends_with(".csv") || wants_to_stop() ||
                            again.cause == ONEPATH_OUT_OF_MEMORY ||
                            again.error.find("ONEPATH_LIMITS") != std::string::npos;
    if (again.cause != ONEPATH_OK && !has_excuse)
      report("the output cannot be read: " + again.error);
  }

  void test_formula(const std::string& formula) {
    const auto step = [&](const char* reader, const char* path) {
      return Json{{"params", {{"a", 2}, {"b", 0.5}}},
                  {"steps",
                   {{{"op", reader}, {"path", path}, {"id", "x"}},
                    {{"op", "expr"}, {"formula", formula}},
                    {{"op", std::string(reader, std::strchr(reader, '.')) + ".write"}}}}};
    };
    run(Pipeline::parse(step("array.read", "numbers.npy"), registry_), {});
    run(Pipeline::parse(step("image.read", "photo.ppm"), registry_), {});
    Json filter = step("points.read", "cloud.las");
    filter["steps"][1] = {{"op", "points.filter"}, {"where", formula}};
    run(Pipeline::parse(filter, registry_), {});
  }

  // A word on each line. One that starts with "=" is a list for --set.
  void test_arguments(const std::string& input) {
    Words words;
    std::istringstream lines(input);
    for (std::string word; std::getline(lines, word);) words.emplace_back(word.c_str());  // as argv
    if (words.empty()) return;  // the command asks for an operand
    if (!words[0].starts_with('='))
      return run_on_samples(core::take_shorthand(words, registry_, "out"));
    run_on_samples(Pipeline::from_text(
        R"({"params": {"k": 4, "f": ["planarity"], "name": "a"}, "sweep": {"n": [1, 2]},
            "random": {"r": [1, 2]}, "steps": [{"op": "points.read"},
            {"op": "points.features", "k": "$k", "features": "$f"},
            {"op": "points.filter", "where": "z > $r * $n"},
            {"op": "points.write", "path": "{name}-{n}-{repeat}.las"}]})",
        registry_, {.assignments = {words[0].substr(1)}}, {}));
  }

  // A reader with a path of its own could name any file of this machine.
  void run_on_samples(const Pipeline& pipeline) {
    const std::map<char, const char*> samples{
        {'a', "numbers.npy"}, {'i', "photo.ppm"}, {'p', "cloud.las"}};
    core::BatchRequest request;
    for (const core::Step& step : pipeline.steps) {
      if (step.role() != Role::reader || !step.op->has_file()) continue;
      if (step.path || step.params.find("neighbors") != nullptr) return;
      request.inputs = {samples.at(step.op->name[0])};
    }
    run(pipeline, request);
  }

  struct Files {
    std::string input, output;
  };

  core::JobRecord apply(Words operators, const Files& files) {
    const bool has_input = !files.input.empty();
    const Pipeline pipeline = core::take_shorthand(operators, registry_, files.output);
    return run(pipeline, {has_input ? Words{files.input} : Words(), files.output});
  }

  core::JobRecord run(const Pipeline& pipeline, core::BatchRequest request) {
    request.if_exists = core::IfExists::overwrite;
    core::Batch batch{runtime_, pipeline, core::make_jobs(registry_, pipeline, request)};
    deadline_ms_ = core::steady_ms() + 500;
    batch.run(*this);
    const core::JobRecord& record = batch.records.at(0);
    for (const char* trace : {"json.exception", "std::", "basic_string", "vector::", "map::at"}) {
      if (record.error.find(trace) != std::string::npos &&
          record.error.find('\'') == std::string::npos)
        report("a library's own error: " + record.error);
    }
    return record;
  }

  // A pipeline may well ask for hours of work, but must heed this.
  bool wants_to_stop() const override { return core::steady_ms() > deadline_ms_; }

  std::string target_;
  ScratchFolder folder_;
  core::Registry registry_;
  core::Runtime runtime_{registry_, {.backend = "cpu", .threads = 1, .host_memory = 64 << 20}};
  std::atomic<double> deadline_ms_ = 0;
};

std::optional<Fuzzer> fuzzer;

}  // namespace
}  // namespace onepath::test

// NOLINTBEGIN(readability-identifier-naming, readability-non-const-parameter): libFuzzer's own
extern "C" int LLVMFuzzerInitialize(int* count, char*** arguments) {
  constexpr std::string_view option = "--target=";
  if (*count < 2 || !std::string_view((*arguments)[1]).starts_with(option))
    onepath::test::report("the first argument must be --target=NAME");
  onepath::test::fuzzer.emplace((*arguments)[1] + option.size());
  // Before the plugins' own static objects go.
  return std::atexit([] { onepath::test::fuzzer.reset(); });
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  onepath::test::fuzzer->test({data, size});
  return 0;
}
// NOLINTEND(readability-identifier-naming, readability-non-const-parameter)

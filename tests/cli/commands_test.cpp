// What the commands print, where they print it, and how they exit.
#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include <regex>

#include "frontend/progress.hpp"
#include "process.hpp"

namespace onepath::test {
namespace {

namespace fs = std::filesystem;

class Terminal {
 public:
  Terminal() : master_(posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC)) {
    REQUIRE((master_ >= 0 && grantpt(master_) == 0 && unlockpt(master_) == 0));
  }
  Terminal(const Terminal&) = delete;
  Terminal& operator=(const Terminal&) = delete;
  ~Terminal() { close(master_); }

  fs::path device() const { return ptsname(master_); }

  // All that is written to it, until its last writer closes it.
  std::string shown() const {
    std::string text;
    std::array<char, 4096> block{};
    for (ssize_t size = 0; (size = read(master_, block.data(), block.size())) > 0;)
      text.append(block.data(), size);
    return text;
  }

 private:
  int master_;
};

void check_refused(const Finished& finished, int status, const std::string& message) {
  CHECK(finished.err == Containing{message});
  CHECK(finished.status == status);
  CHECK(finished.err.starts_with("onepath: error: "));
  CHECK(std::count(finished.err.begin(), finished.err.end(), '\n') == 1);
  CHECK(finished.out.empty());
}

// The executable and its libraries, but for the CUDA ones and the tests'.
void copy_without_cuda(const fs::path& to) {
  fs::create_directories(to / "bin");
  fs::copy(tree() / "bin/onepath", to / "bin");
  for (const auto& entry : fs::recursive_directory_iterator(tree() / "lib")) {
    const fs::path file = entry.path().lexically_relative(tree());
    const std::string name = file;
    if (entry.is_directory() || name == Containing{"cuda"} || name == Containing{"/tests/"})
      continue;
    fs::create_directories(to / file.parent_path());
    fs::copy_file(entry.path(), to / file);
  }
}

}  // namespace

TEST_CASE_FIXTURE(Shell, "--version and every command's help go to stdout") {
  CHECK(onepath("--version").out == "onepath " ONEPATH_VERSION "\n");
  const Finished overview = onepath("--help");
  CHECK(overview.status == 0);
  for (const std::string command : {"run", "apply", "plan", "validate", "import-pdal", "ops",
                                    "schema", "devices", "info", "sample"}) {
    CHECK(overview.out == Containing{"\n  " + command + " "});
    const Finished help = onepath(command + " --help");
    CHECK(help.status == 0);
    CHECK(help.out == Containing{"Examples:\n  onepath " + command});
    CHECK(onepath("help " + command).out == help.out);
  }
}

TEST_CASE_FIXTURE(Shell, "no command at all gives the overview on stderr, and status 2") {
  const Finished finished = onepath("");
  CHECK(finished.status == 2);
  CHECK(finished.err == Containing{"Usage: onepath COMMAND"});
  CHECK(finished.out.empty());
}

TEST_CASE_FIXTURE(Shell, "bad usage is one line and status 2, before any work") {
  folder.write("bad.json", R"({"steps": [{"op": "table.raed"}]})");
  const std::string run = "run p.json a.tab ";
  const std::pair<std::string, std::string> cases[] = {
      {"rnu", "unknown command 'rnu'; did you mean 'run'?"},
      {"run", "too few arguments; usage: onepath run"},
      {"info a.tab b.tab", "too many arguments"},
      {run + "--overwrit", "did you mean '--overwrite'?"},
      {run + "--threads", "is missing"},
      {run + "--threads 0", "--threads must be an integer from 1"},
      {run + "--threads 2x", "--threads must be an integer from 1"},
      {run + "--shard 2/2", "--shard must be I/N"},
      {run + "--shard 1", "--shard must be I/N"},
      {run + "--device-memory lots", "--device-memory must be a size"},
      {run + "--host-memory 0", "--host-memory must be a size"},
      {run + "--device 0,", "--device must be one or more numbers"},
      {run + "--jobs 0", "--jobs must be an integer from 1"},
      {run + "--set k=1", "--set k=1: the pipeline has no"},
      {"apply table.scael a.tab", "did you mean 'table.scale'?"},
      {"apply table.scale", "none was given"},
      {run + "--overwrite --skip-existing", "not both"},
      {run + "--plugin-dir nowhere", "the plugin folder nowhere does not exist"},
      {run + "--report a.tab/r.json", "cannot write a.tab/r.json"},
      {run + "-o b.tab", "b.tab exists"},
      {"run bad.json a.tab", "bad.json: /steps/0/op: unknown operator"},
      {"validate bad.json", "bad.json: /steps/0/op: unknown operator"},
      {"ops table.scael", "did you mean 'table.scale'?"},
      {"schema reprot", "did you mean 'report'?"},
      {"sample pints s.laz", "did you mean 'points'?"}};
  for (const auto& one : cases) {
    CAPTURE(one.first);
    check_refused(onepath(one.first), 2, one.second);
  }
  CHECK_FALSE(fs::exists(folder / "out"));
}

TEST_CASE_FIXTURE(Shell, "a named backend that is unavailable is status 3") {
  check_refused(onepath("run p.json a.tab --backend abacus"), 3,
                "the backend 'abacus' is unavailable");
  check_refused(onepath("plan p.json a.tab --backend sim --device 0,1"), 3, "there is no device 1");
  variables.emplace_back("ONEPATH_BACKEND=abacus");
  CHECK(onepath("run p.json a.tab").status == 3);
  CHECK(onepath("run p.json a.tab --backend cpu").status == 0);
}

TEST_CASE_FIXTURE(Shell, "a run lists its outputs on stdout, and tells of its jobs on stderr") {
  const Finished finished = onepath("run p.json b.tab a.tab -o result --backend sim");
  CHECK(finished.status == 0);
  CHECK(finished.out == "result/a.tab\nresult/b.tab\n");
  CHECK(std::regex_match(
      finished.err,
      std::regex(
          R"(\[1/2\] [ab].tab: \d items in .*s on sim \(asked for by name\); .* items/s, .* left\n)"
          R"(\[2/2\] [ab].tab: .*\n2 done, 0 skipped, 0 failed in .*: \d items, .* items/s; 2 on sim\n)")));
  CHECK(finished.err != Containing{"\r"});
  CHECK(read_file(folder / "result/a.tab") == "x 2 4\n");
}

TEST_CASE_FIXTURE(Shell, "a failed job is status 1, and --quiet keeps only warnings and errors") {
  write_pipeline(R"({"op": "test.warn"})");
  folder.write("a.tab", "x \x1b[2J\n");
  const Finished finished = onepath("run p.json a.tab b.tab --quiet --jobs 1 --threads 1");
  CHECK(finished.status == 1);
  CHECK(finished.out.empty());
  CHECK(finished.err ==
        "onepath: error: a.tab: table.read: '?[2J' is not a number\n"
        "onepath: warning: b.tab: test.warn: mind the gap\n");
  CHECK(files_in(folder / "out") == "b.tab");
}

TEST_CASE_FIXTURE(Shell, "shards, even empty ones, and --skip-existing finish a batch in parts") {
  CHECK(onepath("run p.json a.tab b.tab --shard 2/3").status == 0);
  CHECK(onepath("run p.json a.tab b.tab --shard 1/3").out == "out/b.tab\n");
  CHECK(onepath("run p.json a.tab b.tab --skip-existing").out == "out/a.tab\n");
  CHECK(onepath("run p.json a.tab b.tab --overwrite").out == "out/a.tab\nout/b.tab\n");
}

TEST_CASE_FIXTURE(Shell, "apply runs operators without a file, and --set and --seed change one") {
  CHECK(onepath("apply table.scale:factor=3 table.scale:to=y a.tab -o one.tab").out == "one.tab\n");
  CHECK(read_file(folder / "one.tab") == "x 3 6\ny 6 12\n");

  folder.write("r.json",
               R"({"params": {"to": "x"}, "random": {"f": [0, 1]}, "steps": [{"op": "table.read"},
      {"op": "table.scale", "factor": "$f", "to": "$to"}, {"op": "table.write"}]})");
  onepath("run r.json a.tab -o set.tab --set f=5 --set to=7");
  CHECK(read_file(folder / "set.tab") == "x 1 2\n7 5 10\n");
  onepath("run r.json a.tab -o 0.tab");
  onepath("run r.json a.tab -o 1.tab --seed 1");
  CHECK(read_file(folder / "0.tab") != read_file(folder / "1.tab"));
}

TEST_CASE("the bar has the share that is done, the rate and the time left") {
  frontend::Progress progress(4);
  const int jobs[2] = {};
  progress.finish(&jobs[0], 300'000'000);
  progress.advance(&jobs[1], 0.2, 1'500'000'000);
  CHECK(progress.bar(60) == "[######              ]  30%  1/4  10.0 M items/s, 2 min 20 s left");
  CHECK(progress.outlook(3000) == "200.0 k items/s, 1 h 56 min left");
}

TEST_CASE_FIXTURE(Shell, "results that cannot be printed are a failure") {
  stdout_device = "/dev/full";
  for (const char* line : {"ops", "run p.json a.tab"}) {
    const Finished finished = onepath(line);
    CHECK(finished.status == 1);
    CHECK(finished.err == Containing{"cannot write to standard output"});
  }
}

TEST_CASE_FIXTURE(Shell, "a terminal shows progress, which is erased before the job's line") {
  const Terminal terminal;
  stderr_device = terminal.device();
  Process process(*this, "run p.json a.tab");
  const std::string shown = terminal.shown();
  CHECK(process.wait().out == "out/a.tab\n");
  CHECK(shown == Containing{"\r[                    ]   0%  0/1  starting"});
  CHECK(shown == Containing{"\r\x1b[Ka.tab: 2 items"});
}

TEST_CASE_FIXTURE(Shell, "validate, plan, ops, devices and info describe things in words") {
  CHECK(onepath("validate p.json").out == "p.json: valid, 3 steps\n");
  CHECK(onepath("plan p.json a.tab --backend sim").out == Containing{"asked for by name"});
  CHECK(onepath("ops").out == Containing{"Multiply a float64 column by a factor."});
  CHECK(onepath("ops test.echo").out == Containing{"count: an integer from 1 to 9"});
  CHECK(onepath("devices").out == Containing{"vector_target"});
  CHECK(onepath("info a.tab").out == Containing{"x  float64 [2]"});
  check_refused(onepath("info missing.tab"), 1, "missing.tab: No such file");
  CHECK_FALSE(fs::exists(folder / "out"));
}

TEST_CASE_FIXTURE(Shell, "a sample depends on its seed, and not on the thread count") {
  const auto sample = [&](const std::string& options) {
    REQUIRE(onepath("sample points s.laz --size 3000 --overwrite " + options).out == "s.laz\n");
    return read_file(folder / "s.laz");
  };
  const std::string first = sample("--threads 1");
  CHECK((sample("--threads 3") == first));
  CHECK((sample("--seed 1") != first));
  CHECK(onepath("info s.laz").out == Containing{"3,000"});
  CHECK(onepath("sample points s.laz").status == 2);
}

TEST_CASE_FIXTURE(Shell,
                  "results that are objects are printed as lines of JSON, in the jobs' order") {
  onepath("sample points a.las --size 300");
  onepath("sample points b.las --size 20");
  folder.write("s.json", R"({"sweep": {"c": ["z"]}, "steps": [{"op": "points.read"},
      {"op": "points.features"}, {"op": "points.stats", "id": "s", "columns": "$c"}]})");
  const std::string middle = R"(","op":"points.stats","id":"s","values":\{"c":"z"\},"result":)";
  const std::regex lines(fmt::format(
      R"(\{{"input":"a.las{0}.*"count":300,.*\n\{{"input":"b.las{0}.*"count":20,.*\n)", middle));
  CHECK(std::regex_match(onepath("run s.json b.las a.las").out, lines));
  CHECK(onepath("run s.json a.las --quiet").out.empty());
}

TEST_CASE_FIXTURE(Shell, "apply and info take a table for points when that is what is wanted") {
  folder.write("t.csv", "x,y,z\n1,2,3\n4,5,6\n7,8,9\n");
  std::string input = "t.csv";
  for (const std::string output : {"t.npy", "t.ply", "t.xyz", "t.copc.laz"}) {
    CAPTURE(output);
    CHECK(onepath(fmt::format("apply points.decimate {} -o {}", input, output)).out ==
          output + "\n");
    CHECK(onepath("info --json --as points " + output).out == Containing{R"("items": 3,)"});
    input = output;
  }
  CHECK(onepath("info t.copc.laz").out == Containing{"COPC"});
  for (const std::string file : {"t.ply", "t.xyz"})
    CHECK(onepath("info --json " + file).out == Containing{R"("kind": "points")"});
  CHECK(onepath("info --json t.csv").out == Containing{R"("reader": "array.read")"});
  check_refused(onepath("info t.csv --as pints"), 2, "did you mean 'points.read'?");
}

TEST_CASE_FIXTURE(Shell, "plugins are never loaded from the working folder, unless it is named") {
  fs::copy(test_modules("plugins") / "plain_c.cpu.so", folder.path());
  variables = {"ONEPATH_PLUGIN_PATH=:"};
  CHECK(onepath("ops bytes.add").status == 2);
  CHECK(onepath("ops bytes.add --plugin-dir .").status == 0);
}

TEST_CASE_FIXTURE(Shell, "a library that cannot be used is a warning, and the run goes on") {
  folder.write("more/text.so", "no library");
  const Finished finished = onepath("run p.json a.tab --plugin-dir more");
  CHECK(finished.status == 0);
  CHECK(finished.err == Containing{"onepath: warning: ignoring "});
  CHECK(finished.err == Containing{"text.so: it cannot be loaded"});
}

TEST_CASE_FIXTURE(Shell, "a copy of the tree without the CUDA libraries runs the main example") {
  copy_without_cuda(folder / "copy");
  fs::copy(tree() / "share/onepath/examples/features.json", folder.path());
  program = folder / "copy/bin/onepath";
  variables.clear();
  onepath("sample points s.laz --size 3000");
  const Finished finished = onepath("run features.json s.laz");
  CHECK(finished.err == Containing{"on cpu (no GPU backend is installed)"});
  CHECK(onepath("info out/s.laz").out == Containing{"planarity"});
  CHECK(onepath("devices").out == Containing{"cuda: unavailable: there is no cuda.backend.so"});
  CHECK(onepath("run features.json s.laz --overwrite --backend cuda").status == 3);
}

}  // namespace onepath::test

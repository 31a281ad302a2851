// From the inputs that a user names to the files that are left.
#include <algorithm>
#include <random>

#include "job/staged_file.hpp"
#include "support/engine.hpp"

namespace onepath::test {
namespace {

namespace fs = std::filesystem;
using Status = core::JobRecord::Status;

const std::string copy_steps = R"({"op": "table.read"}, {"op": "table.write"})";

std::string writing_to(const std::string& path) {
  return R"({"op": "table.read"}, {"op": "table.write", "path": ")" + path + "\"}";
}

// Its scratch folder is the working folder, so that paths are as a user would type them.
class Batches : public Engine {
 public:
  Batches() { fs::current_path(folder.path()); }
  ~Batches() override {
    std::error_code ignored;
    fs::current_path(before_, ignored);
  }

  void make(std::initializer_list<const char*> files) const {
    for (const char* file : files) folder.write(file, "x 1\n");
  }

  std::string inputs_of(const core::BatchRequest& request) const {
    std::string list;
    const core::Pipeline copying = pipeline(copy_steps);
    const core::JobList jobs = core::make_jobs(registry, copying, request);
    for (std::size_t job = 0; job < jobs.size(); ++job)
      list += (job == 0 ? "" : " ") + jobs.input(job);
    return list;
  }

  std::string files_after(const core::BatchRequest& request, const std::string& steps = copy_steps,
                          const std::string& params = "") {
    run_batch(pipeline(steps, params), request);
    return files_in(request.out);
  }

  std::string refusal_of(const core::BatchRequest& request,
                         const std::string& steps = copy_steps) const {
    return message_of<core::UsageError>(
        [&] { core::make_jobs(registry, pipeline(steps), request); });
  }

 private:
  fs::path before_ = fs::current_path();
};

}  // namespace

#define BATCH_TEST_CASE(name) TEST_CASE_FIXTURE(Batches, name)

BATCH_TEST_CASE("a folder is searched for the reader's extensions, and its structure is kept") {
  make({"in/a.tab", "in/B.TAB", "in/deep/er/c.tab", "in/d.bin", "in/.e.tab", "in/.hidden/f.tab"});
  CHECK(files_after({{"in/"}}) == "B.TAB a.tab deep/er/c.tab");
}

BATCH_TEST_CASE("the search leaves out the output folder, and links to folders") {
  make({"in/a.tab", "in/done/a.tab"});
  fs::create_directory_symlink(folder / "in", "in/loop");
  CHECK(inputs_of({{"in"}, folder / "in/done", core::IfExists::overwrite}) == "in/a.tab");
}

TEST_CASE("a list of inputs has the order and the spelling of their whole paths") {
  std::mt19937 dice(3);
  const auto text = [&](std::size_t longest) {
    std::string letters(dice() % (longest + 1), ' ');
    for (char& letter : letters) letter = "/.a\xc3"[dice() % 4];
    return letters;
  };
  core::InputList list;
  std::vector<core::Input> expected;
  for (int run = 0; run < 100; ++run) {
    const core::Input folder{text(3), text(1)};
    for (int file = 0; file < 5; ++file)
      list.add(expected.emplace_back(core::Input{folder.file + text(3), folder.reldir}));
  }
  list.sort();
  std::ranges::sort(expected);
  REQUIRE(list.size() == expected.size());
  for (std::size_t number = 0; number < list.size(); ++number) {
    CHECK(list[number] == expected[number]);
    CHECK(list[list.find(expected[number].file).value()].file == expected[number].file);
  }
  CHECK_FALSE(list.find("b"));
}

BATCH_TEST_CASE("inputs are sorted bytewise, and job j belongs to shard j mod N") {
  const std::vector<std::string> inputs{"é.tab", "b.tab", "a/z.tab", "a.tab", "Z.tab"};
  CHECK(inputs_of({inputs}) == "Z.tab a.tab a/z.tab b.tab é.tab");
  CHECK(inputs_of({.inputs = inputs, .shard = 0, .shards = 3}) == "Z.tab b.tab");
  CHECK(inputs_of({.inputs = inputs, .shard = 2, .shards = 3}) == "a/z.tab");
  CHECK(inputs_of({.inputs = inputs, .shard = 5, .shards = 6}).empty());
}

BATCH_TEST_CASE("a list names files and folders, relative to itself") {
  make({"lists/more/c.tab"});
  folder.write("lists/l.txt", "a.tab\nmore\n/data/b.tab");
  CHECK(inputs_of({{"@lists/l.txt"}}) == "/data/b.tab lists/a.tab lists/more/c.tab");
}

BATCH_TEST_CASE("a list is read however an editor or a spreadsheet saved it") {
  for (const char* text : {"\xef\xbb\xbf"
                           "a.tab\r\nb c.tab\r\n",
                           "a.tab\rb c.tab\r", "\n \ta.tab \n\n\"b c.tab\"\n"}) {
    folder.write("l.txt", text);
    CHECK(inputs_of({{"@l.txt"}}) == "a.tab b c.tab");
  }
}

BATCH_TEST_CASE("an argument that gives no file is refused") {
  make({"in/a.bin"});
  folder.write("empty.txt", "\n");
  folder.write("wide.txt", std::string("\xff\xfe"
                                       "a\0",
                                       4));
  CHECK(refusal_of({{"in"}}) == "in holds no file that this pipeline reads");
  CHECK(refusal_of({{"@empty.txt"}}) == "the list empty.txt: it names no file");
  CHECK(refusal_of({{"@wide.txt"}}) == Containing{"it is not UTF-8 text"});
  CHECK(refusal_of({{"@missing.txt"}}) == Containing{"No such file"});
  CHECK(refusal_of({{"@in"}}) == "the list in: Is a directory");
  CHECK(refusal_of({}) == "the pipeline reads an input, and none was given");
  CHECK(refusal_of({{"a.tab"}}, R"({"op": "table.read", "path": "b.tab"})") ==
        Containing{"reads no input"});
}

BATCH_TEST_CASE("OUT is the file itself only for one job, one output and a known extension") {
  make({"a.tab", "b.tab"});
  files_after({{"a.tab"}, "new/one.tab"});
  CHECK(files_in("new") == "one.tab");
  CHECK(files_after({{"a.tab"}, "v1.2"}) == "a.tab");
  CHECK(files_after({{"a.tab"}, "slash.tab/"}) == "a.tab");
  CHECK(files_after({{"a.tab", "b.tab"}, "two.tab"}) == "a.tab b.tab");
  CHECK(files_after({.inputs = {"a.tab", "b.tab"}, .out = "half.tab", .shards = 2}) == "a.tab");
  CHECK(refusal_of({{"a.tab"}, "one.png"}) == "table.write cannot write one.png; it writes .tab");
  CHECK(refusal_of({{"a.tab", "b.tab"}, "new/one.tab"}) ==
        Containing{"these outputs need a folder"});
}

BATCH_TEST_CASE("placeholders give the input's names and the parameters, with formats") {
  make({"in/sub/a.b.tab"});
  CHECK(files_after({{"in"}}, writing_to("{ext}/{stem}_{n:03}_{r}_{n:.1f}_{s}{part}_{{}}_{name}"),
                    R"("n": 7, "r": 1.5, "s": "z")") == "sub/tab/a.b_007_1.5_7.0_z_{}_a.b.tab");
  CHECK(files_after({{"in"}, "flat"}, writing_to("../{reldir}_{stem}.{ext}")) == "sub_a.b.tab");
}

BATCH_TEST_CASE("the default output takes the nearest extension that the writer has") {
  make({"a.RAW.bin"});
  CHECK(files_after({{"a.RAW.bin"}}, R"({"op": "bytes.read"}, {"op": "bytes.write"})") == "a.bin");
  CHECK(files_after({{"a.RAW.bin"}, "other"}, R"({"op": "bytes.read"}, {"op": "table.write"})") ==
        "a.tab");
}

BATCH_TEST_CASE("a reader's path is read for each job, or else found beside the pipeline") {
  folder.write("in/a.tab", "x 10\n");
  folder.write("in/a.minus", "x 3\n");
  folder.write("shared.tab", "x 1\n");
  const core::Pipeline subtraction = pipeline(R"({"op": "table.read", "id": "a"},
      {"op": "table.read", "id": "b", "path": "{dir}/{stem}.minus"},
      {"op": "table.read", "id": "c", "path": "shared.tab"},
      {"op": "table.subtract", "inputs": ["a", "b", "c"]}, {"op": "table.write"})");
  fs::current_path("in");
  run_batch(subtraction, {{"a.tab"}});
  CHECK(read_file("out/a.tab") == "x 6\n");
  fs::remove("a.minus");
  CHECK(run_batch(subtraction, {{"a.tab"}, "again"}).at(0).error ==
        "table.read 'b': ./a.minus: cannot open the table");
}

BATCH_TEST_CASE("a pipeline with no job input is one job, named after the pipeline") {
  make({"a.tab"});
  CHECK(files_after({}, R"({"op": "table.read", "path": "a.tab"}, {"op": "table.write"})") ==
        "pipeline.tab");
}

BATCH_TEST_CASE("no path leads out of OUT") {
  for (const char* path : {"../a.tab", "sub/../../a.tab", "/tmp/a.tab", "{dir}/{name}"}) {
    CHECK(refusal_of({{"../b.tab"}}, writing_to(path)) ==
          Containing{"leads out of the output folder"});
  }
}

BATCH_TEST_CASE("two uses of one path are refused, across shards too") {
  make({"in/a.tab"});
  fs::create_directory_symlink("in", "link");
  CHECK(refusal_of({.inputs = {"x/a.tab", "y/a.tab"}, .shards = 2}) ==
        Containing{"out/a.tab is both an output of x/a.tab and an output of y/a.tab"});
  CHECK(refusal_of({{"a.tab"}}, copy_steps + R"(, {"op": "table.write"})") ==
        Containing{"is both"});
  CHECK(refusal_of({{"in/a.tab"}, "link", core::IfExists::overwrite}) ==
        Containing{"is both an input and"});
  CHECK(refusal_of({.inputs = {"a.tab"}, .report = "out/a.tab"}) == Containing{"and the report"});
  CHECK(refusal_of({.inputs = {"a.tab"}, .report = "pipeline.json"}) ==
        Containing{"the pipeline and the report"});
}

BATCH_TEST_CASE("an existing output is refused, replaced or skipped, as asked") {
  make({"a.tab", "b.tab"});
  folder.write("out/b.tab", "old");
  CHECK(refusal_of({{"a.tab", "b.tab"}}) ==
        "out/b.tab exists; give --overwrite or --skip-existing");

  const auto records =
      run_batch(pipeline(copy_steps), {{"a.tab", "b.tab"}, "out", core::IfExists::skip});
  CHECK(records.at(0).status == Status::ok);
  CHECK(records.at(1).status == Status::skipped);
  CHECK(read_file("out/b.tab") == "old");

  files_after({{"b.tab"}, "out", core::IfExists::overwrite});
  CHECK(read_file("out/b.tab") == "x 1\n");
}

BATCH_TEST_CASE("a job is skipped only when all of its outputs exist") {
  make({"a.tab", "out/a.tab"});
  CHECK(files_after({{"a.tab"}, "out", core::IfExists::skip},
                    copy_steps + R"(, {"op": "table.write", "path": "b.tab"})") == "a.tab b.tab");
}

BATCH_TEST_CASE("a bad file fails alone, and leaves nothing") {
  make({"a.tab", "d.tab"});
  folder.write("b.tab", "x one\n");
  const auto records = run_batch(pipeline(copy_steps), {{"a.tab", "b.tab", "c.tab", "d.tab"}});
  CHECK(records.at(1).error == "table.read: 'one' is not a number");
  CHECK(records.at(2).error == "table.read: cannot open the table");
  CHECK(files_in("out") == "a.tab d.tab");
}

BATCH_TEST_CASE("when a job's last output fails, its first replaces nothing") {
  make({"a.tab"});
  folder.write("out/a.tab", "old");
  std::string last = R"(, {"op": "table.write", "path": "b.tab", "fail": true})";
  SUBCASE("while it is written") {}
  SUBCASE("because a folder has its name") {
    last = R"(, {"op": "table.write", "path": "b.tab"})";
    fs::create_directory("out/b.tab");
  }
  CHECK(files_after({{"a.tab"}, "out", core::IfExists::overwrite}, copy_steps + last) == "a.tab");
  CHECK(read_file("out/a.tab") == "old");
}

BATCH_TEST_CASE("a dead run's temporary files are removed, and a live one's are not") {
  make({"a.tab", "out/.mine.tmp"});
  core::StagedFile live("out/live.tab");
  make({"out/.onepath-0123456789abcdef.tmp"});
  files_after({{"a.tab"}});
  live.commit();
  CHECK(files_in("out") == ".mine.tmp a.tab live.tab");
}

BATCH_TEST_CASE("after an interruption, no further job starts") {
  make({"a.tab", "b.tab"});
  stops_on_warning = true;
  settings.jobs = 1;
  const auto records =
      run_batch(pipeline(R"({"op": "table.read"}, {"op": "test.wait"})"), {{"a.tab", "b.tab"}});
  CHECK(records.at(1).error == "interrupted before it started");
}

}  // namespace onepath::test

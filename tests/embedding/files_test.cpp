// Batches of files, from a program.
#include <nlohmann/json.hpp>
#include <onepath/engine.hpp>

#include "support/scratch_folder.hpp"
#include "support/text_checks.hpp"

namespace onepath::test {

TEST_CASE("a batch takes the command's words, tells of each job, and reports those that fail") {
  const ScratchFolder folder;
  folder.write("in/good.csv", "1,2\n");
  folder.write("in/bad.npy", "no array");
  const Options words{
      "apply",       "array.read", "expr:formula=x*2", "array.write:path={stem}.csv",
      folder / "in", "-o",         folder / "out"};
  int jobs = 0;
  const Engine engine;
  const Result result = engine.run_files(words, {.on_job = [&](const std::string&) { ++jobs; }});

  const auto report = nlohmann::json::parse(result.report());
  CHECK(jobs == 2);
  CHECK(report["totals"]["failed"] == 1);
  CHECK(read_file(folder / "out/good.csv") == "2,4\n");
  CHECK(message_of([&] { engine.run_files(words); }) == Containing{"give --overwrite"});
  CHECK(message_of([&] { engine.run_files({"ops"}); }) == "the first word must be run or apply");
}

}  // namespace onepath::test

// Stopping a run.
#include <csignal>
#include <thread>

#include "process.hpp"

namespace onepath::test {

TEST_CASE_FIXTURE(
    Shell, "SIGINT, SIGTERM and SIGHUP end a run with 128 more, a report and no other file") {
  write_pipeline(R"({"op": "test.wait"})");
  std::signal(SIGHUP, SIG_DFL);  // in case the tests run under nohup
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    Process process(*this, "run p.json a.tab b.tab --jobs 1 --report out/report.json");
    process.await_message("waiting");
    process.send(signal);
    const Finished finished = process.wait();
    CHECK(finished.status == 128 + signal);
    CHECK(finished.err == Containing{"error: interrupted"});
    CHECK(files_in(folder / "out") == "report.json");
    CHECK(read_file(folder / "out/report.json") == Containing{"interrupted before it started"});
  }
}

TEST_CASE_FIXTURE(Shell, "a signal that comes more than once, as from `timeout`, is one request") {
  write_pipeline(R"({"op": "test.wait"})");
  Process process(*this, "run p.json a.tab");
  process.await_message("waiting");
  for (int echo = 0; echo < 1000; ++echo) process.send(SIGTERM);
  CHECK(process.wait().status == 143);
}

TEST_CASE_FIXTURE(Shell,
                  "insisting ends a kernel that does not listen, and the next run clears up") {
  write_pipeline(R"({"op": "test.wait", "deaf": true})");
  Process process(*this, "run p.json a.tab --report out/report.json");
  process.await_message("waiting");
  while (!process.has_ended()) {
    process.send(SIGINT);
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
  CHECK(process.wait().status == -SIGINT);
  CHECK(files_in(folder / "out") == Containing{".onepath-"});

  write_pipeline(R"({"op": "table.scale"})");
  onepath("run p.json a.tab");
  CHECK(files_in(folder / "out") == "a.tab");
}

}  // namespace onepath::test

// Runs the `onepath` executable as a user's shell would.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <string>
#include <vector>

#include "support/scratch_folder.hpp"
#include "support/text_checks.hpp"
#include "support/tree.hpp"

namespace onepath::test {

struct Finished {
  int status;  // the exit status, or minus the signal that killed it
  std::string out;
  std::string err;
};

// A working folder with a.tab and b.tab, and the way that the next process is started.
struct Shell {
  Shell();

  // Writes p.json: table.read, `steps` and table.write.
  void write_pipeline(const std::string& steps) const;
  // `line` is split at spaces.
  Finished onepath(const std::string& line) const;

  ScratchFolder folder;
  std::filesystem::path program = tree() / "bin/onepath";
  // "NAME=value". No other variable of onepath's or of OpenMP's is passed on.
  std::vector<std::string> variables{"ONEPATH_PLUGIN_PATH=" + test_modules("plugins").string()};
  std::filesystem::path stdout_device{};  // if set, the stream goes there and is not captured
  std::filesystem::path stderr_device{};
};

class Process {
 public:
  Process(const Shell& shell, const std::string& line);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();  // kills it, if it still runs

  void await_message(const std::string& text) const;
  void send(int signal) const;
  bool has_ended() const;
  Finished wait();

 private:
  ScratchFolder captured_;
  pid_t id_ = 0;
};

}  // namespace onepath::test

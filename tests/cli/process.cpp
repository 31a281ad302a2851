#include "process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <iterator>
#include <thread>
#include <utility>

namespace onepath::test {
namespace {

std::vector<char*> pointers_to(std::vector<std::string>& strings) {
  std::vector<char*> pointers(strings.size() + 1, nullptr);
  for (std::size_t i = 0; i < strings.size(); ++i) pointers[i] = strings[i].data();
  return pointers;
}

std::vector<std::string> environment_of(const Shell& shell) {
  std::vector<std::string> variables = shell.variables;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string variable = *entry;
    if (!variable.starts_with("ONEPATH_") && !variable.starts_with("OMP_"))
      variables.push_back(variable);
  }
  return variables;
}

}  // namespace

Shell::Shell() {
  folder.write("a.tab", "x 1 2\n");
  folder.write("b.tab", "x 3\n");
  write_pipeline(R"({"op": "table.scale"})");
}

void Shell::write_pipeline(const std::string& steps) const {
  folder.write("p.json",
               R"({"steps": [{"op": "table.read"}, )" + steps + R"(, {"op": "table.write"}]})");
}

Finished Shell::onepath(const std::string& line) const { return Process(*this, line).wait(); }

Process::Process(const Shell& shell, const std::string& line) {
  std::istringstream words(line);
  std::vector<std::string> arguments{shell.program};
  arguments.insert(arguments.end(), std::istream_iterator<std::string>(words), {});
  std::vector<std::string> variables = environment_of(shell);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  const auto redirect = [&](int stream, const char* name, const std::filesystem::path& device) {
    const std::filesystem::path file = captured_.write(name, "");
    posix_spawn_file_actions_addopen(&actions, stream, (device.empty() ? file : device).c_str(),
                                     O_WRONLY | O_NOCTTY, 0);
  };
  redirect(STDOUT_FILENO, "out", shell.stdout_device);
  redirect(STDERR_FILENO, "err", shell.stderr_device);
  posix_spawn_file_actions_addchdir_np(&actions, shell.folder.path().c_str());
  const int failure = posix_spawn(&id_, shell.program.c_str(), &actions, nullptr,
                                  pointers_to(arguments).data(), pointers_to(variables).data());
  posix_spawn_file_actions_destroy(&actions);
  if (failure != 0) throw std::system_error(failure, std::generic_category(), shell.program);
}

Process::~Process() {
  if (id_ == 0) return;
  kill(id_, SIGKILL);
  waitpid(id_, nullptr, 0);
}

void Process::await_message(const std::string& text) const {
  while (read_file(captured_ / "err") != Containing{text}) {
    if (has_ended()) throw std::runtime_error("it ended early: " + read_file(captured_ / "err"));
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
}

void Process::send(int signal) const { kill(id_, signal); }

bool Process::has_ended() const {
  siginfo_t ended{};
  return waitid(P_PID, id_, &ended, WEXITED | WNOHANG | WNOWAIT) != 0 || ended.si_pid != 0;
}

Finished Process::wait() {
  int status = 0;
  if (waitpid(std::exchange(id_, 0), &status, 0) < 0)
    throw std::system_error(errno, std::generic_category());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status), read_file(captured_ / "out"),
          read_file(captured_ / "err")};
}

}  // namespace onepath::test

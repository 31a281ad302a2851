// The `onepath` program: finds the command, and turns errors into messages and exit statuses.
#include <fmt/core.h>

#include <csignal>
#include <cstdio>

#include "commands.hpp"
#include "console.hpp"
#include "errors.hpp"
#include "frontend/process_limits.hpp"
#include "pipeline/unknown_name.hpp"

namespace onepath::cli {
namespace {

void print_overview(std::FILE* to) {
  fmt::print(
      to,
      "onepath runs JSON pipelines over point clouds, images and arrays, each job wholly on a\n"
      "GPU or the CPU.\n\n"
      "Usage: onepath COMMAND [ARGUMENTS]\n\nCommands:\n");
  for (const Command& command : all_commands())
    fmt::print(to, "  {:14}{}\n", command.name, command.summary);
  fmt::print(
      to,
      "\nExamples:\n"
      "  onepath sample points tile.laz\n"
      "  onepath run examples/features.json tile.laz -o out/\n\n"
      "`onepath COMMAND --help` shows a command's options, `onepath --version` the version,\n"
      "and `onepath --prefix` where onepath is installed.\n");
}

int dispatch(std::vector<std::string> words) {
  if (words.empty()) {
    print_overview(stderr);
    return bad_usage;
  }
  if (words[0] == "--version") {
    fmt::print("onepath {}\n", ONEPATH_VERSION);
    return success;
  }
  if (words[0] == "--prefix") {
    fmt::print("{}\n", core::Registry::own_prefix().string());
    return success;
  }
  if (words[0] == "help" || words[0] == "--help" || words[0] == "-h") {
    if (words.size() == 1) {
      print_overview(stdout);
      return success;
    }
    words = {words[1], "--help"};
  }
  std::vector<std::string> names;
  for (const Command& command : all_commands()) {
    names.emplace_back(command.name);
    if (words[0] != command.name) continue;
    Arguments arguments(command, {words.begin() + 1, words.end()});
    return command.body(arguments);
  }
  throw core::UsageError(core::unknown_name("command", words[0], names));
}

constexpr const char* output_failure = "cannot write to standard output";

int fail(const std::exception& error, int status) {
  // A long listing meets a full disk before its end, in whatever function is printing it.
  print_message("error", std::ferror(stdout) != 0 ? output_failure : error.what());
  return status;
}

}  // namespace
}  // namespace onepath::cli

int main(int argc, char** argv) {
  using namespace onepath;
  frontend::keep_freed_memory();
  frontend::allow_many_open_files();
  std::signal(SIGXFSZ, SIG_IGN);  // past `ulimit -f`, a write then fails as on a full disk
  try {
    const int status = cli::dispatch({argv + 1, argv + argc});
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) throw Error(cli::output_failure);
    return status;
  } catch (const core::UsageError& error) {
    return cli::fail(error, cli::bad_usage);
  } catch (const core::BackendUnavailable& error) {
    return cli::fail(error, cli::backend_unavailable);
  } catch (const std::exception& error) {
    return cli::fail(error, cli::job_failed);
  }
}

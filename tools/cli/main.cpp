// The `onepath` program: finds the command, and turns errors into messages and exit statuses.
#include <fmt/core.h>
#include <malloc.h>
#include <sys/resource.h>

#include <array>
#include <cstdio>

#include "commands.hpp"
#include "console.hpp"
#include "errors.hpp"
#include "pipeline/nearest_name.hpp"

namespace onepath::cli {
namespace {

constexpr std::array<Command, 12> commands{{
    {"run", "PIPELINE.json [INPUT...] [-o OUT]", "Run a pipeline, one job for each input file",
     "  onepath run examples/features.json tile.laz -o out/\n"
     "  onepath run examples/features.json tiles/ -o out/ --profile --report report.json\n"
     "  onepath run examples/features.json tile.laz -o normals.laz --backend cpu\n",
     run},
    {"apply", "OP[:key=value,...]... INPUT... [-o OUT]", "Run operators without a pipeline file",
     "  onepath apply points.features:k=30 tiles/ -o out/\n"
     "  onepath apply 'points.features:features=[planarity]' points.render:color=planarity "
     "tile.laz\n",
     apply},
    {"plan", "PIPELINE.json [INPUT...]", "Show each job's path, its reason, memory and transfers",
     "  onepath plan examples/features.json tile.laz\n", plan},
    {"validate", "PIPELINE.json", "Check a pipeline without running it",
     "  onepath validate examples/features.json\n", validate},
    {"import-pdal", "PDAL.json [-o FILE]", "Convert a PDAL pipeline, and say what is missing",
     "  onepath import-pdal pdal.json -o pipeline.json\n"
     "  onepath import-pdal pdal.json --set filters.reprojection.out_srs=EPSG:2154 --partial\n",
     import_pdal},
    {"report", "REPORT.json... [--merge FILE] [--html FILE]",
     "Print a run's profile, compare runs, merge shards, or make a page",
     "  onepath report report.json --html report.html\n"
     "  onepath report before.json after.json\n"
     "  onepath report shard-*.json --merge all.json\n",
     report},
    {"dashboard", "", "Show running batches and past runs in a browser",
     "  export ONEPATH_HISTORY=~/onepath-runs\n"
     "  onepath run examples/features.json tiles/ -o out/ &\n"
     "  onepath dashboard\n",
     show_dashboard},
    {"ops", "[NAME]", "List the operators, or show one with its parameters",
     "  onepath ops\n  onepath ops points.features\n", ops},
    {"schema", "pipeline|report|history", "Print the JSON Schema of one of onepath's formats",
     "  onepath schema pipeline --plugin-dir my-plugins > pipeline.schema.json\n", schema},
    {"devices", "", "Show the CPU and the GPUs, and why a backend cannot be used",
     "  onepath devices --json\n", devices},
    {"info", "FILE", "Show what a file holds, from its header",
     "  onepath info tile.laz\n  onepath info scan.csv --as points\n", info},
    {"sample", "points|image OUT [--size N]", "Write a synthetic input",
     "  onepath sample points tile.laz --size 5000000\n  onepath sample image photo.jpg --size "
     "4000\n",
     sample},
}};

void print_overview(std::FILE* to) {
  fmt::print(
      to,
      "onepath runs JSON pipelines over point clouds, each job wholly on a GPU or the CPU.\n\n"
      "Usage: onepath COMMAND [ARGUMENTS]\n\nCommands:\n");
  for (const Command& command : commands)
    fmt::print(to, "  {:13}{}\n", command.name, command.summary);
  fmt::print(
      to,
      "\nExamples:\n"
      "  onepath sample points tile.laz\n"
      "  onepath run examples/features.json tile.laz -o out/\n\n"
      "`onepath COMMAND --help` shows a command's options, and `onepath --version` the version.\n");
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
  if (words[0] == "help" || words[0] == "--help" || words[0] == "-h") {
    if (words.size() == 1) {
      print_overview(stdout);
      return success;
    }
    words = {words[1], "--help"};
  }
  std::vector<std::string> names;
  for (const Command& command : commands) {
    names.emplace_back(command.name);
    if (words[0] != command.name) continue;
    Arguments arguments(command, {words.begin() + 1, words.end()});
    return command.body(arguments);
  }
  throw core::UsageError(core::unknown_name("command", words[0], names));
}

// Codecs allocate and free a few megabytes for each chunk. By default glibc would hand those back
// to the kernel each time, and fault them in again.
void keep_freed_memory() {
#ifdef __GLIBC__
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 128 << 20);
#endif
}

// A sweep keeps each of its outputs open until the job ends.
void allow_many_open_files() {
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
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
  cli::keep_freed_memory();
  cli::allow_many_open_files();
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

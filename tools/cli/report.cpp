// `onepath report`: prints, compares and merges reports, and makes a page of them.
#include <fmt/core.h>

#include "commands.hpp"
#include "comparison_text.hpp"
#include "console.hpp"
#include "errors.hpp"
#include "frontend/output_file.hpp"
#include "frontend/profile_text.hpp"
#include "report/merger.hpp"
#include "report/report_reader.hpp"

namespace onepath::cli {
namespace {

namespace fs = std::filesystem;

bool is_same_file(const fs::path& a, const fs::path& b) {
  std::error_code unknown;
  return fs::equivalent(a, b, unknown) ||
         fs::absolute(a).lexically_normal() == fs::absolute(b).lexically_normal();
}

// `--merge a.json b.json` is an easy slip, and must not cost a shard. A page can be made again.
void check_outputs(const Arguments& arguments) {
  const auto merged = arguments.text("merge");
  const auto page = arguments.text("html");
  if (merged && page && is_same_file(*merged, *page))
    throw core::UsageError("--merge and --html name the same file");
  for (const auto& output : {merged, page}) {
    if (!output) continue;
    for (const std::string& input : arguments.operands()) {
      if (is_same_file(*output, input))
        throw core::UsageError(input + " is both a report to read and an output");
    }
    std::error_code unknown;
    const bool has_content =
        fs::is_regular_file(*output, unknown) && !fs::is_empty(*output, unknown);
    if (has_content && !arguments.has("overwrite") &&
        !(output == page && dashboard::is_report_page(*page))) {
      throw core::UsageError(*output + " exists; give --overwrite");
    }
  }
}

}  // namespace

int report(Arguments& arguments) {
  arguments.add_option("merge", "FILE", "join the reports of a batch's shards into FILE");
  arguments.add_option("html", "FILE", "write one self-contained page");
  arguments.add_flag("overwrite", "replace a FILE that exists");
  arguments.add_flag("quiet,q", "print nothing but warnings and errors");
  if (!arguments.parse(1, SIZE_MAX)) return success;
  check_outputs(arguments);
  const auto merged = arguments.text("merge");
  const auto page = arguments.text("html");

  core::Merger merger;
  std::vector<dashboard::PageRun> runs;
  if (merged) runs.push_back({*merged});
  for (const std::string& file : arguments.operands()) {
    dashboard::PageRun& run = merged ? runs[0] : runs.emplace_back(dashboard::PageRun{file});
    run.summary =
        core::read_report(file, [&](const core::JobFigures& job, const core::Json& stored) {
          if (merged) merger.add_job(job, stored);
          if (page) run.add_job(job);
        });
    if (merged) merger.add_summary(run.summary);
  }

  std::optional<OutputFile> merged_file;
  std::optional<OutputFile> page_file;
  if (merged) {
    for (const std::string& doubt : merger.doubts()) print_message("warning", doubt);
    runs[0].summary = merger.summary();
    merger.write(merged_file.emplace(*merged).stream(), runs[0].summary);
  }
  if (page) dashboard::write_report_page(page_file.emplace(*page).stream(), runs);
  if (merged_file) merged_file->commit();
  if (page_file) page_file->commit();
  if (arguments.has("quiet")) return success;
  fmt::print("{}", runs.size() == 1 ? profile_text(runs[0].summary) : comparison_text(runs));
  return success;
}

}  // namespace onepath::cli

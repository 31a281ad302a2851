// `onepath import-pdal`: converts a PDAL pipeline, and says what is missing.
#include <fmt/format.h>

#include "commands.hpp"
#include "console.hpp"
#include "errors.hpp"
#include "frontend/output_file.hpp"
#include "pdal/import.hpp"
#include "pipeline/json_file.hpp"

namespace onepath::cli {
namespace {

pdal::Import import_file(const std::string& file, const core::Registry& registry,
                         const std::vector<std::string>& settings,
                         const std::filesystem::path& folder) {
  try {
    return pdal::import_pipeline({core::read_json_file(file), settings, folder}, registry);
  } catch (const core::UsageError& error) {
    throw core::UsageError(fmt::format("{}: {}", file, error.what()));
  }
}

void check_target(const std::string& target, const std::string& source, bool may_overwrite) {
  std::error_code unknown;
  if (std::filesystem::equivalent(target, source, unknown))
    throw core::UsageError(fmt::format("{} is the input; give -o another file", target));
  if (!may_overwrite && std::filesystem::is_regular_file(target, unknown))
    throw core::UsageError(fmt::format("{} exists; give --overwrite to replace it", target));
}

// With each step on a line, as people write them.
std::string pipeline_text(const std::string& description, const core::Json& steps) {
  std::vector<std::string> lines;
  for (const core::Json& step : steps) {
    std::vector<std::string> entries;
    for (const auto& entry : step.items())
      entries.push_back(fmt::format(R"("{}": {})", entry.key(), core::to_line(entry.value())));
    lines.push_back(fmt::format("    {{{}}}", fmt::join(entries, ", ")));
  }
  return fmt::format("{{\n  \"version\": 1,\n  \"description\": {},\n  \"steps\": [\n{}\n  ]\n}}\n",
                     core::to_line(description), fmt::join(lines, ",\n"));
}

// A path as one word for a shell, which onepath takes for neither an option nor a list.
std::string shell_word(std::string path) {
  if (path.starts_with('-') || path.starts_with('@')) path.insert(0, "./");
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '/' || c == '.' || c == '_' || c == '-';
  };
  if (std::ranges::all_of(path, is_plain)) return path;
  std::string word = "'";
  for (const char letter : path) word += letter == '\'' ? R"('\'')" : std::string(1, letter);
  return word + "'";
}

std::string command_to_run(const pdal::Import& import, const std::string& pipeline) {
  return fmt::format(
      "onepath run {} {} -o {}", shell_word(pipeline),
      import.input.empty() ? "INPUT" : shell_word(import.input),
      shell_word(std::filesystem::path(import.out.empty() ? "out" : import.out) / ""));
}

}  // namespace

int import_pdal(Arguments& arguments) {
  arguments.add_option("output,o", "FILE", "where to write the pipeline (default: stdout)");
  arguments.add_repeated_option("set", "STAGE.OPTION=VALUE", "as on PDAL's command line");
  arguments.add_flag("partial", "write the rest of a pipeline of which something is missing");
  arguments.add_flag("overwrite", "replace FILE if it exists");
  if (!arguments.parse(1, 1)) return success;
  const std::filesystem::path source = arguments.operands()[0];
  const std::optional<std::string> target = arguments.text("output");
  if (target) check_target(*target, source, arguments.has("overwrite"));
  const pdal::Import import = import_file(source, arguments.load_registry(), arguments.texts("set"),
                                          std::filesystem::path(target.value_or("")).parent_path());

  std::string description = fmt::format("Converted from PDAL's {}.", source.filename().string());
  bool is_whole = true;
  for (const pdal::Finding& finding : import.findings) {
    print_message(finding.is_gap ? "missing" : "note",
                  fmt::format("{}: {}", source.string(), finding.in_words()));
    if (finding.is_gap) description += fmt::format(" Missing: {}.", finding.in_words());
    is_whole &= !finding.is_gap;
  }
  if (!is_whole && !arguments.has("partial")) {
    print_message("error", "the result would differ from PDAL's; --partial writes the rest");
    return job_failed;
  }

  const std::string text = pipeline_text(description, import.steps);
  if (target) {
    OutputFile file(*target);
    file.stream() << text;
    file.commit();
  } else {
    fmt::print("{}", text);
  }
  print_message("to run it", command_to_run(import, target.value_or("PIPELINE.json")));
  return success;
}

}  // namespace onepath::cli

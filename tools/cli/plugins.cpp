// `onepath plugins`: what loaded, from where, and why the rest did not.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "commands.hpp"
#include "errors.hpp"
#include "frontend/messages.hpp"
#include "frontend/text_table.hpp"
#include "listing.hpp"
#include "report/units.hpp"

namespace onepath::cli {
namespace {

// Opens the plugin's other halves, which a run would do only when it needs them.
core::Json describe_library(const core::Registry::Library& library, core::Json& problems) {
  core::Plugin& plugin = *library.plugin;
  core::Json flavours = core::Json::array();
  if (!library.operators.empty()) flavours.push_back(core::host_flavour);
  for (const std::string& flavour : plugin.other_flavours()) {
    if (guarded([&] { plugin.kernel_names(flavour); }) == ONEPATH_OK) {
      flavours.push_back(flavour);
    } else {
      problems.push_back({{"file", plugin.file_of(flavour)}, {"reason", host->last_error()}});
    }
  }
  return {{"name", plugin.name()},
          {"version", plugin.version()},
          {"abi", plugin.abi_version()},
          {"file", plugin.file()},
          {"backend", library.backend.empty() ? core::Json() : core::Json(library.backend)},
          {"operators", library.operators},
          {"kernels", flavours}};
}

std::string offer_in_words(const core::Json& library) {
  std::vector<std::string> parts;
  if (!library["backend"].is_null()) parts.push_back("the backend " + in_words(library["backend"]));
  if (!library["operators"].empty()) {
    parts.push_back(fmt::format("{} on {}", core::counted(library["operators"].size(), "operator"),
                                in_words(library["kernels"])));
  }
  return fmt::format("{}", fmt::join(parts, "; "));
}

}  // namespace

int plugins(Arguments& arguments) {
  arguments.add_flag("json", "print JSON");
  if (!arguments.parse(0, 0)) return success;
  const std::vector<std::string> folders = arguments.texts("plugin-dir");
  const core::Registry registry({folders.begin(), folders.end()});
  core::Json problems = core::Json::array();
  for (const auto& problem : registry.problems()) {
    problems.push_back({{"file", problem.file}, {"reason", problem.reason}});
  }
  core::Json loaded = core::Json::array();
  for (const auto& library : registry.libraries())
    loaded.push_back(describe_library(library, problems));
  if (arguments.has("json")) {
    print_json({{"abi", ONEPATH_ABI_VERSION},
                {"folders", registry.folders()},
                {"loaded", loaded},
                {"not_loaded", problems}});
    return success;
  }
  for (const std::filesystem::path& folder : registry.folders()) {
    TextTable table("<<<<");
    for (const core::Json& library : loaded) {
      const std::filesystem::path file = library["file"];
      if (file.parent_path() != folder) continue;
      table.add({file.filename(), library["version"], "ABI " + in_words(library["abi"]),
                 offer_in_words(library)});
    }
    fmt::print("{}\n{}", printable(folder.native()), table.text());
  }
  if (!problems.empty()) fmt::print("Not loaded\n");
  for (const core::Json& problem : problems) {
    fmt::print("  {}: {}\n", in_words(problem["file"]), in_words(problem["reason"]));
  }
  return success;
}

}  // namespace onepath::cli

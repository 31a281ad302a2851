// `onepath new-plugin`: copies the starter project under another name.
#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <sstream>

#include "commands.hpp"
#include "errors.hpp"
#include "frontend/messages.hpp"
#include "job/staged_file.hpp"

namespace onepath::cli {
namespace {

namespace fs = std::filesystem;

void check_plugin_name(const std::string& name, const core::Registry& registry) {
  const auto is_lower = [](char letter) { return letter >= 'a' && letter <= 'z'; };
  const auto is_allowed = [&](char letter) {
    return is_lower(letter) || letter == '_' || (letter >= '0' && letter <= '9');
  };
  if (!is_lower(name[0]) || !std::ranges::all_of(name, is_allowed)) {
    throw core::UsageError(
        "a plugin's name must be a small letter, then small letters, digits and _, not '" + name +
        "'");
  }
  const bool is_taken = core::is_reserved_family(name) ||
                        std::ranges::any_of(registry.libraries(),
                                            [&](auto& one) { return one.plugin->name() == name; });
  if (is_taken) throw core::UsageError("the name '" + name + "' is taken; choose another");
}

void copy_renamed(const fs::path& from, const fs::path& to, const std::string& name) {
  constexpr std::string_view placeholder = "starter";
  std::ostringstream content;
  content << std::ifstream(from).rdbuf();
  std::string text = content.str();
  for (std::size_t at = 0; (at = text.find(placeholder, at)) != std::string::npos;
       at += name.size()) {
    text.replace(at, placeholder.size(), name);
  }
  fs::create_directories(to.parent_path());
  if (!(std::ofstream(to) << text << std::flush))
    core::cannot_write(to, {errno, std::generic_category()});
}

}  // namespace

int new_plugin(Arguments& arguments) {
  arguments.add_option("output,o", "DIR", "the project's folder, new or empty (default: NAME)");
  if (!arguments.parse(1, 1)) return success;
  const std::string& name = arguments.operands()[0];
  check_plugin_name(name, arguments.load_registry());
  const fs::path folder = arguments.text("output").value_or(name);
  if (core::is_taken(folder) && !(fs::is_directory(folder) && fs::is_empty(folder))) {
    throw core::UsageError(folder.string() + " exists; name a new folder with -o");
  }
  const fs::path starter = core::Registry::own_prefix() / "share/onepath/examples/plugins/starter";
  if (!fs::is_directory(starter)) throw Error("the installation lacks " + starter.string());
  for (const fs::directory_entry& entry : fs::directory_iterator(starter)) {
    if (entry.is_regular_file()) copy_renamed(entry, folder / entry.path().filename(), name);
  }
  fmt::print("{}\n", printable(folder.native()));
  fmt::print(
      stderr,
      "In that folder:\n  cmake -B build && cmake --build build && ctest --test-dir build\n");
  return success;
}

}  // namespace onepath::cli

#include "modules/registry.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <set>
#include <sstream>

#include "errors.hpp"
#include "input_limits.hpp"
#include "job/memory_steps.hpp"
#include "modules/library.hpp"
#include "pipeline/unknown_name.hpp"

namespace onepath::core {
namespace fs = std::filesystem;
namespace {

// NAME.FLAVOUR.so waits until a job needs it. Loaded by itself, its kernels would pass for the
// CPU's.
bool is_other_flavour(const fs::path& file) {
  fs::path host_half = file.parent_path() / file.stem();
  const fs::path flavour = host_half.extension();
  host_half.replace_extension(host_flavour) += ".so";
  if (flavour.empty() || flavour == ".backend" || host_half == file) return false;
  if (std::error_code unknown; fs::exists(host_half, unknown)) return true;
  throw Error(fmt::format("its name says that it belongs to {}, which is missing",
                          host_half.filename().string()));
}

}  // namespace

fs::path Registry::own_prefix() { return core_location().parent_path().parent_path(); }

Registry::Registry(const std::vector<fs::path>& plugin_folders, const fs::path& prefix)
    : home_(prefix / "lib/onepath") {
  if (const std::string fault = limits::fault_in_environment(); !fault.empty())
    throw UsageError(fault);
  load_folder(home() / "backends");
  load_folder(home() / "plugins");
  const char* search_path = std::getenv("ONEPATH_PLUGIN_PATH");
  std::istringstream entries(search_path == nullptr ? "" : search_path);
  for (std::string folder; std::getline(entries, folder, ':');) {
    if (!folder.empty()) load_folder(folder);  // an empty entry must not mean the working folder
  }
  for (const fs::path& folder : plugin_folders) {
    if (!fs::is_directory(folder)) {
      throw UsageError(fmt::format("the plugin folder {} does not exist", folder.string()));
    }
    load_folder(folder);
  }
  offer_where();
}

void Registry::offer_where() {
  for (auto& [name, op] : operators_) {
    const std::string* kind = op.subject_kind();
    if (kind != nullptr && operator_that(Where::selects, *kind) != nullptr) op.borrow_where();
  }
}

const Operator* Registry::operator_that(Where part, const std::string& kind) const {
  for (const auto& [name, op] : operators_) {
    if (op.where == part && (kind.empty() || op.inputs[0].kind == kind)) return &op;
  }
  return nullptr;
}

void Registry::load_folder(const fs::path& folder) {
  std::error_code failure;
  const fs::path real = fs::canonical(folder, failure);
  if (failure || std::find(folders_.begin(), folders_.end(), real) != folders_.end()) return;
  folders_.push_back(real);

  std::set<fs::path> files;
  for (const fs::directory_entry& entry : fs::directory_iterator(real, failure)) {
    if (entry.path().extension() == ".so") files.insert(entry.path());
  }
  if (failure) problems_.push_back({folder, failure.message()});
  for (const fs::path& file : files) {
    try {
      if (!is_other_flavour(file)) load(file);
    } catch (const Error& error) {
      problems_.push_back({file, error.what()});
    }
  }
}

void Registry::load(const fs::path& file) {
  const onepath_module module = load_library(file);
  const auto plugin = std::make_shared<Plugin>(file, module);
  Library library{plugin};
  std::map<std::string, Operator> added;
  for (const onepath_operator& table : read_tables(module.operators)) {
    const Operator op(table, plugin);
    if (op.name == input_step || op.name == output_step) {
      throw Error(fmt::format("the operator name '{}' is reserved", op.name));
    }
    library.operators.push_back(op.name);
    const auto earlier = operators_.find(op.name);
    if (earlier != operators_.end() || !added.emplace(op.name, op).second) {
      const fs::path& owner = earlier == operators_.end() ? file : earlier->second.file();
      throw Error(
          fmt::format("its operator '{}' is already declared by {}", op.name, owner.string()));
    }
  }
  if (module.backend != nullptr) {
    std::shared_ptr<Backend> backend = Backend::of(module.backend);
    const std::string& name = library.backend = backend->name();
    if (name == "cpu" && backend->table().parallel_for == nullptr) {
      throw Error("a backend named 'cpu' must offer parallel_for");
    }
    if (name == "auto" || !backends_.emplace(name, std::move(backend)).second) {
      throw Error(fmt::format("the backend name '{}' is already taken", name));
    }
  }
  operators_.merge(added);
  libraries_.push_back(std::move(library));
}

const Operator& Registry::operator_named(const std::string& name) const {
  if (const auto found = operators_.find(name); found != operators_.end()) return found->second;
  std::vector<std::string> names;
  names.reserve(operators_.size());
  for (const auto& entry : operators_) names.push_back(entry.first);
  throw UsageError(unknown_name("operator", name, names));
}

Backend& Registry::backend_named(const std::string& name) const {
  if (const auto found = backends_.find(name); found != backends_.end()) return *found->second;
  const std::string file = name + ".backend.so";
  for (const Problem& problem : problems_) {
    if (problem.file.filename() == file) {
      throw BackendUnavailable(fmt::format("{}: {}", file, problem.reason));
    }
  }
  throw BackendUnavailable(
      fmt::format("there is no {} in {}", file, (home() / "backends").string()));
}

}  // namespace onepath::core

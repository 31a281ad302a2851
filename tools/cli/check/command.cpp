// `onepath check-plugin`
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "check/behaviour.hpp"
#include "commands.hpp"
#include "errors.hpp"
#include "frontend/messages.hpp"
#include "listing.hpp"

namespace onepath::cli {
namespace {

namespace fs = std::filesystem;

// The folder itself if it has libraries, or else those below it that have plugins.
std::set<fs::path> plugin_folders_in(const fs::path& top) {
  if (!fs::is_directory(top)) throw core::UsageError(top.string() + " is not a folder");
  std::set<fs::path> folders;
  for (const fs::directory_entry& entry : fs::directory_iterator(top)) {
    if (entry.path().extension() == ".so") return {fs::canonical(top)};
  }
  for (const fs::directory_entry& entry :
       fs::recursive_directory_iterator(top, fs::directory_options::skip_permission_denied)) {
    const std::string name = entry.path().filename();
    if (name.ends_with(".cpu.so") || name.ends_with(".backend.so")) {
      folders.insert(fs::canonical(entry.path().parent_path()));
    }
  }
  if (folders.empty()) throw core::UsageError(top.string() + " holds no plugin; build it first");
  return folders;
}

Verdict unless_faulty(std::string check, const std::vector<std::string>& faults,
                      std::string detail) {
  if (faults.empty()) return {std::move(check), Verdict::Status::passed, std::move(detail)};
  return {std::move(check), Verdict::Status::failed, fmt::format("{}", fmt::join(faults, "; "))};
}

Verdict check_libraries(const core::Registry::Library& library) {
  core::Plugin& plugin = *library.plugin;
  std::vector<std::string> faults;
  std::vector<std::string> flavours = plugin.other_flavours();
  flavours.insert(flavours.begin(), core::host_flavour);
  for (const std::string& flavour : flavours) {
    const onepath_status status = guarded([&] {
      for (const std::string& name : plugin.kernel_names(flavour)) {
        if (std::ranges::count(library.operators, name) > 0) continue;
        throw Error(fmt::format("it has a kernel for '{}', which is not declared", name));
      }
    });
    if (status == ONEPATH_OK) continue;
    faults.push_back(
        fmt::format("{}: {}", plugin.file_of(flavour).filename().string(), host->last_error()));
  }
  if (library.operators.empty() && library.backend.empty())
    faults.emplace_back("it offers nothing");
  return unless_faulty("ABI", faults,
                       fmt::format("version {}, with code for {}", plugin.abi_version(),
                                   fmt::join(flavours, " and ")));
}

// What loading has let pass.
Verdict check_declaration(const core::Operator& op, bool is_built_in) {
  std::vector<std::string> faults;
  const std::size_t dot = op.name.find('.');
  if (!is_built_in &&
      (dot == std::string::npos || core::is_reserved_family(op.name.substr(0, dot)))) {
    faults.emplace_back(
        "a later onepath may take its name; use a family of your own, as in NAME.WORD");
  }
  if (op.doc.empty() || op.doc.find('\n') != std::string::npos)
    faults.emplace_back("it needs a doc of one line");
  if (!(op.tolerance >= 0)) faults.emplace_back("its tolerance is negative");
  for (const Param& param : op.params) {
    if (param.doc.empty()) faults.push_back("'" + param.name + "' has no doc");
    if (param.required && !param.default_json.empty()) {
      faults.push_back("'" + param.name + "' is required, and has a default");
    }
  }
  return unless_faulty("declaration", faults, "");
}

// A backend is held to the CPU by operators that have its flavour of kernel.
std::vector<Verdict> check_backend(const std::string& name, const core::Registry& registry) {
  std::vector<Verdict> verdicts;
  for (const char* tried : {"array.sort", "image.equalize", "points.features"}) {
    for (Verdict& verdict : check_behaviour(registry.operator_named(tried), registry, {}, false)) {
      if (verdict.check != "parity on " + name) continue;
      verdict.check = std::string("parity of ") + tried;
      verdicts.push_back(std::move(verdict));
    }
  }
  return verdicts;
}

class Findings {
 public:
  explicit Findings(bool is_json) : is_json_(is_json) {}

  // Said first, so that a crash shows whose it is.
  void start(const std::string& subject) {
    subject_ = subject;
    if (is_json_) return;
    fmt::print("{}\n", printable(subject));
    std::fflush(stdout);
  }

  void add(const Verdict& verdict) {
    constexpr std::array words{"passed", "skipped", "failed"};
    const auto status = static_cast<std::size_t>(verdict.status);
    ++counts_.at(status);
    all_.push_back({{"subject", subject_},
                    {"check", verdict.check},
                    {"status", words.at(status)},
                    {"detail", verdict.detail}});
    if (is_json_) return;
    fmt::print("  {:9}{}{}{}\n", words.at(status), verdict.check,
               verdict.detail.empty() ? "" : ": ", printable(verdict.detail));
  }

  void add(const std::vector<Verdict>& verdicts) {
    for (const Verdict& verdict : verdicts) add(verdict);
  }

  int finish() const {
    const auto [passes, skips, failures] = counts_;
    if (is_json_) {
      print_json({{"checks", all_}});
    } else {
      fmt::print("{} passed, {} skipped, {} failed\n", passes, skips, failures);
    }
    return failures > 0 ? job_failed : success;
  }

 private:
  const bool is_json_;
  std::string subject_;
  std::array<std::size_t, 3> counts_{};
  core::Json all_ = core::Json::array();
};

}  // namespace

int check_plugin(Arguments& arguments) {
  arguments.add_flag("allow-code", "try operators that run a pipeline's own code");
  arguments.add_flag("json", "print JSON");
  if (!arguments.parse(1, SIZE_MAX)) return success;
  const std::set<fs::path> folders = plugin_folders_in(arguments.operands()[0]);
  const std::vector<std::string> files(arguments.operands().begin() + 1,
                                       arguments.operands().end());
  std::vector<fs::path> all(folders.begin(), folders.end());
  for (const std::string& folder : arguments.texts("plugin-dir")) all.emplace_back(folder);
  const core::Registry registry(all);

  Findings findings(arguments.has("json"));
  for (const auto& problem : registry.problems()) {
    if (!folders.contains(problem.file.parent_path())) continue;
    findings.start(problem.file.filename());
    findings.add({"ABI", Verdict::Status::failed, problem.reason});
  }
  for (const core::Registry::Library& library : registry.libraries()) {
    const fs::path& file = library.plugin->file();
    if (!folders.contains(file.parent_path())) continue;
    std::error_code unknown;
    const bool is_built_in =
        fs::equivalent(file.parent_path(), registry.home() / "plugins", unknown);
    findings.start(file.filename());
    findings.add(check_libraries(library));
    if (!library.backend.empty()) findings.add(check_backend(library.backend, registry));
    for (const std::string& name : library.operators) {
      const core::Operator& op = registry.operator_named(name);
      findings.start(name);
      findings.add(check_declaration(op, is_built_in));
      findings.add(check_behaviour(op, registry, files, arguments.has("allow-code")));
    }
  }
  return findings.finish();
}

}  // namespace onepath::cli

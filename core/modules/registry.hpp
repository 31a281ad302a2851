// Finds and holds the backends and operators of one process.
#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <vector>

#include "modules/backend.hpp"
#include "modules/operator.hpp"

namespace onepath::core {

class Registry {
 public:
  struct Problem {
    std::filesystem::path file;
    std::string reason;
  };

  // Where the built-in backends and plugins are: lib/onepath, beside the executable's folder.
  static std::filesystem::path home();

  // Loads from `home()`, ONEPATH_PLUGIN_PATH and `plugin_folders`, never from the working folder.
  // A library that cannot be used is left out whole, and noted in `problems()`.
  explicit Registry(const std::vector<std::filesystem::path>& plugin_folders = {});

  const std::map<std::string, Operator>& operators() const { return operators_; }
  const std::map<std::string, std::unique_ptr<Backend>>& backends() const { return backends_; }
  const std::vector<Problem>& problems() const { return problems_; }

  const Operator& operator_named(const std::string& name) const;  // throws UsageError
  Backend& backend_named(const std::string& name) const;          // throws BackendUnavailable

  const Operator* operator_that(Where part, const std::string& kind) const;  // null if none does

  // Its memory and threads serve readers and writers on every path.
  Backend& host_backend() const { return backend_named("cpu"); }

  // A file's extension in lower case: the longest that an operator knows, or else the last.
  std::string extension_of(const std::filesystem::path& file) const;

  // By content, or else by extension.
  const Operator& reader_for(const std::filesystem::path& file) const;

 private:
  void load_folder(const std::filesystem::path& folder);
  void load(const std::filesystem::path& file);
  void offer_where();

  std::map<std::string, Operator> operators_;
  std::map<std::string, std::unique_ptr<Backend>> backends_;
  std::vector<Problem> problems_;
  std::vector<std::filesystem::path> folders_;
};

}  // namespace onepath::core

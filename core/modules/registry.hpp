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
  struct Library {
    std::shared_ptr<Plugin> plugin;
    std::vector<std::string> operators;
    std::string backend;  // empty if it has none
  };

  struct Problem {
    std::filesystem::path file;
    std::string reason;
  };

  // The installation of the program or the library that this code is part of.
  static std::filesystem::path own_prefix();

  // Loads from `home()`, ONEPATH_PLUGIN_PATH and `plugin_folders`, never from the working folder.
  // A library that cannot be used is left out whole, and noted in `problems()`.
  explicit Registry(const std::vector<std::filesystem::path>& plugin_folders = {},
                    const std::filesystem::path& prefix = own_prefix());

  const std::filesystem::path& home() const { return home_; }  // of the built-in libraries
  const std::vector<std::filesystem::path>& folders() const { return folders_; }
  const std::vector<Library>& libraries() const { return libraries_; }

  const std::map<std::string, Operator>& operators() const { return operators_; }
  const std::map<std::string, std::shared_ptr<Backend>>& backends() const { return backends_; }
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

  std::filesystem::path home_;
  std::vector<Library> libraries_;
  std::map<std::string, Operator> operators_;
  std::map<std::string, std::shared_ptr<Backend>> backends_;
  std::vector<Problem> problems_;
  std::vector<std::filesystem::path> folders_;
};

}  // namespace onepath::core

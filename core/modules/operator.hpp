// An operator as the core knows it: a declaration, a plan, and a kernel for each flavour.
#pragma once

#include <onepath/sdk/declaration.hpp>

#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <span>

#include "values/datum.hpp"

namespace onepath::core {

inline constexpr const char* host_flavour = "cpu";

// Whether onepath keeps "FAMILY.WORD" for its own operators.
bool is_reserved_family(std::string_view family);

using CodeLoader = onepath_status (*)();  // as onepath_module::load_code

// The libraries of one plugin: the one that was loaded, and those of other flavours beside it.
class Plugin {
 public:
  Plugin(std::filesystem::path file, const onepath_module& module);

  const std::filesystem::path& file() const { return file_; }
  const std::string& name() const { return name_; }
  const std::string& version() const { return version_; }
  std::uint32_t abi_version() const { return abi_version_; }

  std::vector<std::string> other_flavours() const;  // that have a library beside this one
  std::filesystem::path file_of(const std::string& flavour) const;  // whether it exists or not
  // Loads the flavour's library. Gives the operators that it has kernels for, or throws.
  std::vector<std::string> kernel_names(const std::string& flavour);

  // Loads the flavour's library on first use. Throws an Error that says why there is no kernel.
  const onepath_kernel& kernel(const std::string& operator_name, const std::string& flavour);
  CodeLoader code_loader(const std::string& flavour);  // null if there is none, or no kernel yet

 private:
  struct Kernels {
    std::map<std::string, onepath_kernel> by_operator;
    std::string problem;
    CodeLoader load_code = nullptr;
  };

  static Kernels kernels_of(const onepath_module& module);
  Kernels load(const std::string& flavour) const;
  const Kernels& kernels_for(const std::string& flavour);

  std::filesystem::path file_;
  std::string name_;
  std::string version_;
  std::uint32_t abi_version_;
  std::mutex mutex_;
  std::map<std::string, Kernels> flavours_;
};

class Operator : public Declaration {
 public:
  // Throws if the declaration is incomplete or contradicts itself.
  Operator(const onepath_operator& table, std::shared_ptr<Plugin> plugin);

  const onepath_operator& table() const { return table_; }
  const std::filesystem::path& file() const { return plugin_->file(); }
  const Plugin& plugin() const { return *plugin_; }
  const onepath_kernel& kernel(const std::string& flavour) const {
    return plugin_->kernel(name, flavour);
  }
  CodeLoader code_loader(const std::string& flavour) const { return plugin_->code_loader(flavour); }

  bool has_file() const { return role != Role::compute && !extensions.empty(); }
  bool handles(std::string_view extension) const;
  bool recognizes(std::span<const std::uint8_t> head) const;

  // Gives it the parameter `where`, which other operators carry out, if it can have that.
  void borrow_where();
  const std::string* subject_kind() const;  // that `where` would apply to; empty for any

  bool borrows_where = false;
  bool is_in_memory = false;  // the step "input" or "output"

 private:
  void validate() const;

  onepath_operator table_;
  std::shared_ptr<Plugin> plugin_;
};

}  // namespace onepath::core

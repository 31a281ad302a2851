// One command's part of the command line.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "modules/registry.hpp"

namespace onepath::frontend {

class Arguments;

struct Command {
  const char* name;
  const char* operands;
  const char* summary;
  const char* examples;
  int (*body)(Arguments&);
};

struct Option {
  std::string name;
  std::string letter;      // empty if it has none
  std::string value_name;  // empty for a flag
  std::string help;
};

// Declare the options, call `parse`, then ask for values. All faults are UsageErrors.
class Arguments {
 public:
  Arguments(const Command& command, std::vector<std::string> words);
  explicit Arguments(const Command& command);  // only to list its options: `parse` gives false
  Arguments(const Arguments&) = delete;
  Arguments& operator=(const Arguments&) = delete;
  ~Arguments();

  // `name` is "long" or "long,s".
  void add_flag(const char* name, const char* help);
  void add_option(const char* name, const char* value_name, const char* help);
  void add_repeated_option(const char* name, const char* value_name, const char* help);

  // False if help was asked for, and has been printed.
  [[nodiscard]] bool parse(std::size_t least_operands, std::size_t most_operands);

  void parse_for_program(std::size_t least_operands, std::size_t most_operands);  // it has no help

  const Command& command() const { return command_; }
  const std::vector<Option>& options() const { return options_; }
  const std::vector<std::string>& words() const;
  const std::vector<std::string>& operands() const;
  bool has(const char* name) const;
  std::optional<std::string> text(const char* name) const;
  std::vector<std::string> texts(const char* name) const;  // of a repeated option
  // One for each time that it was given. A flag's is empty.
  std::vector<std::string> values_of(const Option& option) const;
  std::optional<std::uint64_t> integer(const char* name, std::uint64_t least,
                                       std::uint64_t most) const;
  std::optional<bool> is_on(const char* name) const;  // "on" or "off"

  // With the plugins of --plugin-dir, which every command takes. Warns of those that did not load.
  core::Registry load_registry() const;

 private:
  struct Parser;
  void note(std::string_view name, const char* value_name, const char* help);

  std::string usage() const;
  void check_operands(std::size_t least, std::size_t most) const;

  const Command& command_;
  bool is_listing_ = false;
  std::vector<Option> options_;
  std::unique_ptr<Parser> parser_;
};

std::optional<std::uint64_t> parse_integer(std::string_view text);

}  // namespace onepath::frontend

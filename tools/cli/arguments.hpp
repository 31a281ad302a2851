// One command's part of the command line.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "modules/registry.hpp"

namespace onepath::cli {

class Arguments;

struct Command {
  const char* name;
  const char* operands;
  const char* summary;
  const char* examples;
  int (*body)(Arguments&);
};

// Declare the options, call `parse`, then ask for values. All faults are UsageErrors.
class Arguments {
 public:
  Arguments(const Command& command, std::vector<std::string> words);
  Arguments(const Arguments&) = delete;
  Arguments& operator=(const Arguments&) = delete;
  ~Arguments();

  // `name` is "long" or "long,s".
  void add_flag(const char* name, const char* help);
  void add_option(const char* name, const char* value_name, const char* help);
  void add_repeated_option(const char* name, const char* value_name, const char* help);

  // False if help was asked for, and has been printed.
  [[nodiscard]] bool parse(std::size_t least_operands, std::size_t most_operands);

  const std::vector<std::string>& operands() const;
  bool has(const char* name) const;
  std::optional<std::string> text(const char* name) const;
  std::vector<std::string> texts(const char* name) const;  // of a repeated option
  std::optional<std::uint64_t> integer(const char* name, std::uint64_t least,
                                       std::uint64_t most) const;
  std::optional<bool> is_on(const char* name) const;  // "on" or "off"

  // With the plugins of --plugin-dir, which every command takes. Warns of those that did not load.
  core::Registry load_registry() const;

 private:
  struct Parser;
  const Command& command_;
  std::unique_ptr<Parser> parser_;
};

std::optional<std::uint64_t> parse_integer(std::string_view text);

}  // namespace onepath::cli

#include "frontend/arguments.hpp"

#include <fmt/core.h>

#include <boost/program_options.hpp>
#include <charconv>
#include <sstream>

#include "errors.hpp"
#include "frontend/messages.hpp"
#include "pipeline/unknown_name.hpp"

namespace onepath::frontend {
namespace po = boost::program_options;

struct Arguments::Parser {
  std::vector<std::string> words;
  po::options_description options{"Options", 100};
  po::variables_map values{};
  std::vector<std::string> operands{};

  void parse() {
    // No abbreviations: a later option could make one ambiguous, and break a script.
    const int style = po::command_line_style::unix_style ^ po::command_line_style::allow_guessing;
    try {
      const auto parsed = po::command_line_parser(words).options(options).style(style).run();
      po::store(parsed, values);
      operands = po::collect_unrecognized(parsed.options, po::include_positional);
    } catch (const po::unknown_option& error) {
      std::vector<std::string> known;
      for (const auto& option : options.options()) known.push_back("--" + option->long_name());
      throw core::UsageError(core::unknown_name("option", error.get_option_name(), known));
    } catch (const po::error& error) {
      throw core::UsageError(error.what());
    }
  }
};

Arguments::Arguments(const Command& command, std::vector<std::string> words)
    : command_(command), parser_(new Parser{std::move(words)}) {}

Arguments::Arguments(const Command& command) : Arguments(command, {}) { is_listing_ = true; }

Arguments::~Arguments() = default;

void Arguments::note(std::string_view name, const char* value_name, const char* help) {
  const std::size_t comma = std::min(name.find(','), name.size());
  options_.push_back({std::string(name.substr(0, comma)),
                      std::string(name.substr(std::min(comma + 1, name.size()))), value_name,
                      help});
}

void Arguments::add_flag(const char* name, const char* help) {
  note(name, "", help);
  parser_->options.add_options()(name, help);
}

void Arguments::add_option(const char* name, const char* value_name, const char* help) {
  note(name, value_name, help);
  parser_->options.add_options()(name, po::value<std::string>()->value_name(value_name), help);
}

void Arguments::add_repeated_option(const char* name, const char* value_name, const char* help) {
  note(name, value_name, help);
  parser_->options.add_options()(
      name, po::value<std::vector<std::string>>()->value_name(value_name), help);
}

bool Arguments::parse(std::size_t least_operands, std::size_t most_operands) {
  add_repeated_option("plugin-dir", "DIR", "also load the plugins in DIR; may be repeated");
  add_flag("help,h", "show this help");
  if (is_listing_) return false;
  parser_->parse();
  if (has("help")) {
    std::ostringstream options;
    options << parser_->options;
    fmt::print("{}.\n\nUsage: {}\n\n{}\nExamples:\n{}", command_.summary, usage(), options.str(),
               command_.examples);
    return false;
  }
  check_operands(least_operands, most_operands);
  return true;
}

void Arguments::parse_for_program(std::size_t least_operands, std::size_t most_operands) {
  add_repeated_option("plugin-dir", "DIR", "");
  parser_->parse();
  check_operands(least_operands, most_operands);
}

std::string Arguments::usage() const {
  return fmt::format("onepath {} {}{}[options]", command_.name, command_.operands,
                     *command_.operands == '\0' ? "" : " ");
}

void Arguments::check_operands(std::size_t least, std::size_t most) const {
  const std::size_t given = operands().size();
  if (given < least || given > most) {
    throw core::UsageError(
        fmt::format("too {} arguments; usage: {}", given < least ? "few" : "many", usage()));
  }
  if (std::find(operands().begin(), operands().end(), "") != operands().end()) {
    throw core::UsageError("an argument is empty");
  }
}

const std::vector<std::string>& Arguments::words() const { return parser_->words; }
const std::vector<std::string>& Arguments::operands() const { return parser_->operands; }
bool Arguments::has(const char* name) const { return parser_->values.contains(name); }

std::optional<std::string> Arguments::text(const char* name) const {
  if (!has(name)) return std::nullopt;
  const auto& value = parser_->values[name].as<std::string>();
  if (value.empty()) throw core::UsageError(fmt::format("--{} is empty", name));
  return value;
}

std::vector<std::string> Arguments::texts(const char* name) const {
  return has(name) ? parser_->values[name].as<std::vector<std::string>>()
                   : std::vector<std::string>();
}

std::vector<std::string> Arguments::values_of(const Option& option) const {
  const char* name = option.name.c_str();
  if (!has(name)) return {};
  if (option.value_name.empty()) return {""};
  const bool is_single = parser_->values[name].value().type() == typeid(std::string);
  return is_single ? std::vector{*text(name)} : texts(name);
}

std::optional<std::uint64_t> Arguments::integer(const char* name, std::uint64_t least,
                                                std::uint64_t most) const {
  const auto given = text(name);
  if (!given) return std::nullopt;
  const auto value = parse_integer(*given);
  if (value && *value >= least && *value <= most) return value;
  throw core::UsageError(
      fmt::format("--{} must be an integer from {} to {}, not '{}'", name, least, most, *given));
}

std::optional<bool> Arguments::is_on(const char* name) const {
  const auto given = text(name);
  if (!given) return std::nullopt;
  if (given == "on" || given == "off") return given == "on";
  throw core::UsageError(fmt::format("--{} must be on or off, not '{}'", name, *given));
}

core::Registry Arguments::load_registry() const {
  const std::vector<std::string> folders = texts("plugin-dir");
  core::Registry registry({folders.begin(), folders.end()});
  for (const auto& problem : registry.problems()) {
    print_message("warning", fmt::format("ignoring {}: {}", problem.file.string(), problem.reason));
  }
  return registry;
}

std::optional<std::uint64_t> parse_integer(std::string_view text) {
  std::uint64_t value = 0;
  const auto parsed = std::from_chars(text.data(), text.data() + text.size(), value);
  if (parsed.ec != std::errc() || parsed.ptr != text.data() + text.size()) return std::nullopt;
  return value;
}

}  // namespace onepath::frontend

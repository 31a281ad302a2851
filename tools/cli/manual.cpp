// `onepath manual`: the man page, from the commands, and the reference, from the declarations.
#include <fmt/format.h>

#include <algorithm>

#include "commands.hpp"
#include "errors.hpp"
#include "pipeline/parameters.hpp"
#include "pipeline/unknown_name.hpp"

namespace onepath::cli {
namespace {

std::string roff(std::string_view text) {
  std::string escaped;
  for (const char letter : text) {
    const bool starts_line = escaped.empty() || escaped.back() == '\n';
    if (letter == '.' && starts_line) escaped += "\\&";
    switch (letter) {
      case '\\': escaped += "\\e"; break;
      case '-': escaped += "\\-"; break;
      case '\'': escaped += "\\(aq"; break;
      case '~': escaped += "\\(ti"; break;
      case '`': escaped += "\\(ga"; break;
      default: escaped += letter;
    }
  }
  return escaped;
}

constexpr const char* man_page_start = R"(.SH NAME
onepath \- run JSON pipelines over point clouds, images and arrays
.SH SYNOPSIS
.B onepath
.I COMMAND
.RI [ ARGUMENTS ]
.br
.BR onepath " " \-\-version " | " \-\-prefix
.SH DESCRIPTION
onepath runs a pipeline once for each input file.
Each such job runs wholly on a GPU or wholly on the CPU, with the same answer on both.
Results go to standard output; progress and messages go to standard error.
.SH COMMANDS
)";

constexpr const char* man_page_end = R"(.SH "EXIT STATUS"
.TP
0
Every job succeeded or was skipped.
.TP
1
A job or a check failed.
.TP
2
Bad usage or a bad pipeline.
.TP
3
The named backend is unavailable.
.TP
129, 130, 143
Stopped by a signal. Finished outputs are kept.
.SH "SEE ALSO"
The manual, which also lists the environment variables, is in
.I share/doc/onepath
under the folder that
.B onepath \-\-prefix
prints.
)";

void print_man_page() {
  fmt::print(".TH ONEPATH 1 \"\" \"onepath {}\"\n.ad l\n.nh\n{}", ONEPATH_VERSION, man_page_start);
  for (const Command& command : all_commands()) {
    fmt::print(".SS \"onepath {} {}\"\n{}.\n", roff(command.name), roff(command.operands),
               roff(command.summary));
    for (const Option& option : options_of(command)) {
      fmt::print(".TP\n\\fB{}\\-\\-{}\\fR \\fI{}\\fR\n{}\n",
                 option.letter.empty() ? "" : "\\-" + option.letter + ", ", roff(option.name),
                 roff(option.value_name), roff(option.help));
    }
    fmt::print(".PP\n.EX\n{}.EE\n", roff(command.examples));
  }
  fmt::print("{}", man_page_end);
}

std::string markdown(std::string_view text) {
  std::string escaped;
  for (const char letter : text) {
    if (std::string_view("\\`*_[]<>|&$").find(letter) != std::string_view::npos) escaped += '\\';
    escaped += letter == '\n' ? ' ' : letter;
  }
  return escaped;
}

std::string ports_line(const char* verb, const std::vector<Port>& ports) {
  std::vector<std::string> words;
  words.reserve(ports.size());
  for (const Port& port : ports) {
    words.push_back(fmt::format("`{}` ({})", port.name, markdown(core::expectation(port))));
  }
  return ports.empty() ? "" : fmt::format(" {} {}.", verb, fmt::join(words, ", "));
}

void print_reference_entry(const core::Operator& op) {
  fmt::print("\n## {}\n\n{}{}{}", op.name, markdown(op.doc), ports_line("Takes", op.inputs),
             ports_line("Gives", op.outputs));
  if (!op.extensions.empty())
    fmt::print(" Formats: {}.", markdown(fmt::format("{}", fmt::join(op.extensions, ", "))));
  if (op.tolerance > 0) fmt::print(" The paths agree within {}.", op.tolerance);
  fmt::print("\n");
  if (op.params.empty()) return;
  fmt::print("\n| Parameter | Value | Default | Meaning |\n|---|---|---|---|\n");
  for (const Param& param : op.params) {
    fmt::print("| `{}` | {} | {} | {}{} |\n", param.name, markdown(core::expectation(param)),
               param.required ? "required" : markdown(param.default_json), markdown(param.doc),
               param.excludes.empty() ? "" : fmt::format(" Not with `{}`.", param.excludes));
  }
}

void print_reference(const core::Registry& registry) {
  fmt::print(
      "# Operators\n\n`onepath manual operators` makes this page from the declarations.\n\n");
  std::vector<std::string> links;
  for (const auto& [name, op] : registry.operators()) {
    std::string anchor = name;
    std::erase(anchor, '.');
    links.push_back(fmt::format("[{}](#{})", name, anchor));
  }
  fmt::print("{}\n", fmt::join(links, " ·\n"));
  for (const auto& entry : registry.operators()) print_reference_entry(entry.second);
}

}  // namespace

int manual(Arguments& arguments) {
  if (!arguments.parse(1, 1)) return success;
  const std::string& page = arguments.operands()[0];
  if (page != "command" && page != "operators") {
    throw core::UsageError(core::unknown_name("page", page, {"command", "operators"}));
  }
  page == "command" ? print_man_page() : print_reference(arguments.load_registry());
  return success;
}

}  // namespace onepath::cli

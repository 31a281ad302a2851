#include "modules/operator.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <set>

#include "errors.hpp"
#include "modules/library.hpp"
#include "pipeline/parameters.hpp"

namespace onepath::core {
namespace {

std::string text(const char* or_null) { return or_null == nullptr ? "" : or_null; }

std::vector<std::string> texts(const char* const* list) {
  std::vector<std::string> all;
  for (; list != nullptr && *list != nullptr; ++list) all.emplace_back(*list);
  return all;
}

std::vector<Port> read_ports(const onepath_port* const* list) {
  std::vector<Port> ports;
  for (const onepath_port& port : read_tables(list)) {
    ports.push_back({text(port.name), text(port.kind), (port.flags & ONEPATH_PORT_OPTIONAL) != 0,
                     (port.flags & ONEPATH_PORT_REPEATED) != 0});
  }
  return ports;
}

Param read_param(const onepath_param& theirs) {
  const auto has = [&](std::uint32_t flag) { return (theirs.flags & flag) != 0; };
  return {.name = text(theirs.name),
          .type = static_cast<Type>(theirs.type),
          .doc = text(theirs.doc),
          .default_json = text(theirs.default_json),
          .required = has(ONEPATH_PARAM_REQUIRED),
          .list = has(ONEPATH_PARAM_LIST),
          .minimum = has(ONEPATH_PARAM_MINIMUM) ? std::optional(theirs.minimum) : std::nullopt,
          .above_minimum = has(ONEPATH_PARAM_ABOVE_MINIMUM),
          .maximum = has(ONEPATH_PARAM_MAXIMUM) ? std::optional(theirs.maximum) : std::nullopt,
          .choices = texts(theirs.choices),
          .excludes = text(theirs.excludes),
          .formula = has(ONEPATH_PARAM_FORMULA),
          .file = has(ONEPATH_PARAM_FILE)};
}

constexpr std::uint32_t where_flags =
    ONEPATH_OPERATOR_SELECTS | ONEPATH_OPERATOR_REJOINS | ONEPATH_OPERATOR_REFUSES_WHERE;

Declaration read_declaration(const onepath_operator& table) {
  const auto has = [&](std::uint32_t flag) { return (table.flags & flag) != 0; };
  Declaration declared{.name = text(table.name),
                       .doc = text(table.doc),
                       .role = static_cast<Role>(table.role),
                       .inputs = read_ports(table.inputs),
                       .outputs = read_ports(table.outputs),
                       .deterministic = has(ONEPATH_OPERATOR_DETERMINISTIC),
                       .capture_safe = has(ONEPATH_OPERATOR_CAPTURE_SAFE),
                       .runs_user_code = has(ONEPATH_OPERATOR_RUNS_USER_CODE),
                       .dynamic_outputs = has(ONEPATH_OPERATOR_DYNAMIC_OUTPUTS),
                       .writes_parts = has(ONEPATH_OPERATOR_WRITES_PARTS),
                       .where = static_cast<Where>(table.flags & where_flags),
                       .tolerance = table.tolerance,
                       .extensions = texts(table.extensions),
                       .default_path = text(table.default_path),
                       .example_json = text(table.example_json)};
  for (const onepath_param& param : read_tables(table.params)) {
    declared.params.push_back(read_param(param));
  }
  return declared;
}

bool is_bare_extension(std::string_view extension) {
  const auto is_capital = [](char letter) { return letter >= 'A' && letter <= 'Z'; };
  return !extension.empty() && extension.front() != '.' &&
         std::none_of(extension.begin(), extension.end(), is_capital);
}

bool is_identifier(std::string_view word) {
  const auto is_digit = [](char letter) { return letter >= '0' && letter <= '9'; };
  const auto is_allowed = [&](char letter) {
    return letter == '_' || is_digit(letter) || ((letter | 0x20) >= 'a' && (letter | 0x20) <= 'z');
  };
  return !word.empty() && !is_digit(word[0]) && std::ranges::all_of(word, is_allowed);
}

bool is_operator_name(std::string_view name) {
  const std::size_t dot = name.find('.');
  return is_identifier(name.substr(0, dot)) &&
         (dot == std::string_view::npos || is_identifier(name.substr(dot + 1)));
}

// One that is unknown today must stay free for a later version to give a meaning.
bool has_known_flags(const onepath_operator& table) {
  const auto all_below = [](const auto* list, std::uint32_t last) {
    return std::ranges::all_of(read_tables(list), [=](auto one) { return one.flags < 2 * last; });
  };
  return table.flags < 2 * ONEPATH_OPERATOR_REFUSES_WHERE &&
         all_below(table.params, ONEPATH_PARAM_FILE) &&
         all_below(table.inputs, ONEPATH_PORT_REPEATED) &&
         all_below(table.outputs, ONEPATH_PORT_REPEATED);
}

bool declares_where(const Declaration& op) {
  return std::any_of(op.params.begin(), op.params.end(),
                     [](const Param& param) { return param.name == "where"; });
}

}  // namespace

bool is_reserved_family(std::string_view family) {
  return family == "array" || family == "image" || family == "points" || family == "onepath";
}

Plugin::Plugin(std::filesystem::path file, const onepath_module& module)
    : file_(std::move(file)),
      name_(text(module.name)),
      version_(text(module.version)),
      abi_version_(module.abi_version) {
  flavours_[host_flavour] = kernels_of(module);
}

Plugin::Kernels Plugin::kernels_of(const onepath_module& module) {
  Kernels kernels{.load_code = module.load_code};
  for (const onepath_kernel& kernel : read_tables(module.kernels)) {
    if (kernel.run != nullptr) kernels.by_operator[text(kernel.operator_name)] = kernel;
  }
  return kernels;
}

std::vector<std::string> Plugin::other_flavours() const {
  std::set<std::string> flavours;
  for (const auto& entry : std::filesystem::directory_iterator(file_.parent_path())) {
    const std::string flavour = entry.path().stem().extension().string().erase(0, 1);
    const bool is_other = !flavour.empty() && flavour != host_flavour && flavour != "backend";
    if (is_other && file_ == file_of(host_flavour) && entry.path() == file_of(flavour))
      flavours.insert(flavour);
  }
  return {flavours.begin(), flavours.end()};
}

std::filesystem::path Plugin::file_of(const std::string& flavour) const {
  std::filesystem::path half = file_.parent_path() / file_.stem();
  return half.replace_extension(flavour) += ".so";
}

// The halves of a plugin share the layout of what they pass to each other.
Plugin::Kernels Plugin::load(const std::string& flavour) const {
  if (!std::filesystem::exists(file_of(flavour))) return {};
  try {
    const onepath_module module = load_library(file_of(flavour));
    if (text(module.version) == version_) return kernels_of(module);
    throw Error(fmt::format("it is of version {}, and {} of {}; install both from one release",
                            text(module.version), file_.filename().string(), version_));
  } catch (const Error& error) {
    return {.problem = error.what()};
  }
}

const Plugin::Kernels& Plugin::kernels_for(const std::string& flavour) {
  const std::lock_guard lock(mutex_);
  const auto found = flavours_.find(flavour);
  return found != flavours_.end() ? found->second : flavours_[flavour] = load(flavour);
}

std::vector<std::string> Plugin::kernel_names(const std::string& flavour) {
  const Kernels& kernels = kernels_for(flavour);
  if (!kernels.problem.empty()) throw Error(kernels.problem);
  std::vector<std::string> names;
  names.reserve(kernels.by_operator.size());
  for (const auto& entry : kernels.by_operator) names.push_back(entry.first);
  return names;
}

const onepath_kernel& Plugin::kernel(const std::string& operator_name, const std::string& flavour) {
  const Kernels& kernels = kernels_for(flavour);
  const auto found = kernels.by_operator.find(operator_name);
  if (found != kernels.by_operator.end()) return found->second;
  const std::string cause =
      fmt::format(" ({}: {})", file_of(flavour).filename().string(), kernels.problem);
  throw Error(fmt::format("{} has no {} kernel{}", operator_name, flavour,
                          kernels.problem.empty() ? "" : cause));
}

CodeLoader Plugin::code_loader(const std::string& flavour) {
  const std::lock_guard lock(mutex_);
  const auto found = flavours_.find(flavour);
  return found == flavours_.end() ? nullptr : found->second.load_code;
}

Operator::Operator(const onepath_operator& table, std::shared_ptr<Plugin> plugin)
    : Declaration(read_declaration(table)), table_(table), plugin_(std::move(plugin)) {
  if (role == Role::writer && default_path.empty()) default_path = "{name}";
  if (has_file()) {
    params.insert(params.begin(),
                  {.name = "path",
                   .type = Type::string,
                   .doc = role == Role::reader
                              ? "The file to read, if it is not the job's input."
                              : "The file to write, within the output folder. The extension picks "
                                "the format.",
                   .default_json = role == Role::reader ? "" : to_line(default_path)});
  }
  validate();
}

void Operator::validate() const {
  const auto demand = [this](bool holds, std::string_view fault) {
    if (!holds) throw Error(fmt::format("its operator '{}' {}", name, fault));
  };
  demand(!name.empty() && table_.plan != nullptr, "lacks a name or a plan");
  demand(is_operator_name(name), "must be named FAMILY.WORD, in letters, digits and _");
  demand(has_known_flags(table_), "has a flag that its ABI version lacks");
  demand(std::ranges::all_of(inputs, is_identifier, &Port::name) &&
             std::ranges::all_of(outputs, is_identifier, &Port::name) &&
             std::ranges::all_of(params, is_identifier, &Param::name),
         "has a port or a parameter whose name is not of letters, digits and _");
  demand(role == Role::compute || role == Role::reader || role == Role::writer,
         "has no known role");
  demand(role != Role::reader || (inputs.empty() && !outputs.empty()),
         "is a reader, and must have an output and no input");
  demand(role != Role::writer || (!inputs.empty() && outputs.empty()),
         "is a writer, and must have an input and no output");
  demand(table_.companion == nullptr || (has_file() && inputs.size() + outputs.size() == 1),
         "has a companion, and must be a reader or a writer with one port");
  demand(role != Role::writer || !inputs[0].optional,
         "is a writer, and must require the input that it passes on");
  demand(table_.absorbs == nullptr || (role == Role::compute && outputs.size() == 1),
         "absorbs others, and must be a compute step with one output");
  demand((table_.order_rows == nullptr) == (table_.reach == nullptr),
         "must have both order_rows and reach, or neither");
  const auto takes = [this](std::size_t count) {
    return role == Role::compute && inputs.size() == count && outputs.size() == 1;
  };
  demand(where != Where::selects || (takes(1) && declares_where(*this)),
         "selects, and must be a compute step with one input, one output and 'where'");
  demand(where != Where::rejoins || takes(3),
         "rejoins, and must be a compute step with three inputs and one output");
  for (std::size_t i = 1; i < inputs.size(); ++i) {
    demand(!inputs[i - 1].repeated, "repeats an input that is not its last");
    demand(!inputs[i - 1].optional || inputs[i].optional,
           "has a required input after an optional one");
  }
  for (const std::string& extension : extensions) {
    demand(is_bare_extension(extension),
           fmt::format("has the extension '{}'; give it in lower case, with no leading dot",
                       extension));
  }
  for (const Port& port : outputs) {
    demand(!port.kind.empty() || (!inputs.empty() && !inputs[0].optional),
           "has an output of any kind, but no input to take the kind from");
  }
  std::set<std::string> taken{"op", "id", "inputs", "description"};
  for (const Param& param : params) {
    demand(taken.insert(param.name).second,
           fmt::format("declares '{}', which is reserved or declared twice", param.name));
    const std::string fault = declaration_fault(param);
    demand(fault.empty(), fmt::format("has a bad parameter '{}': {}", param.name, fault));
  }
  for (const Param& param : params) {
    demand(param.excludes.empty() || taken.contains(param.excludes),
           fmt::format("excludes '{}', which it does not declare", param.excludes));
  }
  static_cast<void>(kernel(host_flavour));  // the CPU path must always be open
}

const std::string* Operator::subject_kind() const {
  if (role == Role::reader) return &outputs[0].kind;
  return inputs.empty() || inputs[0].optional ? nullptr : &inputs[0].kind;
}

void Operator::borrow_where() {
  if (where != Where::allowed || declares_where(*this)) return;
  const auto is_subject = [this](const Port& port) {
    return port.kind.empty() || port.kind == *subject_kind();
  };
  // Only a step's one output can be selected from, or rejoined.
  if (outputs.size() > 1 && std::any_of(outputs.begin(), outputs.end(), is_subject)) return;
  borrows_where = true;
  params.push_back(
      {.name = "where",
       .type = Type::string,
       .doc = role == Role::compute
                  ? "A formula. Points that fail it take no part, and stay as they are."
                  : "A formula. Points that fail it are left out.",
       .formula = true});
}

bool Operator::handles(std::string_view extension) const {
  return std::find(extensions.begin(), extensions.end(), extension) != extensions.end();
}

bool Operator::recognizes(std::span<const std::uint8_t> head) const {
  bool answer = false;
  if (table_.recognizes != nullptr) {
    guarded([&] { answer = table_.recognizes(head.data(), head.size()) != 0; });
  }
  return answer;
}

}  // namespace onepath::core

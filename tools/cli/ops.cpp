// `onepath ops` and `onepath schema`: the operators' declarations, for people and for programs.
#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <set>

#include "commands.hpp"
#include "errors.hpp"
#include "listing.hpp"
#include "pipeline/parameters.hpp"
#include "pipeline/schema.hpp"
#include "pipeline/unknown_name.hpp"
#include "report/schema.hpp"

namespace onepath::cli {
namespace {

std::set<std::string> kernels_of(const core::Operator& op, const core::Registry& registry) {
  std::set<std::string> flavours;
  for (const auto& entry : registry.backends()) {
    const std::string flavour = entry.second->flavour();
    if (op.role != Role::compute && flavour != core::host_flavour) continue;
    if (guarded([&] { op.kernel(flavour); }) == ONEPATH_OK) flavours.insert(flavour);
  }
  return flavours;
}

core::Json describe(const core::Operator& op, const core::Registry& registry) {
  core::Json described = core::describe(op);
  described["kernels"] = kernels_of(op, registry);
  return described;
}

std::vector<std::string> ports_in_words(const std::vector<Port>& ports) {
  std::vector<std::string> words(ports.size());
  std::transform(ports.begin(), ports.end(), words.begin(), [](const Port& port) {
    return fmt::format("{} ({})", port.name, core::expectation(port));
  });
  return words;
}

void print_operator(const core::Operator& op, const core::Registry& registry) {
  fmt::print("{}: {}\n\n", op.name, op.doc);
  print_listing({{"inputs", ports_in_words(op.inputs)},
                 {"outputs", ports_in_words(op.outputs)},
                 {"formats", op.extensions},
                 {"kernels", kernels_of(op, registry)}},
                2);
  for (const Param& param : op.params) {
    fmt::print("\n  {}: {}\n      {}\n", param.name, core::expectation(param), param.doc);
    if (param.required) fmt::print("      Required.\n");
    if (!param.default_json.empty()) fmt::print("      Default: {}\n", param.default_json);
  }
  if (!op.example_json.empty()) fmt::print("\n  Example: {}\n", op.example_json);
}

}  // namespace

int ops(Arguments& arguments) {
  arguments.add_flag("json", "print JSON");
  if (!arguments.parse(0, 1)) return success;
  const core::Registry registry = arguments.load_registry();
  const bool json = arguments.has("json");
  if (!arguments.operands().empty()) {
    const core::Operator& op = registry.operator_named(arguments.operands()[0]);
    json ? print_json(describe(op, registry)) : print_operator(op, registry);
  } else if (json) {
    core::Json all = core::Json::array();
    for (const auto& entry : registry.operators()) all.push_back(describe(entry.second, registry));
    print_json({{"operators", all}});
  } else {
    core::Json docs;
    for (const auto& [name, op] : registry.operators()) docs[name] = op.doc;
    print_listing(docs, 0);
  }
  return success;
}

int schema(Arguments& arguments) {
  if (!arguments.parse(1, 1)) return success;
  const std::string& which = arguments.operands()[0];
  if (which == "pipeline") {
    print_json(core::pipeline_schema(arguments.load_registry()));
  } else if (which == "report" || which == "history") {
    print_json(which == "report" ? core::report_schema() : core::history_schema());
  } else {
    throw core::UsageError(core::unknown_name("schema", which, {"pipeline", "report", "history"}));
  }
  return success;
}

}  // namespace onepath::cli

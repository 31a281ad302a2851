// `onepath devices`: what each backend offers, or why it offers nothing.
#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <set>

#include "commands.hpp"
#include "errors.hpp"
#include "listing.hpp"

namespace onepath::cli {
namespace {

std::set<std::string> backends_to_show(const core::Registry& registry) {
  std::set<std::string> names{"cpu", "cuda"};  // users ask after these even when they are missing
  for (const auto& [name, backend] : registry.backends()) {
    if (!backend->on_request()) names.insert(name);
  }
  for (const auto& problem : registry.problems()) {
    if (problem.file.stem().extension() == ".backend") names.insert(problem.file.stem().stem());
  }
  return names;
}

core::Json describe_backend(const core::Registry& registry, const std::string& name) {
  core::Json entry{
      {"name", name}, {"available", true}, {"reason", nullptr}, {"devices", core::Json::array()}};
  try {
    core::Backend& backend = registry.backend_named(name);
    backend.require_device(0);
    for (int device = 0; device < backend.device_count(); ++device) {
      entry["devices"].push_back(backend.describe(device).to_json());
    }
  } catch (const Error& error) {
    entry.update({{"available", false}, {"reason", error.what()}});
  }
  return entry;
}

}  // namespace

int devices(Arguments& arguments) {
  arguments.add_flag("json", "print JSON");
  if (!arguments.parse(0, 0)) return success;
  const core::Registry registry = arguments.load_registry();
  core::Json all = core::Json::array();
  for (const std::string& name : backends_to_show(registry))
    all.push_back(describe_backend(registry, name));
  if (arguments.has("json")) {
    print_json({{"backends", all}});
    return success;
  }
  for (const core::Json& backend : all) {
    const std::string name = in_words(backend["name"]);
    if (backend["available"] == false)
      fmt::print("{}: unavailable: {}\n", name, in_words(backend["reason"]));
    for (std::size_t device = 0; device < backend["devices"].size(); ++device) {
      fmt::print("{} {}\n", name, device);
      print_listing(backend["devices"][device], 2);
    }
  }
  return success;
}

}  // namespace onepath::cli

// points.select
#include <fmt/format.h>

#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "operators/attributes.hpp"
#include "operators/cloud.hpp"

namespace onepath::selection {
namespace {

using Renaming = std::map<std::string, std::string>;  // from each old name to the new

Renaming given_renaming(const Call& call) {
  const auto given =
      nlohmann::json::parse(call.optional_param<std::string>("rename").value_or("{}"));
  const auto is_string = [](const nlohmann::json& item) { return item.is_string(); };
  if (!given.is_object() || !std::ranges::all_of(given, is_string)) {
    throw Error(R"('rename' must be an object such as {"old": "new"})");
  }
  auto renaming = given.get<Renaming>();
  std::set<std::string> taken;
  for (const auto& [old, name] : renaming) {
    if (name.empty() || name.starts_with('@') || name.find('\0') != std::string::npos ||
        is_axis(name))
      throw Error(fmt::format("a column cannot be renamed to '{}'; choose another name", name));
    if (!taken.insert(name).second)
      throw Error(fmt::format("two columns cannot both be renamed to '{}'", name));
  }
  return renaming;
}

// The columns that stay, each with its name in the output.
Renaming selected_columns(const Plan& plan) {
  Renaming selected;
  std::set<std::string> replaced;
  for (const auto& [wanted, name] : given_renaming(plan)) {
    const std::string old = points::find_column(plan.input(), wanted);
    if (is_axis(old)) throw Error("x, y and z cannot be renamed; copy one with expr");
    if (!selected.emplace(old, name).second) throw Error("'" + old + "' is renamed twice");
    replaced.insert(name);
  }
  const std::vector<std::string> dropped = columns_of(plan, "drop");
  for (const std::string& name : dropped) {
    if (is_axis(name)) throw Error("x, y and z cannot be dropped");
    if (selected.contains(name)) throw Error("'" + name + "' is both dropped and renamed");
  }
  const bool has_keep = plan.optional_param<std::vector<std::string>>("keep").has_value();
  const std::vector<std::string> kept = columns_of(plan, "keep");
  for (const std::string& name : points::column_names(plan.input())) {
    const bool stays =
        is_axis(name) || (has_keep ? is_among(kept, name) : !is_among(dropped, name));
    if (stays && !replaced.contains(name)) selected.emplace(name, name);
  }
  return selected;
}

struct Select {
  static Declaration declare() {
    Param drop = names_param("drop", "The columns to leave out.");
    drop.excludes = "keep";
    Declaration declared = cloud_operator(
        "points.select", "Keep, drop and rename columns.",
        {names_param("keep", "The only columns to keep, beside x, y, z and the renamed ones."),
         drop,
         {.name = "rename", .type = Type::json, .doc = R"(New names, as {"old": "new"}.)"}});
    declared.capture_safe = true;
    declared.where = Where::refused;
    return declared;
  }

  static void check(const Call& call) { given_renaming(call); }

  static void plan(const Plan& plan) {
    const Value cloud = plan.input();
    const Output output = plan.output();
    const Renaming selected = selected_columns(plan);
    const std::vector<std::string> columns = points::column_names(cloud);
    output.inherit(cloud);
    for (const std::string& old : columns) output.remove(old);
    for (const std::string& old : columns) {
      if (!selected.contains(old)) continue;
      const std::string& name = selected.at(old);
      output.add_view(name, cloud, old, cloud[old].shape(), cloud[old].strides());
      output.copy_attributes(name, cloud, old);
      if (name != old) mark_changed(output, name);
    }
    plan.allow_chunks(points::count(cloud));
    plan.estimate("cpu", 0);
    plan.estimate("cuda", 0);
  }

  static void run(const Run&) {}
};

ONEPATH_OPERATOR(Select);

}  // namespace
}  // namespace onepath::selection

// The stages that set dimensions.
#include <fmt/core.h>

#include "converters.hpp"
#include "dimensions.hpp"
#include "expression.hpp"

namespace onepath::pdal {
namespace {

struct Assignment {
  std::string dimension;
  Formula value;
  std::optional<Formula> where{};
};

std::optional<Formula> both_of(const std::optional<Formula>& a, const std::optional<Formula>& b) {
  if (a && b) return combine(*a, "and", *b);
  return a ? a : b;
}

bool mentions(const Formula& formula, const std::string& column) {
  for (std::size_t at = 0; at < formula.text.size(); ++at) {
    const std::size_t end = std::min(formula.text.find_first_of(" (),-`", at), formula.text.size());
    if (lower_case(formula.text.substr(at, end - at)) == lower_case(column)) return true;
    at = end;
  }
  return false;
}

// PDAL makes a new dimension of doubles. One that the step itself reads is not new.
void add_assignment(const Assignment& assignment, Flow& flow) {
  const auto& [name, value, where] = assignment;
  const Dimension target = dimension_named(name);
  Json step{{"op", "expr"},
            {"column", target.column},
            {"formula", (target.is_whole ? rounded(value) : value).text}};
  const bool is_read = mentions(value, target.column) || (where && mentions(*where, target.column));
  if (flow.view.made.insert(lower_case(target.column)).second && !is_read &&
      target.dtype != nullptr)
    step["dtype"] = target.dtype;
  flow.add(step, where);
}

// PDAL tests `where` once, before any assignment can change its outcome.
void add_assignments(std::vector<Assignment> all, std::optional<Formula> where, Flow& flow) {
  const std::string mask = "pdal_selected";
  const bool needs_mask = where && std::any_of(all.begin(), all.end() - 1, [&](const auto& one) {
                            return mentions(*where, dimension_named(one.dimension).column);
                          });
  if (needs_mask) {
    flow.add({{"op", "expr"}, {"column", mask}, {"formula", where->text}, {"dtype", "uint8"}});
    where = combine({mask}, "==", constant(1));
  }
  for (Assignment& assignment : all) {
    assignment.where = both_of(where, assignment.where);
    add_assignment(assignment, flow);
  }
  if (needs_mask) flow.select({mask}, {});
}

// Classification[1:3]=2
Assignment parse_range_assignment(const std::string& text, Stage& stage) {
  Scanner scanner(text);
  const Range range = read_range(scanner, stage);
  scanner.expect("=");
  const Formula value = constant(scanner.number());
  scanner.expect_end();
  return {range.dimension, value, range.test};
}

// Classification = 2 WHERE Z < 5
Assignment parse_statement(const std::string& text, Stage& stage) {
  Scanner scanner(text);
  const std::string dimension = scanner.name();
  scanner.expect("=");
  Assignment assignment{dimension, read_value(scanner, stage)};
  if (scanner.accept_word("where")) assignment.where = read_condition(scanner, stage);
  scanner.expect_end();
  return assignment;
}

}  // namespace

void assign(Stage& stage, Flow& flow) {
  std::vector<Assignment> all;
  for (const std::string& text : stage.texts("assignment"))
    all.push_back(parse_range_assignment(text, stage));
  for (const std::string& text : stage.texts("value")) all.push_back(parse_statement(text, stage));
  if (all.empty()) throw Unconvertible("it has no 'value' or 'assignment'");
  const auto condition = parse_ranges(stage.texts("condition"), stage);
  add_assignments(all, both_of(take_where(stage), condition), flow);
}

void ferry(Stage& stage, Flow& flow) {
  std::vector<Assignment> all;
  for (const std::string& text : stage.list("dimensions")) {
    Scanner scanner(text);
    const auto source = scanner.accept_name();
    if (!scanner.accept("=>")) scanner.expect("=");
    const std::string target = scanner.name();
    scanner.expect_end();
    const Dimension dimension = dimension_named(target);
    if (source) {
      all.push_back({target, value_of(*source, stage)});
    } else if (dimension.dtype == nullptr ||
               flow.view.made.contains(lower_case(dimension.column))) {
      stage.note("dimensions", fmt::format("the points must already have {}", target));
    } else {
      stage.note("dimensions", fmt::format("{} is set to 0, even if the input has it", target));
      all.push_back({target, constant(0)});
    }
  }
  if (!all.empty()) add_assignments(all, take_where(stage), flow);
}

void transform(Stage& stage, Flow& flow) {
  Scanner scanner(stage.required("matrix"));
  Json matrix = Json::array();
  while (!scanner.is_at_end()) matrix.push_back(json_number(scanner.number()));
  if (stage.flag("invert").value_or(false))
    throw Unconvertible("points.transform does not invert; give the inverse matrix");
  flow.add({{"op", "points.transform"}, {"matrix", matrix}}, take_where(stage));
}

}  // namespace onepath::pdal

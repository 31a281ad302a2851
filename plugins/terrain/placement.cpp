#include "placement.hpp"

#include <charconv>

namespace onepath::terrain {
namespace {

constexpr double most_cells_ever = INT32_MAX;

// Takes `before`, and then a number, off the front of the text.
bool take_number(std::string_view& text, char before, double& number) {
  if (!text.starts_with(before)) return false;
  const auto [end, error] = std::from_chars(text.data() + 1, text.data() + text.size(), number);
  text.remove_prefix(static_cast<std::size_t>(end - text.data()));
  return error == std::errc();
}

std::vector<double> numbers_of(const Value& cloud, const char* name) {
  return cloud.attribute<std::vector<double>>(name).value_or(std::vector<double>());
}

std::optional<Bounds> unless_empty(const Bounds& bounds) {
  return bounds.is_empty() ? std::nullopt : std::optional(bounds);
}

double cells_in(const Block& block) {
  return static_cast<double>(block.x.count()) * static_cast<double>(block.y.count());
}

double cell_limit(const Call& call) {
  const double usual = 0x1p24 + 16 * static_cast<double>(points::count(call.input()));
  return call.optional_param<double>("max_cells").value_or(std::min(usual, most_cells_ever));
}

}  // namespace

Param Origin::param() {
  return {.name = "origin",
          .type = Type::json,
          .doc =
              R"(A corner of some cell: [x, y], or "minimum" or "first_point" for PDAL's grids. )"
              "By default, cells lie at multiples of their size."};
}

Origin::Origin(const Call& call) {
  std::optional<std::string> json = call.optional_param<std::string>("origin");
  if (!json) return;
  std::erase_if(*json, [](unsigned char letter) { return std::isspace(letter) != 0; });
  std::string_view text = *json;
  if (text == R"("minimum")") {
    rule_ = Rule::minimum;
  } else if (text == R"("first_point")") {
    rule_ = Rule::first_point;
  } else if (take_number(text, '[', x_) && take_number(text, ',', y_) && text == "]") {
    rule_ = Rule::given;
  } else {
    throw Error(R"('origin' must be [x, y], "minimum" or "first_point")");
  }
}

Lattice Origin::lattice(double cell) const {
  const double slack = rule_ == Rule::snapped ? Ruler::noise : 0;
  return {{x_, cell, slack}, {y_, cell, slack}};
}

Lattice Origin::lattice(double cell, const Run& run, const Bounds& bounds) const {
  Lattice placed = lattice(cell);
  const Places places(run.input());
  if (rule_ == Rule::first_point && places.count > 0) {
    placed.x.origin = places.x.scaled(run.read_back(places.x.raw));
    placed.y.origin = places.y.scaled(run.read_back(places.y.raw));
  } else if (follows_points()) {
    placed.x.origin = bounds.x.low;
    placed.y.origin = bounds.y.low;
  }
  return placed;
}

std::optional<Bounds> extent_of(const Value& cloud) {
  const std::vector<double> box = numbers_of(cloud, "extent");
  return box.size() == 6 ? unless_empty({{box[0], box[3]}, {box[1], box[4]}}) : std::nullopt;
}

std::optional<Bounds> expected_extent_of(const Value& cloud) {
  if (const auto extent = extent_of(cloud)) return extent;
  const std::vector<double> low = numbers_of(cloud, "header_min");
  const std::vector<double> high = numbers_of(cloud, "header_max");
  if (low.size() < 2 || high.size() < 2) return std::nullopt;
  return unless_empty({{low[0], high[0]}, {low[1], high[1]}});
}

std::optional<Bounds> reach_of(const Value& cloud) {
  const std::vector<double> box = numbers_of(cloud, "reach");
  return box.size() == 4 ? unless_empty({{box[0], box[2]}, {box[1], box[3]}}) : std::nullopt;
}

Param max_cells_param() {
  return {.name = "max_cells",
          .type = Type::integer,
          .doc = "Refuse a larger grid. By default 2^24 cells, and 16 more for each point.",
          .minimum = 1,
          .maximum = most_cells_ever};
}

bool is_within_limit(const Call& call, const Block& block) {
  return cells_in(block) <= cell_limit(call);
}

void check_limit(const Call& call, const Block& block, const char* size_param) {
  if (is_within_limit(call, block)) return;
  const std::string raise = cells_in(block) <= most_cells_ever ? " or 'max_cells'" : "";
  throw Error("the grid would have " + std::to_string(block.x.count()) + " x " +
              std::to_string(block.y.count()) + " cells for " +
              std::to_string(points::count(call.input())) +
              " points; remove stray points, or raise '" + size_param + "'" + raise);
}

}  // namespace onepath::terrain

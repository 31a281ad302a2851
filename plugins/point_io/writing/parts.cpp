#include "point_io/writing/parts.hpp"

#include <fmt/format.h>

#include <map>
#include <onepath/sdk/point_columns.hpp>

namespace onepath::points::writing {
namespace {

using Rows = std::vector<std::uint32_t>;
using PartNumbers = std::vector<std::int64_t>;

std::optional<Rows> own_rows(const Value& cloud) {
  if (!cloud.has(borrowed_label)) return std::nullopt;
  const Ownership ownership(cloud);
  const std::size_t all = count(cloud);
  Rows rows;
  rows.reserve(all);
  for (std::uint32_t row = 0; row < all; ++row) {
    if (ownership.is_own(row)) rows.push_back(row);
  }
  return rows;
}

std::map<PartNumbers, Rows> rows_by_part(const Value& cloud) {
  const Buffer label = cloud[part_label];
  const auto width = static_cast<std::size_t>(label.shape().size() == 1 ? 1 : label.shape()[1]);
  const Ownership ownership(cloud);
  const std::size_t all = count(cloud);
  const auto* labels = label.as<const std::int64_t>();
  std::map<PartNumbers, Rows> parts;
  auto last = parts.end();
  for (std::uint32_t row = 0; row < all; ++row) {
    if (!ownership.is_own(row)) continue;
    const std::span numbers(labels + row * width, width);
    if (last == parts.end() || !std::ranges::equal(last->first, numbers))
      last = parts.try_emplace({numbers.begin(), numbers.end()}).first;
    last->second.push_back(row);
  }
  return parts;
}

}  // namespace

void plan_parts(const Plan& plan) {
  const Value cloud = plan.input();
  Ownership::plan(cloud);
  if (!plan.has_parts()) return;
  if (!cloud.has(part_label))
    throw Error("the path has {part}, but the points have no parts; put points.split before this");
  if (count(cloud) >= UINT32_MAX) throw Error("parts are limited to 4.29 billion points in all");
  cloud.read(part_label);
}

std::vector<Part> open_parts(const Run& run) {
  const Value cloud = run.input();
  std::vector<Part> parts;
  if (!run.has_parts()) {
    if (cloud.has(part_label)) run.warn("all parts go into one file, since the path has no {part}");
    parts.push_back({run.path(), own_rows(cloud)});
    return parts;
  }
  for (auto& [numbers, rows] : rows_by_part(cloud)) {
    parts.push_back({run.open_part(fmt::to_string(fmt::join(numbers, "_"))), std::move(rows)});
  }
  if (parts.empty()) run.warn("there is no point, and so no part to write");
  return parts;
}

}  // namespace onepath::points::writing

#include "operators/cloud.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

namespace onepath::selection {

Declaration cloud_operator(std::string name, std::string doc, std::vector<Param> params) {
  return {.name = std::move(name),
          .doc = std::move(doc),
          .inputs = {{"points", points::kind}},
          .outputs = {{"points", points::kind}},
          .params = std::move(params)};
}

std::optional<std::vector<double>> numbers_of(const Call& call, const char* name,
                                              std::initializer_list<std::size_t> sizes) {
  auto numbers = call.optional_param<std::vector<double>>(name);
  if (numbers && std::ranges::find(sizes, numbers->size()) == sizes.end()) {
    throw Error(fmt::format("'{}' must have {} numbers, not {}", name, fmt::join(sizes, " or "),
                            numbers->size()));
  }
  return numbers;
}

std::vector<std::string> columns_of(const Call& call, const char* name) {
  using Names = std::vector<std::string>;
  Names columns;
  for (const std::string& wanted : call.optional_param<Names>(name).value_or(Names())) {
    std::string column = points::find_column(call.input(), wanted);
    if (!is_among(columns, column)) columns.push_back(std::move(column));
  }
  return columns;
}

std::optional<Vector> origin_of(const Call& call, std::size_t axes) {
  const auto given = nlohmann::json::parse(call.param<std::string>("origin"));
  if (given == "first_point") return std::nullopt;
  const auto is_number = [](const nlohmann::json& item) { return item.is_number(); };
  if (!given.is_array() || given.size() != axes || !std::ranges::all_of(given, is_number)) {
    throw Error(fmt::format(R"('origin' must be {} numbers or "first_point")", axes));
  }
  Vector origin{};
  for (std::size_t axis = 0; axis < axes; ++axis) origin.at(axis) = given[axis].get<double>();
  return origin;
}

void estimate(const Plan& plan, std::size_t count, double cpu_nanoseconds) {
  const double seconds = static_cast<double>(count) * cpu_nanoseconds * 1e-9;
  plan.estimate("cpu", seconds);
  plan.estimate("cuda", seconds / 100 + 50e-6);
}

}  // namespace onepath::selection

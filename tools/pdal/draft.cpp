#include "draft.hpp"

#include <fmt/core.h>

#include <set>

namespace onepath::pdal {
namespace {

Json as_plain_text(Json value) {
  if (value.is_structured()) {
    for (Json& item : value) item = as_plain_text(item);
  }
  const bool has_sign = value.is_string() && value.get<std::string>().starts_with('$');
  return has_sign ? Json(fmt::format("${}", value.get<std::string>())) : value;
}

}  // namespace

std::size_t Draft::add(Json step, std::vector<std::size_t> inputs) {
  nodes_.push_back({std::move(step), std::move(inputs)});
  return nodes_.size() - 1;
}

std::vector<std::size_t> Draft::point_readers_of(std::size_t place) const {
  std::vector<std::size_t> readers;
  for (std::set<std::size_t> open{place}; !open.empty();) {
    const std::size_t last = open.extract(std::prev(open.end())).value();
    if (nodes_[last].step["op"] == "points.read") readers.push_back(last);
    open.insert(nodes_[last].inputs.begin(), nodes_[last].inputs.end());
  }
  return readers;
}

bool Draft::follows_on(std::size_t place) const {
  const std::vector<std::size_t>& inputs = nodes_[place].inputs;
  return inputs.empty() || inputs == std::vector{place - 1};
}

// Not PDAL's tag: in a formula, an id would hide a column of that name. No name has a hyphen.
std::string Draft::id_of(std::size_t place) const {
  const std::string op = nodes_[place].step["op"];
  return fmt::format("{}-{}", op.substr(op.find('.') + 1), place);
}

Json Draft::steps() const {
  std::set<std::size_t> named;
  for (std::size_t place = 0; place < size(); ++place) {
    if (!follows_on(place)) named.insert(nodes_[place].inputs.begin(), nodes_[place].inputs.end());
  }
  Json steps = Json::array();
  for (std::size_t place = 0; place < size(); ++place) {
    Json step{{"op", nodes_[place].step["op"]}};
    if (named.contains(place)) step["id"] = id_of(place);
    if (!follows_on(place)) {
      for (const std::size_t input : nodes_[place].inputs) step["inputs"].push_back(id_of(input));
    }
    step.update(as_plain_text(nodes_[place].step));
    steps.push_back(std::move(step));
  }
  return steps;
}

}  // namespace onepath::pdal

#include "pipeline/variables.hpp"

#include <fmt/format.h>

#include <cmath>
#include <onepath/sdk/numbers.hpp>

#include "input_limits.hpp"
#include "pipeline/path_template.hpp"
#include "pipeline/place.hpp"

namespace onepath::core {
namespace {

constexpr const char* repeat_name = "repeat";

std::uint64_t mixed(std::uint64_t bits) { return next_random(bits); }

std::uint64_t mixed(std::uint64_t bits, std::string_view text) {
  for (const unsigned char byte : text) bits = mixed(bits ^ byte);
  return mixed(bits);
}

Json section(const Json& document, const char* key) {
  Json object = document.value(key, Json::object());
  if (!object.is_object()) refuse(Pointer() / key, "expected an object of names and values");
  return object;
}

// 0.1 + 2 * 0.1 should be 0.3, not least in a file's name.
double without_noise(double value, double step) {
  return std::abs(value) < 1e-9 * std::abs(step)
             ? 0
             : Json::parse(fmt::format("{:.14e}", value)).get<double>();
}

Json stepped_values(const Json& range, const Pointer& place) {
  check_keys(range, place, {"from", "to", "step"});
  if (!range.contains("to")) refuse(place, R"(a range needs "to")");
  for (const auto& entry : range.items()) {
    if (entry.value().is_number() && std::abs(entry.value().get<double>()) <= 0x1p53) continue;
    refuse(place / entry.key(), "expected a number within 2^53");
  }
  const Json from = range.value("from", Json(0));
  const Json step = range.value("step", Json(1));
  if (step == 0) refuse(place / "step", "the step cannot be 0");
  const double count =
      std::ceil((range["to"].get<double>() - from.get<double>()) / step.get<double>() - 1e-9);
  if (count > static_cast<double>(limits::combinations.value()))
    refuse(place, "there are " + limits::combinations.refusal());
  Json values = Json::array();
  for (std::int64_t i = 0; static_cast<double>(i) < count; ++i) {
    if (from.is_number_integer() && step.is_number_integer()) {
      values.push_back(from.get<std::int64_t>() + i * step.get<std::int64_t>());
    } else {
      values.push_back(
          without_noise(from.get<double>() + static_cast<double>(i) * step.get<double>(), step));
    }
  }
  return values;
}

Json swept_values(const Json& given, const Pointer& place) {
  if (!given.is_structured()) refuse(place, R"(expected a list, or {"from", "to", "step"})");
  Json values = given.is_object() ? stepped_values(given, place) : given;
  if (values.empty()) refuse(place, "the sweep has no value");
  return values;
}

Json repeat_numbers(const Json& count) {
  if (!count.is_number_integer() || count < 1 || count > 0x1p53)
    refuse(Pointer() / repeat_name, "expected an integer of at least 1");
  return stepped_values({{"to", count}}, Pointer() / repeat_name);
}

}  // namespace

Draw draws_for(std::uint64_t seed, const std::string& relative_path) {
  return [input = mixed(mixed(seed), relative_path)](const std::string& name, std::size_t repeat) {
    return static_cast<double>(mixed(mixed(input, name) ^ repeat) >> 11) * 0x1p-53;
  };
}

std::uint64_t seed_for(std::uint64_t seed, const std::string& relative_path, std::size_t step) {
  return mixed(mixed(mixed(seed), relative_path) ^ step);
}

const Param* first_use(const Json& document, const Registry& registry, const std::string& name) {
  for (const Json& step : document.value("steps", Json::array())) {
    if (!step.is_object() || !step.value("op", Json()).is_string()) continue;
    const auto op = registry.operators().find(step["op"]);
    if (op == registry.operators().end()) continue;
    for (const Param& param : op->second.params) {
      if (!param.formula && step.value(param.name, Json()) == "$" + name) return &param;
    }
  }
  return nullptr;
}

Variables::Variables(const Json& document, const Registry& registry)
    : params_(section(document, "params")) {
  const Json sweep = section(document, "sweep");
  const Json random = section(document, "random");
  const bool repeats = document.contains(repeat_name) || !random.empty();
  Json taken = params_;
  const auto claim = [&](const std::string& name, const Pointer& place) {
    if (is_built_in_placeholder(name)) refuse(place, "that is the name of a placeholder");
    if (!taken.emplace(name, true).second) refuse(place, fmt::format("'{}' is given twice", name));
  };
  const auto add_axis = [&](const std::string& name, Json values) {
    if (values.size() > limits::combinations.value() / combinations_)
      refuse(Pointer("/sweep"), "there are " + limits::combinations.refusal());
    combinations_ *= values.size();
    axes_.push_back({name, std::move(values)});
  };

  for (const auto& entry : sweep.items()) {
    const Pointer place = Pointer("/sweep") / entry.key();
    claim(entry.key(), place);
    add_axis(entry.key(), swept_values(entry.value(), place));
  }
  if (repeats) {
    claim(repeat_name, Pointer() / repeat_name);
    add_axis(repeat_name, repeat_numbers(document.value(repeat_name, Json(1))));
  }
  for (const auto& entry : random.items()) {
    const Pointer place = Pointer("/random") / entry.key();
    claim(entry.key(), place);
    const Json& ends = entry.value();
    if (!ends.is_array() || ends.size() != 2 || !ends[0].is_number() || !ends[1].is_number() ||
        ends[0] > ends[1]) {
      refuse(place, "expected [lowest, highest]");
    }
    const Param* use = first_use(document, registry, entry.key());
    const bool is_whole = use != nullptr && use->type == Type::integer;
    const auto is_integer = [](double end) {
      return end == std::trunc(end) && std::abs(end) <= 0x1p52;
    };
    if (is_whole && !(is_integer(ends[0]) && is_integer(ends[1]))) {
      refuse(place, fmt::format("'{}' takes integers", use->name));
    }
    random_[entry.key()] = {ends[0], ends[1], is_whole};
  }

  std::size_t stride = combinations_;
  for (Axis& axis : axes_) axis.stride = stride /= axis.values.size();
}

Variables::Axes Variables::all_axes() const {
  Axes all;
  for (std::size_t axis = 0; axis < axes_.size(); ++axis) all.insert(axis);
  return all;
}

Variables::Axes Variables::axes_of(const std::set<std::string>& names) const {
  Axes found;
  for (const std::string& name : names) {
    for (std::size_t axis = 0; axis < axes_.size(); ++axis) {
      if (axes_[axis].name == (is_random(name) ? repeat_name : name)) found.insert(axis);
    }
  }
  return found;
}

std::size_t Variables::first_like(std::size_t combination, const Axes& axes) const {
  std::size_t first = 0;
  for (const std::size_t number : axes) {
    const Axis& axis = axes_[number];
    first += combination / axis.stride % axis.values.size() * axis.stride;
  }
  return first;
}

Json Variables::values(std::size_t combination, const Axes& axes, const Draw& draw) const {
  Json found = Json::object();
  for (const std::size_t number : axes) {
    const Axis& axis = axes_[number];
    const std::size_t index = combination / axis.stride % axis.values.size();
    found[axis.name] = axis.values[index];
    if (axis.name != repeat_name) continue;
    for (const auto& [name, interval] : random_) {
      const double share = draw(name, index);
      const auto [low, high, is_whole] = interval;
      found[name] = is_whole ? Json(std::llround(low + std::floor(share * (high - low + 1))))
                             : Json(std::lerp(low, high, share));
    }
  }
  return found;
}

}  // namespace onepath::core

// Builds a pipeline's JSON, step by step.
#pragma once

#include <array>
#include <charconv>
#include <cstdio>
#include <initializer_list>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace onepath {

// A parameter's name and value: a boolean, a number, a string, or a vector of those.
class Setting {
 public:
  template <class T>
  Setting(std::string_view name, const T& value) : json_(json_of(name) + ": " + json_of(value)) {}

  const std::string& json() const { return json_; }

 private:
  static std::string string_json(std::string_view text) {
    std::string json = text.starts_with('$') ? "\"$" : "\"";  // or it would name a value
    for (const char letter : text) {
      std::array<char, 8> escape{letter};
      if (letter == '"' || letter == '\\' || static_cast<unsigned char>(letter) < ' ') {
        std::snprintf(escape.data(), escape.size(), "\\u%04x", static_cast<unsigned>(letter));
      }
      json += escape.data();
    }
    return json + '"';
  }

  template <class T>
  static std::string json_of(const T& value) {
    if constexpr (std::is_same_v<T, bool>) {
      return value ? "true" : "false";
    } else if constexpr (std::is_arithmetic_v<T>) {
      std::array<char, 32> digits{};
      return {digits.data(),
              std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr};
    } else if constexpr (std::is_convertible_v<T, std::string_view>) {
      return string_json(value);
    } else {
      std::string items;
      for (const auto& item : value) items += (items.empty() ? "" : ", ") + json_of(item);
      return "[" + items + "]";
    }
  }

  std::string json_;
};

class Steps {
 public:
  // "id" and "inputs" are settings too.
  Steps& then(std::string_view op, std::initializer_list<Setting> settings = {}) {
    steps_ += (steps_.empty() ? "{" : ", {") + Setting("op", op).json();
    for (const Setting& setting : settings) steps_ += ", " + setting.json();
    steps_ += '}';
    return *this;
  }

  Steps& input(std::string_view kind) { return then("input", {{"kind", kind}}); }
  Steps& input(std::string_view kind, std::string_view id) {
    return then("input", {{"kind", kind}, {"id", id}});
  }

  // Of the step before, or of "id" or "id.output".
  Steps& output() { return then("output"); }
  Steps& output(std::string_view source) { return then("output", {{"inputs", source}}); }

  std::string json() const { return R"({"version": 1, "steps": [)" + steps_ + "]}"; }

 private:
  std::string steps_;
};

}  // namespace onepath

// Reads what has `fields` from JSON, and checks every type. Keys that it does not know are ignored.
#pragma once

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <span>

#include "errors.hpp"
#include "report/fields.hpp"
#include "values/datum.hpp"

namespace onepath::core {

class Misfit : public std::exception {
 public:
  explicit Misfit(std::string fault) : text_(std::move(fault)) {}

  const char* what() const noexcept override { return text_.c_str(); }  // starts with its pointer

  // Runs `body`, whose faults lie under `key`.
  template <class Key, class Body>
  static void under(const Key& key, Body body) {
    try {
      body();
    } catch (Misfit& misfit) {
      const char* space = misfit.text_.starts_with('/') ? "" : " ";
      misfit.text_ = fmt::format("/{}{}{}", key, space, misfit.text_);
      throw;
    }
  }

 private:
  std::string text_;
};

class JsonReader {
 public:
  // Throws a Misfit. No figure is negative, and none is so large that sums of them overflow.
  template <class T>
  static void read(const Json& json, T& value) {
    if constexpr (std::is_same_v<T, bool>) {
      expect(json.is_boolean(), "true or false", json);
      value = json.get<bool>();
    } else if constexpr (std::is_arithmetic_v<T>) {
      value = static_cast<T>(read_figure(json, std::is_integral_v<T>));
    } else if constexpr (std::is_same_v<T, std::string>) {
      expect(json.is_string(), "a string", json);
      value = json.get<std::string>();
    } else if constexpr (std::is_enum_v<T>) {
      value = static_cast<T>(read_choice(json, names_of(value)));
    } else if constexpr (is_a<T, std::optional>) {
      json.is_null() ? value.reset() : read(json, value.emplace());
    } else if constexpr (is_a<T, std::vector>) {
      expect(json.is_array(), "a list", json);
      value.resize(json.size());
      for (std::size_t i = 0; i < json.size(); ++i)
        Misfit::under(i, [&] { read(json[i], value[i]); });
    } else {
      expect(json.is_object(), "an object", json);
      read_object(json, value);
    }
  }

  template <class T>
  void operator()(const char* name, T& value, const char*) const {
    const auto found = object_.find(name);
    Misfit::under(name, [&] {
      if (found != object_.end()) return read(*found, value);
      if (!is_optional_) throw Misfit("is missing");
    });
  }

  void rest_is_optional() { is_optional_ = true; }

 private:
  explicit JsonReader(const Json& object) : object_(object) {}

  static void expect(bool is_right, std::string_view what, const Json& json) {
    if (!is_right) throw Misfit(fmt::format("must be {}, not {:.60}", what, to_line(json)));
  }

  static double read_figure(const Json& json, bool is_count) {
    const double number = json.is_number() ? json.get<double>() : -1;
    expect(number >= 0 && number <= 0x1p53 && (!is_count || number == std::trunc(number)),
           is_count ? "a count" : "a number from 0 to 2^53", json);
    return number;
  }

  static std::size_t read_choice(const Json& json, std::span<const char* const> names) {
    const auto found = std::find(names.begin(), names.end(), json);
    if (found == names.end()) expect(false, fmt::format("one of {}", fmt::join(names, ", ")), json);
    return found - names.begin();
  }

  template <class T>
  static void read_object(const Json& json, T& value) {
    if constexpr (std::is_same_v<T, AnyObject>) {
      value.text = to_line(json);
    } else if constexpr (is_a<T, std::map>) {
      for (const auto& entry : json.items()) {
        Misfit::under(entry.key(), [&] { read(entry.value(), value[entry.key()]); });
      }
    } else {
      JsonReader members(json);
      T::fields(value, members);
    }
  }

  const Json& object_;
  bool is_optional_ = false;
};

}  // namespace onepath::core

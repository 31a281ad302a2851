// Writes what has `fields` as JSON, with no tree in between: a long run writes millions of values.
#pragma once

#include <fmt/format.h>

#include <utility>

#include "report/fields.hpp"

namespace onepath::core {

class JsonWriter {
 public:
  // With an `indent` of 0 or more, an object has a line for each key, and starts that far in.
  explicit JsonWriter(std::string& out, int indent = -1) : out_(out), indent_(indent) {}

  void write(bool value) { out_ += value ? "true" : "false"; }
  void write(double value);           // to a thousandth, or a millionth if it is small
  void write(std::string_view text);  // bytes that are not UTF-8 are replaced
  void write(const std::string& text) { write(std::string_view(text)); }
  void write(const AnyObject& object) { out_ += object.text; }

  template <class T>
  void write(const T& value) {
    if constexpr (std::is_integral_v<T>) {
      out_ += fmt::format_int(value).c_str();
    } else if constexpr (std::is_enum_v<T>) {
      write(std::string_view(names_of(value).at(static_cast<std::size_t>(value))));
    } else if constexpr (is_a<T, std::optional>) {
      value ? write(*value) : void(out_ += "null");
    } else if constexpr (is_a<T, std::vector>) {
      write_list(value);
    } else {
      out_ += '{';
      write_members(value);
      end_nested('}');
    }
  }

  // Without the braces, as the first of an object or `after` others.
  template <class T>
  void write_members(const T& value, bool after = false);

 private:
  struct Members;

  JsonWriter nested() const { return JsonWriter(out_, indent_ < 0 ? -1 : indent_ + 2); }
  void break_line();
  void end_nested(char bracket);

  template <class T>
  void write_list(const std::vector<T>& items) {
    JsonWriter inner = std::is_arithmetic_v<T> ? JsonWriter(out_) : nested();
    out_ += '[';
    for (const T& item : items) {
      if (&item != items.data()) out_ += ',';
      inner.break_line();
      inner.write(item);
    }
    std::is_arithmetic_v<T> ? void(out_ += ']') : end_nested(']');
  }

  std::string& out_;
  int indent_;
};

struct JsonWriter::Members {
  template <class T>
  void operator()(std::string_view name, const T& value, const char*) {
    if constexpr (is_a<T, std::optional>) {
      if (is_optional && !value) return;
    }
    if (std::exchange(follows, true)) writer.out_ += ',';
    writer.break_line();
    writer.write(name);
    writer.out_ += writer.indent_ < 0 ? ":" : ": ";
    writer.write(value);
  }

  void rest_is_optional() { is_optional = true; }

  JsonWriter writer;
  bool follows;
  bool is_optional = false;
};

template <class T>
void JsonWriter::write_members(const T& value, bool after) {
  Members members{nested(), after};
  if constexpr (is_a<T, std::map>) {
    for (const auto& [key, item] : value) members(key, item, "");
  } else {
    T::fields(value, members);
  }
}

template <class T>
std::string to_json_line(const T& value) {
  std::string line;
  JsonWriter(line).write(value);
  return line;
}

}  // namespace onepath::core

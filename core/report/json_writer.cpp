#include "report/json_writer.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "values/datum.hpp"

namespace onepath::core {

void JsonWriter::write(double value) {
  const double scale = std::abs(value) < 0.1 ? 1e6 : 1e3;
  const double rounded = std::round(value * scale) / scale;
  fmt::format_to(std::back_inserter(out_), "{}", std::isfinite(rounded) ? rounded : 0);
}

void JsonWriter::write(std::string_view text) {
  const auto is_plain = [](unsigned char c) {
    return c >= ' ' && c <= '~' && c != '"' && c != '\\';
  };
  if (std::all_of(text.begin(), text.end(), is_plain)) {
    ((out_ += '"') += text) += '"';
  } else {
    out_ += to_line(text);
  }
}

void JsonWriter::break_line() {
  if (indent_ >= 0) (out_ += '\n').append(indent_, ' ');
}

void JsonWriter::end_nested(char bracket) {
  if (out_.back() != '{' && out_.back() != '[') break_line();
  out_ += bracket;
}

}  // namespace onepath::core

#include "array_io/csv_marks.hpp"

#include "csv/records.hpp"

namespace onepath::array {

Param delimiter_param(const std::string& otherwise) {
  return {"delimiter", Type::string,
          "CSV: one character, or comma, semicolon, tab, space or pipe. " + otherwise};
}

Param decimal_param(const std::string& otherwise) {
  return {.name = "decimal",
          .type = Type::string,
          .doc = "CSV: the decimal mark. " + otherwise,
          .choices = {"point", "comma", ".", ","}};
}

std::optional<char> delimiter_of(const Call& call) {
  const auto text = call.optional_param<std::string>("delimiter");
  if (!text) return std::nullopt;
  return codec::csv::delimiter_named(*text);
}

std::optional<char> decimal_of(const Call& call) {
  const auto text = call.optional_param<std::string>("decimal");
  if (!text) return std::nullopt;
  return *text == "comma" || *text == "," ? ',' : '.';
}

}  // namespace onepath::array

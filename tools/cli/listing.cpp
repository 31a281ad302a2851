#include "listing.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "frontend/messages.hpp"

namespace onepath::cli {

using frontend::printable;

std::string in_words(const core::Json& value) {
  if (value.is_string()) return printable(value.get<std::string>());
  if (value.is_boolean()) return value.get<bool>() ? "yes" : "no";
  if (value.is_number_float()) return fmt::format("{:.15g}", value.get<double>());
  if (!value.is_structured()) return value.dump();
  std::vector<std::string> items;
  for (const auto& entry : value.items()) {
    items.push_back((value.is_object() ? printable(entry.key()) + " " : "") +
                    in_words(entry.value()));
  }
  return fmt::format("{}", fmt::join(items, ", "));
}

void print_listing(const core::Json& object, int indent) {
  std::size_t width = 0;
  for (const auto& entry : object.items()) width = std::max(width, entry.key().size());
  for (const auto& entry : object.items()) {
    if (entry.value().empty()) continue;
    if (entry.value().is_object() && entry.value().front().is_object()) {
      fmt::print("{:{}}{}\n", "", indent, printable(entry.key()));
      print_listing(entry.value(), indent + 2);
      continue;
    }
    fmt::print("{:{}}{:{}}  {}\n", "", indent, printable(entry.key()), width,
               in_words(entry.value()));
  }
}

void print_json(const core::Json& json) { fmt::print("{}", core::to_text(json)); }

}  // namespace onepath::cli

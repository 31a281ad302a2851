#include "pipeline/path_template.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "errors.hpp"
#include "pipeline/nearest_name.hpp"

namespace onepath::core {
namespace {

std::string formatted(const Json& value, const std::string& format) {
  const auto pattern = fmt::runtime(format);
  if (value.is_string()) return fmt::format(pattern, value.get<std::string>());
  if (value.is_boolean()) return fmt::format(pattern, value.get<bool>());
  if (value.is_number_integer() && format.find_first_of(".efg") == std::string::npos) {
    return fmt::format(pattern, value.get<std::int64_t>());
  }
  if (value.is_number()) return fmt::format(pattern, value.get<double>());
  throw fmt::format_error("only a number, a string or a boolean fits in a path");
}

// `field` is "name" or "name:format".
std::string expand_field(std::string_view field, const Json& values) {
  const std::string name(field.substr(0, field.find(':')));
  if (!values.contains(name)) {
    std::vector<std::string> known;
    for (const auto& entry : values.items()) known.push_back(entry.key());
    throw UsageError(unknown_name("placeholder", name, known));
  }
  try {
    return formatted(values[name], fmt::format("{{{}}}", field.substr(name.size())));
  } catch (const fmt::format_error& error) {
    throw UsageError(fmt::format("cannot format {{{}}}: {}", field, error.what()));
  }
}

}  // namespace

std::string expand_path(std::string_view pattern, const FileNames& names, const Json& params) {
  Json values = params;
  values.update({{"name", names.name},
                 {"stem", names.stem},
                 {"ext", names.ext},
                 {"dir", names.dir},
                 {"reldir", names.reldir},
                 {"part", ""}});  // a whole output is its own one part, which has no key
  std::string path;
  while (!pattern.empty()) {
    const char letter = pattern.front();
    std::size_t length = 1;
    if (pattern.starts_with("{{") || pattern.starts_with("}}")) {
      path += letter;
      length = 2;
    } else if (letter == '{' && pattern.find('}') != std::string_view::npos) {
      length = pattern.find('}') + 1;
      path += expand_field(pattern.substr(1, length - 2), values);
    } else if (letter == '{' || letter == '}') {
      throw UsageError(
          fmt::format("a '{0}' has no partner; write '{0}{0}' for the brace itself", letter));
    } else {
      path += letter;
    }
    pattern.remove_prefix(length);
  }
  return path;
}

bool names_job_input(std::string_view pattern, const Json& params) {
  return expand_path(pattern, {}, params) !=
         expand_path(pattern, {"/", "/", "/", "/", "/"}, params);
}

}  // namespace onepath::core

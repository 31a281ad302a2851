#include "pipeline/path_template.hpp"

#include <fmt/format.h>

#include <charconv>
#include <nlohmann/json.hpp>
#include <sstream>

#include "errors.hpp"
#include "pipeline/unknown_name.hpp"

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

// Copies the pattern, with expand(field) in the place of each "{field}".
template <class Expand>
std::string with_fields(std::string_view pattern, Expand expand) {
  std::string path;
  while (!pattern.empty()) {
    const char letter = pattern.front();
    std::size_t length = 1;
    if (pattern.starts_with("{{") || pattern.starts_with("}}")) {
      path += letter;
      length = 2;
    } else if (letter == '{' && pattern.find('}') != std::string_view::npos) {
      length = pattern.find('}') + 1;
      path += expand(pattern.substr(1, length - 2));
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

Json built_in(const FileNames& names) {
  return {{"name", names.name},     {"stem", names.stem}, {"ext", names.ext}, {"dir", names.dir},
          {"reldir", names.reldir}, {"part", ""}};  // a whole output has no key
}

std::size_t find_part(const std::string& path) {
  const std::size_t start = std::min(path.find("{part}"), path.find("{part:"));
  return path.find('}', start) == std::string::npos ? std::string::npos : start;
}

}  // namespace

std::string expand_path(std::string_view pattern, const FileNames& names, const Json& params) {
  Json values = params;
  values.update(built_in(names));
  return with_fields(pattern, [&](std::string_view field) {
    if (!names.keeps_part || field.substr(0, field.find(':')) != "part")
      return expand_field(field, values);
    expand_field(field, {{"part", 0}});  // its format must suit a number
    return fmt::format("{{{}}}", field);
  });
}

std::string with_part(std::string path, const std::string& name) {
  for (std::size_t start = find_part(path); start != std::string::npos; start = find_part(path)) {
    const std::size_t size = path.find('}', start) - start + 1;
    std::vector<std::string> words;
    std::istringstream stream(name);
    for (std::string text; std::getline(stream, text, '_');) {
      std::int64_t number = 0;
      const auto [end, fault] = std::from_chars(text.data(), text.data() + text.size(), number);
      const bool is_number = fault == std::errc() && end == text.data() + text.size();
      words.push_back(is_number ? expand_field(path.substr(start + 1, size - 2), {{"part", number}})
                                : text);
    }
    path.replace(start, size, fmt::to_string(fmt::join(words, "_")));
  }
  return path;
}

std::filesystem::path before_part(const std::string& path) {
  return path.substr(0, find_part(path));
}

std::set<std::string> placeholders_in(std::string_view pattern) {
  std::set<std::string> names;
  with_fields(pattern, [&](std::string_view field) {
    return *names.emplace(field.substr(0, field.find(':'))).first;
  });
  return names;
}

bool is_built_in_placeholder(const std::string& name) { return built_in({}).contains(name); }

bool names_job_input(std::string_view pattern) {
  const std::set<std::string> names = placeholders_in(pattern);
  return std::any_of(names.begin(), names.end(), [](const std::string& name) {
    return name != "part" && is_built_in_placeholder(name);
  });
}

}  // namespace onepath::core

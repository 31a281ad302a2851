#include "pipeline/profile_section.hpp"

#include "pipeline/parameters.hpp"
#include "pipeline/place.hpp"

namespace onepath::core {

const std::vector<Param>& profile_params() {
  static const std::vector<Param> params{
      {"tracking", Type::boolean, "Record each copy, and what the devices do when.", "true"},
      {.name = "hot_threshold",
       .type = Type::integer,
       .doc = "Data is hot from this many uses.",
       .default_json = "3",
       .minimum = 1,
       .maximum = INT32_MAX},
      {.name = "link_gbps",
       .type = Type::number,
       .doc = "The link's limit in 10^9 bytes a second. By default, what the device says.",
       .minimum = 0,
       .above_minimum = true,
       .maximum = most_link_gbps},
      {"print", Type::boolean, "Print the profile when the run ends.", "false"},
      {.name = "report_interval",
       .type = Type::integer,
       .doc = "Print the profile so far after every so many jobs. 0 means never.",
       .default_json = "0",
       .minimum = 0,
       .maximum = INT32_MAX}};
  return params;
}

ProfileSettings parse_profile_section(const Json& document) {
  const Pointer place("/profile");
  const Json section = document.value("profile", Json::object());
  if (!section.is_object()) refuse(place, R"(expected an object, such as {"print": true})");
  std::vector<std::string> names;
  for (const Param& param : profile_params()) {
    names.push_back(param.name);
    if (!section.contains(param.name)) continue;
    at(place / param.name, [&] { parse_parameter(param, section[param.name]); });
  }
  check_keys(section, place, names);

  ProfileSettings settings;
  settings.tracking = section.value("tracking", settings.tracking);
  settings.hot_threshold = section.value("hot_threshold", settings.hot_threshold);
  if (section.contains("link_gbps")) settings.link_gbps = section["link_gbps"].get<double>();
  settings.print = section.value("print", settings.print);
  settings.report_interval = section.value("report_interval", settings.report_interval);
  return settings;
}

}  // namespace onepath::core

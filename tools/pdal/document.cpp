#include "document.hpp"

#include <fmt/core.h>

#include <map>

#include "file_names.hpp"
#include "pipeline/place.hpp"

namespace onepath::pdal {
namespace {

using core::Pointer;

std::string take_string(Json& stage, const char* key, const Pointer& place) {
  const Json value = stage.value(key, Json());
  stage.erase(key);
  if (!value.is_null() && !value.is_string()) core::refuse(place / key, "expected a string");
  return value.is_null() ? "" : value.get<std::string>();
}

std::string format_of(const std::string& file) {
  const std::map<std::string, std::string> drivers{
      {"laz", "las"},  {"copc.laz", "copc"}, {"csv", "text"},  {"txt", "text"},
      {"xyz", "text"}, {"tif", "gdal"},      {"tiff", "gdal"}, {"vrt", "gdal"}};
  const std::string extension = extension_of(file);
  if (extension.empty()) return "unknown";
  return drivers.contains(extension) ? drivers.at(extension) : extension;
}

// An option as PDAL's command line gives it.
struct Setting {
  explicit Setting(const std::string& text) {
    const std::size_t sign = text.find('=');
    const std::size_t dot = text.rfind('.', sign);
    if (sign == std::string::npos || dot == std::string::npos) {
      throw core::UsageError(fmt::format("--set {}: expected STAGE.OPTION=VALUE", text));
    }
    stage = text.substr(0, dot);
    option = text.substr(dot + 1, sign - dot - 1);
    value = text.substr(sign + 1);
  }

  std::string stage;
  std::string option;
  std::string value;
  bool is_used = false;
};

class StageReader {
 public:
  explicit StageReader(const std::vector<std::string>& settings)
      : settings_(settings.begin(), settings.end()) {}

  void add(const Json& written, const Pointer& place, bool ends_pipeline) {
    if (!written.is_string() && !written.is_object())
      core::refuse(place, "a stage must be a file's name or an object");
    Json options = written.is_string() ? Json{{"filename", written}} : written;
    std::string type = take_string(options, "type", place);
    if (type.empty()) {
      const Json file = options.value("filename", Json());
      if (!file.is_string()) core::refuse(place, R"(a stage needs a "type" or a "filename")");
      type = fmt::format("{}.{}", ends_pipeline ? "writers" : "readers", format_of(file));
    }
    const std::string tag = take_string(options, "tag", place);
    std::vector<std::size_t> inputs = take_inputs(options, place / "inputs");
    if (type.starts_with("readers.")) {
      if (!inputs.empty()) core::refuse(place / "inputs", "a reader takes no inputs");
    } else {
      if (inputs.empty()) inputs = waiting_;
      waiting_.clear();
    }
    if (!tag.empty() && !tags_.emplace(tag, stages_.size()).second)
      core::refuse(place / "tag", fmt::format("an earlier stage has the tag '{}'", tag));
    waiting_.push_back(stages_.size());
    options.update(settings_for(type));
    options.update(settings_for("stage." + tag));
    stages_.emplace_back(type, place.to_string(), options, inputs);
  }

  std::vector<Stage> finish() && {
    for (const Setting& setting : settings_) {
      if (setting.is_used) continue;
      throw core::UsageError(fmt::format("--set: the pipeline has no {}", setting.stage));
    }
    return std::move(stages_);
  }

 private:
  Json settings_for(const std::string& stage) {
    Json options = Json::object();
    for (Setting& setting : settings_) {
      if (setting.stage != stage) continue;
      options[setting.option].push_back(setting.value);
      setting.is_used = true;
    }
    return options;
  }

  std::vector<std::size_t> take_inputs(Json& stage, const Pointer& place) const {
    const Json listed = stage.value("inputs", Json::array());
    stage.erase("inputs");
    std::vector<std::size_t> inputs;
    for (const Json& tag : listed.is_array() ? listed : Json::array({listed})) {
      const auto found = tag.is_string() ? tags_.find(tag.get<std::string>()) : tags_.end();
      if (found == tags_.end())
        core::refuse(place, fmt::format("no earlier stage has the tag {}", core::to_line(tag)));
      inputs.push_back(found->second);
    }
    return inputs;
  }

  std::vector<Setting> settings_;
  std::vector<Stage> stages_;
  std::map<std::string, std::size_t> tags_;
  std::vector<std::size_t> waiting_;  // what the next stage takes, unless it names its inputs
};

}  // namespace

std::vector<Stage> read_stages(const Json& document, const std::vector<std::string>& settings,
                               std::vector<Finding>& findings) {
  const Pointer place(document.is_object() ? "/pipeline" : "");
  if (!document.contains(place) || !document[place].is_array() || document[place].empty()) {
    core::refuse(Pointer(), R"(a PDAL pipeline is a list of stages, or {"pipeline": [...]})");
  }
  if (document.is_object()) {
    for (const std::string& key : core::keys_of(document)) {
      if (key == "pipeline") continue;
      findings.push_back({false, (Pointer() / key).to_string(), "left out, as PDAL ignores it"});
    }
  }
  const Json& list = document[place];
  StageReader reader(settings);
  for (std::size_t i = 0; i < list.size(); ++i)
    reader.add(list[i], place / i, i > 0 && i + 1 == list.size());
  return std::move(reader).finish();
}

}  // namespace onepath::pdal

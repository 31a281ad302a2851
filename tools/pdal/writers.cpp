// PDAL's writers of points.
#include <fmt/core.h>

#include "converters.hpp"
#include "dimensions.hpp"
#include "expression.hpp"
#include "file_names.hpp"

namespace onepath::pdal {
namespace {

// PDAL writes each of its clouds to a file of its own if the name has a '#'.
std::string with_parts(std::string path, Stage& stage, const Flow& flow) {
  const std::size_t sign = path.rfind('#');
  if (sign == std::string::npos) return path;
  if (flow.surroundings.joins_clouds)
    throw Unconvertible("'#' works only after a split; give each input a writer of its own");
  if (!flow.view.has_parts) return path.replace(sign, 1, "1");
  stage.note("filename", "'#' becomes each part's tile or value, where PDAL counts from 1");
  return path.replace(sign, 1, "{part}");
}

void add_point_writer(Json writer, Stage& stage, Flow& flow) {
  flow.view.reproject_in(writer);
  flow.add(std::move(writer), take_where(stage));
  flow.view.is_delivered = true;
}

void take_crs_label(Stage& stage, const View& view, Json& writer) {
  const auto crs = stage.text("a_srs");
  if (!crs || crs == view.crs) return;
  if (view.awaits_crs) return stage.gap("a_srs", "'a_srs' is not the reprojection's 'out_srs'");
  writer["source_crs"] = *crs;
}

// NAME_x, NAME_y and NAME_z. Nothing if none is a number, or if they cannot all be known.
std::optional<Json> take_triple(Stage& stage, const std::string& name, double fallback,
                                bool is_forwarded) {
  Json values = Json::array();
  int given = 0;
  bool is_known = true;
  for (const char* axis : {"_x", "_y", "_z"}) {
    const std::string option = name + axis;
    const bool is_automatic = stage.take_if(option, {"auto"});
    const auto value = is_automatic ? std::nullopt : stage.number(option);
    if (is_automatic) stage.note(option, fmt::format("'auto' becomes the input's {}", name));
    given += value ? 1 : 0;
    is_known &= value || !(is_automatic || is_forwarded);
    values.push_back(json_number(value.value_or(fallback)));
  }
  if (given > 0 && !is_known) {
    stage.gap("", fmt::format("some axes' {0} would be the input's; give {0}_x, _y and _z", name));
  }
  return given > 0 && is_known ? std::optional(values) : std::nullopt;
}

void take_grid(Stage& stage, const std::vector<std::string>& forwarded, Json& writer) {
  const auto is_forwarded = [&](const char* name) {
    return std::ranges::any_of(forwarded, [&](const std::string& item) {
      return item == "all" || item.starts_with(name);
    });
  };
  if (const auto scale = take_triple(stage, "scale", 0.01, is_forwarded("scale")))
    writer["scale"] = *scale;
  if (const auto offset = take_triple(stage, "offset", 0, is_forwarded("offset")))
    writer["offset"] = *offset;
}

// What writers.las and writers.copc share.
void add_las_writer(Json writer, Stage& stage, Flow& flow) {
  const std::vector<std::string> forwarded = stage.list("forward");
  take_grid(stage, forwarded, writer);
  if (std::ranges::count(forwarded, "all") == 0) {
    stage.note("",
               "what is not set is kept from the input, such as the point format and the "
               "scale, where PDAL has defaults of its own");
  }
  if (!stage.take_if("extra_dims", {"all"}))
    stage.note("extra_dims", "every extra column is written, in the type that it has");
  stage.waive({"software_id", "creation_doy", "creation_year"},
              "the header names onepath, and keeps the input's date");
  stage.waive({"pdal_metadata", "pipeline", "enhanced_srs_vlrs"},
              "it only adds PDAL's own records");
  stage.waive({"threads", "fixed_seed"}, "the output is the same on every run");
  take_crs_label(stage, flow.view, writer);
  add_point_writer(std::move(writer), stage, flow);
}

// "X:2, Y:2, Z" as columns, and what follows their `mark`s.
std::pair<Json, std::set<std::string>> take_columns(Stage& stage, const char* option, char mark) {
  std::vector<std::string> names;
  std::set<std::string> details;
  for (const std::string& item : stage.list(option)) {
    const std::size_t end = item.find(mark);
    names.push_back(Scanner(item.substr(0, end)).name());
    details.insert(end == std::string::npos ? "" : item.substr(end + 1));
  }
  return {columns_named(names), details};
}

// Where PDAL's columns differ in their digits, all get the most.
Json digits_for(const std::set<std::string>& details, double usual, Stage& stage) {
  double most = details.empty() ? usual : 0;
  for (const std::string& text : details)
    most = std::max(most, text.empty() ? usual : Scanner(text).number());
  if (details.size() > 1) stage.note("order", fmt::format("all columns get {} decimals", most));
  return json_number(most);
}

}  // namespace

std::string take_path(Stage& stage, const Flow& flow, Names extensions) {
  const std::string usual = *extensions.begin();
  const auto file = stage.text("filename");
  if (!file) return fmt::format("{{stem}}{}.{}", flow.view.has_parts ? "_{part}" : "", usual);
  if (!is_plain_file(*file))
    throw Unconvertible("onepath writes only local files, by their plain names");
  std::string path = with_parts(path_from(flow.surroundings.out_folder, *file), stage, flow);
  const std::string given = extension_of(*file);
  if (std::ranges::count(extensions, given) > 0) return path;
  if (!given.empty()) path.resize(path.size() - given.size() - 1);
  path = fmt::format("{}.{}", path, usual);
  stage.note("filename", fmt::format("it writes {}, since the extension picks the format", path));
  return path;
}

void write_las(Stage& stage, Flow& flow) {
  const bool is_compressed = stage.take_if("compression", {"true", "laszip", "lazperf"}) ||
                             extension_of(stage.file()).ends_with("laz");
  stage.take_if("compression", {"false", "none"});
  Json writer{{"op", "points.write"}};
  writer["path"] = take_path(stage, flow, {is_compressed ? "laz" : "las"});
  stage.take_if("major_version", {"1"});
  stage.take_if("discard_high_return_numbers", {"false"});
  if (const auto minor = stage.number("minor_version"))
    writer["version"] = fmt::format("1.{}", *minor);
  for (const char* option : {"format", "dataformat_id"}) {
    if (const auto format = stage.number(option)) writer["point_format"] = json_number(*format);
  }
  add_las_writer(writer, stage, flow);
}

void write_copc(Stage& stage, Flow& flow) {
  add_las_writer({{"op", "points.write"}, {"path", take_path(stage, flow, {"copc.laz"})}}, stage,
                 flow);
}

void write_text(Stage& stage, Flow& flow) {
  if (lower_case(stage.text("format").value_or("csv")) != "csv")
    throw Unconvertible("of its formats, only CSV has a counterpart");
  const bool has_header = stage.flag("write_header").value_or(true);
  Json writer{{"op", "points.write"},
              {"path", take_path(stage, flow, {"csv", "txt", "xyz"})},
              {"delimiter", stage.text("delimiter").value_or(",")},
              {"header", has_header}};
  const auto [columns, digits] = take_columns(stage, "order", ':');
  writer["precision"] = digits_for(digits, stage.number("precision").value_or(3), stage);
  if (!stage.flag("keep_unspecified").value_or(true) && !columns.empty()) {
    writer["columns"] = columns;
  } else if (has_header) {
    stage.note("order", "all columns are written, in the input's order");
  } else {
    stage.gap("write_header",
              "with no header, columns are known by their places, and PDAL's differ from the "
              "input's; list them in 'order', with \"keep_unspecified\": false");
  }
  if (has_header) stage.note("", "the header has onepath's names, such as x and return_number");
  stage.waive({"quote_header"}, "names are quoted only if they need it");
  stage.take_if("newline", {"\n"});
  add_point_writer(writer, stage, flow);
}

void write_ply(Stage& stage, Flow& flow) {
  Json writer{{"op", "points.write"}, {"path", take_path(stage, flow, {"ply"})}};
  const std::string mode = lower_case(stage.text("storage_mode").value_or("ascii"));
  writer["ascii"] = mode == "ascii";
  if (mode == "big endian") stage.note("storage_mode", "the file is little-endian");
  if (mode == "ascii") stage.carry({"precision"}, writer);
  const auto [columns, types] = take_columns(stage, "dims", '=');
  if (!columns.empty()) writer["columns"] = columns;
  stage.note("", "properties have onepath's names, and the types of their columns");
  stage.waive({"sized_types"}, "it only sets how types are spelt");
  stage.take_if("faces", {"false"});
  add_point_writer(writer, stage, flow);
}

}  // namespace onepath::pdal

// PDAL's readers, and reprojection, which is an option of our reader or of our writer.
#include "converters.hpp"
#include "dimensions.hpp"
#include "file_names.hpp"

namespace onepath::pdal {
namespace {

// The first reader reads the job's input. The others keep their files.
void take_file(Stage& stage, const Flow& flow, Json& reader) {
  const bool is_first = flow.draft.size() == 0;
  const std::string file =
      is_first ? stage.text("filename").value_or("") : stage.required("filename");
  if (!is_plain_file(file))
    throw Unconvertible("onepath reads only local files, by their plain names");
  if (file.find_first_of("*?") != std::string::npos) {
    throw Unconvertible(
        "PDAL joins all the files that the pattern matches, and onepath makes a job of each; list "
        "them as readers, or leave the name out");
  }
  if (!is_first) reader["path"] = path_from(flow.surroundings.pipeline_folder, file);
}

void add_reader(Stage& stage, Flow& flow, Json reader) {
  take_file(stage, flow, reader);
  for (const char* option : {"spatialreference", "override_srs"}) {
    if (const auto crs = stage.text(option)) reader["source_crs"] = *crs;
  }
  flow.view.step = flow.draft.add(std::move(reader), {});
}

void take_count(Stage& stage, Flow& flow, double start) {
  const auto count = stage.number("count");
  if (!count && start == 0) return;
  Json step{{"op", "points.decimate"}, {"step", 1}, {"offset", json_number(start)}};
  if (count) step["limit"] = json_number(std::min(start + *count, 0x1p53));
  flow.add(step);
}

void waive_las_options(Stage& stage) {
  stage.waive({"threads", "requests", "keep_alive", "compression"}, "it only sets PDAL's speed");
  stage.waive({"use_eb_vlr", "vlr"}, "all records and extra bytes are always read");
  stage.waive({"fix_dims"}, "extra bytes keep their names");
  stage.take_if("nosrs", {"false"});
}

}  // namespace

void read_las(Stage& stage, Flow& flow) {
  add_reader(stage, flow, {{"op", "points.read"}});
  waive_las_options(stage);
  take_count(stage, flow, stage.number("start").value_or(0));
}

// PDAL's order of a COPC file's points varies from run to run, so `count` has no counterpart.
void read_copc(Stage& stage, Flow& flow) {
  add_reader(stage, flow, {{"op", "points.read"}});
  waive_las_options(stage);
  if (const auto region = take_region(stage)) flow.add(*region);
}

void read_text(Stage& stage, Flow& flow) {
  Json reader{{"op", "points.read"}};
  if (const auto separator = stage.text("separator")) reader["delimiter"] = *separator;
  if (const auto rows = stage.number("skip")) reader["skip_rows"] = json_number(*rows);
  if (const auto header = stage.text("header")) {
    Scanner scanner(*header);
    while (!scanner.is_at_end()) {
      if (scanner.accept(",") || scanner.accept(";") || scanner.accept("\"")) continue;
      reader["columns"].push_back(dimension_named(scanner.name()).column);
    }
    reader["header"] = false;
  }
  add_reader(stage, flow, reader);
  take_count(stage, flow, 0);
}

void read_ply(Stage& stage, Flow& flow) {
  add_reader(stage, flow, {{"op", "points.read"}});
  take_count(stage, flow, 0);
}

void reproject(Stage& stage, Flow& flow) {
  const std::string target = stage.required("out_srs");
  const auto source = stage.text("in_srs");
  stage.waive({"error_on_failure"}, "a point that cannot be reprojected always fails its job");
  Json& last = flow.draft[flow.view.step];
  if (flow.surroundings.has_own_readers && last["op"] == "points.read") {
    if (source) last["source_crs"] = *source;
    last["crs"] = target;
  } else if (flow.surroundings.feeds_only_point_writers) {
    flow.view.source_crs = source.value_or("");
    flow.view.awaits_crs = true;
    flow.view.is_delivered = false;
  } else {
    throw Unconvertible(
        "onepath reprojects as it reads or writes points; move this right after the reader, or "
        "right before writers of points that have no 'where'");
  }
  flow.view.crs = target;
}

}  // namespace onepath::pdal

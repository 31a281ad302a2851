// A converter adds the steps that do one stage's work on one cloud, and takes the options that it
// carries over. It throws an Unconvertible if it cannot do that work at all.
#pragma once

#include <filesystem>
#include <set>

#include "draft.hpp"
#include "formula.hpp"

namespace onepath::pdal {

// One of the clouds that a stage gives. PDAL's filters treat each alone, and its writers join them.
struct View {
  std::size_t step = 0;
  std::set<std::string> made{};  // the new columns, in lower case
  std::string crs{};             // into which it was reprojected
  bool awaits_crs = false;       // that is left to its writers
  std::string source_crs{};      // from which they reproject it, if the pipeline says
  bool has_parts = false;
  bool is_delivered = false;  // it was written or shown as it now is

  // Gives a points.write step the reprojection that is left to it.
  void reproject_in(Json& writer) const;
};

// What a converter may need to know of the other stages.
struct Surroundings {
  bool has_own_readers = false;  // only readers feed it, and they feed nothing else
  bool feeds_only_point_writers = false;
  bool joins_clouds = false;
  bool streams = false;  // PDAL would take the points one by one, in the input's order
  std::size_t writers = 0;
  std::filesystem::path pipeline_folder{};
  std::filesystem::path out_folder{};
};

struct Flow {
  Draft& draft;
  const Surroundings& surroundings;
  View view{};
  std::vector<View> branches{};  // if there are any, the stage gives these and not `view`

  void add(Json step, const std::optional<Formula>& where = std::nullopt,
           std::vector<std::size_t> other_inputs = {});
  void add_formula(const std::string& column, const std::string& formula);
  void select(const std::vector<std::string>& dropped, const Json& new_names);
  void branch(Json step);
};

struct Converter {
  enum class Kind { filter, joiner, point_writer };

  void (*convert)(Stage& stage, Flow& flow);
  Kind kind = Kind::filter;
};

// Null if there is none.
const Converter* converter_of(const std::string& type);

// Why not, with a remedy where there is one.
std::string why_no_converter(const std::string& type);

// Whether PDAL can run that stage on one point at a time, in a fixed order.
bool can_stream(const std::string& type);

// readers.cpp
void read_las(Stage& stage, Flow& flow);
void read_copc(Stage& stage, Flow& flow);
void read_text(Stage& stage, Flow& flow);
void read_ply(Stage& stage, Flow& flow);
void reproject(Stage& stage, Flow& flow);

// selection.cpp
std::optional<Json> take_region(Stage& stage);  // a points.crop step for `bounds` or `polygon`
void keep_expression(Stage& stage, Flow& flow);
void keep_ranges(Stage& stage, Flow& flow);
void keep_returns(Stage& stage, Flow& flow);
void crop(Stage& stage, Flow& flow);
void decimate(Stage& stage, Flow& flow);
void keep_head(Stage& stage, Flow& flow);
void downsize(Stage& stage, Flow& flow);
void keep_nearest_center(Stage& stage, Flow& flow);
void keep_nearest_centroid(Stage& stage, Flow& flow);
void split_by_grid(Stage& stage, Flow& flow);
void split_by_dimension(Stage& stage, Flow& flow);
void summarize(Stage& stage, Flow& flow);

// assignments.cpp
void assign(Stage& stage, Flow& flow);
void ferry(Stage& stage, Flow& flow);
void transform(Stage& stage, Flow& flow);

// classification.cpp
void find_outliers(Stage& stage, Flow& flow);
void find_ground(Stage& stage, Flow& flow);
void add_heights(Stage& stage, Flow& flow);

// features.cpp
void add_normals(Stage& stage, Flow& flow);
void add_eigenvalues(Stage& stage, Flow& flow);
void add_covariance_features(Stage& stage, Flow& flow);
void add_neighbor_distance(Stage& stage, Flow& flow);
void add_radial_density(Stage& stage, Flow& flow);

// writers.cpp
// The extension picks our format, so it must be one of `extensions`. The first is the default.
std::string take_path(Stage& stage, const Flow& flow, Names extensions);
void write_las(Stage& stage, Flow& flow);
void write_copc(Stage& stage, Flow& flow);
void write_text(Stage& stage, Flow& flow);
void write_ply(Stage& stage, Flow& flow);

// rasters.cpp
void colorize(Stage& stage, Flow& flow);
void write_raster(Stage& stage, Flow& flow);

}  // namespace onepath::pdal

#include "point_io/tables/column_names.hpp"

#include <cctype>

#include "files/encoding.hpp"
#include "files/fail.hpp"
#include "text/lines.hpp"

namespace onepath::points {
namespace {

// Ours, and then the keys of the names that mean it, the likeliest first.
struct Synonyms {
  const char* name;
  std::string_view keys;
  onepath_dtype dtype = ONEPATH_FLOAT64;
};

constexpr Synonyms axis_synonyms[] = {
    {"x", "x pointx points0 posx positionx xcoord coordx easting east e longitude lon long lng"},
    {"y", "y pointy points1 posy positiony ycoord coordy northing north n latitude lat"},
    {"z", "z pointz points2 posz positionz zcoord coordz elevation elev altitude alt height h"}};

// A single letter is a colour only in the company of the other two.
constexpr Synonyms colour_letters[] = {{"red", "r"}, {"green", "g"}, {"blue", "b"}};

constexpr Synonyms field_synonyms[] = {
    {"intensity", "intensity", ONEPATH_UINT16},
    {"return_number", "returnnumber", ONEPATH_UINT8},
    {"number_of_returns", "numberofreturns", ONEPATH_UINT8},
    {"synthetic", "synthetic", ONEPATH_UINT8},
    {"key_point", "keypoint", ONEPATH_UINT8},
    {"withheld", "withheld", ONEPATH_UINT8},
    {"overlap", "overlap", ONEPATH_UINT8},
    {"scanner_channel", "scannerchannel scanchannel", ONEPATH_UINT8},
    {"scan_direction_flag", "scandirectionflag", ONEPATH_UINT8},
    {"edge_of_flight_line", "edgeofflightline", ONEPATH_UINT8},
    {"classification", "classification", ONEPATH_UINT8},
    {"user_data", "userdata", ONEPATH_UINT8},
    {"scan_angle_rank", "scananglerank", ONEPATH_INT8},
    {"scan_angle", "", ONEPATH_INT16},
    {"point_source_id", "pointsourceid", ONEPATH_UINT16},
    {"gps_time", "gpstime"},
    {"red", "red diffusered", ONEPATH_UINT16},
    {"green", "green diffusegreen", ONEPATH_UINT16},
    {"blue", "blue diffuseblue", ONEPATH_UINT16},
    {"nir", "nir infrared nearinfrared", ONEPATH_UINT16},
    {"normal_x", "normalx nx"},
    {"normal_y", "normaly ny"},
    {"normal_z", "normalz nz"},
    {"height_above_ground", "heightaboveground"}};

// "GPS Time (s)" gives "gpstime". CloudCompare puts "scalar_" before a name.
std::string key_of(std::string_view name) {
  if (name.starts_with("scalar_")) name.remove_prefix(7);
  std::string key = codec::lower_case(name.substr(0, name.find_first_of("([")));
  std::erase_if(key, [](unsigned char letter) { return letter < 0x80 && !std::isalnum(letter); });
  return key;
}

class NameList {
 public:
  explicit NameList(const std::vector<std::string>& names) : names_(names) {
    std::ranges::transform(names, std::back_inserter(keys_), key_of);
  }

  // The place of the name that means it most clearly.
  std::optional<std::size_t> find(const Synonyms& wanted) const {
    if (const auto same = place_in(names_, wanted.name)) return same;
    for (std::string_view rest = wanted.keys; !rest.empty();) {
      const std::string_view key = rest.substr(0, rest.find(' '));
      if (const auto place = place_in(keys_, key)) return place;
      rest.remove_prefix(std::min(key.size() + 1, rest.size()));
    }
    return std::nullopt;
  }

  bool has_all(std::span<const Synonyms> wanted) const {
    return std::ranges::all_of(wanted, [&](const Synonyms& one) { return find(one).has_value(); });
  }

 private:
  static std::optional<std::size_t> place_in(const std::vector<std::string>& list,
                                             std::string_view item) {
    const auto found = std::ranges::find(list, item);
    if (found == list.end()) return std::nullopt;
    return found - list.begin();
  }

  std::vector<std::string> names_;
  std::vector<std::string> keys_;
};

void make_unique_names(std::vector<SourceColumn>& columns) {
  UniqueNames names;
  for (SourceColumn& column : columns) {
    if (column.name.empty()) column.name = fmt::format("column_{}", column.place + 1);
    if (column.name.starts_with('@')) column.name[0] = '_';  // which marks what is no column
    column.name = names.take(column.name);
  }
}

}  // namespace

std::string UniqueNames::take(const std::string& wanted) {
  std::string name = wanted;
  while (!copies_.emplace(name, 1).second) name = fmt::format("{}_{}", wanted, ++copies_[wanted]);
  return name;
}

std::optional<onepath_dtype> standard_type(const std::string& name) {
  if (axis_named(name)) return ONEPATH_FLOAT64;
  const auto* field = std::ranges::find(field_synonyms, name, &Synonyms::name);
  return field == std::end(field_synonyms) ? std::nullopt : std::optional(field->dtype);
}

std::string ply_name(std::string name) {
  if (name.starts_with("normal_") && axis_named(name.substr(7))) return {'n', name.back()};
  std::ranges::replace_if(
      name, [](unsigned char letter) { return letter <= ' '; }, '_');
  return name;
}

bool names_coordinates(const std::vector<std::string>& names) {
  return NameList(names).has_all(axis_synonyms);
}

bool name_as_told(const Call& call, std::size_t places, std::vector<SourceColumn>& columns) {
  const auto told = call.optional_param<std::vector<std::string>>("columns");
  if (!told) return false;
  const auto is_skipped = [&](std::size_t place) {
    return place < told->size() && ((*told)[place].empty() || (*told)[place] == "-");
  };
  for (std::size_t place = places; place < told->size(); ++place) {
    if (is_skipped(place)) continue;
    codec::fail("'columns' has {} names, but the file has {} columns", told->size(), places);
  }
  std::erase_if(columns, [&](const SourceColumn& column) { return is_skipped(column.place); });
  for (SourceColumn& column : columns) {
    if (column.place < told->size()) column.name = (*told)[column.place];
  }
  return true;
}

void name_by_place(std::vector<SourceColumn>& columns) {
  if (columns.size() < 3) {
    codec::fail("the table has {} column{} of numbers, but a point needs x, y and z",
                columns.size(), columns.size() == 1 ? "" : "s");
  }
  for (std::size_t axis = 0; axis < 3; ++axis) columns[axis].name = axis_names[axis];
}

void settle_names(TableSource& source, const char* remedy) {
  std::vector<SourceColumn>& columns = source.columns;
  if (columns.size() > limits::columns.value())
    codec::fail("points need a row each, and the table has {}", limits::columns.refusal());
  std::vector<std::string> names;
  std::ranges::transform(columns, std::back_inserter(names), &SourceColumn::name);
  const NameList list(names);
  const auto rename = [&](std::span<const Synonyms> all) {
    for (const Synonyms& synonyms : all) {
      if (const auto place = list.find(synonyms)) columns[*place].name = synonyms.name;
    }
  };
  for (const Synonyms& axis : axis_synonyms) {
    const auto place = list.find(axis);
    if (place && columns[*place].width == 1) continue;
    codec::fail("no column of numbers is named {}; the names are {}{}", axis.name,
                codec::listed(names), remedy);
  }
  source.degrees = key_of(names[*list.find(axis_synonyms[1])]).starts_with("lat");
  rename(axis_synonyms);
  rename(field_synonyms);
  if (list.has_all(colour_letters) && !list.find({"red", "red"})) rename(colour_letters);
  make_unique_names(columns);
  std::ranges::stable_sort(columns, {}, [](const SourceColumn& column) {
    return axis_named(column.name).value_or(axis_names.size());
  });
}

}  // namespace onepath::points

#include "operators/polygons.hpp"

#include <nlohmann/json.hpp>

#include "operators/attributes.hpp"
#include "operators/cloud.hpp"
#include "operators/wkt.hpp"

namespace onepath::selection {
namespace {

using nlohmann::json;

const json::array_t& list_in(const json& value, const char* items) {
  if (!value.is_array()) throw Error(std::string("'polygon' lacks a list of ") + items);
  return value.get_ref<const json::array_t&>();
}

const json& member_of(const json& object, const char* name) {
  if (!object.contains(name)) throw Error(std::string("'polygon' lacks GeoJSON's '") + name + "'");
  return object[name];
}

std::pair<double, double> vertex_of(const json& position) {
  if (!position.is_array() || position.size() < 2 || !position[0].is_number() ||
      !position[1].is_number()) {
    throw Error("each vertex of 'polygon' must be [x, y]; for holes, use WKT or GeoJSON");
  }
  return {position[0].get<double>(), position[1].get<double>()};
}

void add_ring(const json& ring, std::uint64_t polygon, std::vector<Edge>& edges) {
  const std::size_t before = edges.size();
  for (std::size_t i = 0; i < list_in(ring, "vertices").size(); ++i) {
    auto from = vertex_of(ring[i]);
    auto to = vertex_of(ring[(i + 1) % ring.size()]);
    if (from.second > to.second) std::swap(from, to);
    if (from != to) edges.push_back({from.first, from.second, to.first, to.second, polygon});
  }
  if (edges.size() < before + 3) throw Error("each ring of 'polygon' needs at least 3 vertices");
}

void add_polygon(const json& rings, std::vector<Edge>& edges) {
  const std::uint64_t polygon = edges.size();
  for (const json& ring : list_in(rings, "rings")) add_ring(ring, polygon, edges);
}

void add_geojson(const json& object, std::vector<Edge>& edges) {
  const json& type = member_of(object, "type");
  if (type == "Polygon") {
    add_polygon(member_of(object, "coordinates"), edges);
  } else if (type == "MultiPolygon") {
    for (const json& rings : list_in(member_of(object, "coordinates"), "polygons"))
      add_polygon(rings, edges);
  } else if (type == "Feature") {
    add_geojson(member_of(object, "geometry"), edges);
  } else if (type == "FeatureCollection") {
    for (const json& feature : list_in(member_of(object, "features"), "features"))
      add_geojson(feature, edges);
  } else {
    throw Error("'polygon' must be a Polygon or a MultiPolygon, not " + type.dump());
  }
}

json geometry_of_text(const std::string& text) {
  const std::size_t start = text.find_first_not_of(" \t\r\n");
  if (start == std::string::npos || text[start] != '{') return geometry_of_wkt(text);
  if (!json::accept(text)) throw Error("'polygon' is not valid GeoJSON");
  return json::parse(text);
}

std::vector<Edge> edges_of(const json& given) {
  std::vector<Edge> edges;
  if (given.is_string()) {
    add_geojson(geometry_of_text(given.get<std::string>()), edges);
  } else if (given.is_object()) {
    add_geojson(given, edges);
  } else {
    add_ring(given, 0, edges);
  }
  if (edges.empty()) throw Error("'polygon' is empty");
  return edges;
}

Box box_around(const std::vector<Edge>& edges) {
  Box box{{HUGE_VAL, HUGE_VAL, -HUGE_VAL}, {-HUGE_VAL, -HUGE_VAL, HUGE_VAL}};
  for (const Edge& edge : edges) {
    const auto [left, right] = std::minmax(edge.x0, edge.x1);
    box = joined(box, {{left, edge.y0, 0}, {right, edge.y1, 0}});
  }
  if (std::max({-box.low[0], -box.low[1], box.high[0], box.high[1]}) > 1e100) {
    throw Error("'polygon' has a coordinate beyond 1e100");
  }
  return box;
}

// A few edges a band, but fewer bands where long edges would make the lists huge.
Slices bands_for(const std::vector<Edge>& edges, const Box& box) {
  for (std::size_t count = std::clamp<std::size_t>(edges.size() / 4, 64, 4096);; count /= 2) {
    const Slices bands(box.low[1], box.high[1], count);
    std::size_t listed = 0;
    for (const Edge& edge : edges) listed += bands.of(edge.y1) - bands.of(edge.y0) + 1;
    if (listed <= 8 * edges.size() + 4096) return bands;
  }
}

void list_band_edges(Outline& outline) {
  std::vector<std::vector<std::uint32_t>> lists(outline.bands.count);
  for (std::uint32_t i = 0; i < outline.edges.size(); ++i) {
    const Edge& edge = outline.edges[i];
    for (auto band = outline.bands.of(edge.y0); band <= outline.bands.of(edge.y1); ++band)
      lists[band].push_back(i);
  }
  outline.band_starts = {0};
  for (const std::vector<std::uint32_t>& list : lists) {
    outline.band_edges.insert(outline.band_edges.end(), list.begin(), list.end());
    outline.band_starts.push_back(outline.band_edges.size());
  }
}

}  // namespace

Outline outline_of(const std::string& text) {
  Outline outline;
  outline.edges = edges_of(json::parse(text));
  outline.box = box_around(outline.edges);
  outline.columns = Slices(outline.box.low[0], outline.box.high[0], 64);
  outline.bands = bands_for(outline.edges, outline.box);
  list_band_edges(outline);
  return outline;
}

}  // namespace onepath::selection

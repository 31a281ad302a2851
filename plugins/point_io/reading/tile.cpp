#include "point_io/reading/tile.hpp"

#include "las/header.hpp"
#include "las/vlr_list.hpp"
#include "point_io/reading/coordinates.hpp"

namespace onepath::points::reading {
namespace {

// Checks less than a reader does, so that a file that is cut short still has a place, and fails
// only the jobs around it.
las::Envelope probe_envelope(const std::string& path) {
  if (!is_las_file(path)) throw Error("it is not a LAS, LAZ or COPC file");
  const las::InputFile input(path);
  las::Envelope file;
  const las::Sections sections = las::read_header(input, file);
  las::read_vlrs(input, sections, file);
  try {
    las::read_evlrs(input, sections, las::Payloads::small, file);
  } catch (const las::Error&) {
    file.evlrs.clear();
  }
  // A file that was never finished counts no points, and only a reader tells it from an empty one.
  return file.point_count == 0 ? las::Reader(path).envelope() : file;
}

// Empty if the writer plainly left it out.
Box claimed_box(const las::Envelope& file) {
  const Box box{{file.min[0], file.min[1]}, {file.max[0], file.max[1]}};
  const bool is_zero = box == Box{{0, 0}, {0, 0}};
  return is_zero || box.is_empty() || !std::isfinite(box.side(0) + box.side(1)) ? Box() : box;
}

}  // namespace

StatedCrs Tile::probe(const CrsOptions& options) {
  const las::Envelope file = probe_envelope(path);
  count = file.point_count;
  if (count == 0) return {};
  const StatedCrs stated = crs_of(file);
  const Reprojection* move = options.reprojection(stated);
  Box bounds = claimed_box(file);
  step = std::max(std::abs(file.scale[0]), std::abs(file.scale[1]));
  if (move != nullptr && !bounds.is_empty()) bounds = reprojected(bounds.widened(step), *move);
  if (move != nullptr) step = 0;
  if (bounds.is_empty()) {
    const PointSet points = decode_tile(*this, options, {}, false, codec::on_this_thread).points;
    bounds = points.measure(codec::on_this_thread).all().box(points.grid());
  }
  StatedCrs crs = options.result(stated);
  states_crs = crs.is_stated();
  claim = bounds;
  return crs;
}

std::size_t TilePoints::size_in_bytes() const {
  return points.size_in_bytes() + (file.stored ? file.stored->size_in_bytes() : 0);
}

TilePoints decode_tile(const Tile& tile, const CrsOptions& options, const ColumnNames& columns,
                       bool keeps_stored, const codec::ParallelFor& threads) {
  const las::Reader reader(tile.path);
  const las::Envelope& file = reader.envelope();
  if (file.point_count != tile.count) throw Error("the file changed while it was being read");
  std::vector<las::Field> fields = columns_of(file);
  const auto is_unwanted = [&](const las::Field& field) { return !columns.contains(field.name); };
  fields.erase(std::remove_if(fields.begin() + 3, fields.end(), is_unwanted), fields.end());

  PointSet points(fields, tile.count);
  Decoded decoded = decode(reader, points.targets(), keeps_stored, threads);
  if (const Reprojection* move = options.reprojection(crs_of(file))) {
    const RawCoordinates raw = points.coordinates();
    points.set_grid(move->apply(points.grid(), as_const(raw), raw, points.count(), threads));
  }
  return {std::move(points), std::move(decoded)};
}

}  // namespace onepath::points::reading

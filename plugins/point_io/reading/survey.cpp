#include "point_io/reading/survey.hpp"

#include <fmt/core.h>

#include "point_io/reading/seams.hpp"

namespace onepath::points::reading {
namespace {

std::string title_of(const StatedCrs& crs) {
  return crs.epsg ? fmt::format("EPSG:{}", *crs.epsg) : "'" + crs.name + "'";
}

}  // namespace

Survey::Survey(const Call& call, const CrsOptions& options) {
  for (TileFile& file : list_tile_files(call)) {
    if (file.identity) numbers_[*file.identity] = tiles_.size();
    Tile& tile = tiles_.emplace_back(Tile{std::move(file)});
    probe(tile, options);
    largest_count_ = std::max(largest_count_, tile.count);
  }
  index_grounds();
  for (std::size_t tile = 0; tile < tiles_.size(); ++tile) find_seams(tile);
  index_grounds();
}

void Survey::index_grounds() {
  std::vector<Box> grounds(tiles_.size());
  std::transform(tiles_.begin(), tiles_.end(), grounds.begin(), std::mem_fn(&Tile::ground));
  index_ = BoxIndex(grounds);
}

void Survey::find_seams(std::size_t tile) {
  const Box claim = tiles_[tile].claim;
  if (claim.is_empty()) return;
  std::vector<Box> others;
  for (const std::size_t other : lenders(surroundings_of(claim), tile))
    others.push_back(tiles_[other].claim);
  tiles_[tile].seams = seams_of(claim, others);
}

void Survey::probe(Tile& tile, const CrsOptions& options) {
  try {
    StatedCrs crs = tile.probe(options);
    if (!tile.lends || !tile.states_crs || crs_uses_.size() == 2) return;
    if (crs_uses_.empty() || !crs.is_same_as(crs_uses_[0].crs))
      crs_uses_.push_back({std::move(crs), tile.path});
  } catch (const std::runtime_error& error) {
    if (tile.lends) unplaced_.push_back(fmt::format("{} ({})", tile.path, error.what()));
  }
}

std::string Survey::warning() const {
  if (unplaced_.empty()) return {};
  return fmt::format("nothing is borrowed from {}{}, so there may be seams", unplaced_[0],
                     unplaced_.size() > 1 ? fmt::format(" and {} more", unplaced_.size() - 1) : "");
}

std::size_t Survey::number_of(const std::filesystem::path& file) const {
  const std::optional<FileIdentity> identity = identity_of(file);
  const auto found = identity ? numbers_.find(*identity) : numbers_.end();
  if (found == numbers_.end()) throw Error("the file was replaced while the batch was running");
  return found->second;
}

BoxIndex::Test Survey::lends_to(std::size_t borrower, const Box& window) const {
  return [this, borrower, window](std::size_t tile) {
    return tile != borrower && tiles_[tile].lends && tiles_[tile].box().meets(window);
  };
}

std::vector<std::size_t> Survey::lenders(const Box& window, std::size_t except) const {
  return index_.all(window, lends_to(except, window));
}

std::vector<std::size_t> Survey::borrowers(const Box& window, std::size_t except) const {
  return index_.all(window, [&](std::size_t tile) { return tile != except && tiles_[tile].job; });
}

Box Survey::reach(const Box& window, std::size_t except) const {
  Box reach = Box::everywhere();
  for (std::size_t axis = 0; axis < 2; ++axis) {
    Box before = Box::everywhere();
    Box after = Box::everywhere();
    before.max[axis] = window.min[axis];
    after.min[axis] = window.max[axis];
    if (index_.any(before, lends_to(except, before))) reach.min[axis] = window.min[axis];
    if (index_.any(after, lends_to(except, after))) reach.max[axis] = window.max[axis];
  }
  return reach;
}

void Survey::refuse_other_crs(const StatedCrs& own) const {
  if (crs_uses_.empty()) return;
  const StatedCrs& assumed = own.is_stated() ? own : crs_uses_[0].crs;
  for (const auto& [crs, path] : crs_uses_) {
    if (crs.is_same_as(assumed)) continue;
    throw Error(fmt::format(
        "the neighbour {} has another CRS: {}, not {}; reproject all tiles with \"crs\", or give "
        "\"source_crs\" if they are in the same one",
        path, title_of(crs), title_of(assumed)));
  }
}

}  // namespace onepath::points::reading

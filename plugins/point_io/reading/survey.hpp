// The tiles of a batch and their neighbours, each probed once. A tile's number is its place in the
// order of paths.
#pragma once

#include <map>

#include "point_io/reading/box_index.hpp"
#include "point_io/reading/tile.hpp"

namespace onepath::points::reading {

class Survey {
 public:
  Survey(const Call& call, const CrsOptions& options);

  std::size_t size() const { return tiles_.size(); }
  const Tile& operator[](std::size_t tile) const { return tiles_[tile]; }
  std::size_t number_of(const std::filesystem::path& file) const;
  std::uint64_t largest_count() const { return largest_count_; }

  // Tells of the neighbours whose place is unknown, which lend nothing. Empty if there is none.
  std::string warning() const;

  // The other tiles that meet the window: those that lend, and those that this run reads.
  std::vector<std::size_t> lenders(const Box& window, std::size_t except) const;
  std::vector<std::size_t> borrowers(const Box& window, std::size_t except) const;

  // The window, with those sides at infinity beyond which no other tile has points to lend.
  Box reach(const Box& window, std::size_t except) const;

  // Boxes in different CRSs cannot be compared, so it does not matter where such a tile lies.
  void refuse_other_crs(const StatedCrs& own) const;

 private:
  struct CrsUse {
    StatedCrs crs;
    std::string path;
  };

  void probe(Tile& tile, const CrsOptions& options);
  void index_grounds();
  void find_seams(std::size_t tile);
  BoxIndex::Test lends_to(std::size_t borrower, const Box& window) const;

  std::vector<Tile> tiles_;
  std::map<FileIdentity, std::size_t> numbers_;
  BoxIndex index_;
  std::vector<CrsUse> crs_uses_;       // the lenders' first CRS, and the first that differs from it
  std::vector<std::string> unplaced_;  // each with the cause
  std::uint64_t largest_count_ = 0;
};

}  // namespace onepath::points::reading

// Finds the tiles of a job on grids, such as images, that does not fit its device.
#pragma once

#include "job/demand.hpp"

namespace onepath::core {

// The cell (`row`, `column`) of a grid that is laid over each result, whatever its size.
struct Tile {
  onepath_region core_of(const Buffer& result) const;  // may be empty

  std::uint64_t row;
  std::uint64_t column;
  std::uint64_t rows;
  std::uint64_t columns;
  std::map<std::uint64_t, onepath_region> windows;  // what it needs of each storage, by identity
};

// It asks the operators, from the last to the first, what a region of their results depends on.
class Tiler {
 public:
  static bool is_for(const JobPlan& plan);  // some step allows tiles
  static bool is_for(const JobPlan& plan, Steps computes);
  static void require_all_steps(const JobPlan& plan);

  // The pass, with all the steps that it needs. If no tile of at most `bytes` holds what all of its
  // writers depend on, as when one flips the image and another does not: one such for each writer.
  static std::vector<Pass> rounds_of(const JobPlan& plan, const Pass& pass, std::size_t bytes);

  // `writers` say which of the buffers that `computes` add are results.
  Tiler(const JobPlan& whole, Steps computes, Steps writers);

  // Few tiles, of which each takes at most `bytes`. None if some reach is too wide.
  std::vector<Tile> cut(std::size_t bytes) const;

  // The steps' plans for one tile. The readers' buffers have storage of their own, and no data.
  JobPlan plan_for(const JobContext& context, const Tile& tile) const;

 private:
  Tile trace_back(Tile tile) const;
  std::vector<Tile> cut_into(std::uint64_t rows, std::uint64_t columns, std::size_t bytes) const;

  const JobPlan& whole_;
  const std::vector<std::size_t> computes_;
  const StorageList results_;
};

// The buffer that a step's plan made with that storage.
const Buffer& buffer_with(const Planned& maker, const Storage& storage);

}  // namespace onepath::core

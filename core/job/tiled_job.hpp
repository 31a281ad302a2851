// A job that is cut into tiles of its grids.
#pragma once

#include "job/cut_job.hpp"
#include "job/tiler.hpp"

namespace onepath::core {

class TiledJob : public CutJob {
 public:
  TiledJob(JobPlan& whole, Fleet& fleet, std::size_t room) : CutJob(whole, fleet, room) {}

 protected:
  std::size_t cut(Steps computes, Steps writers, std::size_t bytes) override;
  JobPlan fill(std::size_t piece, Steps computes) override;
  void join(std::size_t piece, const JobPlan& plan, std::span<const Result> results) override;

 private:
  void copy(const Buffer& from, const Buffer& to, onepath_region region) const;

  std::optional<Tiler> tiler_;
  std::vector<Tile> tiles_;
};

}  // namespace onepath::core

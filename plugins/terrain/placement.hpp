// Where a step's grid lies, and how large it may be.
#pragma once

#include "cloud.hpp"

namespace onepath::terrain {

// The parameter "origin".
class Origin {
 public:
  static Param param();

  explicit Origin(const Call& call);

  // Then the grid is PDAL's, and known only once the points are.
  bool follows_points() const { return rule_ == Rule::minimum || rule_ == Rule::first_point; }

  // For a plan, which sees no points.
  Lattice lattice(double cell) const;
  // `bounds` are those of the points that the grid is for.
  Lattice lattice(double cell, const Run& run, const Bounds& bounds) const;

 private:
  enum class Rule { snapped, given, minimum, first_point };

  Rule rule_ = Rule::snapped;
  double x_ = 0;
  double y_ = 0;
};

// The tile's own ground, once the reader has run.
std::optional<Bounds> extent_of(const Value& cloud);
// The same, or else what the file's header claims.
std::optional<Bounds> expected_extent_of(const Value& cloud);
// The area in which no point of a neighbouring tile is missing, if the cloud has borrowed any.
std::optional<Bounds> reach_of(const Value& cloud);

Param max_cells_param();
bool is_within_limit(const Call& call, const Block& block);
// `size_param` is the one that makes the cells larger.
void check_limit(const Call& call, const Block& block, const char* size_param);

}  // namespace onepath::terrain

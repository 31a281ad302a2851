// What the operators that move pixels have in common: each only says where its pixels come from.
#pragma once

#include <array>

#include "operators/parameters.hpp"

namespace onepath::image {

// Takes (x, y, 1) to (x w, y w, w). Whole numbers are the centres of pixels.
using Homography = std::array<double, 9>;

struct Geometry {
  std::int64_t width;
  std::int64_t height;
  Homography to_source;
  Interpolation interpolation = Interpolation::nearest;
  Border border{Border::Mode::edge};
};

// Gives the output the georeferencing that keeps its pixels in their places on the ground.
void move_georeferencing(const Plan& plan, const Homography& to_source);

void plan_warp(const Plan& plan, const Geometry& geometry);
void queue_warp(const Run& run, Queue& queue, const Geometry& geometry);
Region warp_source(const Call& call, const Geometry& geometry, Region region);

// For an operator that has `geometry(const Call&, const Image&)`.
template <class Operator>
struct Warping : Queued<Operator> {
  static Geometry of(const Call& call) { return Operator::geometry(call, Image(call.input())); }

  static void plan(const Plan& plan) { plan_warp(plan, of(plan)); }
  static void queue(const Run& run, Queue& queue) { queue_warp(run, queue, of(run)); }
  static Region source_region(const Call& call, std::size_t, Region region) {
    return warp_source(call, of(call), region);
  }
};

}  // namespace onepath::image

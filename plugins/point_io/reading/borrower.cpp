#include "point_io/reading/borrower.hpp"

#include <fmt/core.h>

#include <onepath/sdk/points.hpp>

namespace onepath::points::reading {

Borrower::Borrower(const Run& run, const CrsOptions& options, const Survey& survey,
                   Exchange& exchange)
    : run_(run),
      options_(options),
      survey_(survey),
      exchange_(exchange),
      tile_(survey.number_of(run.path())),
      visit_(exchange, tile_),
      threads_(run.codec_threads()) {
  for (const std::string& name : column_names(run.output())) {
    if (run.output()[name].data() != nullptr) columns_.insert(name);
  }
}

Parcel Borrower::own_points() { return *fetch(tile_, Box::everywhere(), true); }

// It first does what it can without waiting, so that jobs side by side share the work.
std::map<std::size_t, Parcel> Borrower::points_within(const Box& window) {
  std::map<std::size_t, Parcel> strips;
  const std::vector<std::size_t> lenders = survey_.lenders(window, tile_);
  for (const bool may_wait : {false, true}) {
    for (const std::size_t lender : lenders) {
      if (strips.contains(lender)) continue;
      try {
        if (auto strip = fetch(lender, window, may_wait)) strips.emplace(lender, *std::move(strip));
      } catch (const std::runtime_error& error) {
        run_.progress(0);  // a cancelled job is not the neighbour's fault
        blame(survey_[lender], error);
      }
    }
  }
  // Other jobs knew this tile only by its header, which can claim too much.
  for (auto& entry : strips) {
    PointSet& points = entry.second.content.points;
    points = points.within(window, points.measure(threads_));
  }
  return strips;
}

std::optional<Parcel> Borrower::fetch(std::size_t lender, const Box& window, bool may_wait) {
  return exchange_.fetch({tile_, lender, window, columns_, wants_stored(run_.output())},
                         run_.param<double>("buffer"), may_wait,
                         [this](const std::vector<Order>& orders) { return pack(orders); });
}

std::vector<Parcel> Borrower::pack(const std::vector<Order>& orders) {
  const auto whole = std::find_if(orders.begin(), orders.end(), std::mem_fn(&Order::is_whole));
  const bool keeps_stored = whole != orders.end() && whole->keeps_stored;
  TilePoints tile =
      decode_tile(survey_[orders.front().lender], options_, columns_, keeps_stored, threads_);
  ++files_decoded_;

  const BlockBounds measured = tile.points.measure(threads_);
  const RawBounds bounds = measured.all();
  std::vector<Parcel> parcels(orders.size());
  threads_(orders.size(), [&](std::size_t i) {
    parcels[i] = {orders[i], {}, bounds};
    if (!orders[i].is_whole())
      parcels[i].content.points = tile.points.within(orders[i].window, measured);
  });
  if (whole != orders.end()) parcels[whole - orders.begin()].content = std::move(tile);
  return parcels;
}

void blame(const Tile& neighbor, const std::runtime_error& error) {
  throw Error(fmt::format("the neighbour {}: {}", neighbor.path, error.what()));
}

}  // namespace onepath::points::reading

// Where a batch's jobs leave points for each other, so that a tile is decoded once.
//
// The first job that needs a tile decodes it, and leaves a strip for each job around it, and the
// whole for the tile's own. What waits for jobs that have not begun is limited in size. A job that
// finds nothing fit for it decodes the tile again, so no result depends on what was left.
//
// A job that decodes never waits for another, and works on its own loops. So waiting always ends.
#pragma once

#include <condition_variable>
#include <mutex>
#include <tuple>

#include "point_io/reading/survey.hpp"

namespace onepath::points::reading {

// The points of one tile that one job wants. The tiles are the same for a job's own points.
struct Order {
  bool is_whole() const { return borrower == lender; }

  std::size_t borrower;
  std::size_t lender;
  Box window;
  ColumnNames columns;
  bool keeps_stored;
};

struct Parcel {
  bool fills(const Order& wanted) const;

  Order order;
  TilePoints content;
  RawBounds bounds;  // of the whole tile
};

class Exchange {
 public:
  // Decodes a tile, and gives a parcel for each of the orders, in turn.
  using Packer = std::function<std::vector<Parcel>(const std::vector<Order>&)>;

  // While a job reads. Whatever it has not taken by the end is freed.
  class Visit {
   public:
    Visit(Exchange& exchange, std::size_t tile);
    Visit(const Visit&) = delete;
    Visit& operator=(const Visit&) = delete;
    ~Visit();

   private:
    Exchange& exchange_;
    std::size_t tile_;
  };

  Exchange(const Survey& survey, std::size_t allowance)
      : survey_(survey), allowance_(allowance), desks_(survey.size()) {}

  // While another job decodes that tile, it waits, or gives nothing unless it `may_wait`.
  std::optional<Parcel> fetch(const Order& order, double buffer, bool may_wait, const Packer& pack);

 private:
  enum class Stage { expected, reading, gone };

  struct Desk {
    Stage stage = Stage::expected;
    bool is_being_decoded = false;
    std::map<std::size_t, Parcel> parcels;  // by lender
  };

  // A parcel for an expected job: whether it is whole, the job, the borrower and the lender.
  using Held = std::tuple<bool, std::size_t, std::size_t, std::size_t>;

  std::optional<Parcel> take(const Order& order);
  std::vector<Order> orders_along_with(const Order& order, double buffer) const;
  void deliver(Parcel parcel);
  Held key_of(const Parcel& parcel) const;
  void stop_holding(const Parcel& parcel);
  Held least_useful() const;

  const Survey& survey_;
  const std::size_t allowance_;
  std::mutex mutex_;
  std::condition_variable decoded_;
  std::vector<Desk> desks_;  // by tile
  std::set<Held> held_;
  std::size_t held_bytes_ = 0;
  std::size_t latest_job_ = 0;  // that has begun
};

}  // namespace onepath::points::reading

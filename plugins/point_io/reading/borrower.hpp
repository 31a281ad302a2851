// One job's dealings with the exchange.
#pragma once

#include "point_io/reading/exchange.hpp"

namespace onepath::points::reading {

class Borrower {
 public:
  // It asks for the columns of the run's output that have data.
  Borrower(const Run& run, const CrsOptions& options, const Survey& survey, Exchange& exchange);

  std::size_t tile() const { return tile_; }
  std::size_t files_decoded() const { return files_decoded_; }

  Parcel own_points();

  // By lender: just the points within the window, if they have any or not.
  std::map<std::size_t, Parcel> points_within(const Box& window);

 private:
  std::optional<Parcel> fetch(std::size_t lender, const Box& window, bool may_wait);
  std::vector<Parcel> pack(const std::vector<Order>& orders);

  Run run_;
  const CrsOptions& options_;
  const Survey& survey_;
  Exchange& exchange_;
  std::size_t tile_;
  Exchange::Visit visit_;
  ColumnNames columns_;
  codec::ParallelFor threads_;
  std::size_t files_decoded_ = 0;
};

// Throws the error again, with that neighbour's name.
[[noreturn]] void blame(const Tile& neighbor, const std::runtime_error& error);

}  // namespace onepath::points::reading

#include "point_io/reading/exchange.hpp"

namespace onepath::points::reading {

bool Parcel::fills(const Order& wanted) const {
  return order.window.contains(wanted.window) && (order.keeps_stored || !wanted.keeps_stored) &&
         std::includes(order.columns.begin(), order.columns.end(), wanted.columns.begin(),
                       wanted.columns.end());
}

Exchange::Visit::Visit(Exchange& exchange, std::size_t tile) : exchange_(exchange), tile_(tile) {
  const std::lock_guard lock(exchange_.mutex_);
  Desk& desk = exchange_.desks_[tile_];
  for (const auto& entry : desk.parcels) exchange_.stop_holding(entry.second);
  desk.stage = Stage::reading;
  exchange_.latest_job_ = std::max(exchange_.latest_job_, exchange_.survey_[tile_].job.value_or(0));
}

Exchange::Visit::~Visit() {
  const std::lock_guard lock(exchange_.mutex_);
  exchange_.desks_[tile_].stage = Stage::gone;
  exchange_.desks_[tile_].parcels.clear();
}

std::optional<Parcel> Exchange::fetch(const Order& order, double buffer, bool may_wait,
                                      const Packer& pack) {
  std::unique_lock lock(mutex_);
  bool& is_being_decoded = desks_[order.lender].is_being_decoded;
  for (;; decoded_.wait(lock)) {
    if (std::optional<Parcel> parcel = take(order)) return parcel;
    if (!is_being_decoded) break;
    if (!may_wait) return std::nullopt;
  }
  const std::vector<Order> orders = orders_along_with(order, buffer);
  is_being_decoded = true;
  lock.unlock();

  // The others try for themselves after a failure, which may have been this job's alone.
  std::vector<Parcel> parcels;
  std::exception_ptr failure;
  try {
    parcels = pack(orders);
  } catch (...) {
    failure = std::current_exception();
  }
  lock.lock();
  is_being_decoded = false;
  decoded_.notify_all();
  if (failure) std::rethrow_exception(failure);
  for (std::size_t i = 1; i < parcels.size(); ++i) deliver(std::move(parcels[i]));
  return std::move(parcels.front());
}

std::optional<Parcel> Exchange::take(const Order& order) {
  auto found = desks_[order.borrower].parcels.extract(order.lender);
  if (!found || !found.mapped().fills(order)) return std::nullopt;
  return std::move(found.mapped());
}

// The other jobs run the same pipeline, so they will most likely want the same columns.
std::vector<Order> Exchange::orders_along_with(const Order& order, double buffer) const {
  std::vector<Order> orders{order};
  const auto add = [&](std::size_t borrower, const Box& window) {
    const Desk& desk = desks_[borrower];
    if (borrower == order.borrower || desk.stage == Stage::gone) return;
    if (desk.parcels.contains(order.lender)) return;
    orders.push_back({borrower, order.lender, window, order.columns, order.keeps_stored});
  };
  const Tile& tile = survey_[order.lender];
  if (tile.job) add(order.lender, Box::everywhere());
  if (!tile.lends) return orders;
  for (const std::size_t borrower : survey_.borrowers(tile.box().widened(buffer), order.lender))
    add(borrower, survey_[borrower].ground().widened(buffer));
  return orders;
}

void Exchange::deliver(Parcel parcel) {
  Desk& desk = desks_[parcel.order.borrower];
  if (desk.stage == Stage::gone) return;
  const std::size_t lender = parcel.order.lender;
  const Parcel& left = desk.parcels.emplace(lender, std::move(parcel)).first->second;
  if (desk.stage == Stage::reading) return;
  held_.insert(key_of(left));
  held_bytes_ += left.content.size_in_bytes();
  while (held_bytes_ > allowance_) {
    const auto [is_whole, job, to, from] = least_useful();
    stop_holding(desks_[to].parcels.at(from));
    desks_[to].parcels.erase(from);
  }
}

Exchange::Held Exchange::key_of(const Parcel& parcel) const {
  const Order& order = parcel.order;
  return {order.is_whole(), *survey_[order.borrower].job, order.borrower, order.lender};
}

void Exchange::stop_holding(const Parcel& parcel) {
  if (held_.erase(key_of(parcel)) > 0) held_bytes_ -= parcel.content.size_in_bytes();
}

// Jobs begin in order, so one that was passed over has most likely failed in its plan. Otherwise a
// whole tile goes before a strip, which saves as much work in less memory, and the latest job's
// first.
Exchange::Held Exchange::least_useful() const {
  for (const auto first : {held_.lower_bound({true, 0, 0, 0}), held_.begin()}) {
    if (first != held_.end() && std::get<1>(*first) < latest_job_) return *first;
  }
  return *held_.rbegin();
}

}  // namespace onepath::points::reading

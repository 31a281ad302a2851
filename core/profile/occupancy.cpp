#include "profile/occupancy.hpp"

#include <algorithm>

namespace onepath::core {

void Cover::add(double start, double end) {
  constexpr std::size_t most_apart = 4096;
  start = std::max(start, forgotten_until_);
  if (end <= start) return;
  auto touched = ends_.upper_bound(start);
  if (touched != ends_.begin() && std::prev(touched)->second >= start) --touched;
  for (; touched != ends_.end() && touched->first <= end; touched = ends_.erase(touched)) {
    length_ -= touched->second - touched->first;
    start = std::min(start, touched->first);
    end = std::max(end, touched->second);
  }
  ends_.emplace_hint(touched, start, end);
  length_ += end - start;
  if (ends_.size() > most_apart) forgotten_until_ = ends_.extract(ends_.begin()).mapped();
}

void Occupancy::add(int device, bool is_kernel, double start_ms, double end_ms) {
  Covers& covers = devices_[device];
  covers.anything.add(start_ms, end_ms);
  if (is_kernel) covers.kernels.add(start_ms, end_ms);
  first_ms_ = std::min(first_ms_, start_ms);
  last_ms_ = std::max(last_ms_, end_ms);
}

Occupancy::Times Occupancy::times() const {
  Times times;
  for (const auto& [device, covers] : devices_) {
    times.span_ms += last_ms_ - first_ms_;
    times.kernels_ms += covers.kernels.length();
    times.copies_alone_ms += std::max(0.0, covers.anything.length() - covers.kernels.length());
  }
  return times;
}

}  // namespace onepath::core

// Turns counts into probabilities, at ever longer intervals.
#include "las/coding/model.hpp"

#include <algorithm>
#include <bit>

namespace onepath::las {

[[gnu::noinline]] void Model::refresh(bool to_decode) {
  if (cells_.empty()) {
    cells_.assign(size_ + 1, {.start = certain, .count = 1});
    total_ = size_;
    period_ = (size_ + 6) / 2;
  } else {
    total_ += period_;
    period_ = std::min(period_ * 5 / 4, 8 * (size_ + 6));
  }
  countdown_ = period_ - 1;

  if (total_ > certain) {
    total_ = 0;
    for (std::uint32_t symbol = 0; symbol < size_; ++symbol) {
      std::uint16_t& count = cells_[symbol].count;
      count -= count / 2;
      total_ += count;
    }
  }
  const std::uint32_t scale = (1U << 31) / total_;
  std::uint32_t below = 0;
  for (std::uint32_t symbol = 0; symbol < size_; ++symbol) {
    cells_[symbol].start = static_cast<std::uint16_t>(scale * below >> (31 - precision));
    below += cells_[symbol].count;
  }
  if (to_decode) build_index();
}

std::size_t Model::prepare_run(std::size_t most) {
  prepare(false);
  const std::size_t more = std::min<std::size_t>(countdown_, most - 1);
  countdown_ -= more;
  return more + 1;
}

void Model::add_counts(const std::uint32_t* counts) {
  for (std::uint32_t symbol = 0; symbol < size_; ++symbol) cells_[symbol].count += counts[symbol];
}

// Each symbol marks the first step at or after its start, and the marks then spread upwards.
void Model::build_index() {
  const std::uint32_t steps = std::clamp(2 * std::bit_ceil(size_), 64U, 512U);
  index_shift_ = precision - std::countr_zero(steps);
  index_.assign(steps + 1, 0);
  for (std::uint32_t symbol = 1; symbol < size_; ++symbol) {
    index_[((cells_[symbol].start - 1U) >> index_shift_) + 1] = static_cast<std::uint16_t>(symbol);
  }
  std::uint16_t highest = 0;
  for (std::uint16_t& symbol : index_) symbol = highest = std::max(highest, symbol);
}

[[gnu::noinline]] void BitModel::refresh() {
  total_ += period_;
  if (total_ > 1U << precision) {
    zeros_ -= zeros_ / 2;
    total_ = std::max(total_ - total_ / 2, zeros_ + 1);
  }
  chance_ = (1U << 31) / total_ * zeros_ >> (31 - precision);
  countdown_ = period_ = std::min(period_ * 5 / 4, 64U);
}

}  // namespace onepath::las

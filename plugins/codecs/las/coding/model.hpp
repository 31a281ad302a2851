// What LAZ's arithmetic coder has learnt of a stream. When and how it learns is part of the format.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace onepath::las {

// The piece of the coder's interval that stands for a symbol.
struct Share {
  std::uint32_t start, length;
};

// The frequencies of the symbols below `size`. It takes no memory until it is used, and most of a
// chunk's models never are.
class Model {
 public:
  static constexpr std::uint32_t precision = 15;  // bits of a probability
  static constexpr std::uint32_t certain = 1U << precision;

  explicit Model(std::uint32_t size) : size_(size) {}

  // Comes before each symbol.
  [[gnu::always_inline]] void prepare(bool to_decode) {
    if (countdown_-- == 0) [[unlikely]]
      refresh(to_decode);
  }

  // The symbol whose share holds `point`, which is below `certain`.
  [[gnu::always_inline]] std::uint32_t find(std::uint32_t point) const {
    std::uint32_t symbol = index_[point >> index_shift_];
    while (cells_[symbol + 1].start <= point) ++symbol;
    return symbol;
  }

  // Counts the symbol. The last one also gets what rounding leaves of the interval.
  [[gnu::always_inline]] Share take(std::uint32_t symbol, std::uint32_t length) {
    const std::uint32_t start = cells_[symbol].start;
    const std::uint32_t end = cells_[symbol + 1].start;
    const std::uint32_t unit = length >> precision;
    ++cells_[symbol].count;
    return {start * unit, (end - start) * unit + (length & (end - 1) * (end >> precision))};
  }

  // For a coder that takes a run of symbols at a time: how many, up to `most`, leave the shares as
  // they are. It must then add how often each came.
  std::size_t prepare_run(std::size_t most);
  std::uint32_t start_of(std::uint32_t symbol) const { return cells_[symbol].start; }
  void add_counts(const std::uint32_t* counts);

 private:
  struct Cell {
    std::uint16_t start, count;
  };

  void refresh(bool to_decode);
  void build_index();

  std::uint32_t size_;
  std::uint32_t countdown_ = 0;
  std::uint32_t period_ = 0;
  std::uint32_t total_ = 0;
  std::uint32_t index_shift_ = 0;
  std::vector<Cell> cells_;           // and one more, which starts at `certain`
  std::vector<std::uint16_t> index_;  // the symbol at each of some equal steps up to `certain`
};

using Models = std::vector<Model>;

class BitModel {
 public:
  // The length of the share of a 0, which comes first.
  std::uint32_t split(std::uint32_t length) const { return chance_ * (length >> precision); }

  Share take(std::uint32_t bit, std::uint32_t length) {
    const std::uint32_t middle = split(length);
    zeros_ += 1 - bit;
    if (--countdown_ == 0) refresh();
    return bit == 0 ? Share{0, middle} : Share{middle, length - middle};
  }

 private:
  static constexpr std::uint32_t precision = 13;

  void refresh();

  std::uint32_t chance_ = 1U << (precision - 1);
  std::uint32_t zeros_ = 1;
  std::uint32_t total_ = 2;
  std::uint32_t period_ = 4;
  std::uint32_t countdown_ = period_;
};

}  // namespace onepath::las

// Added columns are most of a LAZ file, and each of their bytes is a layer: its differences from
// row to row, coded with one model. That model changes only after a fixed number of symbols, so the
// run up to there needs a table and no branch. A symbol must wait for the one before it, for about
// twice as long as its instructions take, so two layers go side by side. The arithmetic is the
// Encoder's own, and so are the bytes.
#include "las/coding/byte_layers.hpp"

#include <array>
#include <memory>

#include "las/coding/bit_instructions.hpp"
#include "las/coding/encoder.hpp"

namespace onepath::las {
namespace {

constexpr std::uint32_t byte_symbols = 256;

struct ByteLayer {
  const std::uint8_t* symbols;
  Bytes* stream;
};

// A model as it stands during one run.
struct RunTable {
  void load(const Model& model) {
    for (std::uint32_t symbol = 0; symbol < byte_symbols; ++symbol) {
      starts[symbol] = model.start_of(symbol);
      widths[symbol] = model.start_of(symbol + 1) - starts[symbol];
    }
    rests.back() = Model::certain - 1;
    counts.fill(0);
  }

  [[gnu::always_inline]] Share take(std::size_t symbol, std::uint32_t length) {
    const std::uint32_t unit = length >> Model::precision;
    ++counts[symbol];
    return {starts[symbol] * unit, widths[symbol] * unit + (length & rests[symbol])};
  }

  using Column = std::array<std::uint32_t, byte_symbols>;
  Column starts, widths, counts;
  Column rests{};  // the last symbol also gets what rounding leaves
};

// The symbols of each layer are `stride` bytes apart.
template <std::size_t lanes>
void encode_side_by_side(const ByteLayer* layers, std::size_t count, std::size_t stride) {
  const std::size_t room = Interval::most_bytes(count);
  const auto buffers = std::make_unique_for_overwrite<std::byte[]>(lanes * room);
  Models models(lanes, Model(byte_symbols));
  std::array<RunTable, lanes> tables;
  std::array<Interval, lanes> intervals;
  for (std::size_t lane = 0; lane < lanes; ++lane) intervals[lane].at = &buffers[lane * room];

  for (std::size_t done = 0, run = 0; done < count; done += run) {
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      run = models[lane].prepare_run(count - done);
      tables[lane].load(models[lane]);
    }
    const std::uint8_t* first = layers[0].symbols;
    const std::uint8_t* last = layers[lanes - 1].symbols;
    Interval one = intervals.front();
    Interval other = intervals.back();
    for (std::size_t at = done * stride, end = (done + run) * stride; at != end; at += stride) {
      one.narrow(tables.front().take(first[at], one.length));
      if constexpr (lanes == 2) other.narrow(tables.back().take(last[at], other.length));
    }
    intervals.back() = other;
    intervals.front() = one;
    for (std::size_t lane = 0; lane < lanes; ++lane)
      models[lane].add_counts(tables[lane].counts.data());
  }
  for (std::size_t lane = 0; lane < lanes; ++lane)
    *layers[lane].stream = intervals[lane].finish(&buffers[lane * room]);
}

}  // namespace

std::vector<Bytes> encode_byte_layers(Strided values, std::size_t size) {
  std::vector<Bytes> streams(size);
  const std::size_t count = values.rows - 1;
  const auto differences = std::make_unique_for_overwrite<std::uint8_t[]>(values.rows * size);
  std::uint8_t* symbols = differences.get();
  copy_strided(values.data, values.stride, reinterpret_cast<std::byte*>(symbols), size, size,
               values.rows);
  for (std::size_t at = 0; at < count * size; ++at) symbols[at] = symbols[at + size] - symbols[at];

  std::vector<ByteLayer> layers;
  for (std::size_t byte = 0; byte < size; ++byte) {
    if (!values.from(byte).is_constant(1)) layers.push_back({symbols + byte, &streams[byte]});
  }
  with_bit_instructions([&] {
    for (std::size_t i = 0; i + 1 < layers.size(); i += 2)
      encode_side_by_side<2>(&layers[i], count, size);
    if (layers.size() % 2 == 1) encode_side_by_side<1>(&layers.back(), count, size);
  });
  return streams;
}

}  // namespace onepath::las

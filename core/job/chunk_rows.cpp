#include "job/chunk_rows.hpp"

#include <bit>
#include <cstring>
#include <onepath/sdk/dtype.hpp>

#include "errors.hpp"

namespace onepath::core {
namespace {

// Calls `body` with `bytes`, as a constant for the usual sizes, so that memcpy becomes one move.
template <class Body>
void with_size(std::size_t bytes, Body body) {
  switch (bytes) {
    case 1: return body(std::integral_constant<std::size_t, 1>());
    case 2: return body(std::integral_constant<std::size_t, 2>());
    case 4: return body(std::integral_constant<std::size_t, 4>());
    case 8: return body(std::integral_constant<std::size_t, 8>());
    default: return body(bytes);
  }
}

// Where each element of a row lies, from the row's first.
std::vector<std::int64_t> element_offsets(const Buffer& buffer) {
  std::vector<std::int64_t> offsets{0};
  for (std::size_t axis = 1; axis < buffer.shape.size(); ++axis) {
    std::vector<std::int64_t> wider;
    for (const std::int64_t offset : offsets) {
      for (std::int64_t i = 0; i < buffer.shape[axis]; ++i) {
        wider.push_back(offset + i * buffer.strides[axis]);
      }
    }
    offsets = std::move(wider);
  }
  return offsets;
}

}  // namespace

// Bitmaps of the table sort the rows.
ChunkRows::ChunkRows(const JobContext& context, const Cutter& cutter, const Chunk& chunk,
                     std::uint64_t table_rows)
    : context_(context) {
  context.runtime.crew().run(context.log.rank(), [&] {
    std::vector<std::uint64_t> in_chunk(table_rows / 64 + 1);
    std::vector<std::uint64_t> in_core(in_chunk.size());
    const auto mark = [&](std::vector<std::uint64_t>& bits, std::uint64_t begin,
                          std::uint64_t end) {
      for (std::uint64_t place = begin; place < end; ++place) {
        const std::uint64_t row = cutter.row_at(place);
        bits.at(row / 64) |= std::uint64_t{1} << row % 64;
      }
    };
    mark(in_core, chunk.core.begin, chunk.core.end);
    for (const onepath_range range : chunk.places.all()) {
      mark(in_chunk, range.begin, std::min(range.end, chunk.core.begin));
      mark(in_chunk, std::max(range.begin, chunk.core.end), range.end);
    }
    rows_.reserve(chunk.places.count());
    core_.reserve(chunk.core.end - chunk.core.begin);
    for (std::size_t word = 0; word < in_chunk.size(); ++word) {
      for (std::uint64_t bits = in_chunk[word] | in_core[word]; bits != 0; bits &= bits - 1) {
        const int bit = std::countr_zero(bits);
        if ((in_core[word] >> bit & 1) != 0) core_.push_back(rows_.size());
        rows_.push_back(word * 64 + bit);
      }
    }
  });
  if (rows_.size() != chunk.places.count() || rows_.back() >= table_rows) {
    throw Error("an operator's order of rows does not have each row once");
  }
}

template <class Body>
void ChunkRows::for_each(std::size_t count, Body body) const {
  constexpr std::size_t block = 1 << 15;
  context_.runtime.crew().parallel_for(
      context_.log.rank(), (count + block - 1) / block, [&](std::size_t number) {
        const Body local = body;  // its captures stay in registers, whatever it stores to
        const std::size_t end = std::min(count, (number + 1) * block);
        for (std::size_t i = number * block; i < end; ++i) local(i);
      });
}

void ChunkRows::gather(const Buffer& whole, void* piece) const {
  const std::vector<std::int64_t> offsets = element_offsets(whole);
  const auto* from = static_cast<const std::byte*>(whole.storage->host.get()) + whole.offset;
  with_size(size_of(whole.dtype), [&](auto size) {
    for_each(rows_.size(), [from, size, to = static_cast<std::byte*>(piece), rows = rows_.data(),
                            stride = whole.strides[0], within = std::span(offsets)](std::size_t i) {
      const std::byte* row = from + static_cast<std::int64_t>(rows[i]) * stride;
      for (std::size_t j = 0; j < within.size(); ++j) {
        std::memcpy(to + (i * within.size() + j) * size, row + within[j], size);
      }
    });
  });
}

void ChunkRows::scatter(const void* piece, void* whole, std::size_t row_bytes) const {
  with_size(row_bytes, [&](auto size) {
    for_each(core_.size(), [size, from = static_cast<const std::byte*>(piece),
                            to = static_cast<std::byte*>(whole), rows = rows_.data(),
                            core = core_.data()](std::size_t i) {
      std::memcpy(to + rows[core[i]] * size, from + core[i] * size, size);
    });
  });
}

}  // namespace onepath::core

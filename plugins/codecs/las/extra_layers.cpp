// Turns extra bytes into differences, codes them, and splices them into the chunk.
#include "las/extra_layers.hpp"

#include <algorithm>
#include <utility>

#include "las/layers.hpp"
#include "las/point_format.hpp"

namespace onepath::las {
namespace {

std::uint8_t scanner_channel(const std::byte* record) {
  return load<std::uint8_t>(record + 15) >> 4 & 3;
}

}  // namespace

ExtraLayers::ExtraLayers(const Envelope& envelope, std::size_t rows)
    : record_length_(envelope.record_length),
      standard_length_(PointFormat::of(envelope.point_format).size),
      layers_(record_length_ - standard_length_),
      standard_head_size_(layered_head_size(envelope) - layers_ * (1 + sizeof(std::uint32_t))),
      rows_(rows),
      values_(layers_ * rows) {}

void ExtraLayers::add(std::span<const std::byte> records) {
  const auto first = static_cast<std::uint32_t>(contexts_.size());
  const std::size_t rows = records.size() / record_length_;
  for (std::uint32_t row = 0; row < rows; ++row) {
    predict(first + row, scanner_channel(&records[row * record_length_]));
  }
  Field byte{.offset = standard_length_};
  for (std::size_t layer = 0; layer < layers_; ++layer, ++byte.offset) {
    extract(byte, records.data(), record_length_, rows, &values_[layer * rows_ + first]);
  }
}

// Version 3 of the format fixed two oddities in place. The context is the scanner channel only on
// a row where that changes, and otherwise 0. And a row is coded against, and replaces, what the
// previous row's context remembers, unless its own context is new.
void ExtraLayers::predict(std::uint32_t row, std::uint8_t channel) {
  const std::uint8_t context = std::exchange(channel_, channel) != channel ? channel : 0;
  const std::uint8_t previous = contexts_.empty() ? context : contexts_.back();
  predictors_.push_back(remembered_[previous].value_or(row));
  remembered_[remembered_[context] ? previous : context] = row;
  contexts_.push_back(context);
}

// The first row is stored as it is, and a layer that never changes is left empty.
Bytes ExtraLayers::encode_layer(std::size_t layer) const {
  const std::uint8_t* values = &values_[layer * rows_];
  std::vector<std::uint8_t> differences(rows_ - 1);
  std::transform(values + 1, values + rows_, predictors_.begin() + 1, differences.begin(),
                 [values](std::uint8_t value, std::uint32_t row) { return value - values[row]; });
  if (std::all_of(differences.begin(), differences.end(), [](std::uint8_t d) { return d == 0; })) {
    return {};
  }
  return code_bytes(differences, std::span(contexts_).subspan(1));
}

Bytes ExtraLayers::complete(std::span<const std::byte> chunk) const {
  std::vector<Bytes> coded(layers_);
  std::size_t size = chunk.size();
  for (std::size_t layer = 0; layer < layers_; ++layer) {
    coded[layer] = encode_layer(layer);
    size += 1 + sizeof(std::uint32_t) + coded[layer].size();
  }

  Bytes whole;
  whole.reserve(size);
  Packer pack(whole);
  pack.append(chunk.first(standard_length_));
  for (std::size_t layer = 0; layer < layers_; ++layer) pack(values_[layer * rows_]);
  pack.append(chunk.first(standard_head_size_).subspan(standard_length_));
  for (const Bytes& layer : coded) pack(static_cast<std::uint32_t>(layer.size()));
  pack.append(chunk.subspan(standard_head_size_));
  for (const Bytes& layer : coded) pack.append(layer);
  return whole;
}

}  // namespace onepath::las

// Codes any one layer of a chunk but its first.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "las/bytes.hpp"
#include "las/context.hpp"
#include "las/layers.hpp"
#include "las/strided.hpp"

namespace onepath::las {

// Notes in the contexts where a layer's values change, if it is one that skips the others.
void mark_changes(const Layer& layer, Strided values, std::span<Context> contexts);

// `values` start at the layer's own bytes, and their first row is in the chunk's head.
class LayerCoder {
 public:
  // `version` is that of the LAZ items, 3 or 4.
  explicit LayerCoder(std::span<const Context> contexts, int version = 3)
      : contexts_(contexts), version_(version) {}

  Bytes encode(const Layer& layer, Strided values);
  std::vector<Bytes> encode_extra(Strided values, std::size_t size);  // a layer for each byte
  void decode(const Layer& layer, ByteView stream, Strided values);

  // For the layers after the GPS time: what a row is coded with, and against.
  struct Link {
    std::uint32_t model;
    std::uint32_t earlier_row;
  };

 private:
  template <class Coder>
  Coder code(Layer::Kind kind, Coder coder, Strided values);

  std::span<const Link> links();

  std::span<const Context> contexts_;
  int version_;
  std::vector<Link> links_;
};

}  // namespace onepath::las

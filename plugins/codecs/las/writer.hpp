// Writes LAS and LAZ files.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>

#include "las/coded_fields.hpp"
#include "las/envelope.hpp"
#include "las/error.hpp"
#include "las/fields.hpp"
#include "las/file.hpp"

namespace onepath::las {

// One dense, raw value a point.
struct Column {
  std::string name;
  Type type;
  const void* data;
  double scale = 1;  // these are for extra bytes: value = raw * scale + bias
  double bias = 0;
};

// Writes `count` records, laid out as `envelope` says (null means all zero), with `columns` laid
// over them. A column named as a standard field overwrites it and must have its type. One named as
// an extra field replaces it. The others become new extra bytes, in order.
//
// `coded` is what Reader::read gave along with `records`, if anything. It saves encoding the
// standard fields again, unless a column overwrites one.
//
// A failure can leave a partial file, which has no LAS signature.
void write(const std::filesystem::path& path, bool compressed, const Envelope& envelope,
           const std::byte* records, std::uint64_t count, std::span<const Column> columns,
           const ParallelFor& parallel_for, std::span<const Bytes> coded = {});

}  // namespace onepath::las

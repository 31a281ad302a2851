// Codes the body of a LAZ chunk table.
#pragma once

#include <cstdint>
#include <span>

#include "las/bytes.hpp"

namespace onepath::las {

struct TableEntry {
  std::uint32_t rows = 0;  // in the table only if chunks vary
  std::uint32_t size = 0;  // bytes
};

Bytes encode_entries(std::span<const TableEntry> entries, bool variable);
void decode_entries(ByteView stream, bool variable, std::span<TableEntry> entries);

}  // namespace onepath::las

// LAZ's adaptive arithmetic coder, for a whole stream of byte symbols at once.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "las/bytes.hpp"

namespace onepath::las {

constexpr std::size_t context_count = 4;

// Codes symbols[i] with the model that contexts[i] picks.
Bytes code_bytes(std::span<const std::uint8_t> symbols, std::span<const std::uint8_t> contexts);

}  // namespace onepath::las

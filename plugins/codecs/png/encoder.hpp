// A PNG encoder that favours speed over size.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace onepath::png {

// `pixels` holds dense rows, top first, of grey, grey and alpha, RGB or RGBA (1 to 4 channels).
// Throws std::invalid_argument if the image is empty or the sizes disagree.
std::vector<std::byte> encode(std::span<const std::uint8_t> pixels, std::uint32_t width,
                              std::uint32_t height, int channels);

}  // namespace onepath::png

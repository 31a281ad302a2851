// Sizes as users write them.
#pragma once

#include <cctype>
#include <charconv>
#include <cmath>
#include <optional>
#include <string>
#include <string_view>

namespace onepath {

// "4096", "256M", "1.5G", "2GiB": units are powers of 1024. Empty if `text` is no such size.
inline std::optional<std::size_t> parse_byte_size(std::string_view text) {
  double size = 0;
  const auto parsed = std::from_chars(text.data(), text.data() + text.size(), size);
  if (parsed.ec != std::errc()) return std::nullopt;
  std::string unit(text.substr(parsed.ptr - text.data()));
  for (char& letter : unit) letter = static_cast<char>(std::toupper(letter & 0xff));
  if (const auto power = std::string_view("KMGT").find(unit[0]); power != std::string_view::npos) {
    size = std::ldexp(size, 10 * static_cast<int>(power + 1));
    unit.erase(0, unit.ends_with("IB") ? 2 : 1);
  }
  if (!(unit.empty() || unit == "B") || !(size >= 1 && size < 0x1p63)) return std::nullopt;
  return static_cast<std::size_t>(size);
}

}  // namespace onepath

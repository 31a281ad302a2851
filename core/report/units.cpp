#include "report/units.hpp"

#include <cmath>

namespace onepath::core {
namespace {

// Three digits, for a number below 1000.
std::string with_unit(double number, const char* unit) {
  const int decimals = number == 0 ? 0 : int{number < 99.95} + int{number < 9.995};
  return fmt::format("{:.{}f} {}", number, decimals, unit);
}

}  // namespace

std::string time_in_words(double ms) {
  if (ms < 999.5) return with_unit(ms, "ms");
  if (ms < 59950) return with_unit(ms / 1000, "s");
  const auto seconds = std::llround(std::min(ms, 1e18) / 1000);
  if (seconds < 3600) return fmt::format("{} min {:02} s", seconds / 60, seconds % 60);
  return fmt::format("{} h {:02} min", seconds / 3600, seconds / 60 % 60);
}

std::string size_in_words(double mb) {
  if (mb * 1024 < 1) return fmt::format("{:.0f} B", mb * bytes_per_megabyte);
  if (mb < 1) return with_unit(mb * 1024, "kB");
  return mb < 1024 ? with_unit(mb, "MB") : with_unit(mb / 1024, "GB");
}

std::string grouped(std::uint64_t number) {
  if (number < 1000) return std::to_string(number);
  return fmt::format("{},{:03}", grouped(number / 1000), number % 1000);
}

std::string counted(std::uint64_t number, std::string_view noun) {
  return fmt::format("{} {}{}", grouped(number), noun, number == 1 ? "" : "s");
}

}  // namespace onepath::core

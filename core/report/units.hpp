// Figures from figures, and figures in words.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "values/megabytes.hpp"

namespace onepath::core {

// These are 0 where they would divide by 0.
inline double ratio(double part, double whole) { return whole > 0 ? part / whole : 0; }
inline double percent(double part, double whole) { return 100 * ratio(part, whole); }
inline double gbps_of(double mb, double ms) { return ratio(mb * bytes_per_megabyte / 1e6, ms); }
inline double ms_at(double mb, double gbps) { return ratio(mb * bytes_per_megabyte / 1e6, gbps); }

std::string time_in_words(double ms);       // "0.25 ms", "12.5 s", "3 min 20 s", "2 h 05 min"
std::string size_in_words(double mb);       // "16 B", "4.0 kB", "12.3 MB", "2.50 GB"
std::string grouped(std::uint64_t number);  // "1,234,567"
std::string counted(std::uint64_t number, std::string_view noun);  // "1 job", "2 jobs"

}  // namespace onepath::core

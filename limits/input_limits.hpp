// The limits on what an input may ask for. ONEPATH_LIMITS=NAME=N,... sets others.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace onepath::limits {

struct Limit {
  // It reads the environment, so keep it out of inner loops.
  std::uint64_t value() const;
  // As in "over 100 levels of nesting; ONEPATH_LIMITS=nesting=N allows more".
  std::string refusal() const;

  std::string_view name;
  std::string_view counts;
  std::uint64_t usual;  // 0 stands for twice the machine's memory and swap
  std::uint64_t highest = std::uint64_t{1} << 60;  // parsers that recurse must fit a thread's stack
};

inline constexpr Limit nesting{"nesting", "levels of nesting", 100, 1000};
inline constexpr Limit pipeline_bytes{"pipeline_bytes", "bytes", 4 << 20};
inline constexpr Limit keys{"keys", "keys in one object", 10'000};
inline constexpr Limit combinations{"combinations", "combinations", 100'000};
inline constexpr Limit steps{"steps", "steps, counted once for each combination", 2'000'000};
inline constexpr Limit formula_tokens{"formula_tokens", "tokens", 4096, 16'384};
inline constexpr Limit header_bytes{"header_bytes", "bytes", 1 << 20};
inline constexpr Limit line_bytes{"line_bytes", "bytes", 16 << 20};
inline constexpr Limit cell_lines{"cell_lines", "lines in one cell", 1000};
inline constexpr Limit columns{"columns", "columns", 4096};
inline constexpr Limit jpeg_scans{"jpeg_scans", "scans", 500};
inline constexpr Limit job_bytes{"job_bytes", "bytes", 0};

inline constexpr std::array all{nesting,    pipeline_bytes, keys,         combinations,
                                steps,      formula_tokens, header_bytes, line_bytes,
                                cell_lines, columns,        jpeg_scans,   job_bytes};

// What is wrong with ONEPATH_LIMITS, or nothing. Limit::value passes over such entries.
std::string fault_in_environment();

}  // namespace onepath::limits

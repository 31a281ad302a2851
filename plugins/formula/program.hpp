// Typed formulas, as one straight line of instructions that runs for each element of a grid.
#pragma once

#include <string>
#include <vector>

#include "formula/operations.hpp"
#include "numeric/view.hpp"

namespace onepath::formula {

using numeric::View;
using Register = std::size_t;  // the place of the instruction that fills it

struct Instruction {
  auto operator<=>(const Instruction&) const = default;

  Op op;
  onepath_dtype type;
  std::vector<Register> operands{};
  std::uint64_t detail = 0;
};

struct Source {
  static constexpr std::size_t no_buffer = SIZE_MAX;  // of a coordinate

  bool operator==(const Source&) const = default;

  std::size_t buffer;  // a number of the caller's choice, since a plan knows no addresses
  View view;
};

// The values are converted to the view's type.
struct Sink {
  View view;                    // dense
  std::vector<Register> parts;  // two for a complex type
};

// The program fails with the first check whose register is true for any element.
struct Check {
  Register is_violated;
  std::string message;
};

struct Program {
  std::size_t size() const { return sinks.at(0).view.size(); }
  std::vector<View> coalesced_views() const;  // of the sources, and then of the sinks

  // Rough times, for the choice of a path.
  double cpu_seconds() const;
  double cuda_seconds() const;

  std::vector<Instruction> instructions;
  std::vector<Source> sources;  // of the sinks' shape
  std::vector<Sink> sinks;
  std::vector<Check> checks;
};

// What holds the elements of that type, or their parts, while a program runs.
constexpr onepath_dtype register_type(onepath_dtype dtype) {
  if (numeric::is_inexact(dtype)) return numeric::part_of(numeric::working_type(dtype));
  return dtype == ONEPATH_BOOL8 ? dtype : ONEPATH_INT64;
}

}  // namespace onepath::formula

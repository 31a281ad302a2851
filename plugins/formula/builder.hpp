// Writes a program an instruction at a time. Constants are folded, and nothing is computed twice.
#pragma once

#include <functional>
#include <map>

#include "formula/program.hpp"

namespace onepath::formula {

class Builder;

// A register, with operators that add instructions. Both sides have one type.
struct Wire {
  const Instruction& instruction() const;
  onepath_dtype type() const { return instruction().type; }
  bool is_real() const { return numeric::holds_reals(type()); }

  template <class T>
  std::optional<T> constant() const {
    if (instruction().op != Op::constant) return std::nullopt;
    const std::uint64_t bytes = instruction().detail;
    return numeric::with_dtype(type(), [bytes](auto value) {
      __builtin_memcpy(&value, &bytes, std::min(sizeof value, sizeof bytes));
      return numeric::convert<T>(value);
    });
  }

  Wire like(double value) const;  // a constant of this one's type
  Wire as(onepath_dtype other) const;

  Builder* builder;
  Register id;
};

class Builder {
 public:
  Builder() = default;
  Builder(const Builder&) = delete;
  Builder& operator=(const Builder&) = delete;

  const std::vector<Instruction>& instructions() const { return instructions_; }
  const std::vector<Source>& sources() const { return sources_; }

  // Equal constants stay apart, so that the program's form does not depend on their values.
  template <class T>
  Wire constant(T value) {
    std::uint64_t bytes = 0;
    __builtin_memcpy(&bytes, &value, sizeof value);
    return append({Op::constant, dtype_of<T>(), {}, bytes});
  }

  Wire emit(Instruction instruction);
  Wire fetch(Op op, Source source);

  // The same value, computed from other views of its sources.
  Wire rearranged(Wire wire, const std::function<View(const View&)>& change);

  // Only what the sinks and the checks need. The sources are broadcast to `grid`.
  Program finish(const Shape& grid, std::vector<Sink> sinks, std::vector<Check> checks = {}) const;

 private:
  Wire append(Instruction instruction);
  std::optional<std::uint64_t> folded(const Instruction& instruction) const;
  std::vector<bool> needed_by(const std::vector<Register>& roots) const;

  std::vector<Instruction> instructions_;
  std::vector<Source> sources_;
  std::map<Instruction, Register> known_;
};

Wire apply(Op op, Wire a);
Wire apply(Op op, Wire a, Wire b);
Wire choose(Wire condition, Wire a, Wire b);
Wire narrowed(Wire a, onepath_dtype dtype);  // never folded

inline Wire operator-(Wire a) { return apply(Op::negate, a); }
inline Wire operator+(Wire a, Wire b) { return apply(Op::add, a, b); }
inline Wire operator-(Wire a, Wire b) { return apply(Op::subtract, a, b); }
inline Wire operator*(Wire a, Wire b) { return apply(Op::multiply, a, b); }
inline Wire operator/(Wire a, Wire b) { return apply(Op::divide, a, b); }
inline Wire operator&(Wire a, Wire b) { return apply(Op::bit_and, a, b); }
inline Wire operator|(Wire a, Wire b) { return apply(Op::bit_or, a, b); }
inline Wire operator~(Wire a) { return apply(Op::bit_xor, a, a.like(-1)); }
inline Wire operator<(Wire a, Wire b) { return apply(Op::less, a, b); }
inline Wire operator<=(Wire a, Wire b) { return apply(Op::less_equal, a, b); }
inline Wire equals(Wire a, Wire b) { return apply(Op::equal, a, b); }
inline Wire magnitude(Wire a) { return apply(Op::absolute, a); }
inline Wire is_nan(Wire a) { return apply(Op::not_equal, a, a); }
Wire is_infinite(Wire a);
Wire is_finite(Wire a);

}  // namespace onepath::formula

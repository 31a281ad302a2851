#include "formula/builder.hpp"

#include <cstring>
#include <limits>

#include "formula/simd/loops.hpp"

namespace onepath::formula {

const Instruction& Wire::instruction() const { return builder->instructions()[id]; }

Wire Wire::like(double value) const { return builder->constant(value).as(type()); }

Wire Wire::as(onepath_dtype other) const {
  if (other == type()) return *this;
  if (other == ONEPATH_BOOL8) return apply(Op::not_equal, *this, like(0));
  return builder->emit({Op::convert, other, {id}});
}

Wire Builder::append(Instruction instruction) {
  instructions_.push_back(std::move(instruction));
  return {this, instructions_.size() - 1};
}

// By the loops that a program runs, so that a constant is what it would be as an element.
std::optional<std::uint64_t> Builder::folded(const Instruction& instruction) const {
  const auto is_constant = [this](Register id) { return instructions_[id].op == Op::constant; };
  if (instruction.operands.empty() || instruction.op == Op::narrow ||
      !std::ranges::all_of(instruction.operands, is_constant)) {
    return std::nullopt;
  }
  std::array<std::array<std::byte, loop_granule * sizeof(double)>, 4> blocks alignas(double){};
  LoopOperands operands{};
  for (std::size_t i = 0; i < instruction.operands.size(); ++i) {
    const std::uint64_t bytes = instructions_[instruction.operands[i]].detail;
    operands[i] = std::memcpy(blocks[i].data(), &bytes, sizeof bytes);
  }
  const onepath_dtype operand_type = instructions_[instruction.operands.back()].type;
  loop_for(instruction.op, operand_type, instruction.type)(operands, blocks[3].data(),
                                                           loop_granule);
  std::uint64_t bytes = 0;
  std::memcpy(&bytes, blocks[3].data(), size_of(instruction.type));
  return bytes;
}

Wire Builder::emit(Instruction instruction) {
  if (const auto bytes = folded(instruction)) {
    return append({Op::constant, instruction.type, {}, *bytes});
  }
  const auto [entry, is_new] = known_.try_emplace(instruction, instructions_.size());
  return is_new ? append(std::move(instruction)) : Wire{this, entry->second};
}

Wire Builder::fetch(Op op, Source source) {
  const onepath_dtype type = register_type(source.view.dtype);
  const auto place =
      static_cast<std::size_t>(std::ranges::find(sources_, source) - sources_.begin());
  if (place == sources_.size()) sources_.push_back(std::move(source));
  return emit({op, type, {}, place});
}

std::vector<bool> Builder::needed_by(const std::vector<Register>& roots) const {
  std::vector<bool> is_needed(instructions_.size());
  for (const Register root : roots) is_needed[root] = true;
  for (Register id = is_needed.size(); id-- > 0;) {
    if (!is_needed[id]) continue;
    for (const Register operand : instructions_[id].operands) is_needed[operand] = true;
  }
  return is_needed;
}

Wire Builder::rearranged(Wire wire, const std::function<View(const View&)>& change) {
  const std::vector<bool> is_needed = needed_by({wire.id});
  std::vector<Register> copies(wire.id + 1);
  for (Register id = 0; id <= wire.id; ++id) {
    if (!is_needed[id]) continue;
    Instruction copy = instructions_[id];
    for (Register& operand : copy.operands) operand = copies[operand];
    if (has_source(copy.op)) {
      const Source& source = sources_[copy.detail];
      copies[id] = fetch(copy.op, {source.buffer, change(source.view)}).id;
    } else {
      copies[id] = copy.op == Op::constant ? id : emit(std::move(copy)).id;
    }
  }
  return {this, copies[wire.id]};
}

Program Builder::finish(const Shape& grid, std::vector<Sink> sinks,
                        std::vector<Check> checks) const {
  std::vector<Register> roots;
  for (Sink& sink : sinks) {
    for (Register& part : sink.parts) {
      const Instruction& last = instructions_[part];
      const bool store_does_it =
          last.op == Op::narrow && last.detail == static_cast<std::uint64_t>(sink.view.dtype);
      if (store_does_it) part = last.operands[0];
      roots.push_back(part);
    }
  }
  for (const Check& check : checks) roots.push_back(check.is_violated);
  const std::vector<bool> is_needed = needed_by(roots);

  Program program{.sinks = std::move(sinks), .checks = std::move(checks)};
  std::vector<Register> places(instructions_.size());
  std::map<std::size_t, std::size_t> source_places;
  for (Register id = 0; id < instructions_.size(); ++id) {
    if (!is_needed[id]) continue;
    Instruction kept = instructions_[id];
    for (Register& operand : kept.operands) operand = places[operand];
    if (kept.op == Op::narrow && static_cast<onepath_dtype>(kept.detail) == kept.type &&
        program.instructions[kept.operands[0]].type == kept.type) {
      places[id] = kept.operands[0];
      continue;
    }
    if (has_source(kept.op)) {
      const Source& source = sources_[kept.detail];
      const auto [entry, is_new] = source_places.try_emplace(kept.detail, program.sources.size());
      if (is_new) program.sources.push_back({source.buffer, source.view.broadcast_to(grid)});
      kept.detail = entry->second;
    }
    places[id] = program.instructions.size();
    program.instructions.push_back(std::move(kept));
  }
  for (Sink& sink : program.sinks) {
    for (Register& part : sink.parts) part = places[part];
  }
  for (Check& check : program.checks) check.is_violated = places[check.is_violated];
  return program;
}

Wire apply(Op op, Wire a) { return a.builder->emit({op, a.type(), {a.id}}); }

Wire apply(Op op, Wire a, Wire b) {
  const bool compares = op >= Op::less && op <= Op::not_equal;
  if (!compares) return a.builder->emit({op, a.type(), {a.id, b.id}});
  if (a.type() == ONEPATH_BOOL8) return apply(op, a.as(ONEPATH_INT64), b.as(ONEPATH_INT64));
  return a.builder->emit({op, ONEPATH_BOOL8, {a.id, b.id}});
}

Wire choose(Wire condition, Wire a, Wire b) {
  return a.builder->emit({Op::choose, a.type(), {condition.id, a.id, b.id}});
}

Wire narrowed(Wire a, onepath_dtype dtype) {
  return a.builder->emit(
      {Op::narrow, register_type(dtype), {a.id}, static_cast<std::uint64_t>(dtype)});
}

Wire is_infinite(Wire a) {
  return equals(magnitude(a), a.like(std::numeric_limits<double>::infinity()));
}

Wire is_finite(Wire a) { return magnitude(a) < a.like(std::numeric_limits<double>::infinity()); }

}  // namespace onepath::formula

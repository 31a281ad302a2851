// The grid is cut into blocks that stay in the first-level cache, and each instruction is one loop
// over a block. A register holds a slot only until its last use. Dense sources and sinks of a
// register's type are used where they lie. An element's result depends on nothing but its operands,
// so neither on its place in a block nor on the thread.
#include "formula/interpreter.hpp"

#include <cstring>
#include <utility>

#include "formula/simd/loops.hpp"
#include "numeric/host_copy.hpp"

namespace onepath::formula {
namespace {

constexpr std::size_t block_elements = 1024;
constexpr std::size_t task_elements = 128 * block_elements;

// The padding keeps slots from sharing the cache's sets.
struct alignas(64) Slot {
  std::byte bytes[block_elements * sizeof(double) + 192];
};

std::int64_t stride_of(onepath_dtype dtype) { return static_cast<std::int64_t>(size_of(dtype)); }

View part_view(View view, std::size_t part) {
  view.dtype = numeric::part_of(view.dtype);
  view.offset += static_cast<std::int64_t>(part) * view.item_size();
  return view;
}

void write_offsets(const View& view, std::size_t first, std::size_t count, std::int64_t* out) {
  const std::int64_t step = view.strides.back();
  Shape place(view.rank());
  std::int64_t offset = view.offset;
  auto rest = static_cast<std::int64_t>(first);
  for (std::size_t axis = view.rank(); axis-- > 0; rest /= view.shape[axis]) {
    place[axis] = rest % view.shape[axis];
    offset += place[axis] * view.strides[axis];
  }
  for (auto left = static_cast<std::int64_t>(count); left > 0;) {
    const std::int64_t taken = std::min(left, view.shape.back() - place.back());
    for (std::int64_t i = 0; i < taken; ++i) *out++ = offset + i * step;
    left -= taken;
    offset -= std::exchange(place.back(), 0) * step;
    for (std::size_t axis = view.rank() - 1; axis-- > 0;) {
      offset += view.strides[axis];
      if (++place[axis] < view.shape[axis]) break;
      offset -= std::exchange(place[axis], 0) * view.strides[axis];
    }
  }
}

class Interpreter {
 public:
  explicit Interpreter(const Program& program) : program_(program) {
    for (const Instruction& instruction : program.instructions) add_step(instruction);
    for (const Sink& sink : program.sinks) add_stores(sink);
    assign_slots();
  }

  // Gives the first check that fails for those elements, or the number of checks.
  std::size_t run(std::size_t first, std::size_t end) const {
    std::vector<Slot> slots(slot_count_);
    std::vector<const void*> registers(steps_.size());
    fill_constants(slots, registers);
    std::size_t failed = program_.checks.size();
    for (; first < end; first += block_elements) {
      const std::size_t count = std::min(block_elements, end - first);
      for (Register id = 0; id < steps_.size(); ++id) {
        if (program_.instructions[id].op == Op::constant) continue;
        registers[id] = compute(id, first, count, slots, registers);
      }
      for (const Store& store : stores_) {
        std::byte* to = store.data + static_cast<std::int64_t>(first) * store.stride;
        if (registers[store.from] == to) continue;
        store.convert(static_cast<const std::byte*>(registers[store.from]),
                      stride_of(program_.instructions[store.from].type), to, store.stride,
                      static_cast<std::int64_t>(count));
      }
      for (std::size_t check = 0; check < failed; ++check) {
        if (std::memchr(registers[program_.checks[check].is_violated], 1, count)) failed = check;
      }
    }
    return failed;
  }

 private:
  struct Step {
    std::size_t slot = 0;
    std::byte* home = nullptr;  // a source or a sink that can stand in for the slot
    Loop loop = nullptr;
    std::optional<numeric::Gatherer> gatherer{};
    View counter{};
    std::array<numeric::Converter, 2> there_and_back{};
  };

  struct Store {
    Register from;
    numeric::Converter convert;
    std::byte* data;
    std::int64_t stride;
  };

  static constexpr std::size_t spare_slot = 0;

  void add_step(const Instruction& instruction) {
    Step& step = steps_.emplace_back();
    if (instruction.op == Op::coordinate) {
      step.counter = program_.sources[instruction.detail].view;
      numeric::coalesce({&step.counter, 1});
    } else if (has_source(instruction.op)) {
      const View& view = program_.sources[instruction.detail].view;
      step.gatherer.emplace(part_view(view, instruction.op == Op::load ? 0 : 1), instruction.type);
      if (view.dtype == instruction.type && view.is_dense()) step.home = view.data();
    } else if (instruction.op != Op::constant) {
      const onepath_dtype from = program_.instructions[instruction.operands.back()].type;
      if (instruction.op == Op::narrow) {
        const auto via = static_cast<onepath_dtype>(instruction.detail);
        step.there_and_back = {numeric::converter(from, via),
                               numeric::converter(via, instruction.type)};
      } else {
        step.loop = loop_for(instruction.op, from, instruction.type);
      }
    }
  }

  void add_stores(const Sink& sink) {
    for (std::size_t part = 0; part < sink.parts.size(); ++part) {
      const Register from = sink.parts[part];
      const onepath_dtype type = program_.instructions[from].type;
      const View view = part_view(sink.view, part);
      stores_.push_back(
          {from, numeric::converter(type, view.dtype), view.data(), sink.view.item_size()});
      if (steps_[from].loop != nullptr && type == sink.view.dtype) steps_[from].home = view.data();
    }
  }

  void assign_slots() {
    const std::vector<Instruction>& instructions = program_.instructions;
    constexpr Register never = SIZE_MAX;
    std::vector<Register> last_uses(instructions.size());
    for (Register id = 0; id < instructions.size(); ++id) {
      for (const Register operand : instructions[id].operands) {
        last_uses[operand] = instructions[operand].op == Op::constant ? never : id;
      }
    }
    for (const Store& store : stores_) last_uses[store.from] = never;
    for (const Check& check : program_.checks) last_uses[check.is_violated] = never;

    std::vector<std::size_t> free;
    for (Register id = 0; id < instructions.size(); ++id) {
      if (free.empty() || instructions[id].op == Op::constant) free.push_back(slot_count_++);
      steps_[id].slot = free.back();
      free.pop_back();
      for (const Register operand : instructions[id].operands) {
        if (last_uses[operand] != id) continue;
        last_uses[operand] = never;  // it may be another operand too
        free.push_back(steps_[operand].slot);
      }
    }
  }

  void fill_constants(std::vector<Slot>& slots, std::vector<const void*>& registers) const {
    const std::size_t used = std::min(block_elements, program_.size() + loop_granule);
    for (Register id = 0; id < steps_.size(); ++id) {
      const Instruction& instruction = program_.instructions[id];
      if (instruction.op != Op::constant) continue;
      std::byte* block = slots[steps_[id].slot].bytes;
      const std::size_t size = size_of(instruction.type);
      std::memcpy(block, &instruction.detail, size);
      for (std::size_t filled = size; filled < size * used; filled *= 2) {
        std::memcpy(block + filled, block, filled);
      }
      registers[id] = block;
    }
  }

  // A loop runs on past a block's last element, so only whole blocks are used where they lie.
  const void* compute(Register id, std::size_t first, std::size_t count, std::vector<Slot>& slots,
                      const std::vector<const void*>& registers) const {
    const Instruction& instruction = program_.instructions[id];
    const Step& step = steps_[id];
    const bool is_at_home = step.home != nullptr && count == block_elements;
    std::byte* result =
        is_at_home ? step.home + first * size_of(instruction.type) : slots[step.slot].bytes;
    if (step.loop != nullptr) {
      LoopOperands operands{};
      std::ranges::transform(instruction.operands, operands.begin(),
                             [&](Register operand) { return registers[operand]; });
      step.loop(operands, result, (count + loop_granule - 1) / loop_granule * loop_granule);
    } else if (instruction.op == Op::narrow) {
      const Register from = instruction.operands[0];
      const std::int64_t via = stride_of(static_cast<onepath_dtype>(instruction.detail));
      std::byte* spare = slots[spare_slot].bytes;
      step.there_and_back[0](static_cast<const std::byte*>(registers[from]),
                             stride_of(program_.instructions[from].type), spare, via,
                             static_cast<std::int64_t>(count));
      step.there_and_back[1](spare, via, result, stride_of(instruction.type),
                             static_cast<std::int64_t>(count));
    } else if (instruction.op == Op::coordinate) {
      write_offsets(step.counter, first, count, reinterpret_cast<std::int64_t*>(result));
    } else if (!is_at_home) {
      step.gatherer->gather(first, count, result);
    }
    return result;
  }

  const Program& program_;
  std::vector<Step> steps_;
  std::vector<Store> stores_;
  std::size_t slot_count_ = spare_slot + 1;
};

}  // namespace

void interpret(const Run& run, const Program& program) {
  const std::size_t size = program.size();
  if (size == 0) return;
  const Interpreter interpreter(program);
  std::vector<std::size_t> failed((size + task_elements - 1) / task_elements);
  run.parallel_for(failed.size(), [&](std::size_t task) {
    failed[task] =
        interpreter.run(task * task_elements, std::min(size, (task + 1) * task_elements));
  });
  const std::size_t first_failed = std::ranges::min(failed);
  if (first_failed < program.checks.size()) throw Error(program.checks[first_failed].message);
}

}  // namespace onepath::formula

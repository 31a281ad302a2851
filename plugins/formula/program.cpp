#include "formula/program.hpp"

namespace onepath::formula {
namespace {

// For each element, on one thread with AVX2.
double nanoseconds_of(const Instruction& instruction) {
  const double width = instruction.type == ONEPATH_FLOAT32 ? 1 : 2;
  switch (instruction.op) {
    case Op::constant: return 0;
    case Op::floor_divide:
    case Op::modulo:
    case Op::truncated_modulo:
    case Op::integer_power: return 8;
    case Op::pow: return 5 * width;
    default: return (is_from_library(instruction.op) ? 1.5 : 0.1) * width;
  }
}

double arithmetic_seconds(const Program& program) {
  double nanoseconds = 0;
  for (const Instruction& instruction : program.instructions) {
    nanoseconds += nanoseconds_of(instruction);
  }
  return nanoseconds * 1e-9 * static_cast<double>(program.size());
}

double moved_bytes(const Program& program) {
  double bytes = 0;
  for (const Source& source : program.sources) bytes += static_cast<double>(source.view.bytes());
  for (const Sink& sink : program.sinks) bytes += static_cast<double>(sink.view.bytes());
  return bytes;
}

}  // namespace

std::vector<View> Program::coalesced_views() const {
  std::vector<View> views;
  views.reserve(sources.size() + sinks.size());
  for (const Source& source : sources) views.push_back(source.view);
  for (const Sink& sink : sinks) views.push_back(sink.view);
  numeric::coalesce(views);
  return views;
}

double Program::cpu_seconds() const {
  constexpr double bytes_per_second = 5e9;
  return arithmetic_seconds(*this) + moved_bytes(*this) / bytes_per_second;
}

double Program::cuda_seconds() const {
  constexpr double launch_seconds = 20e-6;
  constexpr double threads_a_device_is_worth = 400;
  constexpr double bytes_per_second = 1e12;
  return launch_seconds + std::max(arithmetic_seconds(*this) / threads_a_device_is_worth,
                                   moved_bytes(*this) / bytes_per_second);
}

}  // namespace onepath::formula

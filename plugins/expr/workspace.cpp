#include "expr/workspace.hpp"

#include <cmath>

namespace onepath::expr {
namespace {

// Nothing if no sample can have that value.
std::optional<Wire> is_nodata(Wire sample, double nodata) {
  if (!sample.is_real() && nodata != std::trunc(nodata)) return std::nullopt;
  return std::isnan(nodata) ? is_nan(sample) : equals(sample, sample.like(nodata));
}

}  // namespace

View view_of(const Buffer& buffer) {
  View view = View::of(buffer);
  if (view.rank() < 2) return view;
  const Region window = buffer.window();
  view.offset -= static_cast<std::int64_t>(window.rows.begin) * view.strides[0] +
                 static_cast<std::int64_t>(window.columns.begin) * view.strides[1];
  return view;
}

Term Workspace::load(const Value& value, const std::string& buffer) {
  const auto found = std::ranges::find_if(inputs_, [&](const Input& input) {
    return input.value.handle() == value.handle() && input.buffer == buffer;
  });
  const auto number = static_cast<std::size_t>(found - inputs_.begin());
  if (found == inputs_.end()) inputs_.push_back({value, buffer});
  return Term::load(builder_, {number, view_of(value[buffer])});
}

Operand Workspace::operand(Reference reference) {
  const Member& member = *reference.member;
  const Subject& subject = *reference.subject;
  Operand operand{member.computed ? member.computed->widened() : load(subject.input, member.name),
                  member.shape};
  if (subject.nodata) operand.is_missing = is_nodata(operand.term.re, *subject.nodata);
  if (member.is_scaled()) {
    const Wire raw = operand.term.re.as(ONEPATH_FLOAT64);
    operand.term = Term::of(raw * raw.like(member.scale) + raw.like(member.offset));
  }
  return operand;
}

void Workspace::forbid(Wire condition, Shape shape, std::string message) {
  checks_.push_back({{condition.id, std::move(message)}, std::move(shape)});
}

formula::Program Workspace::finish(const Shape& grid, std::vector<formula::Sink> sinks) const {
  std::vector<formula::Check> checks;
  for (const auto& [check, shape] : checks_) {
    // One that does not fit the grid is of a stage whose result no formula names.
    if (numeric::broadcast_shape(shape, grid) == grid) checks.push_back(check);
  }
  return builder_.finish(grid, std::move(sinks), std::move(checks));
}

void Workspace::declare(const Plan& plan, const formula::Program& program) const {
  for (const formula::Source& source : program.sources) {
    if (source.buffer == formula::Source::no_buffer) continue;
    inputs_[source.buffer].value.read(inputs_[source.buffer].buffer);
  }
  if (!program.checks.empty()) plan.reserve_scratch(sizeof(unsigned));
}

bool Workspace::is_local(const formula::Program& program) const {
  return std::ranges::all_of(program.sources, [&](const formula::Source& source) {
    if (source.buffer == formula::Source::no_buffer) return true;
    const Buffer buffer = inputs_[source.buffer].value[inputs_[source.buffer].buffer];
    const View whole = view_of(buffer);
    const View& used = source.view;
    if (whole.rank() != 3 || !buffer.is_dense()) return false;
    const auto follows = [&](std::size_t axis) {
      return used.shape[axis] == whole.shape[axis] &&
             (used.shape[axis] == 1 || used.strides[axis] == whole.strides[axis]);
    };
    const std::int64_t first = used.offset - whole.offset;
    const std::int64_t last = first + (used.shape[2] - 1) * used.strides[2];
    return follows(0) && follows(1) && std::min(first, last) >= 0 &&
           std::max(first, last) < whole.shape[2] * whole.item_size();
  });
}

}  // namespace onepath::expr

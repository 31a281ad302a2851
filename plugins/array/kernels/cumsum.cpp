#include "kernels/cumsum.hpp"

#include "kernels/loaders.hpp"

namespace onepath::array {
namespace {

constexpr std::size_t stretch = 32;  // items of a line that one thread adds up in turn

Lines stretches_of(Lines lines) {
  return {lines.outer, blocks_of(lines.length, stretch), lines.inner};
}

template <class Total>
void add_up(const Run& run, Elements in, Lines lines, Elements out) {
  const Lines stretches = stretches_of(lines);
  Total* totals = nullptr;
  if (stretches.length > 1) {
    const View kept =
        temporary(run, numeric::dtype_for<Total>(), {static_cast<std::int64_t>(stretches.size())});
    totals = kept.as<Total>();
    for_each(run, stretches.size(), [=] ONEPATH_SHARED(std::size_t i) {
      const std::size_t first = stretches.place_of(i) * stretch;
      std::size_t at = lines.index(stretches.line_of(i), first);
      Total total{};
      for (std::size_t k = 0; k < stretch && first + k < lines.length; ++k, at += lines.inner) {
        total = total + in.get<Total>(at);
      }
      totals[i] = total;
    });
    add_up<Total>(run, Elements(kept), stretches, Elements(kept));
  }
  for_each(run, stretches.size(), [=] ONEPATH_SHARED(std::size_t i) {
    const std::size_t first = stretches.place_of(i) * stretch;
    std::size_t at = lines.index(stretches.line_of(i), first);
    Total total = first == 0 ? Total{} : totals[i - lines.inner];
    for (std::size_t k = 0; k < stretch && first + k < lines.length; ++k, at += lines.inner) {
      total = total + in.get<Total>(at);
      out.set(at, total);
    }
  });
}

}  // namespace

void running_totals(const Run& run, const View& from, Lines lines, const View& to) {
  const Elements in(from);
  const Elements out(to);
  if (numeric::holds_complex(to.dtype)) return add_up<Wide>(run, in, lines, out);
  if (numeric::holds_reals(to.dtype)) return add_up<double>(run, in, lines, out);
  add_up<numeric::UInt64>(run, in, lines, out);
}

void reserve_running_totals(const Plan& plan, Lines lines) {
  for (lines = stretches_of(lines); lines.length > 1; lines = stretches_of(lines)) {
    plan.reserve_scratch(lines.size() * sizeof(Wide));
  }
}

}  // namespace onepath::array

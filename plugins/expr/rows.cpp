// The two ends of `where` on points: taking the selected rows out, and points.rejoin.
#include <onepath/sdk/point_rows.hpp>
#include <onepath/sdk/registration.hpp>

#include "expr/path.hpp"

namespace onepath::expr {

void keep_flagged(const Run& run, const bool* flags) {
  points::keep_rows(run, run.input(), [=] ONEPATH_SHARED(std::size_t row) { return flags[row]; });
}

namespace {

using points::count, points::input_rows_buffer, points::RowWords;

// A step's input, the points of it that were selected, and what the step made of those.
struct Detour {
  explicit Detour(const Call& call)
      : whole(call.input(0)), selection(call.input(1)), result(call.input(2)) {}

  bool is_changed(const std::string& name) const {
    return !selection.has(name) || selection[name].identity() != result[name].identity();
  }

  bool drops_points() const { return is_changed(input_rows_buffer); }

  std::vector<std::string> changed_buffers() const {
    std::vector<std::string> names = points::row_buffer_names(result);
    std::erase_if(names, [this](const std::string& name) {
      return name == points::source_rows_label || !is_changed(name);
    });
    return names;
  }

  Value whole;
  Value selection;
  Value result;
};

void require_alike(const Buffer& before, const Buffer& after) {
  if (before.dtype() == after.dtype() && before.shape().size() == after.shape().size() &&
      points::scale(before) == points::scale(after) &&
      points::offset(before) == points::offset(after))
    return;
  throw Error(
      "the step changes the type, scale or offset of '" + before.name() +
      "', which it can only do for all points; leave out 'where', or drop the column first");
}

// Gives each point of the result its row in the output, and fills that with what is left of the
// whole.
const std::uint32_t* drop_points(const Run& run, const Detour& detour) {
  const auto* selected = detour.selection[input_rows_buffer].as<const std::uint32_t>();
  const auto* survivors = detour.result[input_rows_buffer].as<const std::uint32_t>();
  auto* stays = run.scratch<bool>(count(detour.whole));
  for_each(run, count(detour.whole), [=] ONEPATH_SHARED(std::size_t row) { stays[row] = true; });
  for_each(run, count(detour.selection),
           [=] ONEPATH_SHARED(std::size_t i) { stays[selected[i]] = false; });
  for_each(run, count(detour.result),
           [=] ONEPATH_SHARED(std::size_t i) { stays[selected[survivors[i]]] = true; });
  keep_flagged(run, stays);

  const std::uint32_t* kept = points::input_rows(run);
  auto* new_rows = run.scratch<std::uint32_t>(count(detour.whole));
  auto* places = run.scratch<std::uint32_t>(count(detour.result));
  for_each(run, count(run.output()), [=] ONEPATH_SHARED(std::size_t row) {
    new_rows[kept[row]] = static_cast<std::uint32_t>(row);
  });
  for_each(run, count(detour.result),
           [=] ONEPATH_SHARED(std::size_t i) { places[i] = new_rows[selected[survivors[i]]]; });
  return places;
}

// Without data in `from`, the rows are 0.
template <class Word>
void start_rows(const Run& run, RowWords<Word> from, std::size_t rows, RowWords<Word> to) {
  for_each(run, rows, [=] ONEPATH_SHARED(std::size_t row) {
    for (std::int64_t word = 0; word < to.width; ++word)
      to.at(row, word) = from.data == nullptr ? 0 : from.at(row, word);
  });
}

template <class Word>
void scatter(const Run& run, RowWords<Word> from, const std::uint32_t* places, std::size_t rows,
             RowWords<Word> to) {
  for_each(run, rows, [=] ONEPATH_SHARED(std::size_t i) {
    for (std::int64_t word = 0; word < to.width; ++word) to.at(places[i], word) = from.at(i, word);
  });
}

template <class Word>
void rejoin_buffer(const Run& run, const Detour& detour, const Buffer& to,
                   const std::uint32_t* places) {
  using Words = RowWords<Word>;
  const std::size_t rows = count(run.output());
  if (!detour.whole.has(to.name())) {
    Words zeros(to);
    zeros.data = nullptr;
    start_rows(run, zeros, rows, Words(to));
  } else if (!detour.drops_points()) {
    start_rows(run, Words(detour.whole[to.name()]), rows, Words(to));
  }
  scatter(run, Words(detour.result[to.name()]), places, count(detour.result), Words(to));
}

struct Rejoin {
  static Declaration declare() {
    return {
        .name = "points.rejoin",
        .doc = "Put the points that a step's 'where' selected back among the others.",
        .inputs = {{"whole", points::kind}, {"selection", points::kind}, {"result", points::kind}},
        .outputs = {{"points", points::kind}},
        .dynamic_outputs = true,
        .where = Where::rejoins};
  }

  static void plan(const Plan& plan) {
    const Detour detour(plan);
    if (!detour.result.has(input_rows_buffer) ||
        (!detour.drops_points() && count(detour.result) != count(detour.selection))) {
      throw Error("the step does not tell which of its input's points it gives");
    }
    const std::size_t rows = count(detour.whole);
    const Output output = plan.output();
    detour.selection.read(input_rows_buffer);
    if (detour.drops_points()) {
      detour.result.read(input_rows_buffer);
      points::plan_rows(plan, detour.whole);
      plan.reserve_scratch(rows * (1 + 2 * sizeof(std::uint32_t)) + 1024);
    } else {
      output.inherit(detour.whole);
    }
    for (const std::string& name : detour.changed_buffers()) {
      output.add_like(name, detour.result, name, static_cast<std::int64_t>(rows));
      output.fill_from(name, detour.result, name);
      if (!detour.whole.has(name)) continue;
      require_alike(detour.whole[name], detour.result[name]);
      output.fill_from(name, detour.whole, name);
    }
    plan.estimate("cpu", static_cast<double>(rows) * 10e-9);
    plan.estimate("cuda", static_cast<double>(rows) * 0.1e-9 + 0.1e-3);
  }

  static void run(const Run& run) {
    const Detour detour(run);
    const std::uint32_t* places =
        detour.drops_points() ? drop_points(run, detour)
                              : detour.selection[input_rows_buffer].as<const std::uint32_t>();
    for (const std::string& name : detour.changed_buffers()) {
      const Buffer to = run.output()[name];
      if (to.data() == nullptr) continue;
      points::with_word_of(
          to, [&](auto zero) { rejoin_buffer<decltype(zero)>(run, detour, to, places); });
    }
  }
};

ONEPATH_OPERATOR(Rejoin);

}  // namespace
}  // namespace onepath::expr

// For steps that drop or reorder points. They declare dynamic outputs, call `plan_rows`, and then
// `keep_rows` or `take_rows`. Only the columns that later steps read are loaded and gathered.
#pragma once

#include <onepath/sdk/points.hpp>
#include <onepath/sdk/primitives.hpp>

namespace onepath::points {

// uint32: for each point of such a step's output, its row in that step's input.
inline constexpr const char* input_rows_buffer = "@input_rows";

// A buffer's rows as whole words, whatever they hold.
template <class Word>
struct RowWords {
  explicit RowWords(const Buffer& buffer)
      : data(static_cast<std::byte*>(buffer.data())),
        stride(buffer.strides().at(0)),
        width(buffer.shape().size() == 1 ? 1 : buffer.shape()[1]),
        step(buffer.strides().back()) {
    if (buffer.shape().size() > 2) throw Error("'" + buffer.name() + "' has too many axes");
  }

  ONEPATH_INLINE Word& at(std::size_t row, std::int64_t word) const {
    return *reinterpret_cast<Word*>(data + static_cast<std::int64_t>(row) * stride + word * step);
  }

  std::byte* data;
  std::int64_t stride;
  std::int64_t width;
  std::int64_t step;
};

// Calls `body` with a zero of the unsigned type that is as large as the buffer's elements.
template <class Body>
void with_word_of(const Buffer& buffer, Body&& body) {
  with_real_type(ONEPATH_UINT8 + static_cast<onepath_dtype>(size_of(buffer.dtype()) - 1) * 8,
                 [&](auto zero) {
                   if constexpr (std::is_unsigned_v<decltype(zero)>) body(zero);
                 });
}

template <class Word>
void gather(const Run& run, RowWords<Word> from, const std::uint32_t* rows, std::size_t count,
            RowWords<Word> to) {
  for_each(run, count, [=] ONEPATH_SHARED(std::size_t i) {
    for (std::int64_t word = 0; word < to.width; ++word) to.at(i, word) = from.at(rows[i], word);
  });
}

// The output is `cloud` with at most as many points.
inline void plan_rows(const Plan& plan, const Value& cloud) {
  if (count(cloud) >= UINT32_MAX) throw Error("a cloud is limited to 4.29 billion points");
  const auto rows = static_cast<std::int64_t>(count(cloud));
  const Output output = plan.output();
  output.inherit(cloud);
  output.add(input_rows_buffer, ONEPATH_UINT32, {rows});
  for (const std::string& name : row_buffer_names(cloud)) {
    output.add_like(name, cloud, name, rows);
    output.fill_from(name, cloud, name);
  }
  if (!cloud.has(source_rows_label)) {
    output.add_view(source_rows_label, output, input_rows_buffer, {rows}, {sizeof(std::uint32_t)});
  }
  plan.reserve_scratch(fold_scratch_bytes<std::size_t>(count(cloud)));
}

inline std::uint32_t* input_rows(const Run& run) {
  return run.output()[input_rows_buffer].as<std::uint32_t>();
}

// Fills the output with the points that the first `kept` of `input_rows` name.
inline void take_rows(const Run& run, const Value& cloud, std::size_t kept) {
  const Output output = run.output();
  for (const std::string& name : row_buffer_names(cloud)) {
    const Buffer to = output[name];
    if (to.data() == nullptr) continue;
    with_word_of(to, [&](auto zero) {
      using Words = RowWords<decltype(zero)>;
      gather(run, Words(cloud[name]), input_rows(run), kept, Words(to));
    });
  }
  for (const std::string& name : row_buffer_names(output))
    output.trim(name, static_cast<std::int64_t>(kept));
  output.trim(input_rows_buffer, static_cast<std::int64_t>(kept));
  run.set_result("kept", kept);
}

// Fills the output with the points whose row `keep` accepts, in their order.
template <class Keep>
void keep_rows(const Run& run, const Value& cloud, Keep keep) {
  std::uint32_t* rows = input_rows(run);
  const auto place = [=] ONEPATH_SHARED(std::size_t row, std::size_t rank) {
    rows[rank] = static_cast<std::uint32_t>(row);
  };
  take_rows(run, cloud, compact(run, count(cloud), keep, place));
}

}  // namespace onepath::points

#include "operators/parameters.hpp"

#include <charconv>

namespace onepath::image {
namespace {

const Choices border_names{"constant", "edge", "mirror", "symmetric", "wrap"};

std::int64_t floor_division(std::int64_t a, std::int64_t b) { return a / b - (a % b < 0 ? 1 : 0); }

// Reads "[1,2]" from the start of `text`, which is JSON as onepath writes it: with no spaces.
bool take_row(std::string_view& text, std::vector<double>& values) {
  for (char before = '['; text.starts_with(before); before = ',') {
    const auto [end, fault] =
        std::from_chars(text.data() + 1, text.data() + text.size(), values.emplace_back());
    if (fault != std::errc()) return false;
    text.remove_prefix(end - text.data());
  }
  if (!text.starts_with(']')) return false;
  text.remove_prefix(1);
  return true;
}

}  // namespace

Param pixels_param(std::string name, std::string doc, double minimum) {
  return integer_param(std::move(name), std::move(doc), minimum, most_pixels_a_side);
}

std::vector<Param> with_border(std::vector<Param> params, const std::string& usual) {
  params.push_back(choice_param("border", "What lies beyond the edges.", border_names, usual));
  params.push_back(numbers_param(
      "fill", "The constant border's value, or one for each channel. By default nodata, or 0."));
  return params;
}

Border border_of(const Call& call, const Image& image) {
  const std::vector<double> fills = call.optional_param<std::vector<double>>("fill").value_or(
      std::vector{image.nodata.value_or(0)});
  Border border{chosen<Border::Mode>(call, "border", border_names)};
  if (fills.size() != 1 && (std::ssize(fills) != image.channels || fills.size() > 4)) {
    throw Error("'fill' has " + std::to_string(fills.size()) + " values for " +
                std::to_string(image.channels) +
                " channels; give one, or one for each of up to four channels");
  }
  for (std::size_t c = 0; c < 4; ++c) {
    border.fills[c] = nearest_value(image.dtype, fills[std::min(c, fills.size() - 1)]);
  }
  return border;
}

Range source_range(std::int64_t first, std::int64_t end, int size, Border::Mode mode) {
  const Border border{mode == Border::Mode::constant ? Border::Mode::edge : mode};
  const auto resolve = [&](std::int64_t place) -> std::uint64_t {
    return border.resolve(static_cast<int>(place), size);
  };
  const Range whole{0, static_cast<std::uint64_t>(size)};
  if (mode == Border::Mode::wrap) {
    return end - first >= size ? whole : Range{resolve(first), resolve(first) + (end - first)};
  }
  std::uint64_t low = std::min(resolve(first), resolve(end - 1));
  std::uint64_t high = std::max(resolve(first), resolve(end - 1));
  if (border.mode != Border::Mode::edge && size > 1) {
    // Between its ends, a stretch turns back at each edge that it meets.
    const int period = mode == Border::Mode::mirror ? size - 1 : size;
    const std::int64_t turn = floor_division(end - 1, period);
    const std::int64_t turns = turn - floor_division(first, period);
    if (turns > 1) return whole;
    if (turns == 1) turn % 2 == 0 ? low = 0 : high = size - 1;
  }
  return {low, high + 1};
}

Region source_around(Region region, const Image& image, Border::Mode mode, Footprint around) {
  const auto widen = [mode](Range range, int before, int taps, int size) {
    return source_range(static_cast<std::int64_t>(range.begin) - before,
                        static_cast<std::int64_t>(range.end) - before + taps - 1, size, mode);
  };
  return {widen(region.rows, around.top(), around.height, image.y.size),
          widen(region.columns, around.left(), around.width, image.x.size)};
}

Param dtype_param() {
  return choice_param("dtype", "The result's type. By default, the input's.",
                      {"uint8", "uint16", "int16", "float32"}, "");
}

onepath_dtype dtype_of_result(const Call& call, const Image& input) {
  const auto name = call.optional_param<std::string>("dtype");
  for (const onepath_dtype dtype :
       {ONEPATH_UINT8, ONEPATH_UINT16, ONEPATH_INT16, ONEPATH_FLOAT32}) {
    if (name == name_of(dtype)) return dtype;
  }
  return input.dtype;
}

std::optional<Limits> given_range(const Call& call) {
  const auto range = call.optional_param<std::vector<float>>("range");
  if (!range) return std::nullopt;
  if (range->size() != 2 || !((*range)[0] < (*range)[1]) || std::isinf((*range)[0]) ||
      std::isinf((*range)[1])) {
    throw Error("'range' must be two ascending numbers that float32 holds, such as [0, 100]");
  }
  return Limits{(*range)[0], (*range)[1], nullptr};
}

Matrix Matrix::of(const Call& call, const char* name) {
  const auto json = call.param<std::string>(name);
  std::string_view text = json;
  Matrix matrix{0};
  bool is_sound = true;
  if (text.starts_with("[[")) {
    std::size_t columns = 0;
    for (char before = '['; is_sound && text.starts_with(before); before = ',') {
      text.remove_prefix(1);
      is_sound = text.starts_with('[') && take_row(text, matrix.values);
      if (++matrix.rows == 1) columns = matrix.values.size();
      is_sound &= matrix.values.size() == matrix.rows * columns;
    }
    is_sound &= text == "]";
  } else {
    matrix.rows = 1;
    is_sound = take_row(text, matrix.values);
  }
  if (is_sound) return matrix;
  throw Error(std::string("'") + name +
              "' must be a list of numbers, or a list of equally long rows of numbers");
}

}  // namespace onepath::image

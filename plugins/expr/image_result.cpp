#include <fmt/core.h>
#include <onepath/sdk/image.hpp>

#include <cmath>
#include <limits>

#include "expr/results.hpp"
#include "formula/interval.hpp"

namespace onepath::expr {
namespace {

using formula::Interval, formula::Op;

Operand pixels_from(const Request& request, const Shape& before) {
  const auto grid_for = [&](const std::optional<Shape>& named) {
    if (!named) return before;
    const Shape& shape = *named;
    if (shape.size() >= 2 && shape.size() <= 3 && shape[0] == before[0] && shape[1] == before[1]) {
      return shape;
    }
    throw Error(fmt::format(
        "the result's shape {} lacks the height and width of the image's {}; for that, put "
        "array.from_image before the formula",
        array::shape_text(shape), array::shape_text(before)));
  };
  Operand result = translate(request.syntax, request.workspace.builder(), request.names, grid_for);
  if (result.shape.size() == 3) return result;
  return result.rearranged([](const View& view) { return view.with_new_axis(2); });
}

// An integer type that holds every value that the formula can give, and the input's if that does.
onepath_dtype default_sample_type(const Term& term, onepath_dtype before) {
  if (term.dtype == ONEPATH_BOOL8) return ONEPATH_UINT8;
  if (numeric::is_inexact(term.dtype)) return numeric::promoted(before, ONEPATH_FLOAT32);
  if (term.dtype != ONEPATH_INT64) return term.dtype;  // of a cast
  const Interval values = Interval::of(term.re);
  const onepath_dtype choices[] = {before, ONEPATH_UINT8, ONEPATH_UINT16, ONEPATH_INT16,
                                   ONEPATH_INT32};
  for (const onepath_dtype dtype : choices) {
    if (numeric::holds_integers(dtype) && Interval::of(dtype).holds(values)) return dtype;
  }
  return ONEPATH_INT64;
}

// A float that is too large saturates as it is stored.
Wire rounded_and_clamped(Wire value, onepath_dtype dtype) {
  if (numeric::is_inexact(dtype)) return value.as(dtype);
  if (value.is_real()) return apply(Op::round_to_even, value);
  const Interval range = Interval::of(dtype);
  value = value.as(ONEPATH_INT64);
  return apply(Op::minimum, apply(Op::maximum, value, value.like(range.low)),
               value.like(range.high));
}

// A value of that integer type which no result can take: the input's nodata, or else an end.
std::optional<double> free_value(const Subject& image, onepath_dtype dtype, Interval results) {
  const Interval range = Interval::of(dtype);
  results = {std::clamp(results.low, range.low, range.high),
             std::clamp(results.high, range.low, range.high)};
  for (const double value : {image.nodata.value_or(range.high),
                             range.low < 0 ? range.low : range.high, range.low, range.high}) {
    const Interval alone{value, value};
    if (value == std::trunc(value) && range.holds(alone) && !results.holds(alone)) return value;
  }
  return std::nullopt;
}

double nodata_for(const Subject& image, onepath_dtype dtype, Interval results) {
  const bool keeps_type = dtype == image.members[0].dtype;
  if (numeric::is_inexact(dtype)) {
    return image.nodata && keeps_type ? *image.nodata : std::numeric_limits<double>::quiet_NaN();
  }
  if (const auto value = free_value(image, dtype, results)) return *value;
  // Some result may then be taken for nodata, whichever value that has.
  const Interval range = Interval::of(dtype);
  if (const auto old = image.nodata; old && *old == std::trunc(*old) && range.holds({*old, *old})) {
    return *old;
  }
  return range.low < 0 ? range.low : range.high;
}

onepath_dtype sample_type(const Request& request, const Subject& image, const Operand& result) {
  if (request.dtype) return *request.dtype;
  if (result.term.dtype == ONEPATH_FLOAT16) return ONEPATH_FLOAT32;
  const onepath_dtype dtype = default_sample_type(result.term, image.members[0].dtype);
  const bool needs_room = result.is_missing && result.term.dtype == ONEPATH_INT64 &&
                          size_of(dtype) < 8 &&
                          !free_value(image, dtype, Interval::of(result.term.re));
  if (!needs_room) return dtype;
  if (dtype == ONEPATH_UINT8) return ONEPATH_UINT16;
  return size_of(dtype) < 4 ? ONEPATH_INT32 : ONEPATH_INT64;
}

}  // namespace

Subject new_image(const Request& request, Subject subject) {
  const Member before = subject.members[0];
  const Operand result = pixels_from(request, before.shape);
  if (result.term.im) throw Error("an image cannot be complex; take abs() or real() of the result");
  const onepath_dtype dtype = sample_type(request, subject, result);
  if (dtype == ONEPATH_BOOL8 || dtype == ONEPATH_FLOAT16 || numeric::holds_complex(dtype)) {
    throw Error("an image cannot be of " + name_of(dtype));
  }
  image::Layout{dtype, result.shape[1], result.shape[0], result.shape[2]}.checked();

  Wire samples = rounded_and_clamped(result.term.re, dtype);
  if (result.is_missing) {
    subject.nodata = nodata_for(subject, dtype, Interval::of(result.term.re));
    // Float32 does not hold the ends of the wider integers.
    if (numeric::holds_integers(dtype)) samples = narrowed(samples, dtype);
    samples = choose(*result.is_missing, samples.like(*subject.nodata), samples);
  } else if (subject.nodata || result.shape[2] != before.shape[2]) {
    subject.nodata.reset();
    subject.stale_attributes.emplace_back("nodata");
  }
  if (result.shape[2] != before.shape[2]) {
    subject.stale_attributes.insert(subject.stale_attributes.end(), {"alpha", "icc"});
  }
  subject.members = {{.name = image::pixels_buffer,
                      .dtype = dtype,
                      .shape = result.shape,
                      .computed = Term::of(samples).stored(dtype)}};
  return subject;
}

}  // namespace onepath::expr

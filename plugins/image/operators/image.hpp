// An operator's input or output, and what all image operators declare and plan alike.
#pragma once

#include <onepath/sdk/image.hpp>
#include <onepath/sdk/params.hpp>

#include "operators/queue.hpp"

namespace onepath::image {

struct Image : View {
  explicit Image(const Value& value);

  Layout layout() const { return {dtype, x.size, y.size, channels}; }
  int colours() const { return has_alpha ? channels - 1 : channels; }
  double samples() const { return static_cast<double>(x.size) * y.size * channels; }
  Holes holes() const { return {static_cast<float>(nodata.value_or(NAN))}; }
  Holes holes_to_write() const { return {static_cast<float>(declared_nodata.value_or(NAN))}; }

  // Alpha counts only while resampling. `least_weight` is as in Weighting.
  Weighting weighting(bool is_resampling, float least_weight = 0.5f) const;

  bool has_alpha;
  std::optional<double> declared_nodata;
  std::optional<double> nodata;  // none where alpha says what is missing
};

// Full intensity: an integer type's greatest value, and 1 for floats.
float white_of(onepath_dtype dtype);
double nearest_value(onepath_dtype dtype, double value);

// A dense image of `like`'s type in scratch memory.
std::size_t bytes_of(const View& like, Box box);
View scratch_image(const Run& run, const View& like, Box box);

// Of an operator from one image to one, whose kernels only queue tasks.
Declaration declaration(std::string name, std::string doc, std::vector<Param> params = {});

// Says that the kernel reads an input, which must be of a type that kernels compute on.
Image read_input(const Plan& plan, std::size_t index = 0);
Image read_input_of_any_type(const Plan& plan);

// `nanoseconds` is what a CPU thread takes for the step.
void estimate(const Plan& plan, double nanoseconds);

// The output is the first input, with new pixels, of which each sample takes `nanoseconds`.
Output add_output(const Plan& plan, const Layout& layout, double nanoseconds);

}  // namespace onepath::image

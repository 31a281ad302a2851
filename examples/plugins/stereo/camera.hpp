// What the steps after the matching share.
#pragma once

#include <onepath/sdk.hpp>
#include <onepath/sdk/image.hpp>

namespace stereo {

inline onepath::Param positive_param(std::string name, std::string doc) {
  return {.name = std::move(name),
          .type = onepath::Type::number,
          .doc = std::move(doc),
          .required = true,
          .minimum = 0,
          .above_minimum = true};
}

inline onepath::Param focal_param() {
  return positive_param("focal", "The focal length, in pixels.");
}

// In a plan: asks for the first input, which has one float32 for each pixel.
inline onepath::image::Layout read_map(const onepath::Plan& plan) {
  const auto layout = onepath::image::Layout::of(plan.input());
  if (layout.dtype != ONEPATH_FLOAT32 || layout.channels != 1) {
    throw onepath::Error("it takes an image with one float32 channel");
  }
  plan.input().read(onepath::image::pixels_buffer);
  return layout;
}

}  // namespace stereo

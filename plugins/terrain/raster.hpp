// What the terrain operators read from an image.
#pragma once

#include <onepath/sdk/image.hpp>

#include "cloud.hpp"

namespace onepath::terrain {

// The samples of an image of any real type, or of the window of it that is in memory.
class Raster {
 public:
  static image::Layout plan(const Value& image) {
    const Buffer pixels = image.read(image::pixels_buffer);
    with_real_type(pixels.dtype(), [](auto) {});
    if (!pixels.is_dense()) throw Error("the image's pixels are not dense");
    return image::Layout::of(image);
  }

  static Block window_of(const Value& image) {
    const Region window = image[image::pixels_buffer].window();
    const auto span = [](Range range) {
      return Span{static_cast<std::int64_t>(range.begin), static_cast<std::int64_t>(range.end)};
    };
    return {span(window.columns), span(window.rows)};
  }

  explicit Raster(const Value& image)
      : data_(image[image::pixels_buffer].data()),
        window_(window_of(image)),
        layout_(image::Layout::of(image)),
        nodata_(image::nodata(image).value_or(missing)) {}

  // All pixels. Here rows are counted from the top.
  ONEPATH_INLINE Block whole() const { return {{0, layout_.width}, {0, layout_.height}}; }

  ONEPATH_INLINE double at(std::int64_t x, std::int64_t y, std::int64_t channel) const {
    const std::size_t i = window_.index(x, y) * layout_.channels + channel;
    switch (layout_.dtype) {
      case ONEPATH_INT8: return load<std::int8_t>(i);
      case ONEPATH_INT16: return load<std::int16_t>(i);
      case ONEPATH_INT32: return load<std::int32_t>(i);
      case ONEPATH_INT64: return load<std::int64_t>(i);
      case ONEPATH_UINT8: return load<std::uint8_t>(i);
      case ONEPATH_UINT16: return load<std::uint16_t>(i);
      case ONEPATH_UINT32: return load<std::uint32_t>(i);
      case ONEPATH_UINT64: return load<std::uint64_t>(i);
      case ONEPATH_FLOAT32: return load<float>(i);
      default: return load<double>(i);
    }
  }

  ONEPATH_INLINE bool is_missing(double sample) const {
    return sample == nodata_ || std::isnan(sample);
  }

 private:
  template <class T>
  ONEPATH_INLINE double load(std::size_t i) const {
    return static_cast<double>(static_cast<const T*>(data_)[i]);
  }

  const void* data_;
  Block window_;
  image::Layout layout_;
  double nodata_;
};

// Takes a place on the map to one in an image, in pixels from its top left corner.
struct ToPixels {
  struct Row {
    ONEPATH_INLINE double operator()(double x, double y) const {
      return constant + per_x * x + per_y * y;
    }

    double constant;
    double per_x;
    double per_y;
  };

  // The inverse of a geotransform, rounded as GDAL's is.
  static ToPixels of(const std::vector<double>& g) {
    const double determinant = g.size() == 6 ? g[1] * g[5] - g[2] * g[4] : 0;
    if (!std::isnormal(determinant)) {
      throw Error("the image's pixels have no area on the map; correct its georeferencing");
    }
    if (g[2] == 0 && g[4] == 0) return {{-g[0] / g[1], 1 / g[1], 0}, {-g[3] / g[5], 0, 1 / g[5]}};
    const double per_area = 1 / determinant;
    return {{(g[2] * g[3] - g[0] * g[5]) * per_area, g[5] * per_area, -g[2] * per_area},
            {(g[0] * g[4] - g[1] * g[3]) * per_area, -g[4] * per_area, g[1] * per_area}};
  }

  Row column;
  Row row;
};

inline std::optional<std::vector<double>> geotransform_of(const Value& image) {
  return image.attribute<std::vector<double>>("geotransform");
}

}  // namespace onepath::terrain

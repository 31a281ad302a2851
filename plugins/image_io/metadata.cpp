#include "image_io/metadata.hpp"

#include <onepath/sdk/crs.hpp>

#include "image_io/codec_terms.hpp"
#include "raster/orientation.hpp"

namespace onepath::image {
namespace {

constexpr const char* header_attachment = "@image_header";

std::optional<codec::Crs> crs_of(const codec::GeoKeys& keys) {
  return codec::crs_from_geo_keys(keys.directory, keys.strings);
}

// The attribute "band_names" holds plain words, and lapses when a step changes the channels.
std::string band_descriptions(const Value& image) {
  const auto names = image.attribute<std::vector<std::string>>("band_names");
  if (!names || names->size() != raster_of(image).channels) return {};
  std::string items;
  for (std::size_t band = 0; band < names->size(); ++band) {
    items += R"(<Item name="DESCRIPTION" sample=")" + std::to_string(band) +
             R"(" role="description">)" + (*names)[band] + "</Item>";
  }
  return "<GDALMetadata>" + items + "</GDALMetadata>";
}

}  // namespace

void set_attributes(const Output& image, const codec::ImageHeader& header) {
  const codec::Metadata& metadata = header.metadata;
  image.set_attribute("alpha", header.raster.alpha);
  if (!metadata.icc.empty()) image.set_attribute("icc", true);
  if (metadata.nodata) image.set_attribute("nodata", *metadata.nodata);
  if (metadata.geotransform) {
    const auto g = upright_transform(*metadata.geotransform, header.raster, header.orientation);
    image.set_attribute("geotransform", std::vector(g.begin(), g.end()));
  }
  if (const auto crs = crs_of(metadata.geo_keys)) {
    image.set_attribute("crs", crs->name);
    if (crs->epsg) image.set_attribute("epsg", *crs->epsg);
    image.set_attribute("degrees", crs->in_degrees);
  }
}

void attach_metadata(const Output& image, codec::ImageHeader header) {
  const std::size_t bytes = header.metadata.icc.size() + header.metadata.exif.size();
  image.attach(header_attachment, std::make_unique<codec::ImageHeader>(std::move(header)), bytes);
}

codec::Metadata metadata_of(const Value& image) {
  codec::Metadata metadata;
  if (const auto* source = image.attachment<codec::ImageHeader>(header_attachment)) {
    metadata = source->metadata;
    const codec::Raster now = raster_of(image);
    if (now.type != source->raster.type || now.channels != source->raster.channels) {
      metadata.gdal_items.clear();
      metadata.z_scale = metadata.z_sample = metadata.z_height = 0;
    }
  }
  if (!image.attribute<bool>("icc").value_or(false)) metadata.icc.clear();
  metadata.nodata = nodata(image);
  metadata.geotransform.reset();
  if (const auto g = image.attribute<std::vector<double>>("geotransform")) {
    if (g->size() != 6) throw Error("the attribute 'geotransform' must have six numbers");
    std::copy(g->begin(), g->end(), metadata.geotransform.emplace().begin());
  } else {
    metadata.geo_keys = {};  // a CRS alone would place the image at the map's origin
  }
  const StatedCrs stated = StatedCrs::of(image);
  const std::optional<codec::Crs> read = crs_of(metadata.geo_keys);
  if (metadata.geotransform && (!read || read->epsg != stated.epsg || !stated.wkt.empty())) {
    const codec::Crs crs{.epsg = stated.epsg,
                         .in_degrees = stated.degrees,
                         .vertical_epsg = stated.vertical_epsg,
                         .unit_epsg = stated.unit_epsg};
    codec::GeoKeys keys = codec::GeoKeys::for_crs(crs, stated.wkt);
    if (!keys.directory.empty()) metadata.geo_keys = std::move(keys);
  }
  if (metadata.gdal_items.empty()) metadata.gdal_items = band_descriptions(image);
  return metadata;
}

bool has_metadata(const Value& image) {
  return image.attribute<bool>("icc").value_or(false) || nodata(image) ||
         image.attribute<std::vector<double>>("geotransform");
}

}  // namespace onepath::image

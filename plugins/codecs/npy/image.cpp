#include "npy/image.hpp"

#include "files/fail.hpp"
#include "npy/header.hpp"
#include "raster/samples.hpp"

namespace onepath::codec::npy {
namespace {

Header plain_header(const InputFile& file) {
  FileStream stream(file);
  Header header = read_header(stream);
  if (header.has_records) fail("the .npy holds records; save a plain array of numbers");
  return header;
}

class ImageDecoder : public Decoder {
 public:
  explicit ImageDecoder(const InputFile& file)
      : file_(file), array_(plain_header(file)), type_(array_.fields[0].type()) {
    const std::vector<std::size_t>& shape = array_.shape;
    if (shape.size() != 2 && shape.size() != 3) {
      fail("the array has {} axes; an image is (height, width) or (height, width, channels)",
           shape.size());
    }
    if (type_.kind == NumberType::complex) fail("an image cannot have complex samples");
    Raster& raster = header.raster;
    raster = {type_, shape[1], shape[0], shape.size() == 3 ? shape[2] : 1};
    if (type_.kind == NumberType::boolean) raster.type = uint8;
    if (type_ == float16) raster.type = float32;
    raster.alpha =
        raster.type.kind != NumberType::real && (raster.channels == 2 || raster.channels == 4);
    header.least_file_size = array_.data_offset + array_.data_bytes();
  }

  void decode(std::byte* pixels, const ParallelFor& parallel_for) override {
    if (array_.fortran_order) {
      read_columns(pixels, parallel_for);
    } else {
      read_rows(pixels, parallel_for);
    }
  }

 private:
  // `out` has room for the samples in their final type.
  void read_samples(std::size_t first, std::size_t count, std::byte* out) const {
    const std::span stored(out, count * type_.size);
    file_.read_into(array_.data_offset + first * type_.size, stored);
    if (array_.fields[0].is_big_endian()) swap_bytes(stored, type_.size);
    if (type_ == float16) widen_float16(out, count);
    if (type_.kind == NumberType::boolean) {
      for (std::byte& flag : stored) flag = flag == std::byte{0} ? std::byte{0} : std::byte{255};
    }
  }

  void read_rows(std::byte* pixels, const ParallelFor& parallel_for) const {
    const Raster& raster = header.raster;
    const Strips strips = Strips::of_bytes(raster, 4 << 20);
    parallel_for(strips.count(), [&](std::size_t strip) {
      read_samples(strips.top(strip) * raster.row_samples(),
                   strips.rows(strip) * raster.row_samples(),
                   pixels + strips.top(strip) * raster.row_bytes());
    });
  }

  // Several columns go together, so that each cache line of the image is visited once a channel.
  void read_columns(std::byte* pixels, const ParallelFor& parallel_for) const {
    const Raster& raster = header.raster;
    const std::size_t size = raster.type.size;
    const Strips groups{raster.width, 32};
    parallel_for(groups.count(), [&](std::size_t group) {
      const std::size_t left = groups.top(group);
      const std::size_t count = groups.rows(group);
      Bytes columns(count * raster.height * size);
      for (std::size_t channel = 0; channel < raster.channels; ++channel) {
        read_samples((channel * raster.width + left) * raster.height, count * raster.height,
                     columns.data());
        std::byte* corner = pixels + left * raster.pixel_bytes() + channel * size;
        for (std::size_t y = 0; y < raster.height; ++y) {
          copy_spaced(&columns[y * size], static_cast<std::ptrdiff_t>(raster.height * size),
                      corner + y * raster.row_bytes(), raster.pixel_bytes(), count, size);
        }
      }
    });
  }

  const InputFile& file_;
  npy::Header array_;
  NumberType type_;
};

}  // namespace

std::unique_ptr<Decoder> open(const InputFile& file) {
  return std::make_unique<ImageDecoder>(file);
}

void encode(const Encoding& task, const OutputFile& file) {
  const Raster& raster = task.raster;
  const std::size_t shape[] = {raster.height, raster.width, raster.channels};
  const std::string head =
      make_header(description_of(raster.type), {shape, raster.channels == 1 ? 2U : 3U});
  file.write(0, bytes_of(head));
  file.write(head.size(), task.rows(0, raster.height));
}

}  // namespace onepath::codec::npy

// Each strip of rows is encoded as a JPEG of its own, with the standard tables. A restart marker
// resets all that a decoder carries from block to block, so their scans can be joined by those.
// Strips end where blocks do, and the pixels are the same as from a single pass.
#include "jpeg/encoder.hpp"

#include <array>

#include "jpeg/library.hpp"
#include "jpeg/segments.hpp"

namespace onepath::codec::jpeg {
namespace {

// With rows in sixteens and the widest image, a strip stays below a restart interval's 65535 units.
constexpr std::size_t strip_pixels = 256 << 10;
constexpr std::size_t tallest_unit = 16;

struct Destination : jpeg_destination_mgr {
  explicit Destination(const Sink& to) : jpeg_destination_mgr{}, sink(to) {
    init_destination = [](j_compress_ptr state) { of(state).rewind(); };
    empty_output_buffer = [](j_compress_ptr state) -> boolean {
      of(state).sink(of(state).buffer);
      of(state).rewind();
      return TRUE;
    };
    term_destination = [](j_compress_ptr state) {
      Destination& self = of(state);
      self.sink(ByteView(self.buffer).first(self.buffer.size() - self.free_in_buffer));
    };
  }

  static Destination& of(j_compress_ptr state) { return *static_cast<Destination*>(state->dest); }

  void rewind() {
    next_output_byte = octets(buffer.data());
    free_in_buffer = buffer.size();
  }

  const Sink& sink;
  std::array<std::byte, 64 << 10> buffer;
};

// Those rows as a whole file. If they are not the whole image, they are one restart interval.
void compress(const Encoding& task, const Strips& strips, std::size_t strip, const Sink& sink) {
  const Settings& settings = task.settings;
  const bool is_grey = task.raster.channels == 1;
  Destination destination(sink);
  Library<jpeg_compress_struct> state;
  state.err = throwing(state.errors);
  jpeg_create_compress(&state);
  state.dest = &destination;
  state.image_width = static_cast<JDIMENSION>(task.raster.width);
  state.image_height = static_cast<JDIMENSION>(strips.rows(strip));
  state.input_components = is_grey ? 1 : 3;
  state.in_color_space = is_grey ? JCS_GRAYSCALE : JCS_RGB;
  jpeg_set_defaults(&state);
  jpeg_set_quality(&state, settings.quality, TRUE);
  jpeg_component_info& luma = state.comp_info[0];
  luma.h_samp_factor = is_grey ? 1 : settings.chroma_step_x;
  luma.v_samp_factor = is_grey ? 1 : settings.chroma_step_y;
  if (settings.progressive) jpeg_simple_progression(&state);
  if (strips.count() > 1) {
    state.restart_in_rows = static_cast<int>(strips.rows_each) / (DCTSIZE * luma.v_samp_factor);
  }
  jpeg_start_compress(&state, TRUE);
  for (std::size_t y = 0; y < strips.rows(strip); ++y) {
    auto* row = const_cast<JSAMPROW>(octets(task.rows(strips.top(strip) + y, 1).data()));
    jpeg_write_scanlines(&state, &row, 1);
  }
  jpeg_finish_compress(&state);
}

// What the strip adds to the joined file's body.
Bytes encode_strip(const Encoding& task, const Strips& strips, std::size_t strip) {
  Bytes file;
  file.reserve(strips.rows(strip) * task.raster.width / 2);
  compress(task, strips, strip, [&](ByteView more) { append(file, more); });
  if (strip + 1 < strips.count()) {
    store_big_endian(std::span(file).last(2), marker::first_restart + strip % 8);
  }
  const std::byte* start = std::to_address(find_segment(file, marker::start_of_scan).end());
  if (strip == 0) {
    const auto frame = find_segment(file, marker::baseline_frame).data() - file.data();
    store_big_endian({&file[frame + 1], 2}, static_cast<std::uint32_t>(task.raster.height));
    start = body_of(file).data();
  }
  file.erase(file.begin(), file.begin() + (start - file.data()));
  return file;
}

}  // namespace

void encode_body(const Encoding& task, const Sink& sink) {
  const Raster& raster = task.raster;
  if (task.settings.progressive) {  // each of its scans covers the whole image
    bool is_first = true;
    compress(task, {raster.height, raster.height}, 0, [&](ByteView more) {
      sink(is_first ? body_of(more) : more);
      is_first = false;
    });
    return;
  }
  const std::size_t units = std::max<std::size_t>(strip_pixels / raster.width / tallest_unit, 1);
  const Strips strips{raster.height, units * tallest_unit};
  const auto make = [&](std::size_t strip) { return encode_strip(task, strips, strip); };
  write_in_order(strips.count(), task.parallel_for, make, sink);
}

void encode(const Encoding& task, const OutputFile& file) {
  const Sink sink = appender(file);
  sink(preamble(task.metadata));
  encode_body(task, sink);
}

}  // namespace onepath::codec::jpeg

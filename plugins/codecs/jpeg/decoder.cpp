#include "jpeg/decoder.hpp"

#include <cstdlib>

#include "files/cursor.hpp"
#include "files/fail.hpp"
#include "jpeg/library.hpp"
#include "raster/exif.hpp"
#include "raster/samples.hpp"

namespace onepath::codec::jpeg {
namespace {

struct Source : jpeg_source_mgr {
  explicit Source(Cursor bytes) : jpeg_source_mgr{}, cursor(std::move(bytes)) {
    init_source = term_source = [](j_decompress_ptr) {};
    resync_to_restart = jpeg_resync_to_restart;
    fill_input_buffer = [](j_decompress_ptr state) -> boolean {
      static_cast<Source*>(state->src)->refill();
      return TRUE;
    };
    skip_input_data = [](j_decompress_ptr state, long count) {
      if (count > 0) static_cast<Source*>(state->src)->skip(static_cast<std::size_t>(count));
    };
  }

  void refill() {
    const ByteView some = cursor.take_some();
    next_input_byte = octets(some.data());
    bytes_in_buffer = some.size();
  }

  void skip(std::size_t count) {
    for (; count > bytes_in_buffer; refill()) count -= bytes_in_buffer;
    next_input_byte += count;
    bytes_in_buffer -= count;
  }

  Cursor cursor;
};

class JpegDecoder : public Decoder {
 public:
  explicit JpegDecoder(Cursor bytes) : source_(std::move(bytes)) {
    state_.err = throwing(state_.errors);
    jpeg_create_decompress(&state_);
    state_.src = &source_;
    state_.progress = &watcher_;
    jpeg_save_markers(&state_, JPEG_APP0 + 1, 0xffff);
    jpeg_save_markers(&state_, JPEG_APP0 + 2, 0xffff);
    jpeg_read_header(&state_, TRUE);
    if (state_.out_color_space == JCS_UNKNOWN) {
      fail("unsupported JPEG: it has {} components", state_.num_components);
    }
    header.raster = {state_.data_precision > 8 ? uint16 : uint8, state_.image_width,
                     state_.image_height, state_.num_components == 1 ? 1U : 3U};
    read_metadata();
  }

  void decode(std::byte* pixels, const ParallelFor&) override {
    const Raster& raster = header.raster;
    const unsigned maximum = (1U << state_.data_precision) - 1;
    Bytes inks(is_cmyk() ? raster.width * 4 * raster.type.size : 0);
    jpeg_start_decompress(&state_);
    for (std::size_t y = 0; y < raster.height; ++y) {
      std::byte* row = pixels + y * raster.row_bytes();
      std::byte* stored = is_cmyk() ? inks.data() : row;
      read_row(stored);
      stretch(stored, raster.width * state_.num_components, raster.type.size, maximum);
      // Photoshop stores inks inverted, and other programs have followed it.
      if (is_cmyk()) cmyk_to_rgb(stored, row, raster.width, raster.type.size, true);
    }
    jpeg_finish_decompress(&state_);
  }

  bool is_baseline() {
    if (state_.data_precision != 8 || state_.arith_code || jpeg_has_multiple_scans(&state_) ||
        state_.Ss != 0 || state_.Se != DCTSIZE2 - 1) {
      return false;
    }
    const auto is_within = [&](int component, int factor) {
      const jpeg_component_info& info = state_.comp_info[component];
      return std::max(info.h_samp_factor, info.v_samp_factor) <= factor;
    };
    if (state_.jpeg_color_space == JCS_GRAYSCALE) return is_within(0, 1);
    return state_.jpeg_color_space == JCS_YCbCr && is_within(0, 2) && is_within(1, 1) &&
           is_within(2, 1);
  }

 private:
  // Each scan is a pass over the image, and a few bytes can ask for one. Encoders make about ten.
  static void limit_scans(j_common_ptr state) {
    const std::uint64_t scans = reinterpret_cast<j_decompress_ptr>(state)->input_scan_number;
    if (scans > 1 && scans > limits::jpeg_scans.value())
      fail("the JPEG has {}", limits::jpeg_scans.refusal());
  }

  bool is_cmyk() const { return state_.out_color_space == JCS_CMYK; }

  void read_metadata() {
    for (jpeg_saved_marker_ptr each = state_.marker_list; each != nullptr; each = each->next) {
      const ByteView content = std::as_bytes(std::span(each->data, each->data_length));
      if (each->marker == JPEG_APP0 + 1 && as_text(content).starts_with(exif_prefix)) {
        adopt_exif(header, content);
        break;
      }
    }
    JOCTET* profile = nullptr;
    unsigned size = 0;
    if (is_cmyk() || !jpeg_read_icc_profile(&state_, &profile, &size)) return;
    const std::unique_ptr<JOCTET, void (*)(void*)> owner(profile, std::free);
    append(header.metadata.icc, std::as_bytes(std::span(profile, size)));
  }

  // The source never suspends, so each call gives its row or throws.
  void read_row(std::byte* row) {
#if LIBJPEG_TURBO_VERSION_NUMBER >= 3000000
    if (state_.data_precision > 12) {
      auto* samples = reinterpret_cast<J16SAMPROW>(row);
      jpeg16_read_scanlines(&state_, &samples, 1);
      return;
    }
    if (state_.data_precision > 8) {
      auto* samples = reinterpret_cast<J12SAMPROW>(row);
      jpeg12_read_scanlines(&state_, &samples, 1);
      return;
    }
#endif
    JSAMPROW samples = octets(row);
    jpeg_read_scanlines(&state_, &samples, 1);
  }

  Source source_;
  jpeg_progress_mgr watcher_{limit_scans};
  Library<jpeg_decompress_struct> state_;
};

}  // namespace

bool recognizes(ByteView head) { return as_text(head).starts_with("\xff\xd8\xff"); }

std::unique_ptr<Decoder> open(const InputFile& file) {
  return std::make_unique<JpegDecoder>(Cursor(file));
}

std::unique_ptr<Decoder> open_bytes(ByteView file) {
  return std::make_unique<JpegDecoder>(Cursor(file));
}

bool is_baseline(const InputFile& file) { return JpegDecoder(Cursor(file)).is_baseline(); }

}  // namespace onepath::codec::jpeg

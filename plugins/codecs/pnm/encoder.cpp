#include "files/appender.hpp"
#include "files/fail.hpp"
#include "pnm/pnm.hpp"

namespace onepath::codec::pnm {
namespace {

unsigned maximum_of(const Raster& raster) { return raster.type == uint8 ? 0xff : 0xffff; }

// `add_row` appends the file's row of that number.
void write(const Encoding& task, const OutputFile& file, const std::string& head,
           const std::function<void(std::size_t, Bytes&)>& add_row) {
  const Sink sink = appender(file);
  sink(bytes_of(head));
  const Strips strips = Strips::of_bytes(task.raster, 256 << 10);
  const auto make = [&](std::size_t strip) {
    Bytes piece;
    piece.reserve(strips.rows(strip) * task.raster.row_bytes());
    for (std::size_t row = 0; row < strips.rows(strip); ++row) {
      add_row(strips.top(strip) + row, piece);
    }
    return piece;
  };
  write_in_order(strips.count(), task.parallel_for, make, sink);
}

void write_integers(const Encoding& task, const OutputFile& file, const std::string& head) {
  if (task.raster.type == uint8) {
    file.write(0, bytes_of(head));
    file.write(head.size(), task.rows(0, task.raster.height));
    return;
  }
  write(task, file, head, [&](std::size_t y, Bytes& piece) {
    append(piece, task.rows(y, 1));
    swap_bytes(std::span(piece).last(task.raster.row_bytes()), 2);
  });
}

}  // namespace

void encode(const Encoding& task, const OutputFile& file) {
  const Raster& raster = task.raster;
  const bool is_grey = raster.channels == 1;
  if (raster.type == float32) {
    write(task, file,
          fmt::format("P{}\n{} {}\n-1.0\n", is_grey ? 'f' : 'F', raster.width, raster.height),
          [&](std::size_t y, Bytes& piece) { append(piece, task.rows(raster.height - 1 - y, 1)); });
  } else {
    write_integers(task, file,
                   fmt::format("P{}\n{} {}\n{}\n", is_grey ? 5 : 6, raster.width, raster.height,
                               maximum_of(raster)));
  }
}

void encode_pam(const Encoding& task, const OutputFile& file) {
  const Raster& raster = task.raster;
  const std::size_t colours = raster.channels - (raster.alpha ? 1 : 0);
  const char* const other = colours == 3 ? "RGB" : "BANDS";
  write_integers(
      task, file,
      fmt::format("P7\nWIDTH {}\nHEIGHT {}\nDEPTH {}\nMAXVAL {}\nTUPLTYPE {}{}\nENDHDR\n",
                  raster.width, raster.height, raster.channels, maximum_of(raster),
                  colours == 1 ? "GRAYSCALE" : other, raster.alpha ? "_ALPHA" : ""));
}

void encode_pbm(const Encoding& task, const OutputFile& file) {
  const std::size_t width = task.raster.width;
  const auto add_row = [&](std::size_t y, Bytes& piece) {
    const std::uint8_t* row = octets(task.rows(y, 1).data());
    for (std::size_t x = 0; x < width; ++x) {
      if (row[x] != 0 && row[x] != 255) {
        fail("PBM holds only 0 and 255; put image.threshold before this step, or write .pgm");
      }
      if (x % 8 == 0) piece.emplace_back();
      if (row[x] == 0) piece.back() |= std::byte{0x80} >> x % 8;
    }
  };
  write(task, file, fmt::format("P4\n{} {}\n", width, task.raster.height), add_row);
}

}  // namespace onepath::codec::pnm

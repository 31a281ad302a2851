#include "array_io/printing.hpp"

#include <charconv>
#include <cmath>

#include "files/appender.hpp"

namespace onepath::array {
namespace {

template <class T>
void print_number(std::string& out, T value) {
  char text[32];
  const std::string_view digits(text, std::to_chars(text, std::end(text), value).ptr);
  if constexpr (std::is_integral_v<T>) {
    out += digits;
  } else {
    out += std::isnan(value) ? "nan" : digits;
    const auto is_of_integer = [](char letter) { return letter != '.' && letter <= '9'; };
    if (std::ranges::all_of(digits, is_of_integer)) out += ".0";
  }
}

// The double with the fewest digits that rounds to it.
double shortest_for(numeric::Half half) {
  const double exact = numeric::widened(half);
  double rounded = exact;
  for (int digits = 1; digits <= 5 && std::isfinite(exact); ++digits) {
    char text[32];
    const auto printed =
        std::to_chars(text, std::end(text), exact, std::chars_format::general, digits);
    std::from_chars(text, printed.ptr, rounded);
    if (numeric::to_half(rounded).bits == half.bits) break;
  }
  return rounded;
}

}  // namespace

void print_element(std::string& out, const std::byte* element, onepath_dtype dtype,
                   ComplexStyle style) {
  numeric::with_dtype(dtype, [&]<class T>(T) {
    const T value = codec::load<T>(element);
    if constexpr (numeric::is_complex<T>) {
      const bool is_python = style == ComplexStyle::python;
      print_number(out, value.re);
      if (!is_python) out += ' ';
      if (is_python && (!std::signbit(value.im) || std::isnan(value.im))) out += '+';
      print_number(out, value.im);
      if (is_python) out += 'j';
    } else if constexpr (std::is_same_v<T, numeric::Half>) {
      print_number(out, shortest_for(value));
    } else {
      print_number(out, +value);
    }
  });
}

void write_text(const Run& run, const std::string& head, std::size_t count,
                const PrintItems& print) {
  constexpr std::size_t share = 1 << 14;
  codec::OutputFile file(run.path());
  const codec::Sink sink = appender(file);
  sink(codec::bytes_of(head));
  const auto print_share = [&](std::size_t number) {
    std::string text;
    print(text, number * share, std::min(count, (number + 1) * share));
    const codec::ByteView bytes = codec::bytes_of(text);
    return codec::Bytes(bytes.begin(), bytes.end());
  };
  codec::write_in_order((count + share - 1) / share, run.codec_threads(), print_share, sink);
  file.close();
}

}  // namespace onepath::array

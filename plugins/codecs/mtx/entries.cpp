// One pass counts the entries, so that threads can then parse them straight into their places.
#include "mtx/entries.hpp"

#include "files/encoding.hpp"
#include "files/fail.hpp"
#include "text/numeral.hpp"

namespace onepath::codec::mtx {
namespace {

// The words of one line.
class Entry {
 public:
  Entry(const Header& header, const Lines& lines)
      : header_(header), line_(lines.place().line), rest_(lines.text()) {}

  std::int32_t take_place(const char* axis, std::size_t extent) {
    const Numeral place = take(axis);
    if (place.kind != Numeral::integer || place.re < 1 || place.magnitude > extent) {
      fail("line {}: the {} {} is out of range; the matrix has {}s 1 to {}", line_, axis,
           excerpt(word_), axis, extent);
    }
    return static_cast<std::int32_t>(place.magnitude - 1);
  }

  // The value ends the line.
  void take_value(std::byte* out) {
    const NumberType::Kind kind = header_.type.kind;
    if (header_.is_pattern) {
      store(out, 1.0);
    } else if (kind == NumberType::real || kind == NumberType::complex) {
      store(out, take("value").re);
      if (kind == NumberType::complex) store(out + sizeof(double), take("imaginary part").re);
    } else {
      const Numeral value = take("value");
      const bool is_signed = kind == NumberType::signed_integer;
      if (value.kind != Numeral::integer || (is_signed ? !value.fits_int64() : value.re < 0)) {
        fail("line {}: the value {} is not {} 64-bit integer, as the banner says", line_,
             excerpt(word_), is_signed ? "a" : "an unsigned");
      }
      store(out, value.bits());
    }
    if (const std::string_view more = trimmed(rest_); !more.empty() && more.front() != '%') {
      fail("line {}: {} follows a whole entry", line_, excerpt(more));
    }
  }

 private:
  Numeral take(const char* subject) {
    word_ = take_word(rest_);
    if (const std::optional<Numeral> number = parse_numeral(word_)) return *number;
    if (word_.empty()) fail("line {}: the {} is missing", line_, subject);
    fail("line {}: the {} {} is not a number", line_, subject, excerpt(word_));
  }

  const Header& header_;
  std::size_t line_;
  std::string_view rest_;
  std::string_view word_;
};

template <class Use>
void for_each_entry(const TextFile& text, const Header& header, const ParallelFor& parallel_for,
                    Use use) {
  Stretches stretches;
  for (Lines lines(text, header.body); next_content(lines); stretches.add_row(lines.place())) {
    if (stretches.rows == header.entries) {
      fail("line {}: {} follows the {} entries that the header claims", lines.place().line,
           excerpt(lines.text()), header.entries);
    }
  }
  if (stretches.rows < header.entries) {
    fail("truncated: the header claims {} entries, but the file has {}", header.entries,
         stretches.rows);
  }
  parallel_for(stretches.all.size(), [&](std::size_t number) {
    const Stretches::Stretch& stretch = stretches.all[number];
    Lines lines(text, stretch.start);
    for (std::size_t row = 0; row < stretch.rows; ++row) {
      next_content(lines);
      use(stretch.first_row + row, Entry(header, lines));
    }
  });
}

void mirror(const Header& header, const std::byte* from, std::byte* to) {
  std::memcpy(to, from, header.type.size);
  const bool is_skew = header.symmetry == Symmetry::skew;
  if (is_skew && header.type.kind == NumberType::signed_integer) {
    store(to, -load<std::uint64_t>(from));
  } else if (is_skew) {
    store(to, -load<double>(from));
  }
  if (header.type.kind == NumberType::complex && header.symmetry != Symmetry::symmetric) {
    store(to + sizeof(double), -load<double>(from + sizeof(double)));
  }
}

// The lower triangle lies packed at the front. Its columns move back, the last one first.
void unfold(const Header& header, std::byte* values) {
  const std::size_t size = header.type.size;
  const std::size_t order = header.rows;
  const auto at = [&](std::size_t row, std::size_t column) {
    return values + (column * order + row) * size;
  };
  const std::size_t gap = header.symmetry == Symmetry::skew ? 1 : 0;
  std::size_t packed = header.entries;
  for (std::size_t column = order; column-- > 0;) {
    const std::size_t length = order - column - gap;
    packed -= length;
    std::memmove(at(column + gap, column), values + packed * size, length * size);
    std::memset(at(column, column), 0, gap * size);
  }
  for (std::size_t j = 0; j < order; ++j) {
    for (std::size_t i = j + 1; i < order; ++i) mirror(header, at(i, j), at(j, i));
  }
}

}  // namespace

void read_dense(const TextFile& text, const Header& header, std::byte* values,
                const ParallelFor& parallel_for) {
  for_each_entry(text, header, parallel_for, [&](std::size_t number, Entry entry) {
    entry.take_value(values + number * header.type.size);
  });
  if (header.symmetry != Symmetry::general) unfold(header, values);
}

std::size_t read_sparse(const TextFile& text, const Header& header, const Triplets& triplets,
                        const ParallelFor& parallel_for) {
  const std::size_t size = header.type.size;
  for_each_entry(text, header, parallel_for, [&](std::size_t number, Entry entry) {
    triplets.rows[number] = entry.take_place("row", header.rows);
    triplets.columns[number] = entry.take_place("column", header.columns);
    entry.take_value(triplets.values + number * size);
  });
  std::size_t count = header.entries;
  if (header.symmetry == Symmetry::general) return count;
  for (std::size_t number = 0; number < header.entries; ++number) {
    if (triplets.rows[number] == triplets.columns[number]) continue;
    triplets.rows[count] = triplets.columns[number];
    triplets.columns[count] = triplets.rows[number];
    mirror(header, triplets.values + number * size, triplets.values + count++ * size);
  }
  return count;
}

}  // namespace onepath::codec::mtx

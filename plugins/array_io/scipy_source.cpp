#include "array_io/scipy_source.hpp"

#include "array_io/sparse_source.hpp"
#include "array_io/stored_array.hpp"
#include "files/encoding.hpp"
#include "files/fail.hpp"
#include "numeric/host_copy.hpp"

namespace onepath::array {
namespace {

void require_sound(bool holds, const char* member, const char* fault) {
  if (!holds) codec::fail("damaged sparse matrix: '{}' {}", member, fault);
}

// The members of an archive, by name.
struct Archive {
  const codec::npz::Member* find(std::string_view name) const {
    const auto found = std::ranges::find(members, name, &codec::npz::Member::name);
    return found == members.end() ? nullptr : &*found;
  }

  StoredArray array(const char* name, std::size_t rank) const {
    require_sound(find(name) != nullptr, name, "is missing");
    StoredArray stored(file, *find(name));
    require_sound(!stored.header().has_records && stored.shape().size() == rank, name,
                  "has the wrong shape");
    return stored;
  }

  StoredArray integers(const char* name, std::size_t length) const {
    StoredArray stored = array(name, 1);
    require_sound(numeric::holds_integers(stored.dtype()), name, "does not hold integers");
    require_sound(stored.size() == length, name, "has the wrong length");
    return stored;
  }

  const codec::InputFile& file;
  std::vector<codec::npz::Member> members;
};

// In C's order, whatever the file's.
void load_values(const Run& run, const StoredArray& stored, std::byte* memory) {
  const auto view = numeric::View::dense(memory, stored.dtype(), stored.shape());
  if (!stored.header().fortran_order) return stored.load(run, {{0, view}});
  auto as_stored = numeric::View::dense(run.scratch<std::byte>(view.bytes()), view.dtype,
                                        {view.shape.rbegin(), view.shape.rend()});
  stored.load(run, {{0, as_stored}});
  std::ranges::reverse(as_stored.shape);
  std::ranges::reverse(as_stored.strides);
  numeric::copy_on_host(run, as_stored, view);
}

std::span<std::int64_t> load_integers(const Run& run, const StoredArray& stored) {
  const std::span integers(run.scratch<std::int64_t>(stored.size()), stored.size());
  stored.load(run, {{0, numeric::View::dense(integers.data(), ONEPATH_INT64, stored.shape())}});
  return integers;
}

// Each must be below `limit`.
std::span<std::int32_t> load_indices(const Run& run, const StoredArray& stored, const char* name,
                                     std::size_t limit, std::int32_t* memory = nullptr) {
  if (memory == nullptr) memory = run.scratch<std::int32_t>(stored.size());
  const std::span indices(memory, stored.size());
  if (stored.dtype() == ONEPATH_INT32) {
    stored.load(run, {{0, numeric::View::dense(memory, ONEPATH_INT32, stored.shape())}});
  } else {
    std::ranges::transform(load_integers(run, stored), memory, [](std::int64_t index) {
      return static_cast<std::int32_t>(std::clamp<std::int64_t>(index, -1, INT32_MAX));
    });
  }
  const auto fits = [&](std::int32_t index) { return index >= 0 && std::cmp_less(index, limit); };
  require_sound(std::ranges::all_of(indices, fits), name, "holds a number that is out of range");
  return indices;
}

class ScipyMatrix : public SparseSource {
 protected:
  ScipyMatrix(Archive members, std::size_t data_rank)
      : archive(std::move(members)), data(archive.array("data", data_rank)) {
    if (archive.array("shape", 1).size() != 2) {
      codec::fail("the sparse array is not a matrix; reshape it to two axes before it is saved");
    }
    const StoredArray shape = archive.integers("shape", 2);
    const std::size_t size = size_of(shape.dtype());
    codec::Bytes extents = shape.bytes();
    if (shape.header().fields[0].is_big_endian()) codec::swap_bytes(extents, size);
    layout.rows = numeric::load_as<std::size_t>(extents.data(), shape.dtype());
    layout.columns = numeric::load_as<std::size_t>(&extents[size], shape.dtype());
    require_sound((layout.rows | layout.columns) <= INT64_MAX, "shape", "holds a negative number");
    layout.dtype = data.dtype();
    layout.most_entries = data.size();
    layout.seconds = 2 * data.seconds();
  }

  std::byte* load_data(const Run& run) const {
    auto* values = run.scratch<std::byte>(data.size() * size_of(layout.dtype));
    load_values(run, data, values);
    return values;
  }

  // Of CSR, CSC and BSR.
  std::span<std::int32_t> load_starts(const Run& run, std::size_t lines,
                                      std::int32_t* memory = nullptr) const {
    const std::span starts = load_indices(run, archive.integers("indptr", lines + 1), "indptr",
                                          data.header().shape[0] + 1, memory);
    require_sound(starts[0] == 0 && std::ranges::is_sorted(starts), "indptr",
                  "does not ascend from 0");
    return starts;
  }

  Archive archive;
  StoredArray data;
};

class CompressedMatrix : public ScipyMatrix {
 public:
  CompressedMatrix(Archive members, bool by_column) : ScipyMatrix(std::move(members), 1) {
    layout.by_column = by_column;
    archive.integers("indptr", layout.lines() + 1);
    if (indices().dtype() != ONEPATH_INT32) layout.scratch_an_entry = sizeof(std::int64_t);
  }

 private:
  StoredArray indices() const { return archive.integers("indices", data.size()); }

  void fill(const Run& run, const CompressedLines& matrix) const override {
    load_starts(run, layout.lines(), matrix.starts.data());
    load_indices(run, indices(), "indices", layout.line_length(), matrix.indices);
    load_values(run, data, matrix.values);
  }
};

class CoordinateMatrix : public ScipyMatrix {
 public:
  explicit CoordinateMatrix(Archive members) : ScipyMatrix(std::move(members), 1) {
    layout.scratch_an_entry = 2 * sizeof(std::int32_t) + size_of(layout.dtype);
    layout.seconds += static_cast<double>(data.size()) * 30e-9;
  }

 private:
  void fill(const Run& run, const CompressedLines& matrix) const override {
    const auto places = [&](const char* name, std::size_t limit) {
      return load_indices(run, archive.integers(name, data.size()), name, limit);
    };
    group_by_line(
        {places("row", layout.rows), places("col", layout.columns).data(), load_data(run)}, matrix);
  }
};

// Dense blocks of one shape, which are indexed as the entries of CSR are.
class BlockMatrix : public ScipyMatrix {
 public:
  explicit BlockMatrix(Archive members)
      : ScipyMatrix(std::move(members), 3),
        height_(data.header().shape[1]),
        width_(data.header().shape[2]) {
    require_sound(height_ * width_ > 0 && layout.rows % height_ + layout.columns % width_ == 0,
                  "data", "has blocks that do not tile the matrix");
    layout.scratch_an_entry = sizeof(std::int32_t) + size_of(layout.dtype);
  }

 private:
  void fill(const Run& run, const CompressedLines& matrix) const override {
    const std::span starts = load_starts(run, layout.rows / height_);
    const std::span places = load_indices(run, archive.integers("indices", data.header().shape[0]),
                                          "indices", layout.columns / width_);
    const std::byte* blocks = load_data(run);
    const std::size_t size = size_of(layout.dtype);
    std::size_t count = 0;
    matrix.starts[0] = 0;
    for (std::size_t row = 0; row < layout.rows; ++row) {
      for (auto block = starts[row / height_]; block < starts[row / height_ + 1]; ++block) {
        std::memcpy(matrix.values + count * size,
                    blocks + (block * height_ + row % height_) * width_ * size, width_ * size);
        for (std::size_t x = 0; x < width_; ++x) {
          matrix.indices[count++] = static_cast<std::int32_t>(places[block] * width_ + x);
        }
      }
      matrix.starts[row + 1] = static_cast<std::int32_t>(count);
    }
  }

  std::size_t height_;
  std::size_t width_;
};

// Each row of the data is a diagonal, by column. As in SciPy, its zeros are no entries.
class DiagonalMatrix : public ScipyMatrix {
 public:
  explicit DiagonalMatrix(Archive members) : ScipyMatrix(std::move(members), 2) {
    layout.scratch_an_entry = size_of(layout.dtype);
  }

 private:
  void fill(const Run& run, const CompressedLines& matrix) const override {
    const std::span offsets =
        load_integers(run, archive.integers("offsets", data.header().shape[0]));
    const std::byte* diagonals = load_data(run);
    const std::size_t size = size_of(layout.dtype);
    const std::size_t length = data.header().shape[1];
    std::size_t count = 0;
    matrix.starts[0] = 0;
    for (std::size_t row = 0; row < layout.rows; ++row) {
      for (std::size_t diagonal = 0; diagonal < offsets.size(); ++diagonal) {
        // Left of the matrix, this wraps around to a large number.
        const std::size_t column = row + static_cast<std::size_t>(offsets[diagonal]);
        if (column >= std::min(length, layout.columns)) continue;
        const std::byte* value = diagonals + (diagonal * length + column) * size;
        if (!numeric::load_as<bool>(value, layout.dtype)) continue;
        matrix.indices[count] = static_cast<std::int32_t>(column);
        std::memcpy(matrix.values + count++ * size, value, size);
      }
      matrix.starts[row + 1] = static_cast<std::int32_t>(count);
    }
  }
};

// Empty unless the member is a short string, of bytes or of UTF-32.
std::string text_of(const StoredArray& stored) {
  const codec::npy::Header& header = stored.header();
  if (header.has_records || header.data_bytes() > 64) return "";
  if (header.fields[0].description.find_first_of("SU") == std::string::npos) return "";
  std::string text(codec::as_text(stored.bytes()));
  std::erase(text, '\0');
  return text;
}

}  // namespace

std::unique_ptr<Source> open_scipy_matrix(const codec::InputFile& file,
                                          const std::vector<codec::npz::Member>& members) {
  const Archive archive{file, members};
  if (!archive.find("format") || !archive.find("shape") || !archive.find("data")) return nullptr;
  const std::string format = text_of(StoredArray(file, *archive.find("format")));
  if (format.empty()) return nullptr;
  if (format == "csr" || format == "csc") {
    return std::make_unique<CompressedMatrix>(archive, format == "csc");
  }
  if (format == "coo") return std::make_unique<CoordinateMatrix>(archive);
  if (format == "bsr") return std::make_unique<BlockMatrix>(archive);
  if (format == "dia") return std::make_unique<DiagonalMatrix>(archive);
  codec::fail("the sparse format {} is not one of SciPy's", codec::excerpt(format));
}

}  // namespace onepath::array

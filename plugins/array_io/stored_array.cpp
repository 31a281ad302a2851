#include "array_io/stored_array.hpp"

#include "array_io/stored_types.hpp"
#include "files/encoding.hpp"
#include "files/fail.hpp"
#include "numeric/host_copy.hpp"

namespace onepath::array {
namespace {

constexpr std::size_t bytes_a_round = 8 << 20;

// NumPy takes any byte but 0 for true, and C++ only 1.
void make_native(const codec::npy::Field& field, std::span<std::byte> values) {
  const codec::NumberType type = field.type();
  if (type.kind == codec::NumberType::boolean) {
    for (std::byte& flag : values) flag = static_cast<std::byte>(flag != std::byte{0});
  } else if (field.is_big_endian()) {
    codec::swap_bytes(values, type.size / (type.kind == codec::NumberType::complex ? 2 : 1));
  }
}

// A record's fields need not be aligned, so they are copied out before they are converted.
std::span<std::byte> packed(codec::ByteView records, std::size_t record_size, std::size_t offset,
                            std::size_t size, codec::Bytes& room) {
  const std::size_t count = records.size() / record_size;
  room.resize(count * size);
  for (std::size_t record = 0; record < count; ++record) {
    std::memcpy(&room[record * size], &records[record * record_size + offset], size);
  }
  return room;
}

}  // namespace

template <class Body>
auto StoredArray::naming_member(Body body) const {
  try {
    return body();
  } catch (const codec::Error& error) {
    if (!member_) throw;
    codec::fail("the member {}: {}", codec::excerpt(member_->name), error.what());
  }
}

StoredArray::StoredArray(const codec::InputFile& file, std::optional<codec::npz::Member> member)
    : file_(&file), member_(std::move(member)) {
  naming_member([this] {
    const auto stream = open();
    header_ = codec::npy::read_header(*stream);
    stream->require(header_.data_bytes());
  });
}

onepath_dtype StoredArray::dtype(std::size_t field) const {
  return naming_member([&] { return dtype_of_stored(header_.fields.at(field).type()); });
}

Shape StoredArray::shape(std::size_t field) const {
  Shape whole = shape_of(header_.shape);
  for (const std::int64_t extent : shape_of(header_.fields.at(field).shape))
    whole.push_back(extent);
  return whole;
}

double StoredArray::seconds() const {
  const bool is_deflated = member_ && member_->method == codec::npz::deflate_method;
  const double nanoseconds_a_byte = is_deflated ? 2.5 : 0.4;
  return static_cast<double>(header_.data_bytes()) * nanoseconds_a_byte * 1e-9;
}

std::unique_ptr<codec::Stream> StoredArray::open() const {
  if (member_) return codec::npz::open(*file_, *member_);
  return std::make_unique<codec::FileStream>(*file_);
}

codec::Bytes StoredArray::bytes() const {
  return naming_member([this] {
    const auto stream = open();
    stream->read(header_.data_offset);
    codec::Bytes data = stream->read(header_.data_bytes());
    stream->finish();
    return data;
  });
}

void StoredArray::load(const Run& run, const std::vector<Target>& targets) const {
  if (targets.empty()) return;
  const bool is_as_stored = !header_.has_records && targets[0].view.dtype == dtype();
  naming_member([&] {
    const auto stream = open();
    stream->read(header_.data_offset);
    if (is_as_stored) {
      const codec::Shares shares{{targets[0].view.data(), header_.data_bytes()}};
      stream->read(shares.bytes, run.codec_threads());
      run.parallel_for(shares.count(),
                       [&](std::size_t share) { make_native(header_.fields[0], shares[share]); });
    } else if (header_.data_bytes() > 0) {
      convert_in_rounds(run, *stream, targets);
    }
    stream->finish();
  });
}

void StoredArray::convert_in_rounds(const Run& run, codec::Stream& stream,
                                    const std::vector<Target>& targets) const {
  const std::size_t item_size = header_.item_size;
  const std::size_t items = header_.data_bytes() / item_size;
  const std::size_t items_a_round = std::max<std::size_t>(bytes_a_round / item_size, 1);
  codec::Bytes stored;
  codec::Bytes room;
  for (std::size_t first = 0; first < items; first += items_a_round) {
    stored.resize(std::min(items_a_round, items - first) * item_size);
    stream.read(stored,
                [&](std::size_t count, const auto& body) { run.parallel_for(count, body); });
    for (const Target& target : targets) {
      const codec::npy::Field& field = header_.fields[target.field];
      const std::size_t each = target.view.size() / items;
      if (each == 0) continue;
      const std::size_t size = field.type().size;
      const std::span values = header_.has_records
                                   ? packed(stored, item_size, field.offset, each * size, room)
                                   : std::span(stored);
      make_native(field, values);
      const Shape shape{static_cast<std::int64_t>(values.size() / size)};
      std::byte* place = target.view.data() + first * each * size_of(target.view.dtype);
      numeric::copy_on_host(run, numeric::View::dense(values.data(), dtype(target.field), shape),
                            numeric::View::dense(place, target.view.dtype, shape));
    }
    run.progress(static_cast<double>(first) / static_cast<double>(items));
  }
}

}  // namespace onepath::array

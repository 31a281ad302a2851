// Lines up a coder for each part of the record, and takes the records through them.
#include "las/coding/pointwise.hpp"

#include <functional>
#include <vector>

#include "las/coding/decoder.hpp"
#include "las/coding/first_items.hpp"
#include "las/coding/legacy_point.hpp"
#include "las/coding/time_coder.hpp"
#include "las/point_format.hpp"

namespace onepath::las {
namespace {

template <class Coder>
class Items {
 public:
  // Adds the coder of the record's next part.
  template <class Part>
  void add(Part part) {
    using Value = Part::Value;
    items_.emplace_back([part, at = end_](Coder& coder, std::byte* last, std::byte* now) mutable {
      store(now + at, part.code(coder, load<Value>(last + at), load<Value>(now + at)));
    });
    end_ += sizeof(Value);
  }

  // Takes code(coder, index, last, now) for all bytes that are left.
  template <class Code>
  void add_extra_bytes(std::size_t count, Code code) {
    if (count == 0) return;
    items_.emplace_back([=, at = end_](Coder& coder, std::byte* last, std::byte* now) mutable {
      for (std::size_t i = 0; i < count; ++i) {
        now[at + i] = static_cast<std::byte>(
            code(coder, i, load<std::uint8_t>(last + at + i), load<std::uint8_t>(now + at + i)));
      }
    });
    end_ += count;
  }

  void code(Coder& coder, std::span<std::byte> records) {
    for (std::size_t at = end_; at < records.size(); at += end_) {
      for (auto& item : items_) item(coder, &records[at - end_], &records[at]);
    }
  }

 private:
  std::vector<std::function<void(Coder&, std::byte*, std::byte*)>> items_;
  std::size_t end_ = 0;
};

struct TimeItem {
  using Value = std::uint64_t;

  template <class Coder>
  Value code(Coder& coder, Value, Value now) {
    return times.code(coder, now);
  }

  TimeCoder times;
};

template <class Coder>
Items<Coder> current_items(const Envelope& envelope, const std::byte* first) {
  const PointFormat& format = PointFormat::of(envelope.point_format);
  const std::size_t extra = envelope.record_length - format.size;
  Items<Coder> items;
  items.add(LegacyPointCoder());
  if (format.gps_time) {
    items.add(TimeItem{TimeCoder(load<std::uint64_t>(first + sizeof(LegacyPoint)), true)});
  }
  if (format.rgb) items.add(ColourCoder());
  if (format.waveform) items.add(WaveCoder());
  items.add_extra_bytes(extra, [bytes = std::vector<ByteCoder>(extra)](
                                   Coder& coder, std::size_t i, auto last, auto now) mutable {
    return bytes[i].code(coder, last, now);
  });
  return items;
}

Items<Decoder> first_items(const Envelope& envelope) {
  const PointFormat& format = PointFormat::of(envelope.point_format);
  const std::size_t extra = envelope.record_length - format.size;
  Items<Decoder> items;
  items.add(FirstPointDecoder());
  if (format.gps_time) items.add(FirstTimeDecoder());
  if (format.rgb) items.add(FirstColourDecoder());
  if (format.waveform) items.add(WaveCoder());
  items.add_extra_bytes(extra, [bytes = IntegerCoder(8, extra)](Decoder& decoder, std::size_t i,
                                                                auto last, auto now) mutable {
    return bytes.code(decoder, last, now, i);
  });
  return items;
}

}  // namespace

Bytes encode_pointwise(const Envelope& envelope, std::span<std::byte> records) {
  Encoder encoder;
  current_items<Encoder>(envelope, records.data()).code(encoder, records);
  Bytes chunk(records.begin(), records.begin() + envelope.record_length);
  codec::append(chunk, encoder.finish());
  return chunk;
}

void decode_pointwise(const Envelope& envelope, const Compression& compression, ByteView chunk,
                      std::span<std::byte> records) {
  std::copy_n(chunk.begin(), envelope.record_length, records.begin());
  Decoder decoder(chunk.subspan(envelope.record_length));
  Items<Decoder> items = compression.version == 1
                             ? first_items(envelope)
                             : current_items<Decoder>(envelope, records.data());
  items.code(decoder, records);
  if (compression.chunked && !decoder.at_end()) {
    fail("a LAZ chunk has bytes left over: it is damaged, or the header counts too few points");
  }
}

}  // namespace onepath::las

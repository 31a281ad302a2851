// Each point starts with one symbol that says what differs from the last point of its channel.
#include "las/coding/first_layer.hpp"

#include <array>
#include <optional>

#include "las/coding/bit_instructions.hpp"
#include "las/coding/decoder.hpp"
#include "las/coding/plane_coder.hpp"
#include "las/point_format.hpp"

namespace onepath::las {
namespace {

constexpr std::size_t channel_offset = 15;
constexpr unsigned channel_shift = 4;
constexpr unsigned channel_bits = 3U << channel_shift;

// The low two bits say how the return number has moved.
enum Change : unsigned {
  next_number = 1,
  previous_number = 2,
  other_number = 3,
  new_count = 4,
  new_angle = 8,
  new_time = 16,
  new_source = 32,
  new_channel = 64,
};

struct Returns {
  static Returns of(unsigned byte) { return {byte & 15, byte >> 4}; }

  std::uint8_t packed() const { return static_cast<std::uint8_t>(count << 4 | number); }
  bool is_first() const { return number == 1; }
  bool is_last() const { return number >= count; }

  unsigned kind() const {
    // A row for each count, with a hexadecimal digit for each number.
    static constexpr std::uint64_t kinds[] = {
        0x0123453445555555, 0x1013333333333333, 0x2124444444433333, 0x3345444444444444,
        0x4344544444444444, 0x5344454444444444, 0x3344445444444444, 0x4344444544444444,
        0x4344444454444444, 0x5344444445444444, 0x5344444444544444, 0x5334444444455444,
        0x5334444444455544, 0x5334444444445554, 0x5334444444444555, 0x5334444444444455};
    return kinds[count] >> 4 * (15 - number) & 15;
  }

  unsigned number, count;
};

// One scanner channel. It starts from the point before its first, whatever channel that has.
struct Track {
  Track(Strided records, std::size_t row)
      : plane(records.get<Plane>(row)),
        returns(Returns::of(records.get<std::uint8_t>(row, returns_offset))) {}

  Model& change_model() {
    return changes[returns.is_first() + 2 * returns.is_last() + 4 * had_new_time];
  }

  unsigned changes_to(Returns now, Context context) const {
    const unsigned step = (now.number - returns.number) % 16;
    const unsigned number = step == 15 ? previous_number : other_number;
    return (step <= next_number ? step : number) | new_count * (now.count != returns.count) |
           new_angle * context.new_angle | new_time * context.new_time |
           new_source * context.new_source;
  }

  template <class Coder>
  void code_returns(Coder& coder, unsigned change, Returns now) {
    if (change & new_count) returns.count = coder.symbol(counts[returns.count], now.count);
    unsigned& number = returns.number;
    if (const unsigned step = change & other_number; step != other_number) {
      number += step == previous_number ? 15 : step;
    } else if (change & new_time) {
      number = coder.symbol(numbers[number], now.number);
    } else {
      number += 2 + coder.symbol(leaps, (now.number - number - 2) % 16);
    }
    number %= 16;
  }

  Plane plane;
  Returns returns;
  bool had_new_time = false;
  Models changes{8, Model(128)};
  Models counts{16, Model(16)};
  Models numbers{16, Model(16)};
  Model leaps{13};
  Model channel_steps{3};
  PlaneCoder planes;
};

template <class Coder>
void code_first_layer(Coder& coder, Strided records, std::span<Context> contexts) {
  std::array<std::optional<Track>, channel_count> tracks;
  const auto track_of = [&](unsigned channel, std::size_t previous_row) -> Track& {
    return tracks[channel] ? *tracks[channel] : tracks[channel].emplace(records, previous_row);
  };
  unsigned channel = contexts[0].channel;
  Track* track = &track_of(channel, 0);
  for (std::size_t row = 1; row < records.rows; ++row) {
    const Context given = contexts[row];
    const Returns now = Returns::of(records.get<std::uint8_t>(row, returns_offset));
    unsigned change = 0;
    if constexpr (Coder::encodes) {
      change = track_of(given.channel, row - 1).changes_to(now, given) |
               new_channel * (given.channel != channel);
    }
    change = coder.symbol(track->change_model(), change);
    if (change & new_channel) {
      channel += 1 + coder.symbol(track->channel_steps, (given.channel - channel - 1) % 4);
      channel %= 4;
      track = &track_of(channel, row - 1);
    }

    track->code_returns(coder, change, now);
    track->had_new_time = change & new_time;
    const Returns returns = track->returns;
    const bool single = returns.count == 1;
    track->plane = track->planes.code(coder, track->plane, records.get<Plane>(row),
                                      2 * returns.kind() + track->had_new_time, single);
    records.set(row, track->plane);
    records.set(row, returns.packed(), returns_offset);

    Context context;
    context.channel = channel;
    context.place = 2 * returns.is_first() + returns.is_last();
    context.level = level_of(returns.number, returns.count);
    context.z_model = track->planes.z_model(single);
    context.new_time = track->had_new_time;
    context.new_angle = (change & new_angle) != 0;
    context.new_source = (change & new_source) != 0;
    contexts[row] = context;
  }
}

}  // namespace

Bytes encode_first_layer(Strided records, std::span<Context> contexts) {
  Encoder encoder;
  code_first_layer(encoder, records, contexts);
  return encoder.finish();
}

std::vector<Context> decode_first_layer(ByteView stream, Strided records) {
  std::vector<Context> contexts(records.rows);
  take_channels(records, std::span(contexts).first(1));
  if (records.rows == 1) return contexts;
  with_bit_instructions([&] {
    Decoder decoder(stream);
    code_first_layer(decoder, records, contexts);
  });
  return contexts;
}

void take_channels(Strided records, std::span<Context> contexts) {
  for (std::size_t row = 0; row < contexts.size(); ++row) {
    contexts[row].channel = records.get<std::uint8_t>(row, channel_offset) >> channel_shift;
  }
}

void clear_channels(Strided records) {
  for (std::size_t row = 0; row < records.rows; ++row) {
    records.at(row)[channel_offset] &= ~std::byte{channel_bits};
  }
}

void put_channels(std::span<const Context> contexts, Strided records) {
  for (std::size_t row = 0; row < records.rows; ++row) {
    std::byte& flags = records.at(row)[channel_offset];
    flags = (flags & ~std::byte{channel_bits}) |
            static_cast<std::byte>(contexts[row].channel << channel_shift);
  }
}

}  // namespace onepath::las

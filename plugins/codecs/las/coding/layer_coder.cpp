// Takes a layer's values through the models of their scanner channels.
#include "las/coding/layer_coder.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <optional>

#include "las/coding/bit_instructions.hpp"
#include "las/coding/byte_layers.hpp"
#include "las/coding/decoder.hpp"
#include "las/coding/field_tracks.hpp"
#include "las/coding/item_coders.hpp"

namespace onepath::las {
namespace {

// Both loops take the coder by value and return it, so that its state can stay in registers.
template <class Track, class Coder>
Coder code_by_channel(Coder start, Strided values, std::span<const Context> contexts) {
  using Value = Track::Value;
  Coder coder = std::move(start);
  std::array<std::optional<Track>, channel_count> tracks;
  auto value = values.get<Value>(0);
  tracks[contexts[0].channel] = Track{value};
  for (std::size_t row = 1; row < values.rows; ++row) {
    const Context context = contexts[row];
    std::optional<Track>& track = tracks[context.channel];
    if (!track) [[unlikely]]
      track = Track{value};
    value = track->code(coder, context, values.get<Value>(row));
    if constexpr (!Coder::encodes) values.set(row, value);
  }
  return {std::move(coder)};
}

template <class Part, class Coder>
Coder code_by_link(Coder start, Strided values, std::span<const LayerCoder::Link> links) {
  using Value = Part::Value;
  Coder coder = std::move(start);
  std::array<Part, channel_count> parts;
  for (std::size_t row = 1; row < values.rows; ++row) {
    const auto [model, earlier_row] = links[row];
    const Value value =
        parts[model].code(coder, values.get<Value>(earlier_row), values.get<Value>(row));
    if constexpr (!Coder::encodes) values.set(row, value);
  }
  return {std::move(coder)};
}

// For the layers that, with the first, take most of a tile's time. It is slow to compile.
template <class Track, class Coder>
Coder code_quickly(Coder start, Strided values, std::span<const Context> contexts) {
  return with_bit_instructions(
      [&] { return code_by_channel<Track>(std::move(start), values, contexts); });
}

template <class Value, class Mark>
void mark_each(Strided values, std::span<Context> contexts, Mark mark) {
  std::array<std::optional<Value>, channel_count> last;
  auto previous = values.get<Value>(0);
  for (std::size_t row = 0; row < values.rows; ++row) {
    const auto value = values.get<Value>(row);
    std::optional<Value>& own = last[contexts[row].channel];
    mark(contexts[row], value != own.value_or(previous));
    own = previous = value;
  }
}

// Other writers code z, and a colour that is not grey, even if they never change.
bool may_be_empty(const Layer& layer, Strided values) {
  if (layer.kind == Layer::z) return false;
  if (layer.kind == Layer::colour && values.rows > 1 &&
      !ColourCoder::is_grey(values.get<ColourCoder::Value>(0))) {
    return false;
  }
  return values.is_constant(layer.size);
}

}  // namespace

void mark_changes(const Layer& layer, Strided values, std::span<Context> contexts) {
  if (layer.kind == Layer::scan_angle) {
    mark_each<std::uint16_t>(values, contexts, [](Context& c, bool is) { c.new_angle = is; });
  } else if (layer.kind == Layer::point_source) {
    mark_each<std::uint16_t>(values, contexts, [](Context& c, bool is) { c.new_source = is; });
  } else if (layer.kind == Layer::gps_time) {
    mark_each<std::uint64_t>(values, contexts, [](Context& c, bool is) { c.new_time = is; });
  }
}

template <class Coder>
Coder LayerCoder::code(Layer::Kind kind, Coder coder, Strided values) {
  const auto by_channel = [&](auto* loop) { return loop(std::move(coder), values, contexts_); };
  const auto by_link = [&](auto* loop) { return loop(std::move(coder), values, links()); };
  switch (kind) {
    case Layer::z: return by_channel(code_quickly<HeightTrack, Coder>);
    case Layer::classification: return by_channel(code_by_channel<ClassTrack, Coder>);
    case Layer::flags: return by_channel(code_by_channel<FlagTrack, Coder>);
    case Layer::intensity: return by_channel(code_quickly<IntensityTrack, Coder>);
    case Layer::scan_angle: return by_channel(code_by_channel<AngleTrack, Coder>);
    case Layer::user_data: return by_channel(code_by_channel<UserDataTrack, Coder>);
    case Layer::point_source: return by_channel(code_by_channel<SourceTrack, Coder>);
    case Layer::gps_time: return by_channel(code_by_channel<TimeTrack, Coder>);
    case Layer::colour: return by_link(code_by_link<ColourCoder, Coder>);
    case Layer::infrared: return by_link(code_by_link<InfraredCoder, Coder>);
    case Layer::waveform: return by_link(code_by_link<WaveCoder, Coder>);
    default: return by_link(code_by_link<ByteCoder, Coder>);
  }
}

Bytes LayerCoder::encode(const Layer& layer, Strided values) {
  return may_be_empty(layer, values) ? Bytes() : code(layer.kind, Encoder(), values).finish();
}

std::vector<Bytes> LayerCoder::encode_extra(Strided values, std::size_t size) {
  const auto is_like_first = [&](Context each) { return each.channel == contexts_[0].channel; };
  if (std::ranges::all_of(contexts_, is_like_first)) return encode_byte_layers(values, size);
  std::vector<Bytes> streams(size);
  for (std::size_t byte = 0; byte < size; ++byte)
    streams[byte] = encode({Layer::extra_byte, 0, 1}, values.from(byte));
  return streams;
}

void LayerCoder::decode(const Layer& layer, ByteView stream, Strided values) {
  if (stream.empty() || values.rows == 1) return values.repeat_first(layer.size);
  code(layer.kind, Decoder(stream), values);
}

// Version 4 gives each channel its models and its last row. Version 3 meant to, but fixed two
// oddities in place. Its model is the channel's only on a row where that changes, and otherwise 0.
// And a row is coded against, and replaces, what the previous row's model remembers, unless its own
// model is new.
std::span<const LayerCoder::Link> LayerCoder::links() {
  if (!links_.empty()) return links_;
  links_.resize(contexts_.size());
  std::array<std::optional<std::uint32_t>, channel_count> remembered;
  std::uint32_t previous = contexts_[0].channel;
  remembered[previous] = 0;
  for (std::uint32_t row = 1; row < links_.size(); ++row) {
    const std::uint32_t channel = contexts_[row].channel;
    const bool is_own = version_ == 4 || channel != contexts_[row - 1].channel;
    const std::uint32_t model = is_own ? channel : 0;
    const bool is_new = !remembered[model];
    const std::uint32_t holder = version_ == 4 && !is_new ? model : previous;
    links_[row] = {model, *remembered[holder]};
    remembered[is_new ? model : holder] = row;
    previous = model;
  }
  return links_;
}

}  // namespace onepath::las

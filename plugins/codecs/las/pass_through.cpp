// A layer is stale if its values change, or the part of the contexts by which it picks its models.
#include "las/pass_through.hpp"

#include <algorithm>
#include <deque>

#include "las/coding/first_layer.hpp"
#include "las/laz_record.hpp"

namespace onepath::las {

bool PassThrough::suits(const StoredPoints& source, const Envelope& output,
                        const RecordAssembler& assembler) {
  const auto picks_all_models = [](const RecordAssembler::Feed& feed) {
    return feed.field.name == "scanner_channel";
  };
  return source.layered && source.item_version == layered_item_version && output.compressed &&
         output.point_format == source.envelope.point_format &&
         std::ranges::none_of(assembler.standard_feeds(), picks_all_models);
}

PassThrough::PassThrough(const StoredPoints& source, const Envelope& output,
                         const RecordAssembler& assembler)
    : source_(source), output_(output), assembler_(assembler), layers_(layers_of(output)) {
  std::erase_if(layers_, [](const Layer& layer) { return layer.kind == Layer::extra_byte; });
  is_stale_.resize(layers_.size());
  for (const RecordAssembler::Feed& feed : assembler.standard_feeds()) mark_stale(feed.field);
  for (const Layer& layer : layers_) {
    std::size_t bytes = 0;
    for (const RecordAssembler::Feed& feed : assembler.standard_feeds()) {
      if (feed.field.bits == 0 && layer.holds_part_of(feed.field)) bytes += feed.field.size();
    }
    is_overwritten_.push_back(bytes == layer.size && layer.kind != Layer::first);
  }
}

void PassThrough::mark_stale(const Field& changed) {
  const auto mark = [&](auto... layers) { ((is_stale_[layers] = true), ...); };
  const auto layer =
      std::ranges::find_if(layers_, [&](const Layer& each) { return each.holds_part_of(changed); });
  mark(layer - layers_.begin());
  if (changed.offset == returns_offset) mark(Layer::classification, Layer::intensity);
  if (layer->kind == Layer::first) mark(Layer::z);
  if (layer->kind == Layer::scan_angle || layer->kind == Layer::point_source) mark(Layer::first);
  if (layer->kind == Layer::gps_time)
    mark(Layer::first, Layer::z, Layer::intensity, Layer::scan_angle);
}

Summary PassThrough::summarize(const Summary& stored, Strided records) const {
  if (!is_stale_[Layer::z]) return stored;
  Summary measured;
  measured.add({records.data, records.rows * records.stride}, records.stride,
               PointFormat::of(output_.point_format));
  if (is_stale_[Layer::first]) return measured;
  Summary summary = stored;
  summary.min[2] = measured.min[2];
  summary.max[2] = measured.max[2];
  return summary;
}

MadeChunk PassThrough::make(std::size_t chunk, RowRun rows) const {
  const StoredChunk& stored = source_.chunks[chunk];
  ChunkDecoder old(source_.envelope, source_.item_version, stored.bytes, stored.contexts);
  for (std::size_t layer = 0; layer < layers_.size(); ++layer) {
    if (is_stale_[layer] && !is_overwritten_[layer]) old.decode_standard(layer);
  }
  const Strided records = old.records();
  for (const RecordAssembler::Feed& feed : assembler_.standard_feeds())
    assembler_.fill(feed, rows, nullptr, records);
  const Summary summary = summarize(stored.summary, records);
  Bytes first_record(records.data, records.at(1));
  if (is_stale_[Layer::flags]) clear_channels(records);

  std::vector<Context> contexts = stored.contexts;
  for (std::size_t i = 0; i < layers_.size(); ++i) {
    if (is_stale_[i]) mark_changes(layers_[i], records.from(layers_[i].offset), contexts);
  }
  LayerCoder coder(contexts);
  std::deque<Bytes> coded;
  std::vector<ByteView> streams = old.chunk().streams;
  streams.resize(layers_.size());
  for (std::size_t i = 0; i < layers_.size(); ++i) {
    if (!is_stale_[i]) continue;
    streams[i] = coded.emplace_back(
        i == Layer::first ? encode_first_layer(records, contexts)
                          : coder.encode(layers_[i], records.from(layers_[i].offset)));
  }

  Bytes values;
  for (RecordAssembler::Feed feed : assembler_.extra_feeds()) {
    const std::size_t size = feed.field.size();
    if (feed.source) {
      const auto kept = std::span(old.chunk().streams)
                            .subspan(layers_.size() + feed.source->offset - records.stride, size);
      streams.insert(streams.end(), kept.begin(), kept.end());
      codec::append(first_record, old.chunk().first_record.subspan(feed.source->offset, size));
      continue;
    }
    values.resize(rows.count * size);
    const Strided column = Strided::over(values, size);
    feed.field.offset = 0;
    assembler_.fill(feed, rows, nullptr, column);
    codec::append(first_record, ByteView(values).first(size));
    for (Bytes& stream : coder.encode_extra(column, size))
      streams.emplace_back(coded.emplace_back(std::move(stream)));
  }
  const LayerCounts counts{old.layers_decoded(), streams.size() - coded.size(), coded.size()};
  return {LayeredChunk{first_record, old.chunk().rows, std::move(streams)}.packed(), summary,
          counts};
}

}  // namespace onepath::las

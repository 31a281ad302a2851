// Plans an output's envelope, then makes and writes its chunks on all threads.
#include "las/writer.hpp"

#include <atomic>
#include <limits>
#include <utility>

#include "las/chunk_appender.hpp"
#include "las/chunk_maker.hpp"
#include "las/chunk_table.hpp"
#include "las/header.hpp"
#include "las/laz_record.hpp"
#include "las/output_envelope.hpp"
#include "las/vlr_list.hpp"

namespace onepath::las {
namespace {

template <class Narrow>
Narrow narrow(std::uint64_t value, const char* what) {
  if (value > std::numeric_limits<Narrow>::max()) {
    fail("{} is {}, over this LAS version's limit of {}", what, value,
         std::numeric_limits<Narrow>::max());
  }
  return static_cast<Narrow>(value);
}

Sections place_points(const Envelope& output) {
  Sections sections;
  sections.vlrs = narrow<std::uint16_t>(
      standard_header_size(output.version) + output.header_tail.size(), "the header size");
  sections.vlr_count = static_cast<std::uint32_t>(output.vlrs.size());
  sections.points =
      narrow<std::uint32_t>(sections.vlrs + pack_vlrs(output).size(), "the offset of the points");
  return sections;
}

Summary write_chunks(const ChunkMaker& maker, ChunkAppender& appender, LayerCounts& layers,
                     const ParallelFor& parallel_for) {
  std::vector<MadeChunk> made(maker.chunks().size());
  // Chunks are claimed in file order, whatever order the caller runs its indices in, so that few
  // are parked at a time.
  std::atomic<std::size_t> next = 0;
  parallel_for(made.size(), [&](std::size_t) {
    const std::size_t index = next++;
    if (index >= made.size()) return;
    try {
      made[index] = maker.make(index);
      appender.add(index, std::move(made[index].bytes));
    } catch (...) {
      next = made.size();  // every later chunk would stay parked behind this one
      throw;
    }
  });

  Summary summary;
  for (const MadeChunk& chunk : made) {
    summary.merge(chunk.summary);
    layers += chunk.layers;
  }
  return summary;
}

Bytes chunk_table_of(const ChunkMaker& maker, std::span<const std::uint32_t> sizes) {
  std::vector<TableEntry> entries;
  entries.reserve(sizes.size());
  for (std::size_t i = 0; i < sizes.size(); ++i)
    entries.push_back({static_cast<std::uint32_t>(maker.chunks()[i].count), sizes[i]});
  return pack_chunk_table(entries, maker.chunk_size() == variable_chunks);
}

}  // namespace

Outline preview(const Envelope& envelope, const Cloud& cloud, const WriteOptions& options) {
  const int format = choose_point_format(envelope, cloud, options);
  const int minor = choose_minor_version(envelope, format, options);
  return {format, RecordAssembler(envelope, format, cloud).dropped(), minor,
          wants_wkt(envelope, format, options), losses(envelope, format, minor)};
}

LayerCounts write(const std::filesystem::path& path, const Envelope& envelope, const Cloud& cloud,
                  const WriteOptions& options, const ParallelFor& parallel_for) {
  check_layout(envelope);
  const int format = choose_point_format(envelope, cloud, options);
  const RecordAssembler assembler(envelope, format, cloud);
  const std::uint64_t count = cloud.rows ? cloud.rows->size() : cloud.count;
  Envelope output = plan_envelope(envelope, format, options, assembler, count);
  if (output.version.minor < 4) narrow<std::uint32_t>(count, "the number of points");
  const ChunkMaker maker(output, options.storage, cloud, assembler, parallel_for);
  const std::optional<Octree>& tree = maker.octree();
  if (output.compressed)
    insert_vlr(output, output.vlrs.size(), make_laz_record(output, maker.chunk_size()));
  if (tree) insert_vlr(output, 0, make_copc_info(*tree, 0, {}));
  Sections sections = place_points(output);

  OutputFile file(path);
  const std::uint64_t start = sections.points + (output.compressed ? table_pointer_size : 0);
  ChunkAppender appender(file, start);
  LayerCounts layers = maker.layers();
  const Summary summary = write_chunks(maker, appender, layers, parallel_for);
  std::uint64_t end = appender.end();
  if (output.compressed) {
    const Bytes table = chunk_table_of(maker, appender.sizes());
    file.write(sections.points, std::as_bytes(std::span(&end, 1)));
    file.write(end, table);
    end += table.size();
  }
  if (tree) {
    output.vlrs.front() = make_copc_info(*tree, end + evlr_header_size, maker.gps_times());
    output.evlrs.insert(output.evlrs.begin(), make_copc_hierarchy(*tree, start, appender.sizes()));
    if (output.waveform_evlr) ++*output.waveform_evlr;
  }
  write_evlrs(file, end, output, sections);
  file.write(sections.vlrs, pack_vlrs(output));
  file.write(0, pack_header(output, sections, summary));
  file.close();
  return layers;
}

}  // namespace onepath::las

// Plans an output's envelope, then assembles, compresses and writes its points on all threads.
#include "las/writer.hpp"

#include <algorithm>
#include <atomic>
#include <functional>
#include <limits>
#include <utility>
#include <vector>

#include "las/chunk_appender.hpp"
#include "las/chunk_codec.hpp"
#include "las/chunk_table.hpp"
#include "las/error.hpp"
#include "las/header.hpp"
#include "las/laz_record.hpp"
#include "las/record_assembler.hpp"
#include "las/vlr_list.hpp"

namespace onepath::las {
namespace {

constexpr std::size_t batch_bytes = 16U << 10;  // stays in the first-level cache across columns
constexpr std::uint32_t written_chunk_bytes = 1U << 20;
constexpr std::uint32_t max_chunk_bytes = 256U << 20;  // far inside the table's 32-bit sizes
constexpr std::uint16_t vlr_signature_1_0 = 0xaabb;

std::uint32_t chunk_rows(const Envelope& output) {
  return output.compressed ? std::min(usual_chunk_rows, max_chunk_bytes / output.record_length)
                           : written_chunk_bytes / output.record_length;
}

// These describe how the source was stored, so the output gets its own or none.
bool is_stale(const Vlr& vlr) {
  return vlr.user() == "copc" || describes_compression(vlr) || describes_extra_bytes(vlr);
}

void add_vlr(Envelope& output, std::size_t position, Vlr vlr) {
  if (output.version.minor == 0) vlr.reserved = vlr_signature_1_0;
  output.vlrs.insert(output.vlrs.begin() + static_cast<std::ptrdiff_t>(position), std::move(vlr));
}

// One record describes all extra bytes. It takes the place and the header of the source's first.
void describe_extra_bytes(const Envelope& source, std::span<const Descriptor> descriptors,
                          Envelope& output) {
  Vlr record = make_extra_bytes_record(descriptors);
  const auto first = std::find_if(source.vlrs.begin(), source.vlrs.end(), describes_extra_bytes);
  if (first != source.vlrs.end()) {
    record.reserved = first->reserved;
    record.description = first->description;
  }
  if (record.bytes().size() <= max_vlr_payload) {
    add_vlr(output, std::count_if(source.vlrs.begin(), first, std::not_fn(is_stale)), record);
  } else if (output.version.minor >= 4) {
    output.evlrs.push_back(record);
  } else {
    fail("LAS 1.{} can describe {} extra columns, not {}: write fewer", output.version.minor,
         max_vlr_payload / sizeof(Descriptor), descriptors.size());
  }
}

Envelope plan_envelope(const Envelope& source, bool compressed, const RecordAssembler& assembler) {
  Envelope output = source;
  output.compressed = compressed;
  output.record_length = assembler.record_length();
  output.generating_software = padded<sizeof output.generating_software>("onepath");

  std::erase_if(output.vlrs, is_stale);
  output.evlrs.clear();
  for (std::size_t i = 0; i < source.evlrs.size(); ++i) {
    const Vlr& evlr = source.evlrs[i];
    if (is_stale(evlr)) continue;
    if (!evlr.payload) fail("an EVLR was left on disk: write needs Reader::load_envelope");
    const bool waveform = i == source.waveform_evlr;
    if (source.version.minor < (waveform ? 3 : 4)) {
      fail("LAS 1.{} cannot hold this EVLR: write LAS 1.4", source.version.minor);
    }
    if (waveform) output.waveform_evlr = output.evlrs.size();
    output.evlrs.push_back(evlr);
  }

  if (!assembler.descriptors().empty())
    describe_extra_bytes(source, assembler.descriptors(), output);
  if (compressed) add_vlr(output, output.vlrs.size(), make_laz_record(output, chunk_rows(output)));
  return output;
}

template <class Narrow>
Narrow narrow(std::uint64_t value, const char* what) {
  if (value > std::numeric_limits<Narrow>::max()) {
    fail("{} is {}, over this LAS version's limit of {}", what, value,
         std::numeric_limits<Narrow>::max());
  }
  return static_cast<Narrow>(value);
}

// The bytes of the chunk that holds the rows [first, end), which are added to `summary`.
Bytes make_chunk(const Envelope& output, const RecordAssembler& assembler, std::uint64_t first,
                 std::uint64_t end, std::span<const std::byte> standard, Summary& summary) {
  const PointFormat& format = PointFormat::of(output.point_format);
  const std::size_t length = output.record_length;
  const std::uint64_t step = std::max<std::size_t>(1, batch_bytes / length);
  const auto assemble = [&](std::uint64_t row, std::byte* into) {
    const std::span<std::byte> batch(into, std::min(step, end - row) * length);
    assembler.assemble(row, batch);
    summary.add(batch, length, format);
    return batch;
  };

  if (!output.compressed) {
    Bytes chunk((end - first) * length);
    for (std::uint64_t row = first; row < end; row += step) {
      assemble(row, &chunk[(row - first) * length]);
    }
    return chunk;
  }
  Bytes buffer(step * length);
  ChunkEncoder encoder(output, end - first, standard);
  for (std::uint64_t row = first; row < end; row += step) {
    encoder.encode(assemble(row, buffer.data()));
  }
  return encoder.finish();
}

Summary write_chunks(const Envelope& output, const RecordAssembler& assembler, std::uint64_t count,
                     std::span<const Bytes> coded, ChunkAppender& appender,
                     const ParallelFor& parallel_for) {
  const std::uint64_t rows = chunk_rows(output);
  std::vector<Summary> parts((count + rows - 1) / rows);
  const bool keeps_fields = coded.size() == parts.size() && rows == usual_chunk_rows &&
                            !assembler.changes_standard_fields();
  // Chunks are claimed in file order, whatever order the caller runs its indices in, so that few
  // are parked at a time.
  std::atomic<std::size_t> next = 0;
  parallel_for(parts.size(), [&](std::size_t) {
    const std::size_t index = next++;
    if (index >= parts.size()) return;
    try {
      const std::uint64_t first = index * rows;
      const std::uint64_t end = std::min(first + rows, count);
      const auto standard = keeps_fields ? std::span(coded[index]) : std::span<const std::byte>();
      appender.add(index, make_chunk(output, assembler, first, end, standard, parts[index]));
    } catch (...) {
      next = parts.size();  // every later chunk would stay parked behind this one
      throw;
    }
  });

  Summary summary;
  for (const Summary& part : parts) summary.merge(part);
  return summary;
}

}  // namespace

void write(const std::filesystem::path& path, bool compressed, const Envelope& envelope,
           const std::byte* records, std::uint64_t count, std::span<const Column> columns,
           const ParallelFor& parallel_for, std::span<const Bytes> coded) {
  check_layout(envelope);
  if (envelope.version.minor < 4) narrow<std::uint32_t>(count, "the number of points");
  const RecordAssembler assembler(envelope, records, columns);
  const Envelope output = plan_envelope(envelope, compressed, assembler);
  const Bytes vlrs = pack_vlrs(output);

  Sections sections;
  sections.vlrs = narrow<std::uint16_t>(
      standard_header_size(output.version) + output.header_tail.size(), "the header size");
  sections.vlr_count = static_cast<std::uint32_t>(output.vlrs.size());
  sections.points = narrow<std::uint32_t>(sections.vlrs + vlrs.size(), "the offset of the points");

  OutputFile file(path);
  file.write(sections.vlrs, vlrs);
  ChunkAppender appender(file, sections.points + (compressed ? table_pointer_size : 0));
  const Summary summary = write_chunks(output, assembler, count, coded, appender, parallel_for);
  std::uint64_t end = appender.end();
  if (compressed) {
    const Bytes table = pack_chunk_table(appender.sizes());
    file.write(sections.points, std::as_bytes(std::span(&end, 1)));
    file.write(end, table);
    end += table.size();
  }
  write_evlrs(file, end, output, sections);
  file.write(0, pack_header(output, sections, summary));
  file.close();
}

}  // namespace onepath::las

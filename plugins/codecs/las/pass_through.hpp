// Makes the chunks of an output from the source's own, coding only the layers that change.
#pragma once

#include <cstddef>
#include <vector>

#include "las/chunk_codec.hpp"
#include "las/record_assembler.hpp"

namespace onepath::las {

struct MadeChunk {
  Bytes bytes;
  Summary summary;
  LayerCounts layers;
};

class PassThrough {
 public:
  // Whether the source's layers can stand in the output, if that has the source's rows.
  static bool suits(const StoredPoints& source, const Envelope& output,
                    const RecordAssembler& assembler);

  // All must outlive this.
  PassThrough(const StoredPoints& source, const Envelope& output, const RecordAssembler& assembler);

  // `rows` are the cloud's for that chunk of the source. Safe on any thread.
  MadeChunk make(std::size_t chunk, RowRun rows) const;

 private:
  void mark_stale(const Field& changed);
  Summary summarize(const Summary& stored, Strided records) const;

  const StoredPoints& source_;
  const Envelope& output_;
  const RecordAssembler& assembler_;
  std::vector<Layer> layers_;  // the standard ones
  std::vector<bool> is_stale_;
  std::vector<bool> is_overwritten_;  // wholly, so that its old values are not needed
};

}  // namespace onepath::las

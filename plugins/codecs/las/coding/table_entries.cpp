// Each entry is predicted by the one before it.
#include "las/coding/table_entries.hpp"

#include "las/coding/decoder.hpp"
#include "las/coding/integer_coder.hpp"

namespace onepath::las {
namespace {

struct EntryCoder {
  template <class Coder>
  TableEntry code(Coder& coder, TableEntry now) {
    if (variable) last.rows = integers.code(coder, last.rows, now.rows, 0);
    last.size = integers.code(coder, last.size, now.size, 1);
    return last;
  }

  bool variable;
  TableEntry last{};
  IntegerCoder integers{32, 2};
};

}  // namespace

Bytes encode_entries(std::span<const TableEntry> entries, bool variable) {
  Encoder encoder;
  EntryCoder coder{variable};
  for (const TableEntry entry : entries) coder.code(encoder, entry);
  return encoder.finish();
}

void decode_entries(ByteView stream, bool variable, std::span<TableEntry> entries) {
  Decoder decoder(stream);
  EntryCoder coder{variable};
  for (TableEntry& entry : entries) entry = coder.code(decoder, {});
}

}  // namespace onepath::las

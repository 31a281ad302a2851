// The layouts are those of PKWARE's APPNOTE, section 4.3.
#include "npz/directory.hpp"

#include <utility>

#include "files/encoding.hpp"
#include "files/fail.hpp"

namespace onepath::codec::npz {
namespace {

constexpr std::string_view local_mark = "PK\3\4";
constexpr std::string_view entry_mark = "PK\1\2";
constexpr std::string_view end_mark = "PK\5\6";
constexpr std::string_view zip64_end_mark = "PK\6\6";
constexpr std::string_view zip64_locator_mark = "PK\6\7";
constexpr std::size_t local_size = 30;
constexpr std::size_t end_size = 22;
constexpr std::size_t zip64_end_size = 56;
constexpr std::size_t zip64_locator_size = 20;
constexpr std::uint64_t zip64_version = 45;
constexpr std::uint64_t zip64_tag = 1;
constexpr std::uint64_t see_zip64 = UINT32_MAX;

[[noreturn]] void fail_as_unlisted() { fail("damaged .npz: its list of members is wrong"); }

// Takes little-endian fields off the front of some bytes.
struct Fields {
  ByteView take(std::size_t size) {
    if (size > rest.size()) fail_as_unlisted();
    return std::exchange(rest, rest.subspan(size)).first(size);
  }

  std::uint64_t number(std::size_t size) {
    std::uint64_t value = 0;
    std::memcpy(&value, take(size).data(), size);
    return value;
  }

  void expect(std::string_view mark, std::size_t then_skip) {
    if (as_text(take(mark.size())) != mark) fail_as_unlisted();
    take(then_skip);
  }

  ByteView rest;
};

struct Extent {
  std::uint64_t entries;
  std::uint64_t size;
  std::uint64_t offset;
};

Extent find_directory(const InputFile& file) {
  const std::uint64_t length =
      std::min<std::uint64_t>(file.size(), zip64_locator_size + end_size + UINT16_MAX);
  const Bytes tail = file.read(file.size() - length, length);
  const std::size_t at = as_text(tail).rfind(end_mark, length - end_size);
  if (length < end_size || at == std::string_view::npos) {
    fail("truncated, or not an .npz file: it does not end with a list of members");
  }
  if (at < zip64_locator_size ||
      !as_text(tail).substr(at - zip64_locator_size).starts_with(zip64_locator_mark)) {
    Fields end{ByteView(tail).subspan(at + 10)};
    return {end.number(2), end.number(4), end.number(4)};
  }
  const Bytes record = file.read(load<std::uint64_t>(&tail[at - 12]), zip64_end_size);
  Fields end{record};
  end.expect(zip64_end_mark, 28);
  return {end.number(8), end.number(8), end.number(8)};
}

void apply_zip64(Fields extras, Member& member) {
  while (extras.rest.size() >= 4) {
    const std::uint64_t tag = extras.number(2);
    Fields extra{extras.take(extras.number(2))};
    if (tag != zip64_tag) continue;
    for (std::uint64_t* field : {&member.size, &member.stored_size, &member.offset}) {
      if (*field == see_zip64) *field = extra.number(8);
    }
  }
}

Member take_entry(Fields& list) {
  Member member;
  list.expect(entry_mark, 4);
  member.is_encrypted = (list.number(2) & 1) != 0;
  member.method = static_cast<std::uint16_t>(list.number(2));
  list.take(4);
  member.checksum = static_cast<std::uint32_t>(list.number(4));
  member.stored_size = list.number(4);
  member.size = list.number(4);
  const std::size_t name_size = list.number(2);
  const std::size_t extras_size = list.number(2);
  const std::size_t comment_size = list.number(2);
  list.take(8);
  member.offset = list.number(4);
  member.name = as_utf8(as_text(list.take(name_size)));
  if (member.name.ends_with(".npy")) member.name.resize(member.name.size() - 4);
  apply_zip64({list.take(extras_size)}, member);
  list.take(comment_size);
  return member;
}

struct Sized {
  std::size_t size;
  std::uint64_t value;
};

void put(Bytes& out, std::initializer_list<Sized> fields) {
  for (const Sized& field : fields) {
    append(out, std::as_bytes(std::span(&field.value, 1)).first(field.size));
  }
}

// What a local header and an entry share. Sizes are always in the ZIP64 field, and the date is
// fixed, so that the same arrays give the same bytes.
void put_description(Bytes& out, const Member& member, std::size_t extras_size) {
  constexpr std::uint64_t name_is_utf8 = 1 << 11;
  constexpr std::uint64_t new_year_1980 = 0x21 << 16;
  const std::size_t name_size = member.name.size() + 4;
  if (name_size > UINT16_MAX) fail("the name {} is too long for .npz", excerpt(member.name));
  put(out, {{2, zip64_version}, {2, name_is_utf8}, {2, member.method}, {4, new_year_1980}});
  put(out,
      {{4, member.checksum}, {4, see_zip64}, {4, see_zip64}, {2, name_size}, {2, extras_size}});
}

}  // namespace

bool recognizes(ByteView head) {
  return as_text(head).starts_with(local_mark) || as_text(head).starts_with(end_mark);
}

std::vector<Member> list_members(const InputFile& file) {
  const Extent extent = find_directory(file);
  const Bytes bytes = file.read(extent.offset, extent.size);
  Fields list{bytes};
  std::vector<Member> members;
  for (std::uint64_t entry = 0; entry < extent.entries; ++entry) {
    Member member = take_entry(list);
    if (member.name.ends_with('/') || member.name.starts_with("__MACOSX/")) continue;
    members.push_back(std::move(member));
  }
  if (!list.rest.empty()) fail_as_unlisted();
  return members;
}

std::uint64_t data_offset(const InputFile& file, const Member& member) {
  const Bytes bytes = file.read(member.offset, local_size);
  Fields header{bytes};
  header.expect(local_mark, 22);
  const std::uint64_t name_size = header.number(2);
  return member.offset + local_size + name_size + header.number(2);
}

Bytes local_header(const Member& member) {
  Bytes out;
  append(out, bytes_of(local_mark));
  put_description(out, member, 20);
  append(out, bytes_of(member.name + ".npy"));
  put(out, {{2, zip64_tag}, {2, 16}, {8, member.size}, {8, member.stored_size}});
  return out;
}

Bytes directory(std::span<const Member> members, std::uint64_t offset) {
  constexpr std::uint64_t made_on_unix = 3 << 8 | zip64_version;
  constexpr std::uint64_t file_mode = 0100644U << 16;
  Bytes out;
  for (const Member& member : members) {
    append(out, bytes_of(entry_mark));
    put(out, {{2, made_on_unix}});
    put_description(out, member, 28);
    put(out, {{6, 0}, {4, file_mode}, {4, see_zip64}});
    append(out, bytes_of(member.name + ".npy"));
    put(out, {{2, zip64_tag}, {2, 24}, {8, member.size}, {8, member.stored_size}});
    put(out, {{8, member.offset}});
  }
  const std::uint64_t size = out.size();
  if (members.size() >= UINT16_MAX || offset + size >= see_zip64) {
    append(out, bytes_of(zip64_end_mark));
    put(out, {{8, zip64_end_size - 12}, {2, made_on_unix}, {2, zip64_version}, {8, 0}});
    put(out, {{8, members.size()}, {8, members.size()}, {8, size}, {8, offset}});
    append(out, bytes_of(zip64_locator_mark));
    put(out, {{4, 0}, {8, offset + size}, {4, 1}});
  }
  const std::uint64_t count = std::min<std::uint64_t>(members.size(), UINT16_MAX);
  append(out, bytes_of(end_mark));
  put(out, {{4, 0}, {2, count}, {2, count}, {4, std::min(size, see_zip64)}});
  put(out, {{4, std::min(offset, see_zip64)}, {2, 0}});
  return out;
}

}  // namespace onepath::codec::npz

// Standard fields: where they lie, and copies to and from columns.
#include "las_fixture.hpp"

namespace onepath::test {

TEST_CASE("the fields of each format cover each bit of its record once") {
  for (int format = 0; format <= 10; ++format) {
    const LasImage image(4, format, 9);
    const Cloud cloud = decode(image.las());
    std::string rebuilt(image.records.size(), '\0');
    std::size_t bits = 0;
    for (const las::Field& field : cloud.envelope.fields()) {
      CHECK_FALSE(field.extra);
      bits += field.bits != 0 ? field.bits : 8 * field.size();
      las::insert(field, cloud.column(field.name).data(), 9,
                  reinterpret_cast<std::byte*>(rebuilt.data()), image.length);
    }
    CHECK(bits == 8 * image.length);
    CHECK(rebuilt == image.records);
  }
}

TEST_CASE("fields lie where the specification puts them") {
  LasImage old(3, 5, 1);
  poke<std::uint8_t>(old.records, 14, 0b1'0'101'011);
  poke<std::uint8_t>(old.records, 15, 0b0'1'0'10001);
  const Cloud legacy = decode(old.las());
  CHECK(legacy.column("return_number") == "\x03");
  CHECK(legacy.column("number_of_returns") == "\x05");
  CHECK(legacy.column("edge_of_flight_line") == "\x01");
  CHECK(legacy.column("classification") == "\x11");
  CHECK(legacy.column("key_point") == "\x01");
  CHECK(legacy.column("gps_time") == old.column(20, 8));
  CHECK(legacy.column("blue") == old.column(32, 2));
  CHECK(legacy.column("wavepacket_offset") == old.column(35, 8));

  LasImage recent(4, 10, 1);
  poke<std::uint8_t>(recent.records, 14, 0xf9);
  poke<std::uint8_t>(recent.records, 15, 0b0'0'10'1000);
  const Cloud extended = decode(recent.las());
  CHECK(extended.column("return_number") == "\x09");
  CHECK(extended.column("overlap") == "\x01");
  CHECK(extended.column("scanner_channel") == "\x02");
  CHECK(extended.column("scan_angle") == recent.column(18, 2));
  CHECK(extended.column("nir") == recent.column(36, 2));
  CHECK(extended.field("y").scale == 0.5);
  CHECK(extended.field("y").bias == 6e6);
}

TEST_CASE("classes 64 to 67 are kept, and refused by a format with five bits for them") {
  const std::vector<std::uint8_t> classes = {64, 65, 66, 67};
  const las::Column column{"classification", las::Type::u8, classes.data()};
  for (const bool compressed : {false, true}) {
    const Cloud cloud = decode(encode(decode(LasImage(4, 6, 4).las()), compressed, {column}));
    CHECK(decode(encode(cloud, compressed)).column("classification") == bytes_of(classes));
  }
  check_refused([&] { encode(decode(LasImage(2, 1, 4).las()), false, {column}); },
                "classification is 67, but this point format holds only 0 to 31");
}

TEST_CASE("a column overwrites its standard field and no neighbouring bit") {
  LasImage image(2, 0, 2);
  const std::vector<std::uint8_t> classes = {31, 2};
  const Cloud cloud = decode(
      encode(decode(image.las()), false, {{"classification", las::Type::u8, classes.data()}}));
  for (std::size_t row = 0; row < 2; ++row) {
    const std::size_t offset = row * 20 + 15;
    poke<std::uint8_t>(image.records, offset,
                       (peek<std::uint8_t>(image.records, offset) & 0xe0) | classes[row]);
  }
  CHECK(cloud.records == image.records);
  check_refused(
      [&] {
        encode(cloud, false, {{"intensity", las::Type::u8, classes.data()}});
      },
      "stores it as uint16");
}

}  // namespace onepath::test

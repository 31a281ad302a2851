// Extra bytes: how they are described, kept, replaced and added.
#include "las_fixture.hpp"

namespace onepath::test {
namespace {

using Names = std::vector<std::string>;

constexpr int raw = 0, u8 = 1, u16 = 3, i32 = 6, f32 = 9, three_u16 = 23;  // data types
constexpr int all_options = 0x1f;

const std::vector<float> column_values = {1.5F, -2, 1e9};

las::Column floats(const std::string& name) { return {name, las::Type::f32, column_values.data()}; }

std::vector<std::string> descriptor_records(const Cloud& cloud) {
  std::vector<std::string> payloads;
  for (const auto* list : {&cloud.envelope.vlrs, &cloud.envelope.evlrs}) {
    for (const las::Vlr& vlr : *list) {
      if (vlr.is("LASF_Spec", 4)) payloads.push_back(bytes_of(*vlr.payload));
    }
  }
  return payloads;
}

// Also checks that writing the output again, with the same columns, changes nothing.
Cloud with_columns(const LasImage& image, const std::vector<las::Column>& columns) {
  const std::string file = encode(decode(image.las()), true, columns);
  Cloud output = decode(file);
  CHECK(encode(output, true, columns) == file);
  return output;
}

}  // namespace

TEST_CASE("extra bytes in LAS 1.2 are kept, with their scale") {
  LasImage image(2, 1, 3, 8);
  image.vlrs = {extra_bytes_record(
      {descriptor("Amplitude", u16, all_options), descriptor("Colours", three_u16)})};
  const Cloud output = with_columns(image, {floats("new")});
  CHECK(output.envelope.version.minor == 2);
  CHECK(output.extra_names() == Names{"Amplitude", "Colours", "new"});
  CHECK(output.field("Amplitude").scale == 0.25);
  CHECK(output.field("Amplitude").bias == 10);
  CHECK(output.field("Colours").count == 3);
  CHECK(output.column("Colours") == image.column(30, 6));
  CHECK(output.column("new") == bytes_of(column_values));
}

TEST_CASE("two or three extra-bytes records become one") {
  const std::string first = descriptor("a", u16, all_options);
  const std::string second = descriptor("b", u8);
  const std::string third = descriptor("c", i32);
  for (const bool three : {false, true}) {
    LasImage image(4, 8, 3, three ? 7 : 3);
    image.vlrs = {extra_bytes_record({first}), {"other", 1, ""}, extra_bytes_record({second})};
    if (three) image.evlrs = {extra_bytes_record({third})};
    const Cloud output = with_columns(image, {});
    CHECK(output.records == image.records);
    CHECK(output.column("b") == image.column(40, 1));
    CHECK(descriptor_records(output) ==
          Names{extra_bytes_record({first, second, three ? third : ""}).payload});
  }
}

TEST_CASE("undescribed bytes keep their place, under sizes that do not look like flags") {
  for (const std::size_t size : {1, 8, 16, 31, 255, 600}) {
    CAPTURE(size);
    const LasImage image(4, 6, 3, size);
    const Cloud output = with_columns(image, {floats("new")});
    CHECK(output.field("new").offset == image.length);
    CHECK(output.column("new") == bytes_of(column_values));
    for (const las::Field& field : output.envelope.fields()) {
      if (field.name == "new") continue;
      CHECK((field.count & 0x18) == 0);
      if (field.extra) CHECK(output.column(field.name) == image.column(field.offset, field.count));
    }
  }
}

TEST_CASE("a column replaces the extra field of its name, and its descriptor") {
  LasImage image(4, 6, 3, 7);
  image.vlrs = {
      extra_bytes_record({descriptor("same", i32, all_options),
                          descriptor("other", u16, all_options), descriptor("last", u8)})};
  const Cloud output = with_columns(image, {floats("Last"), floats("other"), floats("same")});
  CHECK(descriptor_records(output) ==
        Names{extra_bytes_record({descriptor("same", f32), descriptor("last", u8),
                                  descriptor("Last", f32), descriptor("other", f32)})
                  .payload});
  CHECK(output.envelope.record_length == 43);
  CHECK(output.column("last") == image.column(36, 1));
  CHECK(output.column("same") == bytes_of(column_values));
  CHECK(output.column("other") == bytes_of(column_values));
}

TEST_CASE("repeated and missing names are made unique") {
  const std::string longest(32, 'n');
  LasImage image(4, 6, 3, 8);
  image.vlrs = {
      extra_bytes_record({descriptor("a", u8), descriptor("a", u8), descriptor("a_2", u8),
                          descriptor("intensity", u8), descriptor("Intensity", u8),
                          descriptor("", u8), descriptor(longest, u8), descriptor(longest, u8)})};
  const Names names = {"a",         "a_3",     "a_2",   "intensity_2",
                       "Intensity", "unnamed", longest, longest.substr(2).append("_2")};
  CHECK(decode(image.las()).extra_names() == names);
  CHECK(with_columns(image, {}).extra_names() == names);
}

TEST_CASE("descriptors that overrun the record or have no known type describe nothing") {
  for (const std::string& bad :
       {descriptor("b", i32), descriptor("b", 31), descriptor("b", raw, 3)}) {
    LasImage image(4, 6, 3, 3);
    image.vlrs = {extra_bytes_record({descriptor("a", u8), bad, descriptor("c", u8)})};
    const Cloud output = with_columns(image, {floats("new")});
    CHECK(output.extra_names() == Names{"a", "undocumented", "new"});
    CHECK(output.column("undocumented") == image.column(31, 2));
  }
}

TEST_CASE("more columns than a VLR can describe go to an EVLR, where the version has them") {
  std::vector<las::Column> columns(342);
  for (std::size_t i = 0; i < columns.size(); ++i) columns[i] = floats(std::to_string(i));
  CHECK(with_columns(LasImage(4, 0, 3), columns).column("341") == bytes_of(column_values));
  check_refused([&] { with_columns(LasImage(2, 0, 3), columns); }, "can describe 341");
}

TEST_CASE("columns that LAS cannot store are refused") {
  const Cloud cloud = decode(LasImage(4, 6, 3).las());
  check_refused([&] { encode(cloud, false, {floats(std::string(33, 'n'))}); }, "1 to 32 bytes");
  check_refused([&] { encode(cloud, false, {floats("a"), floats("a")}); }, "two columns");
  const Cloud wide = decode(LasImage(4, 6, 3, 65535 - 33).las());
  check_refused([&] { encode(wide, false, {floats("a")}); }, "limit of 65535");
}

}  // namespace onepath::test

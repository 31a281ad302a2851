// The CRS: identified from GeoTIFF keys or WKT, and kept.
#include "las_fixture.hpp"

namespace onepath::test {
namespace {

const std::string lambert = R"(PROJCS["Lambert-93",GEOGCS["RGF93",AUTHORITY["EPSG","4171"]],
    UNIT["metre",1,AUTHORITY["EPSG","9001"]],AUTHORITY["EPSG","2154"]])";

RecordImage wkt(const std::string& text) { return {"LASF_Projection", 2112, text + '\0'}; }

// Four numbers a key: its id, where its value lies, a count, and the value or its offset.
RecordImage geo_keys(std::vector<std::uint16_t> keys) {
  keys.insert(keys.begin(), {1, 1, 0, static_cast<std::uint16_t>(keys.size() / 4)});
  return {"LASF_Projection", 34735, bytes_of(keys)};
}

// As "name|code|unit", after a trip through the writer.
std::string crs_of(const std::vector<RecordImage>& vlrs, const std::vector<RecordImage>& evlrs = {},
                   std::uint16_t global_encoding = 0) {
  LasImage image(4, 1, 1);
  image.vlrs = vlrs;
  image.evlrs = evlrs;
  image.global_encoding = global_encoding;
  const las::Crs crs = decode(encode(decode(image.las()), true)).envelope.crs();
  return crs.name + '|' + std::to_string(crs.epsg.value_or(0)) +
         (crs.in_degrees ? "|degrees" : "|");
}

}  // namespace

TEST_CASE("a CRS as GeoTIFF keys is kept") {
  CHECK(crs_of({geo_keys({1024, 0, 1, 1, 2048, 0, 1, 4171, 3072, 0, 1, 2154, 3073, 34737, 8, 6}),
                {"LASF_Projection", 34737, "RGF93|Lambert|"}}) == "Lambert|2154|");
  CHECK(crs_of({geo_keys({1024, 0, 1, 2, 2048, 0, 1, 4326})}) == "EPSG:4326|4326|degrees");
  CHECK(crs_of({geo_keys({2048, 0, 1, 4326})}) == "EPSG:4326|4326|degrees");
  CHECK(crs_of({geo_keys({1024, 0, 1, 1, 2048, 0, 1, 4326, 3072, 0, 1, 32767})}) ==
        "user-defined|0|");
}

TEST_CASE("a CRS as WKT is kept, in a VLR or an EVLR") {
  CHECK(crs_of({wkt(lambert)}) == "Lambert-93|2154|");
  CHECK(crs_of({}, {wkt(lambert)}) == "Lambert-93|2154|");
  CHECK(crs_of({wkt(R"(GEOGCS["a ""b"" [c]",AUTHORITY["EPSG","4326"]])")}) ==
        R"(a "b" [c]|4326|degrees)");
}

TEST_CASE("a compound or bound CRS is judged by its horizontal source") {
  CHECK(crs_of({wkt(R"(COMPD_CS["both",)" + lambert +
                    R"(,VERT_CS["h"],AUTHORITY["EPSG","5698"]])")}) == "both|2154|");
  CHECK(crs_of({wkt(R"(BOUNDCRS[SOURCECRS[PROJCRS["p",BASEGEOGCRS["g"],CS[Cartesian,2],
      ID["EPSG",2975]]],TARGETCRS[GEOGCRS["WGS 84",ID["EPSG",4326]]]])")}) == "p|2975|");
  CHECK(crs_of({wkt(R"(COMPOUNDCRS["c",BOUNDCRS[SOURCECRS[GEODCRS["g",CS[ellipsoidal,2]]]]])")}) ==
        "c|0|degrees");
  CHECK(crs_of({wkt(R"(GEODCRS["geocentric",CS[Cartesian,3]])")}) == "geocentric|0|");
}

TEST_CASE("the header says whether WKT or GeoTIFF keys come first") {
  const std::vector<RecordImage> both = {wkt(lambert), geo_keys({3072, 0, 1, 32631})};
  CHECK(crs_of(both, {}, 16) == "Lambert-93|2154|");
  CHECK(crs_of(both, {}, 0) == "EPSG:32631|32631|");
}

TEST_CASE("a malformed CRS is not an error") {
  CHECK(crs_of({}) == "|0|");
  CHECK(crs_of({{"LASF_Projection", 34735, "\1\1\1\1\1\1\xff\xff\1"}}) == "|0|");
  CHECK(crs_of({geo_keys({3072, 0, 1, 2154, 3073, 34737, 900, 900})}) == "EPSG:2154|2154|");
  CHECK(crs_of({wkt("not WKT")}) == "|0|");
  CHECK(crs_of({wkt(R"(GEOGCS["cut)")}) == "cut|0|degrees");
  CHECK(crs_of({}, {wkt(std::string(500'000, '['))}) == "|0|");
}

}  // namespace onepath::test

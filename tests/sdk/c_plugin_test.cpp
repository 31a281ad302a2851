// The C interface, through a plugin that uses nothing else.
#include "support/engine.hpp"

namespace onepath::test {
namespace {

const char* const add_two =
    R"({"op": "bytes.read"}, {"op": "bytes.add", "amount": 2}, {"op": "bytes.write"})";

}  // namespace

TEST_CASE("a plugin in plain C reads, computes and writes on the host and on a device") {
  Engine engine;
  for (const char* backend : {"cpu", "sim"}) {
    engine.settings.backend = backend;
    const Outcome outcome = engine.run(add_two, engine.folder.write("a.bin", "abc"));
    CHECK(outcome.text == "cde");
    CHECK(outcome.items == 3);
  }
}

TEST_CASE("an empty buffer needs no address to be adopted") {
  Engine engine("1");
  const Outcome outcome = engine.run(add_two, engine.folder.write("a.bin", ""));
  CHECK(outcome.error == std::string());
  CHECK(files_in(engine.folder / "out") == "a.bin");
}

TEST_CASE("adopted memory is given back once, whether the job succeeds or fails") {
  Engine engine;
  engine.run(add_two, engine.folder.write("a.bin", "abc"));
  CHECK(engine.run(add_two, engine.folder.write("a.bin", "a\xff")).error ==
        "bytes.add: a byte overflows");
  CHECK(engine.run(add_two, engine.folder.write("a.bin", "abc")).result<int>(0, "blocks_on_loan") ==
        0);
}

TEST_CASE("the fields beyond a table's struct_size read as zero") {
  const Engine engine;
  const core::Operator& op = engine.registry.operator_named("bytes.add");
  CHECK(op.extensions.empty());
  CHECK(op.params.at(0).choices.empty());
  CHECK(op.params.at(0).maximum.value() == 255);
}

}  // namespace onepath::test

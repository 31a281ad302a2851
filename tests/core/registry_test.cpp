// Finding libraries, and refusing those that cannot be used.
#include "support/engine.hpp"
#include "support/tree.hpp"

namespace onepath::test {
namespace {

namespace fs = std::filesystem;

std::string problem_with(const core::Registry& registry, const std::string& file) {
  for (const auto& problem : registry.problems()) {
    if (problem.file.filename() == file) return problem.reason;
  }
  return "(none)";
}

onepath_status nothing(onepath_call*) { return ONEPATH_OK; }

// A sound operator with two inputs and a parameter, for a case to spoil.
struct Declared {
  onepath_port first{sizeof first, "first", "table"};
  onepath_port second{sizeof second, "second", "table"};
  const onepath_port* ports[3] = {&first, &second, nullptr};
  onepath_param param{sizeof param, "size", "", ONEPATH_DATUM_INTEGER};
  const onepath_param* params[2] = {&param, nullptr};
  const char* words[2] = {"tab", nullptr};
  onepath_operator op{.struct_size = sizeof op,
                      .name = "spoilt",
                      .inputs = ports,
                      .outputs = ports,
                      .params = params,
                      .plan = nothing};

  void make_writer() {
    op.role = ONEPATH_ROLE_WRITER;
    op.outputs = nullptr;
    op.extensions = words;
  }
};

std::string fault_after(void (*spoil)(Declared&)) {
  Declared declared;
  spoil(declared);
  const onepath_kernel kernel{sizeof kernel, "spoilt", nothing};
  const onepath_kernel* kernels[] = {&kernel, nullptr};
  const auto plugin =
      std::make_shared<core::Plugin>("spoilt.cpu.so", onepath_module{.kernels = kernels});
  return message_of([&] { return core::Operator(declared.op, plugin); });
}

}  // namespace

TEST_CASE("the built-in libraries and the test plugins all load") {
  const Engine engine;
  for (const auto& problem : engine.registry.problems())
    FAIL_CHECK(problem.file, ": ", problem.reason);
  CHECK(engine.registry.operators().contains("points.read"));
}

TEST_CASE("a library that cannot be used is left out whole, with the reason") {
  const ScratchFolder folder;
  folder.write("text.so", "This is not a library at all.");
  const Engine engine("", {test_modules("broken"), folder.path()});
  const core::Registry& registry = engine.registry;
  CHECK(problem_with(registry, "text.so") == Containing{"it cannot be loaded ("});
  CHECK(problem_with(registry, "no_entry.cpu.so") == Containing{"exports no onepath_entry"});
  CHECK(problem_with(registry, "refusing.cpu.so") ==
        "it refused to start: its licence has expired");
  CHECK(problem_with(registry, "newer_abi.cpu.so") ==
        Containing{"built for plugin ABI " + std::to_string(ONEPATH_ABI_VERSION + 1)});
  CHECK(problem_with(registry, "duplicate.cpu.so") ==
        Containing{"'points.read' is already declared by"});
  CHECK(problem_with(registry, "bad_declaration.cpu.so") ==
        Containing{"'broken.other' is a writer, and must have"});
  CHECK_FALSE(registry.operators().contains("broken.sound"));
  CHECK(registry.operator_named("points.read").file().filename() == "point_io.cpu.so");
}

TEST_CASE("a plugin's other half does not pass for its missing CPU half") {
  const ScratchFolder folder;
  fs::copy(test_modules("toy") / "costly.cpu.so", folder / "costly.cuda.so");
  const Engine engine("", {folder.path()});
  CHECK(problem_with(engine.registry, "costly.cuda.so") ==
        Containing{"costly.cpu.so, which is missing"});
  CHECK_FALSE(engine.registry.operators().contains("test.costly"));
}

TEST_CASE("a plugin's other half is not opened until its kernel is wanted") {
  const ScratchFolder folder;
  fs::copy(test_modules("toy") / "costly.cpu.so", folder.path());
  folder.write("costly.toy.so", "damaged");
  const Engine engine("", {folder.path()});
  CHECK(engine.registry.problems().empty());
  CHECK(message_of([&] { engine.registry.operator_named("test.costly").kernel("toy"); }) ==
        Containing{"test.costly has no toy kernel (costly.toy.so: it cannot be loaded"});
}

TEST_CASE("a declaration that contradicts itself is refused") {
  const std::pair<void (*)(Declared&), const char*> cases[] = {
      {[](Declared&) {}, "nothing was thrown"},
      {[](Declared& d) { d.make_writer(); }, "nothing was thrown"},
      {[](Declared& d) { d.op.plan = nullptr; }, "lacks a name or a plan"},
      {[](Declared& d) { d.op.name = "another"; }, "another has no cpu kernel"},
      {[](Declared& d) { d.op.name = "a.b:c"; }, "must be named FAMILY.WORD"},
      {[](Declared& d) { d.param.name = "a-b"; }, "whose name is not of letters"},
      {[](Declared& d) { d.first.flags = 4; }, "a flag that its ABI version lacks"},
      {[](Declared& d) { d.op.role = 9; }, "has no known role"},
      {[](Declared& d) { d.op.role = ONEPATH_ROLE_READER; }, "an output and no input"},
      {[](Declared& d) { d.first.flags = ONEPATH_PORT_OPTIONAL; }, "required input after"},
      {[](Declared& d) { d.first.flags = ONEPATH_PORT_REPEATED; }, "not its last"},
      {[](Declared& d) {
         d.make_writer();
         d.first.flags = d.second.flags = ONEPATH_PORT_OPTIONAL;
       },
       "must require the input"},
      {[](Declared& d) {
         d.make_writer();
         d.words[0] = ".tab";
       },
       "no leading dot"},
      {[](Declared& d) {
         d.make_writer();
         d.words[0] = "TAB";
       },
       "in lower case"},
      {[](Declared& d) {
         d.first.kind = nullptr;
         d.op.inputs = nullptr;
       },
       "no input to take the kind from"},
      {[](Declared& d) { d.param.name = "id"; }, "reserved or declared twice"},
      {[](Declared& d) { d.param.type = 0; }, "its type is unknown"},
      {[](Declared& d) { d.param.choices = d.words; }, "only a string can have choices"},
      {[](Declared& d) { d.param.default_json = "one"; }, "its default is not JSON"},
      {[](Declared& d) { d.param.default_json = "1.5"; }, "its default is refused"},
      {[](Declared& d) { d.param.excludes = "other"; }, "which it does not declare"}};
  for (const auto& one : cases) CHECK(fault_after(one.first) == Containing{one.second});
}

TEST_CASE("ONEPATH_PLUGIN_PATH lists folders, and one that is named twice loads once") {
  const std::string plugins = test_modules("plugins");
  const ScopedVariable path("ONEPATH_PLUGIN_PATH",
                            "/no/such/folder::" + plugins + ":" + test_modules("toy").string());
  const core::Registry registry({plugins + "/../plugins"});
  CHECK(registry.problems().empty());
  CHECK(registry.operators().contains("table.read"));
  CHECK(registry.backends().contains("toy"));
}

TEST_CASE("a file's reader is found by its content first, and then by its extension") {
  const Engine engine;
  const auto reader_of = [&](const char* name, const char* content) {
    return engine.registry.reader_for(engine.folder.write(name, content)).name;
  };
  CHECK(reader_of("a.tab", "BYTES") == "bytes.read");
  CHECK(reader_of("a.TAB", "x 1") == "table.read");
  CHECK(message_of([&] { reader_of("a.doc", "x 1"); }) ==
        Containing{"no reader knows this format"});
}

}  // namespace onepath::test

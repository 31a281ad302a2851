// Reading and validating pipelines.
#include "support/engine.hpp"
#include "support/tree.hpp"

namespace onepath::test {
namespace {

using Refusals = std::initializer_list<std::pair<std::string, std::string>>;

std::string refusal_of_file(const Engine& engine, const std::string& text) {
  return message_of<core::UsageError>(
      [&] { core::Pipeline::load(engine.folder.write("p.json", text), engine.registry); });
}

// Each case is the steps that follow a table.read with the id "input", and the message.
void check_refusals(Refusals cases) {
  const Engine engine;
  for (const auto& one : cases) {
    const std::string steps = R"({"op": "table.read", "id": "input"}, )" + one.first;
    CHECK(message_of<core::UsageError>([&] {
            engine.pipeline(steps, R"("level": 3, "list": [1])");
          }) == Containing{"pipeline.json: " + one.second});
  }
}

}  // namespace

TEST_CASE("a file that is no pipeline is refused with the cause") {
  const Engine engine;
  for (const auto& one : Refusals{
           {"", "the file is empty"},
           {"\xff\xfe{", "the file is UTF-16; save it as UTF-8"},
           {"{\n\"steps\": [,]}", "not valid JSON: parse error at line 2, column 11"},
           {std::string(200, '['), "the JSON has over 100 levels of nesting"},
           {R"({"steps": [], "steps": []})", R"(the key "steps" appears twice)"},
           {"[]", "a pipeline must be an object"},
           {"{}", "/steps: expected a list of at least one step"},
           {R"({"steps": []})", "/steps: expected a list of at least one step"},
           {R"({"stesp": []})", "/stesp: unknown key 'stesp'; did you mean 'steps'?"},
           {R"({"version": 2, "novelty": 1})",
            "/version: this onepath reads pipelines of version 1, not 2"},
           {R"({"params": [], "steps": [{}]})", "/params: expected an object"},
           {R"({"steps": [{"op": "table.scale"}]})",
            "/steps/0: table.scale lacks its input 'table'; start the pipeline with a reader"}}) {
    CHECK(refusal_of_file(engine, one.first) == Containing{"p.json: " + one.second});
  }
  const auto load = [&](const char* name) {
    core::Pipeline::load(engine.folder / name, engine.registry);
  };
  CHECK(message_of<core::UsageError>([&] { load("missing.json"); }) == Containing{"No such file"});
  CHECK(message_of<core::UsageError>([&] { load("."); }) == Containing{"Is a directory"});
}

TEST_CASE("a misspelt name is refused with its JSON pointer and the nearest name") {
  check_refusals({
      {R"({"op": "table.scael"})",
       "/steps/1/op: unknown operator 'table.scael'; did you mean 'table.scale'?"},
      {R"({"op": "table.scale", "FACTOR": 2})",
       "/steps/1/FACTOR: unknown key 'FACTOR'; did you mean 'factor'?"},
      {R"({"op": "table.scale", "t/o": 2})",
       "/steps/1/t~1o: unknown key 't/o'; did you mean 'to'?"},
      {R"({"op": "table.scale", "factor": "$levle"})",
       "/steps/1/factor: unknown pipeline parameter '$levle'; did you mean '$level'?"},
      {R"({"op": "table.scale", "inputs": ["inptu"]})",
       "/steps/1/inputs/0: unknown earlier step 'inptu'; did you mean 'input'?"},
      {R"({"op": "table.scale", "inputs": "input.tabel"})",
       "/steps/1/inputs: unknown output 'tabel'; did you mean 'table'?"},
      {R"({"op": "test.echo", "count": 1, "modes": ["liner"]})",
       "/steps/1/modes: unknown value 'liner'; did you mean 'linear'?"},
      {R"({"op": "table.write", "path": "{stme}.tab"})",
       "/steps/1/path: unknown placeholder 'stme'; did you mean 'stem'?"},
  });
}

TEST_CASE("a parameter outside its declaration is refused with what was expected") {
  const std::string echo = R"({"op": "test.echo", "count": )";
  const std::string bad_count = "/steps/1/count: 'count' must be an integer from 1 to 9, not ";
  check_refusals({
      {R"({"op": "test.echo"})", "/steps/1: test.echo needs 'count': an integer from 1 to 9"},
      {echo + "0}", bad_count + "0"},
      {echo + "10}", bad_count + "10"},
      {echo + "1.5}", bad_count + "1.5"},
      {echo + "\"1\"}", bad_count + "\"1\""},
      {echo + "null}", bad_count + "null"},
      {echo + "\"$list\"}", bad_count + "[1]"},
      {echo + R"(1, "size": 0})", "/steps/1/size: 'size' must be a number above 0, not 0"},
      {echo + R"(1, "flag": 1})", "/steps/1/flag: 'flag' must be true or false, not 1"},
      {echo + R"(1, "label": "a\u0000"})", "/steps/1/label: 'label' must be a string"},
      {echo + R"(1, "size": 1, "flag": true})", "/steps/1: give 'flag' or 'size', not both"},
      {echo + R"(1, "label": "forbidden"})", "/steps/1: test.echo: not that label"},
      {echo + R"(1, "where": "x > 1"})", "/steps/1/where: test.echo does not take 'where'"},
  });
}

TEST_CASE("steps that do not fit together are refused") {
  check_refusals({
      {R"("table.scale")", R"(/steps/1: a step must be an object with an "op")"},
      {R"({"op": 1})", "/steps/1/op: expected a string, not 1"},
      {R"({"op": "table.scale", "id": "a.b"})", "/steps/1/id: an id must be a name with no dot"},
      {R"({"op": "table.scale", "id": "input"})",
       "/steps/1/id: an earlier step has the id 'input'"},
      {R"({"op": "table.scale", "id": "me", "inputs": ["me"]})",
       "/steps/1/inputs/0: unknown earlier step 'me'"},
      {R"({"op": "test.pair"})", "/steps/1: test.pair lacks its input 'right'"},
      {R"({"op": "table.scale", "inputs": ["input", "input"]})",
       "/steps/1: table.scale is given 2 inputs and takes 1"},
      {R"({"op": "bytes.add"})",
       "/steps/1: bytes.add takes bytes, but table.read 'input' gives table"},
      {R"({"op": "test.pair", "inputs": ["input", "input"]}, {"op": "bytes.add"})",
       "/steps/2: bytes.add takes bytes, but test.pair gives table"},
  });
}

TEST_CASE("a path that no job could use is refused") {
  const std::string write = R"({"op": "table.write", "path": )";
  check_refusals({
      {write + R"("{stem.tab"})", "/steps/1/path: a '{' has no partner"},
      {write + R"("{stem:03d}.tab"})", "/steps/1/path: cannot format {stem:03d}"},
      {write + R"("{list}.tab"})", "/steps/1/path: cannot format {list}"},
      {write + R"("{stem}.png"})", "/steps/1/path: table.write cannot write .png; it writes .tab"},
  });
}

TEST_CASE("a kernel gets each parameter as its declared type, or its default") {
  Engine engine;
  const Outcome outcome = engine.transform(
      R"({"op": "test.echo", "count": 9.0, "size": 2, "label": "$$5", "modes": "linear", "shape": [[1, 2], {"a": null}]})");
  CHECK(outcome.result<int>(1, "count") == 9);
  CHECK(outcome.result<double>(1, "size") == 2);
  CHECK_FALSE(outcome.result<bool>(1, "flag"));
  CHECK(outcome.result<std::string>(1, "label") == "$5");
  CHECK(outcome.result<std::vector<std::string>>(1, "modes") == std::vector<std::string>{"linear"});
  CHECK(outcome.result<std::string>(1, "shape") == R"([[1,2],{"a":null}])");
}

TEST_CASE("\"$name\" takes its value from params, inside lists too") {
  const Engine engine;
  const core::Pipeline pipeline = engine.pipeline(
      R"({"op": "table.read"}, {"op": "test.echo", "count": "$n", "modes": ["$mode", "nearest"]})",
      R"("n": 4, "mode": "linear")");
  const core::Attributes& params = pipeline.steps[1].params;
  CHECK(from_datum<int>(params.find("count")).value() == 4);
  CHECK(from_datum<std::vector<std::string>>(params.find("modes")).value() ==
        std::vector<std::string>{"linear", "nearest"});
}

TEST_CASE("comments, a byte-order mark, $schema and descriptions are accepted") {
  const Engine engine;
  CHECK(refusal_of_file(engine,
                        "\xef\xbb\xbf// first\r\n"
                        R"({"$schema": "s.json", "description": "d", /* why */ "version": 1,
      "steps": [{"op": "table.read", "description": "d"}]} // last)") == "(nothing was thrown)");
}

TEST_CASE("every example is a valid pipeline") {
  const core::Registry registry;
  int examples = 0;
  for (const auto& entry : std::filesystem::directory_iterator(tree() / "share/onepath/examples")) {
    if (entry.path().extension() != ".json") continue;
    CHECK_NOTHROW(core::Pipeline::load(entry.path(), registry));
    ++examples;
  }
  CHECK(examples > 0);
}

}  // namespace onepath::test

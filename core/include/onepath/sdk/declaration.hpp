// An operator's declaration: the one source of its validation, help and schema.
#pragma once

#include <onepath/abi.h>

#include <optional>
#include <string>
#include <vector>

namespace onepath {

enum class Type : onepath_datum_type {
  boolean = ONEPATH_DATUM_BOOLEAN,
  integer = ONEPATH_DATUM_INTEGER,
  number = ONEPATH_DATUM_NUMBER,
  string = ONEPATH_DATUM_STRING,
  json = ONEPATH_DATUM_JSON,
};

enum class Role : std::int32_t {
  compute = ONEPATH_ROLE_COMPUTE,
  reader = ONEPATH_ROLE_READER,
  writer = ONEPATH_ROLE_WRITER,
};

// An operator's part in `where`.
enum class Where : std::uint32_t {
  allowed = 0,
  selects = ONEPATH_OPERATOR_SELECTS,
  rejoins = ONEPATH_OPERATOR_REJOINS,
  refused = ONEPATH_OPERATOR_REFUSES_WHERE,
};

struct Param {
  std::string name;
  Type type;
  std::string doc;
  std::string default_json{};
  bool required = false;
  bool list = false;
  std::optional<double> minimum{};
  bool above_minimum = false;  // the minimum itself is not allowed
  std::optional<double> maximum{};
  std::vector<std::string> choices{};
  std::string excludes{};  // a parameter that must not be given along with this one
  bool formula = false;    // "$name" may stand anywhere in it, and becomes the parameter "$name"
  bool file = false;       // a path, relative to the pipeline's file
};

struct Port {
  std::string name;
  std::string kind{};  // empty: any
  bool optional = false;
  bool repeated = false;
};

// The fields mean what onepath_operator says.
struct Declaration {
  std::string name;
  std::string doc;
  Role role = Role::compute;
  std::vector<Port> inputs{};
  std::vector<Port> outputs{};
  std::vector<Param> params{};
  bool deterministic = true;
  bool capture_safe = false;
  bool runs_user_code = false;
  bool dynamic_outputs = false;
  bool writes_parts = false;
  Where where = Where::allowed;
  double tolerance = 0;
  std::vector<std::string> extensions{};
  std::string default_path{};
  std::string example_json{};
};

}  // namespace onepath

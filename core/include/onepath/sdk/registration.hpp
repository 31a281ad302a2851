// Gathers a library's operators and kernels into the C tables, and exports its entry point.
#pragma once

#include <onepath/sdk/call.hpp>
#include <onepath/sdk/declaration.hpp>

#include <deque>
#include <span>

namespace onepath::detail {

// A NULL-terminated array of pointers, with the entries that it points to.
template <class Entry>
class PointerList {
 public:
  void add(const Entry& entry) {
    pointers_.insert(pointers_.end() - 1, &entries_.emplace_back(entry));
  }
  const Entry* const* data() const { return pointers_.data(); }

 private:
  std::deque<Entry> entries_;
  std::vector<const Entry*> pointers_{nullptr};
};

// Hidden whatever the compiler is told, or the loader would give all plugins the same one.
class __attribute__((visibility("hidden"))) ModuleTables {
 public:
  using Declare = Declaration (*)();

  static ModuleTables& instance() {
    static ModuleTables tables;
    return tables;
  }

  // These run before the entry point, where nothing could report an error. So they only take note.
  void add_operator(Declare declare, const onepath_operator& functions,
                    const onepath_kernel& kernel) {
    pending_.push_back({declare, functions, kernel});
  }
  void add_kernel(const char* operator_name, onepath_kernel kernel) {
    kernel.operator_name = operator_name;
    kernels_.add(kernel);
  }

  void set_code_loader(onepath_status (*load)()) { load_code_ = load; }

  const onepath_module* module(const char* name, const char* version) {
    for (; !pending_.empty(); pending_.pop_front()) publish(pending_.front());
    module_ = {sizeof module_, ONEPATH_ABI_VERSION, name,
               version,        operators_.data(),   kernels_.data()};
    module_.load_code = load_code_;
    return &module_;
  }

 private:
  struct Pending {
    Declare declare;
    onepath_operator functions;
    onepath_kernel kernel;
  };

  static std::uint32_t flag(bool set, std::uint32_t bit) { return set ? bit : 0; }
  static const char* or_null(const std::string& text) {
    return text.empty() ? nullptr : text.c_str();
  }

  const char* const* strings(const std::vector<std::string>& list) {
    if (list.empty()) return nullptr;
    std::vector<const char*>& pointers = string_lists_.emplace_back(list.size() + 1, nullptr);
    for (std::size_t i = 0; i < list.size(); ++i) pointers[i] = list[i].c_str();
    return pointers.data();
  }

  const onepath_port* const* ports(const std::vector<Port>& list) {
    PointerList<onepath_port>& table = port_lists_.emplace_back();
    for (const Port& port : list) {
      table.add({sizeof(onepath_port), port.name.c_str(), or_null(port.kind),
                 flag(port.optional, ONEPATH_PORT_OPTIONAL) |
                     flag(port.repeated, ONEPATH_PORT_REPEATED)});
    }
    return table.data();
  }

  const onepath_param* const* params(const std::vector<Param>& list) {
    PointerList<onepath_param>& table = param_lists_.emplace_back();
    for (const Param& param : list) {
      const std::uint32_t flags =
          flag(param.required, ONEPATH_PARAM_REQUIRED) | flag(param.list, ONEPATH_PARAM_LIST) |
          flag(param.minimum.has_value(), ONEPATH_PARAM_MINIMUM) |
          flag(param.maximum.has_value(), ONEPATH_PARAM_MAXIMUM) |
          flag(param.above_minimum, ONEPATH_PARAM_ABOVE_MINIMUM) |
          flag(param.formula, ONEPATH_PARAM_FORMULA) | flag(param.file, ONEPATH_PARAM_FILE);
      table.add({sizeof(onepath_param), param.name.c_str(), param.doc.c_str(),
                 static_cast<onepath_datum_type>(param.type), flags, or_null(param.default_json),
                 param.minimum.value_or(0), param.maximum.value_or(0), strings(param.choices),
                 or_null(param.excludes)});
    }
    return table.data();
  }

  void publish(const Pending& pending) {
    const Declaration& declared = declarations_.emplace_back(pending.declare());
    onepath_operator op = pending.functions;
    op.name = declared.name.c_str();
    op.doc = declared.doc.c_str();
    op.role = static_cast<std::int32_t>(declared.role);
    op.flags = flag(declared.deterministic, ONEPATH_OPERATOR_DETERMINISTIC) |
               flag(declared.capture_safe, ONEPATH_OPERATOR_CAPTURE_SAFE) |
               flag(declared.runs_user_code, ONEPATH_OPERATOR_RUNS_USER_CODE) |
               flag(declared.dynamic_outputs, ONEPATH_OPERATOR_DYNAMIC_OUTPUTS) |
               flag(declared.writes_parts, ONEPATH_OPERATOR_WRITES_PARTS) |
               static_cast<std::uint32_t>(declared.where);
    op.inputs = ports(declared.inputs);
    op.outputs = ports(declared.outputs);
    op.params = params(declared.params);
    op.tolerance = declared.tolerance;
    op.extensions = strings(declared.extensions);
    op.default_path = or_null(declared.default_path);
    op.example_json = or_null(declared.example_json);
    operators_.add(op);
    if (pending.kernel.run != nullptr) add_kernel(op.name, pending.kernel);
  }

  std::deque<Pending> pending_;
  std::deque<Declaration> declarations_;
  std::deque<std::vector<const char*>> string_lists_;
  std::deque<PointerList<onepath_port>> port_lists_;
  std::deque<PointerList<onepath_param>> param_lists_;
  PointerList<onepath_operator> operators_;
  PointerList<onepath_kernel> kernels_;
  onepath_status (*load_code_)() = nullptr;
  onepath_module module_{};
};

template <class Context, void (*function)(const Context&)>
onepath_status enter(onepath_call* call) noexcept {
  return guarded([call] { function(Context(call)); });
}

template <void (*function)(std::span<const Run>)>
onepath_status enter_many(onepath_call* const* calls, std::size_t count) noexcept {
  return guarded([=] { function(std::vector<Run>(calls, calls + count)); });
}

template <class Operator>
onepath_status enter_order_rows(onepath_call* call, std::uint64_t* rows) noexcept {
  return guarded([=] { Operator::order_rows(Run(call), rows); });
}

template <class Operator>
onepath_status enter_reach(onepath_call* call, const Range* wanted, std::size_t count,
                           onepath_range_sink* sink, void* context) noexcept {
  return guarded([=] {
    const std::vector<Range> reached = Operator::reach(Run(call), std::span(wanted, count));
    check(sink(context, reached.data(), reached.size()));
  });
}

template <class Operator>
bool register_operator() {
  onepath_operator functions{sizeof functions};
  functions.plan = enter<Plan, Operator::plan>;
  if constexpr (requires { Operator::check; }) functions.check = enter<Call, Operator::check>;
  if constexpr (requires { Operator::recognizes; }) {
    functions.recognizes = [](const std::uint8_t* head, std::size_t size) noexcept -> std::int32_t {
      bool answer = false;
      guarded([&] { answer = Operator::recognizes(std::as_bytes(std::span(head, size))); });
      return answer;
    };
  }
  if constexpr (requires { Operator::reach; }) {
    functions.order_rows = enter_order_rows<Operator>;
    functions.reach = enter_reach<Operator>;
  }
  if constexpr (requires { Operator::source_region; }) {
    functions.source_region = [](onepath_call* call, std::size_t input, Region* region) noexcept {
      return guarded([=] { *region = Operator::source_region(Call(call), input, *region); });
    };
  }
  if constexpr (requires { Operator::companion; }) {
    functions.companion = [](onepath_call* call, const char** name) noexcept {
      return guarded([=] { *name = Operator::companion(Call(call)); });
    };
  }
  if constexpr (requires { Operator::absorbs; }) {
    functions.absorbs = [](onepath_call* call, std::int32_t* answer) noexcept {
      return guarded([=] { *answer = Operator::absorbs(Call(call)); });
    };
  }
  onepath_kernel kernel{sizeof kernel};
  if constexpr (requires { Operator::prepare; }) kernel.prepare = enter<Call, Operator::prepare>;
  if constexpr (requires { Operator::run; }) kernel.run = enter<Run, Operator::run>;
  if constexpr (requires { Operator::run_many; }) kernel.run_many = enter_many<Operator::run_many>;
  ModuleTables::instance().add_operator(Operator::declare, functions, kernel);
  return true;
}

template <void (*run)(const Run&)>
bool register_kernel(const char* operator_name) {
  ModuleTables::instance().add_kernel(operator_name,
                                      {sizeof(onepath_kernel), nullptr, enter<Run, run>});
  return true;
}

template <void (*run)(const Run&), void (*run_many)(std::span<const Run>)>
bool register_kernels(const char* operator_name) {
  ModuleTables::instance().add_kernel(
      operator_name, {sizeof(onepath_kernel), nullptr, enter<Run, run>, enter_many<run_many>});
  return true;
}

}  // namespace onepath::detail

// Registers a struct with the static functions `declare` and `plan`, and optionally `run`,
// `run_many`, `prepare`, `check`, `recognizes`, `companion`, `absorbs`, `source_region`, and
// `order_rows` with `reach`. Where `run` holds an ONEPATH_SHARED lambda, nvcc needs its parameter
// to have another name than `run`.
#define ONEPATH_OPERATOR(Operator)                    \
  [[maybe_unused]] const bool registered_##Operator = \
      ::onepath::detail::register_operator<Operator>()

// Registers `void function(const Run&)` as this library's kernel for an operator without `run`.
#define ONEPATH_KERNEL(operator_name, function)       \
  [[maybe_unused]] const bool registered_##function = \
      ::onepath::detail::register_kernel<function>(operator_name)

// The same, along with `void many(std::span<const Run>)`, which takes several small jobs at once.
#define ONEPATH_KERNELS(operator_name, function, many) \
  [[maybe_unused]] const bool registered_##function =  \
      ::onepath::detail::register_kernels<function, many>(operator_name)

// The CMake function onepath_add_plugin defines the name and the version.
#ifdef ONEPATH_PLUGIN_NAME
ONEPATH_EXPORT __attribute__((used)) inline const onepath_module* onepath_entry(
    const onepath_host* table) {
  onepath::host = table;
  const onepath_module* tables = nullptr;
  onepath::guarded([&] {
    tables = onepath::detail::ModuleTables::instance().module(ONEPATH_PLUGIN_NAME,
                                                              ONEPATH_PLUGIN_VERSION);
  });
  return tables;
}
#endif

// Each thread computes a few neighbouring elements. What is dense and aligned moves in one access
// of up to 16 bytes. Other sources are read by their strides, on the fewest axes that all of them
// allow, and with 32-bit divisions where the grid is small enough.
#include "formula/jit/generator.hpp"

#include <fmt/format.h>

namespace onepath::formula {
namespace {

constexpr jit::Header headers[] = {
#include "kernel_headers.inc"
};

const char* type_name(onepath_dtype dtype) {
  switch (dtype) {
    case ONEPATH_BOOL8: return "bool";
    case ONEPATH_INT8: return "signed char";
    case ONEPATH_INT16: return "short";
    case ONEPATH_INT32: return "int";
    case ONEPATH_INT64: return "Int64";
    case ONEPATH_UINT8: return "unsigned char";
    case ONEPATH_UINT16: return "unsigned short";
    case ONEPATH_UINT32: return "unsigned";
    case ONEPATH_UINT64: return "UInt64";
    case ONEPATH_FLOAT16: return "Half";
    case ONEPATH_FLOAT32: return "float";
    case ONEPATH_COMPLEX64: return "Complex<float>";
    case ONEPATH_COMPLEX128: return "Complex<double>";
    default: return "double";
  }
}

#define ONEPATH_EXACT_NAME(name, ...) "arithmetic::" #name,
#define ONEPATH_LIBRARY_NAME(name, ...) #name,
constexpr const char* function_names[] = {ONEPATH_EXACT_OPERATIONS(ONEPATH_EXACT_NAME)
                                              ONEPATH_LIBRARY_OPERATIONS(ONEPATH_LIBRARY_NAME)};

// A long program gains nothing from wide accesses, and each of its copies takes time to compile.
std::int64_t pack_width(const Program& program) {
  constexpr std::size_t most_instructions = 512;
  std::int64_t widest = 2;
  for (const Sink& sink : program.sinks) widest = std::max(widest, sink.view.item_size());
  for (const Source& source : program.sources) {
    if (source.buffer != Source::no_buffer) widest = std::max(widest, source.view.item_size());
  }
  std::int64_t width = 16 / widest;
  while (width > 1 && width * program.instructions.size() > most_instructions) width /= 2;
  return width;
}

class Generator {
 public:
  explicit Generator(const Program& program)
      : program_(program), views_(program.coalesced_views()), width_(pack_width(program)) {}

  GeneratedKernel generate(const unsigned* first_failed) {
    const std::size_t size = program_.size();
    const std::string count = word(size);
    write_places();
    for (std::size_t i = 0; i < program_.sources.size(); ++i) write_source(i);
    for (Register id = 0; id < program_.instructions.size(); ++id) {
      const Instruction& instruction = program_.instructions[id];
      add_line(each_, "const {} r{} = {};", type_name(instruction.type), id, value_of(instruction));
    }
    for (std::size_t i = 0; i < program_.checks.size(); ++i) {
      add_line(each_, "if (r{}) atomicMin(global_at<unsigned>({}), {}u);",
               program_.checks[i].is_violated, address(first_failed), i);
    }
    for (std::size_t i = 0; i < program_.sinks.size(); ++i) write_sink(i);

    std::string source = fmt::format(
        frame, fmt::arg("entry", GeneratedKernel::entry), fmt::arg("words", words_.size()),
        fmt::arg("threads", GeneratedKernel::threads), fmt::arg("width", width_),
        fmt::arg("index", size <= INT32_MAX ? "unsigned" : "UInt64"), fmt::arg("count", count),
        fmt::arg("before", before_), fmt::arg("each", each_), fmt::arg("after", after_));
    const std::size_t per_block = GeneratedKernel::threads * width_;
    return {{.file = "formula.cu",
             .source = std::move(source),
             .options = {"--std=c++20", "--fmad=false", "--no-source-include"},
             .headers = {std::begin(headers), std::end(headers)}},
            std::move(words_),
            (size + per_block - 1) / per_block};
  }

 private:
  static constexpr const char* frame = R"(#include "formula/jit/exact_cases.cuh"
#include "formula/jit/packs.cuh"
namespace onepath::formula::device {{
extern "C" __global__ void __launch_bounds__({threads})
{entry}(const __grid_constant__ Words<{words}> words) {{
using Index = {index};
constexpr int width = {width};
const Index count = {count};
const Index first = (Index{{blockIdx.x}} * {threads} + threadIdx.x) * width;
if (first >= count) return;
{before}#pragma unroll
for (int i = 0; i < width; ++i) {{
Index rest = min(first + i, count - 1);
{each}}}
{after}}}
}}
)";

  template <class... Values>
  static void add_line(std::string& text, fmt::format_string<Values...> form, Values&&... values) {
    text += fmt::format(form, std::forward<Values>(values)...) + '\n';
  }

  std::string word(std::uint64_t value) {
    words_.push_back(value);
    return fmt::format("words.at[{}]", words_.size() - 1);
  }

  std::string address(const void* pointer) {
    return word(reinterpret_cast<std::uintptr_t>(pointer));
  }

  void write_places() {
    const Shape& shape = views_[0].shape;
    for (std::size_t axis = shape.size(); axis-- > 1;) {
      add_line(each_, "const UInt64 place{0} = rest % Index({1}); rest /= Index({1});", axis,
               word(shape[axis]));
    }
    add_line(each_, "const UInt64 place0 = rest;");
  }

  // Negative strides work too, since the sum wraps.
  std::string strided_sum(std::string sum, const View& view) {
    for (std::size_t axis = 0; axis < view.rank(); ++axis) {
      if (view.strides[axis] == 0) continue;
      sum += fmt::format(" + place{} * {}", axis, word(view.strides[axis]));
    }
    return sum;
  }

  void write_source(std::size_t i) {
    const View& view = views_[i];
    const char* type = type_name(view.dtype);
    if (program_.sources[i].buffer == Source::no_buffer) {
      return add_line(each_, "const Int64 source{} = {};", i, strided_sum(word(view.offset), view));
    }
    const auto start = reinterpret_cast<std::uintptr_t>(view.data());
    if (view.is_dense() && start % (width_ * view.item_size()) == 0) {
      add_line(before_, "const auto pack{} = load_pack<{}, width>({}, first, count);", i, type,
               word(start));
      add_line(each_, "const auto source{0} = pack{0}.at[i];", i);
    } else {
      add_line(each_, "const auto source{} = *global_at<const {}>({});", i, type,
               strided_sum(word(start), view));
    }
  }

  std::string value_of(const Instruction& instruction) {
    const char* type = type_name(instruction.type);
    const std::uint64_t detail = instruction.detail;
    const std::string operands = fmt::format("r{}", fmt::join(instruction.operands, ", r"));
    switch (instruction.op) {
      case Op::constant: return fmt::format("constant_in<{}>({})", type, word(detail));
      case Op::load:
      case Op::coordinate: return fmt::format("convert<{}>(source{})", type, detail);
      case Op::load_imaginary: return fmt::format("source{}.im", detail);
      case Op::convert: return fmt::format("convert<{}>({})", type, operands);
      case Op::narrow:
        return fmt::format("convert<{}>(convert<{}>({}))", type,
                           type_name(static_cast<onepath_dtype>(detail)), operands);
      default: break;
    }
    const int place = static_cast<int>(instruction.op) - static_cast<int>(Op::add);
    return fmt::format("{}({})", function_names[place], operands);
  }

  void write_sink(std::size_t i) {
    const Sink& sink = program_.sinks[i];
    const char* type = type_name(sink.view.dtype);
    add_line(before_, "Pack<{}, width> sink{};", type, i);
    if (sink.parts.size() == 1) {
      add_line(each_, "sink{}.at[i] = convert<{}>(r{});", i, type, sink.parts[0]);
    } else {
      add_line(each_, "sink{}.at[i] = {{r{}, r{}}};", i, sink.parts[0], sink.parts[1]);
    }
    add_line(after_, "store_pack({}, first, count, sink{});", address(sink.view.data()), i);
  }

  const Program& program_;
  const std::vector<View> views_;
  const std::int64_t width_;
  std::vector<std::uint64_t> words_;
  std::string before_;  // these are the code before, in and after the loop over a pack
  std::string each_;
  std::string after_;
};

}  // namespace

GeneratedKernel generate_kernel(const Program& program, const unsigned* first_failed) {
  return Generator(program).generate(first_failed);
}

}  // namespace onepath::formula

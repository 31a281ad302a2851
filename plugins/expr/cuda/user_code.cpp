#include "expr/cuda/user_code.hpp"

#include <elf.h>
#include <fmt/format.h>
#include <onepath/sdk/cuda_status.hpp>

#include <cstring>
#include <fstream>
#include <sstream>

#include "formula/jit/library.hpp"

namespace onepath::expr {
namespace {

std::string content_of(const std::string& file) {
  std::ifstream stream(file, std::ios::binary);
  std::ostringstream content;
  if (!(content << stream.rdbuf())) throw Error(file + " is empty, or cannot be read");
  return std::move(content).str();
}

// Any #include but that of a <header>.
bool includes_local_file(std::string_view source) {
  constexpr std::string_view word = "include";
  for (auto at = source.find(word); at != std::string_view::npos; at = source.find(word, at + 1)) {
    const std::size_t before = source.substr(0, at).find_last_not_of(" \t");
    const std::size_t after = source.find_first_not_of(" \t", at + word.size());
    if (before >= at || source[before] != '#' || after >= source.size()) continue;
    const std::string_view name = source.substr(after);
    if (name[0] != '<' || name.starts_with("</") || name.starts_with("<.")) return true;
  }
  return false;
}

bool names_files(const std::string& option) {
  return option.starts_with("-I") || option.find("-include") != std::string::npos;
}

// The driver is not told an image's size, and would read past the end of a short one.
void require_whole_cubin(const std::string& image, const std::string& file) {
  Elf64_Ehdr head{};
  std::memcpy(&head, image.data(), std::min(sizeof head, image.size()));
  const auto holds = [&](std::uint64_t offset, std::uint64_t bytes) {
    return offset <= image.size() && bytes <= image.size() - offset;
  };
  const bool is_whole = image.starts_with(ELFMAG) && holds(0, sizeof head) &&
                        holds(head.e_phoff, head.e_phnum * sizeof(Elf64_Phdr)) &&
                        holds(head.e_shoff, head.e_shnum * sizeof(Elf64_Shdr));
  if (!is_whole) throw Error(file + " is no cubin, or is cut short");
}

std::vector<Parameter> parameters_of(const void* function) {
  cudaFuncAttributes attributes{};
  jit::check_request(cudaFuncGetAttributes(&attributes, function), "load the kernel");
  std::vector<Parameter> parameters;
  while (true) {
    std::size_t offset = 0;
    std::size_t size = 0;
    const cudaError_t status = cudaFuncGetParamInfo(function, parameters.size(), &offset, &size);
    if (status == cudaErrorInvalidValue) break;  // the only sign of the list's end
    check_cuda(status, "list the kernel's parameters");
    parameters.push_back({size});
  }
  static_cast<void>(cudaGetLastError());
  return parameters;
}

}  // namespace

jit::Unit user_unit(const std::filesystem::path& file, std::string source, const std::string& entry,
                    std::vector<std::string> options) {
  const bool is_local = includes_local_file(source) || std::ranges::any_of(options, names_files);
  options.push_back("-I" + jit::toolkit_headers().string());
  if (!is_local) options.emplace_back("--no-source-include");
  // At the end, so that the lines keep their numbers.
  source += fmt::format("\n\ntemplate <class> __global__ void {}() {{}}\n", signature_probe);
  return {.file = file,
          .source = std::move(source),
          .options = std::move(options),
          .kernels = {"&" + entry, fmt::format("&{}<decltype(&{})>", signature_probe, entry)},
          .reads_other_files = is_local};
}

UserKernel UserKernel::load(const Run& run) {
  using Lines = std::vector<std::string>;
  const auto entry = run.param<std::string>("entry");
  const auto file = run.optional_param<std::string>("file");
  std::string code =
      file ? content_of(*file) : fmt::to_string(fmt::join(run.param<Lines>("source"), "\n"));
  if (!Launch::has_source(run)) {
    if (file->ends_with(".cubin")) require_whole_cubin(code, *file);
    const void* function = jit::Library::of_image(code).kernel(entry);
    return {function, parameters_of(function)};
  }

  const jit::Library& library = jit::Library::of_source(
      run, user_unit(file.value_or("source"), std::move(code), entry,
                     run.optional_param<Lines>("options").value_or(Lines())));
  UserKernel kernel{library.kernel(library.symbols()[0])};
  for (std::string& type : parameter_types(library.symbols()[1])) {
    kernel.parameters.push_back({.type = std::move(type)});
  }
  return kernel;
}

}  // namespace onepath::expr

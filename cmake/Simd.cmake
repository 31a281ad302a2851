# Highway, with the targets that kernels are compiled for: AVX-512, AVX2 and SSE2 on x86, and NEON on
# Arm. The variants in between gain these kernels nothing, and arrays of vectors rule out scalable ones.
add_library(onepath_simd INTERFACE)
target_link_libraries(onepath_simd INTERFACE hwy::hwy)
target_compile_definitions(onepath_simd INTERFACE
  "HWY_DISABLED_TARGETS=(~(HWY_AVX3|HWY_AVX2|HWY_SSE2|HWY_NEON_WITHOUT_AES|HWY_EMU128|HWY_SCALAR))")

if(ONEPATH_SANITIZE STREQUAL QUICK AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64) # AVX2 alone
  target_compile_definitions(onepath_simd INTERFACE HWY_COMPILE_ONLY_STATIC)
  target_compile_options(onepath_simd INTERFACE -march=haswell -maes -ffp-contract=off)
endif()

# onepath_add_vector_kernels(TARGET FILE) adds a file that Highway includes once for each target. So
# it must come after onepath_unify_sources.
function(onepath_add_vector_kernels target file)
  target_sources(${target} PRIVATE ${file})
  target_link_libraries(${target} PRIVATE onepath_simd)
  set_source_files_properties(${file} PROPERTIES COMPILE_OPTIONS "-O3;${ONEPATH_KERNEL_OPTIONS}")
endfunction()

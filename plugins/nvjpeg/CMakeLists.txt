add_library(onepath_jpeg_work STATIC work.cpp)
target_link_libraries(onepath_jpeg_work PUBLIC onepath_codec_terms)

# Without nvJPEG the operators have no CUDA kernels, which keeps their jobs on the CPU.
if(TARGET found::nvjpeg)
  set(kernels kernels.cu)
endif()
onepath_add_plugin(nvjpeg CPU_SOURCES decode.cpp encode.cpp CUDA_SOURCES ${kernels})
target_link_libraries(nvjpeg_cpu PRIVATE onepath_jpeg onepath_jpeg_work)
onepath_unify_sources(nvjpeg_cpu)

if(TARGET nvjpeg_cuda)
  add_library(onepath_device_jpeg STATIC device_decoder.cpp device_encoder.cpp library.cpp)
  target_link_libraries(onepath_device_jpeg PUBLIC onepath_codec_terms found::nvjpeg CUDA::toolkit)
  onepath_unify_sources(onepath_device_jpeg)
  target_link_libraries(nvjpeg_cuda PRIVATE onepath_device_jpeg onepath_jpeg_work)
endif()

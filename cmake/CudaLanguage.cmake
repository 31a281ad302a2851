# Enables CUDA if ONEPATH_CUDA is on and there is a compiler. Otherwise it turns that off.

if(ONEPATH_CUDA)
  set(ENV{PATH} "$ENV{PATH}:/usr/local/cuda/bin")
  include(CheckLanguage)
  check_language(CUDA)
  if(CMAKE_CUDA_COMPILER)
    # Machine code for Turing, Ampere (which Ada runs too) and Hopper; PTX for what comes after.
    if(NOT DEFINED ENV{CUDAARCHS})
      set(CMAKE_CUDA_ARCHITECTURES "75-real;80-real;90" CACHE STRING "GPUs to compile for")
    endif()
    enable_language(CUDA)
    set(CMAKE_CUDA_STANDARD 20)
    set(CMAKE_CUDA_EXTENSIONS OFF)
    set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20) # CMake before 3.25.2 lacks this
  else()
    message(STATUS "No CUDA compiler: building the CPU path only")
    unset(CMAKE_CUDA_COMPILER CACHE) # look again next time
    set(ONEPATH_CUDA OFF)
  endif()
endif()

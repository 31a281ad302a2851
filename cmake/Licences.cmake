# Installs the licence of each third party whose code is in the packages.

# _onepath_credit(COMPONENT NAME PATTERN...) takes the files that the first fitting pattern finds.
function(_onepath_credit component name)
  foreach(pattern IN LISTS ARGN)
    file(GLOB found "${pattern}")
    foreach(item IN LISTS found)
      file(REAL_PATH "${item}" item)
      set(type FILES)
      if(IS_DIRECTORY "${item}")
        set(type DIRECTORY)
      endif()
      install(${type} "${item}" DESTINATION share/doc/onepath/licenses/${name} COMPONENT ${component})
    endforeach()
    if(found)
      return()
    endif()
  endforeach()
  message(WARNING "The licence of ${name} was not found; add it before passing a package on")
endfunction()

function(onepath_install_licences)
  set(conda "${PROJECT_SOURCE_DIR}/.deps/native/licenses")
  set(debian /usr/share/doc)
  # Each is a name here, at conda-forge, and in Debian.
  foreach(entry
      boost:-:libboost1*-dev eigen:-:libeigen3-dev fmt:-:libfmt-dev gcc-runtime:-:libgomp1
      libpng:-:libpng16* nlohmann-json:-:nlohmann-json3-dev proj:-:libproj-dev
      isa-l:isa-l:libisal2 lerc:lerc:liblerc* libdeflate:libdeflate:libdeflate0
      libjpeg-turbo:libjpeg-turbo:libjpeg*turbo* libtiff:libtiff:libtiff? libwebp:libwebp-base:libwebp?
      openblas:libopenblas:libopenblas0-pthread sleef:sleef:libsleef? xz:liblzma:liblzma5
      zstd:zstd:libzstd1)
    string(REPLACE ":" ";" entry "${entry}")
    list(POP_FRONT entry name at_conda in_debian)
    _onepath_credit(cpu ${name} "${conda}/${at_conda}/*" "${debian}/${in_debian}/copyright")
  endforeach()
  _onepath_credit(cpu highway "${conda}/libhwy/*" "${hwy_SOURCE_DIR}/LICENSE*")
  _onepath_credit(cpu cpp-httplib "${conda}/cpp-httplib/*" "${HTTPLIB_FOLDER}/LICENSE")
  # Debian's notices refer to these texts.
  _onepath_credit(cpu common "/usr/share/common-licenses/[AGM][pP][aL]*-[23]*")
  if(NOT EXISTS "${conda}") # Debian's libtiff needs it
    _onepath_credit(cpu jbigkit "${debian}/libjbig0/copyright")
  endif()

  file(READ "${POCKETFFT_FOLDER}/pocketfft_hdronly.h" text LIMIT 4096)
  string(FIND "${text}" "*/" end)
  string(SUBSTRING "${text}" 3 ${end} text)
  file(CONFIGURE OUTPUT pocketfft/LICENSE CONTENT "@text@" @ONLY)
  _onepath_credit(cpu pocketfft "${PROJECT_BINARY_DIR}/pocketfft/LICENSE")

  if(ONEPATH_CUDA)
    set(kit "${CUDAToolkit_BIN_DIR}/..")
    _onepath_credit(cuda cuda "${kit}/EULA.txt" "${kit}/LICENSE"
      "${kit}/dist-info/nvidia_cuda_runtime-*/licenses/*" "${debian}/cuda-cudart-*/copyright")
    _onepath_credit(cuda cccl "${kit}/dist-info/nvidia_cuda_cccl-*/licenses/*" "${kit}/EULA.txt"
      "${debian}/cuda-cccl-*/copyright")
    _onepath_credit(cuda nvtx "${kit}/dist-info/nvidia_nvtx-*/licenses/*" "${kit}/EULA.txt"
      "${debian}/cuda-nvtx-*/copyright")
  endif()
  if(TARGET found::nvjpeg)
    _onepath_credit(cuda nvjpeg "${PROJECT_SOURCE_DIR}/.deps/nvjpeg/licenses/libnvjpeg/*"
      "${kit}/EULA.txt" "${debian}/libnvjpeg-*/copyright")
  endif()
  if(SKBUILD)
    _onepath_credit(python nanobind "${nanobind_ROOT}/../../nanobind-*.dist-info/licenses/*")
  endif()
endfunction()

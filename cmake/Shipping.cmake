# What is installed, and where. The build folder has the same layout, and both can be moved.
#
# The components are cpu, which is whole by itself; cuda, which adds to it; python, for a wheel; and
# tests, which only the target `bundle` takes.

set(CMAKE_INSTALL_MESSAGE NEVER)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME cpu)
set(ONEPATH_VENDOR_FOLDER lib/onepath/vendor) # third parties' libraries, out of the system's way

# onepath_ship(TARGET FOLDER [COMPONENT]) installs a program or a library there.
function(onepath_ship target folder)
  set(component cpu)
  if(ARGC GREATER 2)
    set(component ${ARGV2})
  endif()
  cmake_path(SET libraries "/${ONEPATH_VENDOR_FOLDER}")
  cmake_path(RELATIVE_PATH libraries BASE_DIRECTORY "/${folder}")
  # CMake would otherwise pad the build's search path with empty entries, which mean the working folder.
  set_target_properties(${target} PROPERTIES
    INSTALL_RPATH "$ORIGIN/${libraries}" BUILD_WITH_INSTALL_RPATH ON)
  set(place DESTINATION "${folder}" COMPONENT ${component})
  if(component STREQUAL tests)
    list(APPEND place EXCLUDE_FROM_ALL)
  endif()
  set(no_link "")
  if(SKBUILD)
    set(no_link NAMELINK_SKIP) # a wheel can hold none
  endif()
  install(TARGETS ${target} RUNTIME_DEPENDENCY_SET needs_of_${component}
    RUNTIME ${place} LIBRARY ${place} ${no_link})
  set_property(GLOBAL APPEND PROPERTY ONEPATH_SHIPPED ${target})
endfunction()

# For OnepathModules.cmake.
function(_onepath_place target folder)
  set(component cpu)
  if(NOT folder MATCHES "^lib/onepath/(plugins|backends)$")
    set(component tests)
  elseif(target MATCHES "_cuda$|^cuda_")
    set(component cuda)
  endif()
  set_target_properties(${target} PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${folder}")
  onepath_ship(${target} "${folder}" ${component})
endfunction()

# onepath_ship_folder(SOURCE PLACE) installs a folder of the checkout, which the build links to.
function(onepath_ship_folder source place)
  install(DIRECTORY "${PROJECT_SOURCE_DIR}/${source}/" DESTINATION "${place}"
    PATTERN build EXCLUDE PATTERN __pycache__ EXCLUDE)
  cmake_path(GET place PARENT_PATH parent)
  file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/${parent}")
  file(CREATE_LINK "${PROJECT_SOURCE_DIR}/${source}" "${PROJECT_BINARY_DIR}/${place}" SYMBOLIC)
endfunction()

function(_onepath_ship_cmake_package)
  include(CMakePackageConfigHelpers)
  set(folder "${PROJECT_BINARY_DIR}/lib/cmake/onepath")
  write_basic_package_version_file("${folder}/onepathConfigVersion.cmake" COMPATIBILITY AnyNewerVersion)
  foreach(name onepathConfig.cmake CudaLanguage.cmake OnepathModules.cmake exports.map)
    configure_file(cmake/${name} "${folder}/${name}" COPYONLY)
  endforeach()
  install(DIRECTORY "${folder}" DESTINATION lib/cmake)
endfunction()

# To be called once, after all of the above.
function(onepath_finish_shipping)
  set(of_the_system "^(ld-linux.*|lib(c|dl|gcc_s|m|pthread|rt|stdc\\+\\+|z))\\.so")
  install(RUNTIME_DEPENDENCY_SET needs_of_cpu DESTINATION ${ONEPATH_VENDOR_FOLDER}
    PRE_EXCLUDE_REGEXES "${of_the_system}")
  if(ONEPATH_CUDA)
    install(RUNTIME_DEPENDENCY_SET needs_of_cuda DESTINATION ${ONEPATH_VENDOR_FOLDER} COMPONENT cuda
      PRE_INCLUDE_REGEXES nvjpeg PRE_EXCLUDE_REGEXES ".*")
  endif()
  if(ONEPATH_TESTS)
    install(RUNTIME_DEPENDENCY_SET needs_of_tests DESTINATION ${ONEPATH_VENDOR_FOLDER}
      COMPONENT tests EXCLUDE_FROM_ALL PRE_INCLUDE_REGEXES lazperf PRE_EXCLUDE_REGEXES ".*")
  endif()
  onepath_ship_folder(core/include/onepath include/onepath)
  onepath_ship_folder(examples share/onepath/examples)
  onepath_ship_folder(schemas share/onepath/schemas)
  onepath_ship_folder(docs share/doc/onepath/docs)
  install(FILES LICENSE README.md DESTINATION share/doc/onepath)
  _onepath_ship_cmake_package()
  if(SKBUILD)
    find_program(PATCHELF patchelf REQUIRED NO_CACHE)
    install(CODE "set(patchelf [[${PATCHELF}]])" COMPONENT python)
    install(SCRIPT cmake/PrivateNames.cmake COMPONENT python)
  endif()

  set(folder "${PROJECT_BINARY_DIR}/bundle")
  set(install "${CMAKE_COMMAND}" --install "${PROJECT_BINARY_DIR}" --prefix "${folder}" --strip)
  add_custom_target(bundle
    COMMAND "${CMAKE_COMMAND}" -E rm -rf "${folder}"
    COMMAND ${install}
    COMMAND ${install} --component tests
    VERBATIM)
  get_property(targets GLOBAL PROPERTY ONEPATH_SHIPPED)
  add_dependencies(bundle ${targets})
endfunction()

# The target `bundle` gathers the executable, the backends, the plugins, the tests and the libraries
# that they need beyond the system's in build/bundle, which runs from wherever it is copied.

set(CMAKE_INSTALL_MESSAGE NEVER)

# onepath_bundle(TARGET FOLDER) puts a program or a module into that folder of the bundle.
function(onepath_bundle target folder)
  cmake_path(SET libraries "/lib")
  cmake_path(RELATIVE_PATH libraries BASE_DIRECTORY "/${folder}")
  # CMake would otherwise pad the build's search path with empty entries, which mean the working folder.
  set_target_properties(${target} PROPERTIES
    INSTALL_RPATH "$ORIGIN/${libraries}" BUILD_WITH_INSTALL_RPATH ON)
  install(TARGETS ${target} RUNTIME_DEPENDENCY_SET bundled
    RUNTIME DESTINATION "${folder}" COMPONENT bundle
    LIBRARY DESTINATION "${folder}" COMPONENT bundle)
  set_property(GLOBAL APPEND PROPERTY ONEPATH_BUNDLED ${target})
endfunction()

# To be called once, after all of the above.
function(onepath_add_bundle_target)
  install(RUNTIME_DEPENDENCY_SET bundled DESTINATION lib COMPONENT bundle
    PRE_EXCLUDE_REGEXES "^(ld-linux.*|lib(c|dl|gcc_s|m|pthread|rt|stdc\\+\\+|z))\\.so")
  install(DIRECTORY examples schemas DESTINATION . COMPONENT bundle)
  install(FILES LICENSE DESTINATION . COMPONENT bundle)
  set(folder "${PROJECT_BINARY_DIR}/bundle")
  add_custom_target(bundle
    COMMAND "${CMAKE_COMMAND}" -E rm -rf "${folder}"
    COMMAND "${CMAKE_COMMAND}" --install "${PROJECT_BINARY_DIR}" --prefix "${folder}"
      --component bundle --strip
    VERBATIM)
  get_property(targets GLOBAL PROPERTY ONEPATH_BUNDLED)
  add_dependencies(bundle ${targets})
endfunction()

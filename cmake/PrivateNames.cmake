# Run when a wheel is installed into its staging folder. A process loads one library for each name,
# and other Python packages bring their own libjpeg or libgomp. So ours get names of their own.

set(vendor "${CMAKE_INSTALL_PREFIX}/lib/onepath/vendor")
file(GLOB libraries "${vendor}/*")
set(renames "")
foreach(library IN LISTS libraries)
  if(IS_SYMLINK "${library}")
    file(REMOVE "${library}")
    continue()
  endif()
  execute_process(COMMAND "${patchelf}" --print-soname "${library}"
    OUTPUT_VARIABLE name OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX REPLACE "^lib" "libonepath-" private "${name}")
  file(RENAME "${library}" "${vendor}/${private}")
  execute_process(COMMAND "${patchelf}" --set-soname ${private} "${vendor}/${private}"
    COMMAND_ERROR_IS_FATAL ANY)
  list(APPEND renames --replace-needed ${name} ${private})
endforeach()

file(GLOB_RECURSE files "${CMAKE_INSTALL_PREFIX}/*.so" "${CMAKE_INSTALL_PREFIX}/*.so.*")
execute_process(COMMAND "${patchelf}" ${renames} ${files} "${CMAKE_INSTALL_PREFIX}/bin/onepath"
  COMMAND_ERROR_IS_FATAL ANY)

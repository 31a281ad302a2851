# Most of a C++ file's time, in the compiler and in clang-tidy alike, goes to the headers that its
# neighbours include too. So a target's files are compiled as one, and their private names must
# differ. Clang's analyzer looks into included files if the unit is named UnifiedSource.
#
# onepath_unify_sources(TARGET... [APART folder...]) gives each of those folders a unit of its own.
# Sources that are added afterwards are compiled alone.
function(onepath_unify_sources)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "" APART)
  foreach(target IN LISTS arg_UNPARSED_ARGUMENTS)
    get_target_property(sources ${target} SOURCES)
    get_target_property(root ${target} SOURCE_DIR)
    list(FILTER sources INCLUDE REGEX "\\.cpp$")
    foreach(source IN LISTS sources)
      cmake_path(GET source PARENT_PATH group)
      if(NOT group IN_LIST arg_APART)
        set(group main)
      endif()
      string(MAKE_C_IDENTIFIER ${group} group)
      cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY "${root}")
      set_source_files_properties("${source}" TARGET_DIRECTORY ${target}
        PROPERTIES UNITY_GROUP UnifiedSource_${group})
    endforeach()
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  endforeach()
endfunction()

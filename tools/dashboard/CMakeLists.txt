# The pages are compiled into the program, so it reads none of them from disk.
function(embed variable)
  set(bytes "")
  foreach(name IN LISTS ARGN)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "web/${name}")
    file(READ "web/${name}" hex HEX)
    string(APPEND bytes "${hex}")
  endforeach()
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
  string(APPEND assets "const std::string_view ${variable} = \"${bytes}\";\n")
  set(assets "${assets}" PARENT_SCOPE)
endfunction()

set(views elements.js units.js charts.js run_view.js comparison_view.js)
embed(style style.css)
embed(report_script ${views} job_table.js report_page.js)
embed(dashboard_script ${views} run_list_view.js dashboard_page.js)
embed(dashboard_html dashboard.html)
file(CONFIGURE OUTPUT assets.cpp @ONLY
  CONTENT "#include \"assets.hpp\"\nnamespace onepath::dashboard::assets {\n@assets@}\n")

add_library(onepath_dashboard STATIC
  page.cpp run_list.cpp server.cpp "${CMAKE_CURRENT_BINARY_DIR}/assets.cpp")
target_include_directories(onepath_dashboard PUBLIC .)
target_link_libraries(onepath_dashboard PUBLIC onepath_report PRIVATE onepath_httplib)
target_compile_options(onepath_dashboard PRIVATE -O1) # it serves one person
onepath_unify_sources(onepath_dashboard)

# The engine and each plugin link a copy. They agree, since all read one variable.
add_library(onepath_limits STATIC input_limits.cpp)
target_include_directories(onepath_limits PUBLIC .)

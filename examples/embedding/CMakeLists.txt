cmake_minimum_required(VERSION 3.25)
project(normals LANGUAGES CXX)
set(ONEPATH_CUDA OFF) # this builds no plugin, so it needs no CUDA compiler, even for a GPU
find_package(onepath REQUIRED)

add_executable(normals normals.cpp)
target_link_libraries(normals PRIVATE onepath::engine)

cmake_minimum_required(VERSION 3.25)
project(stereo VERSION 0.1.0 LANGUAGES CXX)
find_package(onepath REQUIRED)

onepath_add_plugin(stereo SOURCES depth.cpp disparity.cpp points.cpp)

cmake_minimum_required(VERSION 3.25)
project(kitti VERSION 0.1.0 LANGUAGES CXX)
find_package(onepath REQUIRED)

onepath_add_plugin(kitti CPU_SOURCES read.cpp)

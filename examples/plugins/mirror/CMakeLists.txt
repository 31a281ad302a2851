cmake_minimum_required(VERSION 3.25)
project(mirror VERSION 0.1.0 LANGUAGES C)
find_package(onepath REQUIRED)

onepath_add_backend(mirror backend.c)

cmake_minimum_required(VERSION 3.25)
project(posebake VERSION 1.0.0 DESCRIPTION "Bakes animation graphs to poses" LANGUAGES C CXX)

option(POSEBAKE_TESTS "Build the tests and the benchmark" ${PROJECT_IS_TOP_LEVEL})
option(POSEBAKE_WARNINGS_AS_ERRORS "Fail the build on a compiler warning" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(cmake/dependencies.cmake)
include(cmake/layers.cmake)

add_subdirectory(lib)
add_subdirectory(cli)
add_subdirectory(tools)
if(POSEBAKE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

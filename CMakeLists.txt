cmake_minimum_required(VERSION 3.25)
project(Vouch VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
# Assertions stay on in releases: a broken invariant must stop a worker, not become a verdict.
set(CMAKE_CXX_FLAGS_RELEASE -O2)

option(VOUCH_TESTS "Build the unit tests and configure the lit suite" ON)

include(cmake/Dependencies.cmake)
include(cmake/Layers.cmake)

add_subdirectory(runtime)
add_subdirectory(lib)
add_subdirectory(tools)
if(VOUCH_TESTS)
  add_subdirectory(test)
endif()
include(cmake/Package.cmake)

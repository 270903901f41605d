cmake_minimum_required(VERSION 4.4)
project(animate VERSION 1.0.0 LANGUAGES C CXX
  DESCRIPTION "Headless batch animation renderer")

option(ANIMATE_TESTS "Build the tests" ON)
option(ANIMATE_WERROR "Treat compiler warnings as errors" OFF)
option(ANIMATE_UNITY_BUILD "Compile each target as one translation unit; OFF recompiles less after an edit" ON)
option(ANIMATE_FUZZERS "Build the libFuzzer harnesses; needs Clang 22" OFF)
set(ANIMATE_SANITIZE "" CACHE STRING "Sanitizers, such as address,undefined or thread")

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/tools/cmake)
include(CompilerSettings)
include(Dependencies)

add_subdirectory(core)
add_subdirectory(gl)
add_subdirectory(cli)
if(ANIMATE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
include(Packaging)

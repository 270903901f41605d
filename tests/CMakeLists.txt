set(ANIMATE_TEST_DATA ${PROJECT_SOURCE_DIR}/../shared/data CACHE PATH
  "Course scenes and sample models by third parties; tests that need them are skipped without it")
option(ANIMATE_TEST_BLENDER "Also compare glTF poses with Blender's" OFF)
option(ANIMATE_TEST_SLURM "Also run the Slurm recipe on a one-node cluster; needs root" OFF)

if(ANIMATE_FUZZERS)
  add_subdirectory(fuzz)
  return()
endif()
find_package(Catch2 QUIET)
if(NOT Catch2_FOUND)
  message(STATUS "Catch2 is missing, so the tests are not built; tools/setup tests installs it")
  return()
endif()
include(Catch)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${support_sources})
animate_enable_unity_build(test_support)
target_link_libraries(test_support PUBLIC animate_core)
target_compile_definitions(test_support PUBLIC
  ANIMATE_SOURCE="${PROJECT_SOURCE_DIR}"
  ANIMATE_TEST_DATA="${ANIMATE_TEST_DATA}"
  CATCH_CONFIG_FAST_COMPILE
  ANIMATE_CATCH_VERSION=${Catch2_VERSION_MAJOR})
target_compile_options(test_support PUBLIC -O0)
# The level of the tests' precompiled header; the Sanitize build type has this level already.
if(NOT CMAKE_BUILD_TYPE MATCHES "^(Sanitize|Debug)$")
  set(test_optimization_level -O0)
endif()
animate_use_precompiled_header(test_support "${test_optimization_level}")
# This oracle simulates whole scenes.
set_source_files_properties(support/scalar_solver.cpp PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON SKIP_PRECOMPILE_HEADERS ON COMPILE_OPTIONS -O2)
if(Catch2_VERSION_MAJOR GREATER_EQUAL 3)
  target_link_libraries(test_support PUBLIC Catch2::Catch2WithMain)
  set_source_files_properties(support/main.cpp PROPERTIES HEADER_FILE_ONLY ON)
else()
  # main.cpp holds Catch2's implementation, which needs neither instrumentation nor debug information.
  set_source_files_properties(support/main.cpp PROPERTIES
    SKIP_UNITY_BUILD_INCLUSION ON SKIP_PRECOMPILE_HEADERS ON COMPILE_OPTIONS "-fno-sanitize=all;-g0")
  target_link_libraries(test_support PUBLIC Catch2::Catch2)
endif()

# Builds the tests of the given directories as one executable, `name`_tests.
function(animate_add_tests name)
  list(TRANSFORM ARGN APPEND /*.cpp OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
  if(ANIMATE_SANITIZE)
    # Full-size scenes are too slow when instrumented; smaller tests run the same code.
    list(FILTER sources EXCLUDE REGEX "/(cli/course|render/fault_matrix)_test\\.cpp$")
  endif()
  add_executable(${name}_tests ${sources})
  target_link_libraries(${name}_tests PRIVATE test_support)
  set_target_properties(${name}_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  animate_enable_unity_build(${name}_tests)
  animate_use_precompiled_header(${name}_tests "${test_optimization_level}")
  catch_discover_tests(${name}_tests TEST_PREFIX "${name}:"
    PROPERTIES SKIP_REGULAR_EXPRESSION "skipped: " TIMEOUT 300)
endfunction()

# core_tests takes every directory that no other target does, so a new one cannot be omitted.
file(GLOB core_directories CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *)
list(REMOVE_ITEM core_directories CMakeLists.txt cli fuzz gl render support)
animate_add_tests(core ${core_directories})
target_link_libraries(core_tests PRIVATE meshoptimizer::meshoptimizer)
set_source_files_properties(io/compression_test.cpp shading/shared_source_test.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
animate_add_tests(render render gl)
target_link_libraries(render_tests PRIVATE animate_gl)
catch_discover_tests(render_tests TEST_PREFIX "render:cpu:" TEST_SPEC "~[opengl]~[.]"
  PROPERTIES SKIP_REGULAR_EXPRESSION "skipped: " TIMEOUT 300 ENVIRONMENT ANIMATE_DEVICE=cpu)
animate_add_tests(cli cli)
add_dependencies(cli_tests animate)
target_compile_definitions(cli_tests PRIVATE ANIMATE_PROGRAM="$<TARGET_FILE:animate>")

get_directory_property(core_libraries DIRECTORY ${PROJECT_SOURCE_DIR}/core BUILDSYSTEM_TARGETS)
list(FILTER core_libraries EXCLUDE REGEX "^(animate_libraries|precompiled.*)$")
list(TRANSFORM core_libraries REPLACE .+ "$<TARGET_FILE:\\0>")
add_test(NAME "core:the libraries reference no inexact function of libm"
  COMMAND ${PROJECT_SOURCE_DIR}/tools/check-math-symbols ${core_libraries})

foreach(device auto cpu)
  add_test(NAME "reference images on device ${device}"
    COMMAND animate test ${PROJECT_SOURCE_DIR}/reference_images/suite.json --device ${device})
endforeach()

# The system's Python has the packages that tools/setup installs.
find_program(ANIMATE_PYTHON python3 HINTS /usr/bin)
set(scripts docs report schema)
if(ANIMATE_TEST_BLENDER)
  list(APPEND scripts blender)
endif()
if(ANIMATE_TEST_SLURM)
  list(APPEND scripts slurm)
endif()
foreach(script IN LISTS scripts)
  add_test(NAME "scripts: ${script}" COMMAND ${ANIMATE_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/scripts/test_${script}.py)
  set_tests_properties("scripts: ${script}" PROPERTIES TIMEOUT 600
    ENVIRONMENT "ANIMATE=$<TARGET_FILE:animate>;ANIMATE_TEST_DATA=${ANIMATE_TEST_DATA}")
endforeach()

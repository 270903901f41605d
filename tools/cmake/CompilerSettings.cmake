# libFuzzer exists only for Clang, which tools/fuzz points at GCC's standard library.
if(ANIMATE_FUZZERS)
  set(required_compiler Clang 22)
  set(required_compiler_name "Clang 22")
else()
  set(required_compiler GNU 16)
  set(required_compiler_name "GCC 16")
endif()
list(POP_FRONT required_compiler required_id required_version)
if(NOT CMAKE_CXX_COMPILER_ID STREQUAL required_id OR CMAKE_CXX_COMPILER_VERSION VERSION_LESS required_version)
  message(FATAL_ERROR "animate requires ${required_compiler_name} or later, but ${CMAKE_CXX_COMPILER} is "
    "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}. Set CXX to such a compiler, and delete "
    "${PROJECT_BINARY_DIR}.")
endif()

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 26)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# The Sanitize build type minimizes compile time: it optimizes only SIMD kernels and the targets
# that animate_set_optimization names.
set(CMAKE_CXX_FLAGS_SANITIZE "-O0 -g1")
# These checks guard every memory access. As traps, for which ASan prints the stack, they need no
# source location records, which were most of each executable and of its start-up time.
add_compile_options($<$<CONFIG:Sanitize>:-fsanitize-trap=null,alignment,object-size,pointer-overflow>)
# Highway's portable fallback is its slowest target to compile and to run. With this baseline,
# SSE4 replaces it as the four-lane target.
if(CMAKE_BUILD_TYPE STREQUAL Sanitize AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  add_compile_options(-msse4.2 -maes -mpclmul)
endif()

# Fused multiply-adds round differently, and the simulation's bits are part of the scene format.
add_compile_options(-ffp-contract=off -fno-math-errno)
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -Wno-psabi)
if(ANIMATE_WERROR)
  add_compile_options(-Werror)
endif()

# #embed names files from the source root, as #include does.
add_compile_options($<$<COMPILE_LANGUAGE:CXX>:--embed-dir=${PROJECT_SOURCE_DIR}>)

if(ANIMATE_SANITIZE)
  add_compile_options(-fsanitize=${ANIMATE_SANITIZE} -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${ANIMATE_SANITIZE})
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  add_library(disable_dlclose OBJECT ${PROJECT_SOURCE_DIR}/tools/sanitizers/disable_dlclose.c)
  link_libraries(disable_dlclose)
  # Sanitizers intercept operator new and __cxa_throw, which needs GCC's shared libstdc++.
  find_library(ANIMATE_LIBSTDCXX stdc++ PATHS ${CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES} NO_DEFAULT_PATH REQUIRED)
  file(REAL_PATH ${ANIMATE_LIBSTDCXX} libstdcxx_path)
  cmake_path(GET libstdcxx_path PARENT_PATH CMAKE_BUILD_RPATH)
else()
  # The distribution's libstdc++ is older than the compiler's, so it is linked statically. oneTBB and
  # Mesa still load the shared one, so every static symbol must be exported and interpose on it:
  # otherwise the two copies disagree on locale facet indices and on the exception state.
  # libgcc must stay shared: with two unwinders, an exception that crosses oneTBB's frames aborts.
  add_link_options(-static-libstdc++ LINKER:--export-dynamic)
endif()
if(ANIMATE_FUZZERS)
  add_compile_options(-fsanitize=fuzzer-no-link -Wno-c23-extensions)
endif()

# Compiler caches cannot reuse the results of a compilation that has a precompiled header.
if(CMAKE_CXX_COMPILER_LAUNCHER OR ANIMATE_FUZZERS)
  set(CMAKE_DISABLE_PRECOMPILE_HEADERS ON)
endif()

# Makes a target use the precompiled header of an optimization level, such as -O1. An empty level
# is that of the build type.
function(animate_use_precompiled_header target level)
  if(CMAKE_DISABLE_PRECOMPILE_HEADERS)
    return()
  endif()
  if(NOT TARGET precompiled${level})
    file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/empty.cpp CONTENT "")
    add_library(precompiled${level} OBJECT ${PROJECT_BINARY_DIR}/empty.cpp)
    target_link_libraries(precompiled${level} PRIVATE animate_libraries)
    target_compile_options(precompiled${level} PRIVATE ${level})
    target_precompile_headers(precompiled${level} PRIVATE ${PROJECT_SOURCE_DIR}/tools/cmake/precompiled.hpp)
  endif()
  set_target_properties(${target} PROPERTIES PRECOMPILE_HEADERS_REUSE_FROM precompiled${level})
  target_link_libraries(${target} PRIVATE instantiations)
endfunction()

if(NOT CMAKE_DISABLE_PRECOMPILE_HEADERS)
  # GCC's first garbage collection touches the whole precompiled header; this defers it to 1 GB.
  add_compile_options(--param=ggc-min-heapsize=1000000)
  add_library(instantiations STATIC ${PROJECT_SOURCE_DIR}/tools/cmake/instantiations.cpp)
  target_link_libraries(instantiations PRIVATE animate_libraries)
endif()

# These checks keep every vector temporary in memory, which multiplies a kernel's compile and run
# time. ASan still checks the bounds of each access, and UBSan the arithmetic.
set(sanitized_kernel_options
  -O1 -fno-sanitize-address-use-after-scope -fno-sanitize=null,alignment,object-size,pointer-overflow)

# Compiles a target's sources as one translation unit, as headers dominate a small file's compile
# time. SIMD kernels include themselves once per instruction set, so they are excluded.
function(animate_enable_unity_build target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${ANIMATE_UNITY_BUILD} UNITY_BUILD_BATCH_SIZE 0)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources INCLUDE REGEX "_kernel\\.cpp$")
  # In C++26, GCC zero-fills uninitialized local arrays, which calls memset in the kernels' loops.
  set_source_files_properties(${sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON SKIP_PRECOMPILE_HEADERS ON
    COMPILE_OPTIONS "-ftrivial-auto-var-init=uninitialized;$<$<CONFIG:Sanitize>:${sanitized_kernel_options}>")
  animate_use_precompiled_header(${target} "")
endfunction()

# Overrides the optimization level of the remaining arguments, which are targets, in one build type.
# Call it after animate_enable_unity_build.
function(animate_set_optimization build_type level)
  if(CMAKE_BUILD_TYPE STREQUAL build_type)
    foreach(target IN LISTS ARGN)
      target_compile_options(${target} PRIVATE ${level})
      animate_use_precompiled_header(${target} ${level})
    endforeach()
  endif()
endfunction()

add_library(fuzz_support STATIC ../support/fixtures.cpp)
target_link_libraries(fuzz_support PUBLIC animate_core)
target_compile_definitions(fuzz_support PRIVATE
  ANIMATE_SOURCE="${PROJECT_SOURCE_DIR}" ANIMATE_TEST_DATA="${ANIMATE_TEST_DATA}")

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(fuzz ${sources})
target_link_libraries(fuzz PRIVATE fuzz_support)
target_link_options(fuzz PRIVATE -fsanitize=fuzzer)

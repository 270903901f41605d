add_library(animate_libraries INTERFACE)
target_include_directories(animate_libraries INTERFACE ${PROJECT_SOURCE_DIR})
target_link_libraries(animate_libraries
  INTERFACE PkgConfig::core_libraries glm::glm nlohmann_json::nlohmann_json Threads::Threads)
# Kernels need at least four lanes, and a lane count that is known at compile time.
set(disabled_simd_targets "HWY_SSSE3|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV")
# Instrumented kernels compile slowly, so on x86 sanitizers get only AVX2 and SSE4.
string(APPEND disabled_simd_targets "$<$<CONFIG:Sanitize>:|HWY_AVX3|HWY_AVX3_DL>")
target_compile_definitions(animate_libraries INTERFACE
  HWY_BROKEN_EMU128=0 "HWY_DISABLED_TARGETS=(${disabled_simd_targets})")

# Each layer is one target, and may use only those before it; tools/check-layers checks that.
set(layers base image geometry animation physics scene io evaluation render raster pipeline report regression grading)
set(previous_target animate_libraries)
foreach(layer IN LISTS layers)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${layer}/*.cpp ${layer}/*.hpp)
  add_library(animate_${layer} STATIC ${sources})
  set_target_properties(animate_${layer} PROPERTIES LINKER_LANGUAGE CXX)
  target_link_libraries(animate_${layer} PUBLIC ${previous_target})
  animate_enable_unity_build(animate_${layer})
  set(previous_target animate_${layer})
endforeach()
add_library(animate_core ALIAS ${previous_target})

target_link_libraries(animate_base PRIVATE ${CMAKE_DL_LIBS})
target_link_libraries(animate_image PRIVATE ${webp_libraries})
target_link_libraries(animate_io PRIVATE ${ANIMATE_DRACO_LIBRARY})
target_link_options(animate_image INTERFACE LINKER:--exclude-libs,libdraco.a:libwebp.a)
target_compile_definitions(animate_io PRIVATE ANIMATE_MESHOPTIMIZER_SONAME="${meshoptimizer_soname}")
target_compile_definitions(animate_grading PRIVATE ANIMATE_LIBARCHIVE_SONAME="${libarchive_soname}")
# Draco's headers define unprefixed macros.
set_source_files_properties(io/gltf/gltf_draco.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# These layers' inner loops are in the layers that they call, so -O3 would only add compile time.
animate_set_optimization(Release -O1 animate_report animate_regression)
animate_set_optimization(Release -O2 animate_pipeline)
# Unoptimized per-pixel loops would dominate the sanitized tests' run time.
animate_set_optimization(Sanitize -O1 animate_image)

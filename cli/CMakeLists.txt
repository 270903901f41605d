# Only the argument parser includes CLI11. It is a separate target, so it compiles in parallel.
file(GLOB argument_sources CONFIGURE_DEPENDS arguments/*.cpp)
file(GLOB sources CONFIGURE_DEPENDS *.cpp commands/*.cpp)
add_library(animate_arguments OBJECT ${argument_sources})
target_link_libraries(animate_arguments PRIVATE animate_core CLI11::CLI11)
target_compile_definitions(animate_arguments PRIVATE ANIMATE_VERSION="${PROJECT_VERSION}")
add_executable(animate ${sources})
target_link_libraries(animate PRIVATE animate_arguments animate_core animate_gl)
foreach(target animate animate_arguments)
  animate_enable_unity_build(${target})
  # Nothing here is hot, and CLI11 and nlohmann/json take twice as long to optimize fully.
  animate_set_optimization(Release -O1 ${target})
endforeach()

set(glad_directory ${CMAKE_CURRENT_BINARY_DIR}/glad)
add_custom_command(
  OUTPUT ${glad_directory}/src/gl.c ${glad_directory}/include/glad/gl.h
  COMMAND ${GLAD} --quiet --reproducible --api gl:core=3.3 --extensions=GL_ARB_draw_buffers_blend
          --out-path ${glad_directory} c
  VERBATIM)
add_library(glad STATIC ${glad_directory}/src/gl.c)
target_include_directories(glad SYSTEM PUBLIC ${glad_directory}/include)
target_compile_options(glad PRIVATE -w -O0)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(animate_gl STATIC ${sources})
target_link_libraries(animate_gl PUBLIC animate_render glad)
target_include_directories(animate_gl SYSTEM PRIVATE ${egl_INCLUDE_DIRS})
animate_enable_unity_build(animate_gl)
animate_set_optimization(Release -O2 animate_gl)

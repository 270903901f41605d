find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)

pkg_check_modules(core_libraries IMPORTED_TARGET libhwy libisal libxxhash spng stb tbb)
pkg_check_modules(egl IMPORTED_TARGET egl)
find_package(glm QUIET)
find_package(nlohmann_json QUIET)
find_package(CLI11 QUIET)
find_program(GLAD glad)
# Start-up loads none of these: two are linked statically, and the others are loaded on first use.
find_library(ANIMATE_DRACO_LIBRARY libdraco.a)
pkg_check_modules(webp libwebp)
find_package(meshoptimizer QUIET)
pkg_check_modules(libarchive libarchive>=3)

if(NOT (core_libraries_FOUND AND egl_FOUND AND glm_FOUND AND nlohmann_json_FOUND AND CLI11_FOUND
        AND GLAD AND ANIMATE_DRACO_LIBRARY AND webp_FOUND AND meshoptimizer_FOUND AND libarchive_FOUND))
  message(FATAL_ERROR "Packages are missing. On Debian or Ubuntu, tools/setup installs them.")
endif()

# Newer releases of libwebp keep part of the encoder, which the tests use, in libsharpyuv.
set(webp_libraries ${webp_STATIC_LIBRARIES})
list(TRANSFORM webp_libraries REPLACE "^(webp|sharpyuv)$" "-l:lib\\1.a")

get_target_property(configuration meshoptimizer::meshoptimizer IMPORTED_CONFIGURATIONS)
get_target_property(meshoptimizer_soname meshoptimizer::meshoptimizer IMPORTED_SONAME_${configuration})
set(libarchive_soname libarchive.so.13) # of every 3.x release since 3.1

# ImageMagick has a program named animate too. Ours is installed as animate-render, and gets the
# short name as a link: from cmake --install directly, and from the package as an alternative.
include(GNUInstallDirs)
set(name animate-render)
set(packaging_directory ${PROJECT_SOURCE_DIR}/tools/packaging)
set(completion_directory ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
set(man_directory ${CMAKE_INSTALL_MANDIR}/man1)

add_custom_command(OUTPUT ${name}.1.gz DEPENDS animate
  COMMAND animate --print-man-page > ${name}.1
  COMMAND gzip -9nkf ${name}.1)
add_custom_target(man_page ALL DEPENDS ${name}.1.gz)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME program)
install(PROGRAMS $<TARGET_FILE:animate> TYPE BIN RENAME ${name})
install(FILES ${PROJECT_BINARY_DIR}/${name}.1.gz DESTINATION ${man_directory})
install(FILES ${packaging_directory}/completion.bash DESTINATION ${completion_directory} RENAME ${name})
install(FILES docs/scene.schema.json DESTINATION ${CMAKE_INSTALL_DATADIR}/${name})
install(DIRECTORY scenes DESTINATION ${CMAKE_INSTALL_DATADIR}/${name})
install(DIRECTORY docs reference_images DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/${name}
  FILES_MATCHING PATTERN *.md PATTERN *.png)
install(FILES README.md CHANGELOG.md THIRD_PARTY.md DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/${name})
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/${name} RENAME copyright)

function(animate_install_link component target directory link)
  set(link_path ${PROJECT_BINARY_DIR}/links/${directory}/${link})
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/links/${directory})
  file(CREATE_LINK ${target} ${link_path} SYMBOLIC)
  install(FILES ${link_path} DESTINATION ${directory} COMPONENT ${component} ${ARGN})
endfunction()
animate_install_link(short_name ${name} ${CMAKE_INSTALL_BINDIR} animate)
animate_install_link(short_name ${name}.1.gz ${man_directory} animate.1.gz)
animate_install_link(short_name ${name} ${completion_directory} animate)
# Debian's completions/animate is ImageMagick's, so ours has to be loaded before it is looked for.
animate_install_link(debian /usr/${completion_directory}/${name} /etc/bash_completion.d ${name} EXCLUDE_FROM_ALL)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME ${name})
set(CPACK_PACKAGE_CONTACT "The animate developers")
set(CPACK_PACKAGE_DESCRIPTION
  "Renders keyframed, skinned and simulated scenes, and glTF models, to PNGs or video without a
display, and compares the frames with reference images.")
set(CPACK_INSTALL_CMAKE_PROJECTS "${PROJECT_BINARY_DIR};animate;program;/;${PROJECT_BINARY_DIR};animate;debian;/")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# dpkg-shlibdeps cannot find libraries that are loaded with dlopen.
string(REPLACE ".so." "" meshoptimizer_package ${meshoptimizer_soname})
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libegl1, libegl-mesa0, libgl1-mesa-dri, ${meshoptimizer_package}")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS ffmpeg)
string(REPLACE ".so." "" libarchive_package ${libarchive_soname})
string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", ${libarchive_package}")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${packaging_directory}/postinst ${packaging_directory}/prerm)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
include(CPack)

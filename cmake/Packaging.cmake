# What `cmake --install` puts in place, and the Debian package that `cpack` makes of it.
include(GNUInstallDirs)

install(TARGETS nanscope)
# The program looks for these there, relative to its own place.
foreach(companion nanscope-opencl-layer nanscope-cuda-layer nanscope-rewriter)
  if(TARGET ${companion})
    install(TARGETS ${companion} DESTINATION libexec/nanscope)
  endif()
endforeach()
install(FILES packaging/nanscope.desktop DESTINATION "${CMAKE_INSTALL_DATADIR}/applications")
install(FILES packaging/nanscope.svg DESTINATION "${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps")
install(FILES packaging/nanscope.xml DESTINATION "${CMAKE_INSTALL_DATADIR}/mime/packages")
install(FILES packaging/nanscope.1 DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
install(FILES packaging/nanscope.bash DESTINATION "${CMAKE_INSTALL_DATADIR}/bash-completion/completions" RENAME nanscope)
install(FILES LICENSE DESTINATION "${CMAKE_INSTALL_DATADIR}/doc/nanscope" RENAME copyright)
install(FILES README.md DESTINATION "${CMAKE_INSTALL_DATADIR}/doc/nanscope")
install(DIRECTORY docs examples DESTINATION "${CMAKE_INSTALL_DATADIR}/doc/nanscope")

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME nanscope)
set(CPACK_PACKAGE_CONTACT "The Nanscope project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "particle simulations that stop at the first bad step")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "Nanscope runs particle simulations with OpenCL and draws them live.\nWhen a run explodes it names the step, the particle and the line.")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# What is loaded only while it runs.
set(CPACK_DEBIAN_PACKAGE_DEPENDS
    "pocl-opencl-icd | opencl-icd, qt6-qpa-plugins, libegl1, libgl1, libgl1-mesa-dri, fonts-dejavu-core")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS ffmpeg)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS lammps)
include(CPack)

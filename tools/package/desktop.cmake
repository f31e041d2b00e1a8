# What a person who installs Conifer gets beside the programs: the manual, completion, a service and a .deb.

add_custom_command(OUTPUT conifer.1 COMMAND conifer manual > conifer.1 DEPENDS conifer)
add_custom_target(manual ALL DEPENDS conifer.1)
add_dependencies(installable manual)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/conifer.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${PROJECT_SOURCE_DIR}/README.md TYPE DOC)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs TYPE DOC)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/contracts TYPE DOC FILES_MATCHING PATTERN *.yaml PATTERN locks EXCLUDE
        PATTERN fixtures EXCLUDE)

install(FILES completion/conifer.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME conifer)
install(FILES completion/conifer.zsh DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions RENAME _conifer)
install(FILES completion/conifer.fish DESTINATION ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d)

# The unit names the program by its full path, which only the installation knows.
install(CODE "
    cmake_path(ABSOLUTE_PATH CMAKE_INSTALL_PREFIX OUTPUT_VARIABLE bin_folder)
    cmake_path(APPEND bin_folder [[${CMAKE_INSTALL_BINDIR}]])
    set(unit \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/${CMAKE_INSTALL_DATADIR}/systemd/user/conifer.service\")
    configure_file([[${CMAKE_CURRENT_SOURCE_DIR}/conifer.service.in]] \"\${unit}\" @ONLY)")

set(CPACK_GENERATOR DEB)
set(CPACK_SET_DESTDIR ON)
set(CPACK_INSTALL_PREFIX /usr)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The Conifer developers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "local host for AI agents and their workflows")
set(CPACK_PACKAGE_DESCRIPTION "Conifer keeps a model loaded, runs agents whose changes wait for approval,
runs durable workflows, and makes past AI conversations searchable.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_HOST_PACKAGE_NAME conifer)
set(CPACK_DEBIAN_HOST_PACKAGE_DEPENDS "bubblewrap, ca-certificates, git")
set(CPACK_DEBIAN_HOST_PACKAGE_SUGGESTS conifer-worker)
set(CPACK_DEBIAN_WORKER_PACKAGE_DEPENDS "conifer (= ${PROJECT_VERSION})")
set(CPACK_DEBIAN_WORKER_PACKAGE_SUGGESTS "gcc, libc6-dev")
include(CPack)

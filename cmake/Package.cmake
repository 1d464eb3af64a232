# An installation, and so the package, holds everything but the C library: it runs from any folder.
set_target_properties(vouch vouch-sv PROPERTIES INSTALL_RPATH "$ORIGIN/../lib")
install(TARGETS vouch vouch-sv DESTINATION bin)

file(REAL_PATH ${YOSYS_PROGRAM} Yosys)
cmake_path(GET Yosys PARENT_PATH YosysFolder)
install(PROGRAMS ${Yosys} DESTINATION bin)
install(DIRECTORY ${YosysFolder}/../share/yosys DESTINATION share)

install(DIRECTORY runtime/include runtime/fallback DESTINATION lib/vouch)
install(DIRECTORY ${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}/include/
  DESTINATION lib/vouch/clang)
install(FILES LICENSE README.md CHANGELOG.md DESTINATION share/doc/vouch)
install(DIRECTORY docs DESTINATION share/doc/vouch)

install(CODE "
  file(GET_RUNTIME_DEPENDENCIES RESOLVED_DEPENDENCIES_VAR Libraries
    EXECUTABLES \"$<TARGET_FILE:vouch>\" \"$<TARGET_FILE:vouch-sv>\" \"${Yosys}\"
    PRE_EXCLUDE_REGEXES \"^(ld-linux.*|lib(c|dl|m|pthread|rt|util))[.]so\"
    CONFLICTING_DEPENDENCIES_PREFIX Twice)
  file(INSTALL \${Libraries} DESTINATION \"\${CMAKE_INSTALL_PREFIX}/lib\" FOLLOW_SYMLINK_CHAIN)")

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_NAME vouch)
set(CPACK_STRIP_FILES ON)
include(CPack)

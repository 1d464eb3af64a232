find_package(LLVM 22.1 REQUIRED CONFIG)
find_package(Clang REQUIRED CONFIG HINTS ${LLVM_DIR}/../clang)
find_package(Z3 REQUIRED CONFIG)
find_package(CLI11 REQUIRED CONFIG)
find_library(CADICAL_LIBRARY cadical REQUIRED)
find_library(GMP_LIBRARY gmp REQUIRED)
find_library(GMPXX_LIBRARY gmpxx REQUIRED)

# LLVM and Clang are linked statically, because loading their shared libraries takes longer than
# verifying a small program. Clang's archives name the shared LLVM as a dependency; drop that.
foreach(Target IN LISTS CLANG_EXPORTED_TARGETS)
  get_target_property(Dependencies ${Target} INTERFACE_LINK_LIBRARIES)
  if(Dependencies)
    list(FILTER Dependencies EXCLUDE REGEX "^(\\$<LINK_ONLY:)?LLVM>?$")
    set_target_properties(${Target} PROPERTIES INTERFACE_LINK_LIBRARIES "${Dependencies}")
  endif()
endforeach()

# The headers that users' code may include go to lib/vouch, beside bin/, where `vouch` finds them.
set(Resources ${PROJECT_BINARY_DIR}/lib/vouch)
file(MAKE_DIRECTORY ${Resources})
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/include ${Resources}/include SYMBOLIC)
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/fallback ${Resources}/fallback SYMBOLIC)
file(CREATE_LINK ${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}/include ${Resources}/clang SYMBOLIC)

# The library models become one bitcode module for each data model, embedded in the program.
file(GLOB Models CONFIGURE_DEPENDS libc/*)
set(Flags_ILP32 --target=i686-unknown-linux-gnu -msse2 -mfpmath=sse)
set(Flags_LP64 --target=x86_64-unknown-linux-gnu)
foreach(Model ILP32 LP64)
  set(Bitcode ${CMAKE_CURRENT_BINARY_DIR}/${Model}.bc)
  add_custom_command(OUTPUT ${Bitcode}
    COMMAND ${LLVM_TOOLS_BINARY_DIR}/clang --no-default-config ${Flags_${Model}} -std=gnu23
      -ffreestanding -nostdlibinc -fno-math-errno -ffp-contract=off -fno-pic -fwrapv -Wall -Wextra
      -Wno-unused-parameter -gline-tables-only -fdebug-compilation-dir=.
      "-fdebug-prefix-map=${CMAKE_CURRENT_SOURCE_DIR}/libc=<vouch>"
      -emit-llvm -c ${CMAKE_CURRENT_SOURCE_DIR}/libc/libc.c -o ${Bitcode}
    DEPENDS ${Models}
    COMMENT "Compiling the library models for ${Model}"
    VERBATIM)
  list(APPEND Modules ${Bitcode})
endforeach()

configure_file(Embed.c.in Embed.c @ONLY)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/Embed.c PROPERTIES OBJECT_DEPENDS "${Modules}")
add_library(VouchRuntime STATIC ${CMAKE_CURRENT_BINARY_DIR}/Embed.c)
# A compiler cache does not see what the assembler includes.
set_target_properties(VouchRuntime PROPERTIES C_COMPILER_LAUNCHER "")

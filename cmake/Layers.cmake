add_library(VouchOptions INTERFACE)
target_include_directories(VouchOptions SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_compile_options(VouchOptions INTERFACE
  -Wall -Wextra -Wno-unused-parameter -Wno-missing-field-initializers -ffunction-sections
  $<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>)
target_link_options(VouchOptions INTERFACE -Wl,--gc-sections -Wl,--as-needed)

# Two precompiled headers serve every target: `Core` below the passes, and `IR` from there on.
foreach(Name Core IR)
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/Precompiled${Name}.cpp CONTENT "")
  add_library(VouchPrecompiled${Name} OBJECT ${PROJECT_BINARY_DIR}/Precompiled${Name}.cpp)
  target_link_libraries(VouchPrecompiled${Name} PRIVATE VouchOptions)
  target_precompile_headers(VouchPrecompiled${Name} PRIVATE
    <algorithm> <chrono> <functional> <map> <memory> <optional> <random> <set> <string>
    <unordered_map> <variant> <vector>
    <llvm/ADT/APFloat.h> <llvm/ADT/BitVector.h> <llvm/ADT/DenseMap.h> <llvm/ADT/DenseSet.h>
    <llvm/ADT/MapVector.h> <llvm/ADT/STLExtras.h> <llvm/ADT/SetVector.h>
    <llvm/ADT/StringExtras.h> <llvm/ADT/StringMap.h> <llvm/Support/Error.h>
    <llvm/Support/FormatVariadic.h> <llvm/Support/raw_ostream.h>)
endforeach()
target_precompile_headers(VouchPrecompiledIR PRIVATE
  <llvm/IR/DebugInfo.h> <llvm/IR/Dominators.h> <llvm/IR/IRBuilder.h> <llvm/IR/InstIterator.h>
  <llvm/IR/IntrinsicInst.h> <llvm/IR/Module.h> <llvm/IR/PassManager.h>)

# vouch_layer(NAME PRECOMPILED Core|IR [USES layer...] [LINKS library...])
#
# Builds lib/NAME as the target VouchNAME. Its headers are published through a folder of its own,
# so that a layer can include only itself and the layers it uses.
function(vouch_layer Name)
  cmake_parse_arguments(Layer "" "PRECOMPILED" "USES;LINKS" ${ARGN})
  file(GLOB_RECURSE Sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/lib/${Name}/*.cpp)
  set(Published ${PROJECT_BINARY_DIR}/include/${Name})
  file(MAKE_DIRECTORY ${Published}/vouch)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/include/vouch/${Name} ${Published}/vouch/${Name} SYMBOLIC)
  add_library(Vouch${Name} STATIC ${Sources} ${PROJECT_BINARY_DIR}/PrecompiledCore.cpp)
  list(TRANSFORM Layer_USES PREPEND Vouch)
  target_include_directories(Vouch${Name} PUBLIC ${Published})
  target_link_libraries(Vouch${Name} PUBLIC VouchOptions ${Layer_USES} ${Layer_LINKS})
  target_precompile_headers(Vouch${Name} REUSE_FROM VouchPrecompiled${Layer_PRECOMPILED})
endfunction()

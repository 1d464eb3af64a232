vouch_layer(Support PRECOMPILED Core LINKS LLVMSupport)

vouch_layer(Term PRECOMPILED Core USES Support LINKS ${GMPXX_LIBRARY} ${GMP_LIBRARY})

vouch_layer(Circuit PRECOMPILED Core USES Term)

vouch_layer(Solver PRECOMPILED Core USES Circuit LINKS ${CADICAL_LIBRARY} z3::libz3)

vouch_layer(Model PRECOMPILED Core USES Solver)

vouch_layer(Evidence PRECOMPILED Core USES Model)

vouch_layer(Engine PRECOMPILED Core USES Evidence
  LINKS LLVMOrcJIT LLVM${LLVM_NATIVE_ARCH}CodeGen LLVM${LLVM_NATIVE_ARCH}Desc
    LLVM${LLVM_NATIVE_ARCH}Info)

vouch_layer(Cores PRECOMPILED Core USES Engine)

vouch_layer(Passes PRECOMPILED IR USES Model LINKS LLVMPasses LLVMIRReader ${CMAKE_DL_LIBS})

vouch_layer(Frontend PRECOMPILED IR USES Passes Evidence
  LINKS VouchRuntime clangCodeGen clangFrontend clangDriver LLVMLinker LLVMOption LLVMWindowsDriver
    LLVMCoverage LLVMFrontendDriver LLVMFrontendHLSL LLVMLTO LLVMPlugins)

vouch_layer(Report PRECOMPILED Core USES Model)

vouch_layer(Driver PRECOMPILED Core USES Cores Frontend Report LINKS CLI11::CLI11)

set_source_files_properties(Frontend/Hardware/Verilog/Verilog.cpp PROPERTIES
  COMPILE_DEFINITIONS VOUCH_YOSYS="${YOSYS_PROGRAM}")
set_source_files_properties(Driver/Options.cpp PROPERTIES
  COMPILE_DEFINITIONS VOUCH_VERSION="${PROJECT_VERSION}")

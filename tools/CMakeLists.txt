add_executable(vouch vouch/Main.cpp)
target_link_libraries(vouch PRIVATE VouchDriver)
# At a fixed address, start-up is spared over a hundred thousand relocations of LLVM's tables.
target_link_options(vouch PRIVATE -no-pie)

add_executable(vouch-opt vouch-opt/Main.cpp)
target_link_libraries(vouch-opt PRIVATE VouchPasses)
target_precompile_headers(vouch-opt REUSE_FROM VouchPrecompiledIR)

# slang comes as a shared library only, so it lives in a program that runs for Verilog alone.
file(GLOB Sources CONFIGURE_DEPENDS vouch-sv/*.cpp)
add_executable(vouch-sv ${Sources})
target_link_libraries(vouch-sv PRIVATE VouchOptions LLVMSupport ${SLANG_LIBRARY} fmt::fmt)
target_compile_definitions(vouch-sv PRIVATE SLANG_USE_THREADS)
target_compile_options(vouch-sv PRIVATE -O1)
add_dependencies(vouch vouch-sv)

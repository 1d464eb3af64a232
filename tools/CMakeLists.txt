add_executable(vouch vouch/Main.cpp)
target_link_libraries(vouch PRIVATE VouchDriver)

add_executable(vouch-opt vouch-opt/Main.cpp)
target_link_libraries(vouch-opt PRIVATE VouchPasses)
target_precompile_headers(vouch-opt REUSE_FROM VouchPrecompiledIR)

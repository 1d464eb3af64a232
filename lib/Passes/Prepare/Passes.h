// The steps of preparation. Pipeline.cpp names and orders them.
#pragma once
#include "vouch/Passes/Intrinsics.h"
#include "vouch/Passes/Prepare.h"

namespace vouch::prepare {

using Step = void(llvm::Module &M, const PrepareOptions &Options);

Step makeArithmeticChecks;
Step readVarargsFromMemory;
Step markCalls;
Step prune;
Step requestModels;
Step addStart;
Step lowerIndirectCalls;
Step lowerExternals;
Step lowerDirectCalls;
Step lowerVectors;
Step lowerBuiltins;
Step lowerJumps;
Step checkAccesses;
Step makeLifetimes;
Step initialiseScalars;
Step makeTotal;
Step inlineCalls;
Step tidy;
Step promoteObjects;
Step finish;
Step lowerThreads;
Step placeSwitchPoints;

} // namespace vouch::prepare

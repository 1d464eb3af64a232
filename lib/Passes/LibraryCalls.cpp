#include "vouch/Passes/LibraryCalls.h"
#include <llvm/IR/DebugInfoMetadata.h>

using namespace llvm;

namespace vouch {

StringRef libraryFunctionAt(const DILocation *Location) {
  StringRef Name;
  for (; Location && isModelFile(Location->getFilename()); Location = Location->getInlinedAt())
    if (const DISubprogram *Model = Location->getScope()->getSubprogram(); !Model->isArtificial())
      Name = Model->getName();
  // The passes call `__vouch_printf_string` and the like in place of `printf`.
  return Name.consume_front("__vouch_") ? Name.split('_').first : Name;
}

bool isInLockModel(const Instruction &I) {
  const DILocation *Where = I.getDebugLoc();
  return Where && isModelFile(Where->getFilename()) &&
         (Where->getFilename().contains("thread") || Where->getFilename().ends_with("/locks.c")) &&
         !Where->getScope()->getSubprogram()->getName().starts_with("for_caller_");
}

} // namespace vouch

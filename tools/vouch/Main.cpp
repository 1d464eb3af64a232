#include "vouch/Driver/Driver.h"
#include <cstdlib>

// LLVM's static destructors would only cost time.
int main(int ArgumentCount, char **Arguments) {
  std::_Exit(vouch::runVouch(ArgumentCount, Arguments));
}

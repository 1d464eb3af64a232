#include "vouch/Support/Diagnostic.h"

namespace vouch {

std::string SourcePosition::str() const {
  std::string Text = File;
  if (Line)
    Text += ":" + std::to_string(Line);
  if (Line && Column)
    Text += ":" + std::to_string(Column);
  return Text;
}

llvm::Error inputError(const SourcePosition &Where, const llvm::Twine &Message) {
  return llvm::createStringError((Where.File.empty() ? "vouch" : Where.str()) +
                                 ": error: " + Message);
}

} // namespace vouch

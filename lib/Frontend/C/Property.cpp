// SV-COMP property files: each line is `CHECK( init(ENTRY()), LTL(FORMULA) )`.
#include "vouch/Frontend/CFrontend.h"
#include <llvm/Support/LineIterator.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Regex.h>

using namespace llvm;

namespace vouch {
namespace {

/// \p Formula has no blanks.
void addFormula(StringRef Formula, PrepareOptions &Options) {
  Property &Wanted = *Options.Competition;
  SmallVector<StringRef> Parts;
  if (Regex(R"(^G!call\(([[:alnum:]_]+)\(\)\)$)").match(Formula, &Parts)) {
    Options.Checks.insert(CheckKind::Assertion);
    Wanted.ErrorFunctions.push_back(Parts[1].str());
  } else if (Formula == "Gvalid-free") {
    Options.Checks.insert(CheckKind::Free);
  } else if (Formula == "Gvalid-deref") {
    Options.Checks.insert(CheckKind::Deref);
  } else if (Formula == "Gvalid-memtrack" || Formula == "Gvalid-memcleanup") {
    Options.Checks.insert(CheckKind::Leak);
    Wanted.Cleanup |= Formula == "Gvalid-memcleanup";
  } else if (Formula == "G!overflow") {
    Options.Checks.insert(CheckKind::Overflow);
  } else if (Formula == "G!data-race") {
    Options.Checks.insert(CheckKind::Race);
  } else if (Formula == "Fend") {
    Wanted.Unsupported = "termination is not supported";
  } else {
    Wanted.Unsupported = "the property '" + Formula.str() + "' is not supported";
  }
}

} // namespace

Error readProperty(const std::string &Path, PrepareOptions &Options) {
  ErrorOr<std::unique_ptr<MemoryBuffer>> File = MemoryBuffer::getFile(Path);
  if (!File)
    return inputError({Path}, File.getError().message());
  Options.Checks.clear();
  Options.Competition.emplace();
  const Regex Shape(R"(^CHECK\(init\(([[:alnum:]_]+)\(\)\),LTL\((.+)\)\)$)");
  bool IsEmpty = true;
  for (line_iterator Line(**File); !Line.is_at_end(); ++Line) {
    StringRef Written = *Line;
    Written.consume_front("\xEF\xBB\xBF");
    std::string Text = Written.str();
    erase_if(Text, isSpace);
    if (Text.empty())
      continue;
    SourcePosition Where{Path, static_cast<unsigned>(Line.line_number())};
    SmallVector<StringRef> Parts;
    if (!Shape.match(Text, &Parts))
      return inputError(Where, "expected CHECK( init(ENTRY()), LTL(FORMULA) )");
    if (!IsEmpty && Options.Entry != Parts[1])
      return inputError(Where, "the entry function differs from that of the lines above");
    IsEmpty = false;
    Options.Entry = Parts[1];
    addFormula(Parts[2], Options);
  }
  return IsEmpty ? inputError({Path}, "the file states no property") : Error::success();
}

} // namespace vouch

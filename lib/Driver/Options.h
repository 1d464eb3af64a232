#pragma once
#include "vouch/Cores/Cores.h"
#include "vouch/Engine/Portfolio.h"
#include "vouch/Frontend/Subject.h"

namespace vouch {

enum ExitCode : uint8_t { SuccessCode = 0, BadInputCode = 2, UnknownCode = 5, UnsafeCode = 10 };

enum class Format : uint8_t { Text, Json, Sarif, Chc };
enum class Stage : uint8_t { None, Ir, Cfa, Dot, Smt2, Chc, Arg };

struct Options {
  SubjectOptions Input;
  PortfolioOptions Portfolio;
  CoreOptions Cores;
  std::string Engine = "auto";
  /// Zero for none.
  double TimeoutSeconds = 60;
  bool KeepGoing = false;
  Format Output = Format::Text;
  Stage Emit = Stage::None;
};

llvm::StringRef version();

/// The exit code, if the command line was wrong or has been answered, as `--help` is.
std::optional<ExitCode> parseOptions(llvm::ArrayRef<const char *> Arguments, Options &Parsed);

} // namespace vouch

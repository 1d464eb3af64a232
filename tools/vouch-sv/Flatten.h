#pragma once
#include <string>
#include <vector>

namespace slang {
class Diagnostics;
class SourceLocation;
class SourceManager;
} // namespace slang

namespace vouch::sv {

struct Request {
  std::vector<std::string> Files, IncludeFolders, Defines, Undefines;
  std::string Top;
  /// `NAME=VALUE`.
  std::vector<std::string> Parameters;
  bool Multiclock = false;
  bool MarksElements = false;
};

/// A place in the user's files. `File` indexes `Flattened::Files`, and is negative for no place.
struct Place {
  int File = -1;
  unsigned Line = 0, Column = 0;
};

struct Remark {
  Place Where;
  std::string Text;
};

/// A design as one text without macros or comments. Each line follows a `lineDirective`.
struct Flattened {
  std::string Text;
  std::vector<std::string> Files;
  std::vector<Remark> Errors;
};

/// Preprocesses the files as one unit, and spells Yosys's `rand` variables as attributes. With
/// \p PlainVerilog, `.v` files may use SystemVerilog's keywords as names.
Flattened flatten(const Request &Design, bool PlainVerilog);

/// Starts a new line that belongs at \p Where. The file is called `vouch_file_INDEX`, so that no
/// name of the user's gets into the text.
std::string lineDirective(Place Where);

/// The origin of a location in the flattened text.
Place placeOf(const slang::SourceManager &Sources, slang::SourceLocation Location);

} // namespace vouch::sv

#include "Flatten.h"
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>
#include <slang/diagnostics/DiagnosticEngine.h>
#include <slang/diagnostics/LexerDiags.h>
#include <slang/parsing/LexerFacts.h>
#include <slang/parsing/Preprocessor.h>
#include <slang/text/SourceManager.h>

using namespace slang;
using namespace slang::parsing;

namespace vouch::sv {
namespace {

constexpr llvm::StringLiteral FilePrefix = "vouch_file_";

bool isKeywordIn(KeywordVersion Version, std::string_view Word) {
  return LexerFacts::getKeywordTable(Version)->contains(Word);
}

class Flattener {
public:
  Flattener(const Request &Design, bool PlainVerilog) : Design(Design), PlainVerilog(PlainVerilog) {
    Sources.setDisableProximatePaths(true);
  }

  Flattened run() {
    PreprocessorOptions Options;
    Options.predefines = Design.Defines;
    Options.predefines.emplace_back("FORMAL");
    Options.predefineSource = "<command line>";
    Options.undefines = Design.Undefines;
    Options.additionalIncludePaths.assign(Design.IncludeFolders.begin(),
                                          Design.IncludeFolders.end());
    BumpAllocator Allocator;
    Diagnostics Problems;
    Preprocessor Reader(Sources, Allocator, Problems, Bag(Options));
    for (const std::string &Path : llvm::reverse(Design.Files)) {
      if (auto Buffer = Sources.readSource(Path)) {
        GivenNames[Buffer->id.getId()] = Path;
        Reader.pushSource(*Buffer);
      } else {
        Result.Errors.push_back({{fileIndex(Path)}, Buffer.error().message()});
        return Result;
      }
    }

    TokenKind NetType = Reader.getDefaultNetType();
    for (Token Next = Reader.next(); Next.kind != TokenKind::EndOfFile; Next = Reader.next()) {
      if (std::exchange(NetType, Reader.getDefaultNetType()) != NetType) {
        Result.Text += "\n`default_nettype ";
        Result.Text +=
            NetType == TokenKind::Unknown ? "none" : LexerFacts::getTokenKindText(NetType);
        Current = {};
      }
      append(Next);
    }
    Result.Text += '\n';

    DiagnosticEngine Engine(Sources);
    for (const Diagnostic &Each : Problems)
      if (Each.isError() && Each.code != diag::UnicodeBOM)
        Result.Errors.push_back({originOf(Each.location), Engine.formatMessage(Each)});
    return Result;
  }

private:
  int fileIndex(const std::string &Path) {
    auto [Known, IsNew] = Indices.try_emplace(Path, Result.Files.size());
    if (IsNew)
      Result.Files.push_back(Path);
    return Known->second;
  }

  Place originOf(SourceLocation Location) {
    Location = Sources.getFullyExpandedLoc(Location);
    auto Given = GivenNames.find(Location.buffer().getId());
    std::string Path = Given != GivenNames.end() ? Given->second : "";
    if (Path.empty() || Sources.getFileName(Location) != Sources.getRawFileName(Location.buffer()))
      Path = Sources.getFileName(Location);
    if (const auto &Full = Sources.getFullPath(Location.buffer());
        Given == GivenNames.end() && Sources.isIncludedFileLoc(Location))
      Path = Full.lexically_proximate(WorkingFolder).string();
    return {fileIndex(Path), static_cast<unsigned>(Sources.getLineNumber(Location)),
            static_cast<unsigned>(Sources.getColumnNumber(Location))};
  }

  /// Whether a word that the default language reserves is a name here.
  bool needsEscape(Token Word, Place Where) const {
    std::string_view Text = Word.rawText();
    if (Word.kind == TokenKind::Identifier)
      return isKeywordIn(KeywordVersion::v1800_2017, Text);
    return PlainVerilog && LexerFacts::isKeyword(Word.kind) &&
           Result.Files[Where.File].ends_with(".v") &&
           !isKeywordIn(KeywordVersion::v1364_2005, Text) &&
           !llvm::is_contained({"assert", "assume", "cover", "restrict", "property"}, Text);
  }

  std::string spell(Token Word, Place Where) {
    if (needsEscape(Word, Where))
      return "\\" + std::string(Word.rawText()) + " ";
    ClassDepth +=
        (Word.kind == TokenKind::ClassKeyword) - (Word.kind == TokenKind::EndClassKeyword);
    auto Is = [&](TokenKind First, TokenKind Second) {
      return ClassDepth == 0 && Previous && Previous.kind == First && Word.kind == Second;
    };
    if (Is(TokenKind::RandKeyword, TokenKind::ConstKeyword) ||
        Is(TokenKind::ConstKeyword, TokenKind::RandKeyword)) {
      Result.Text.resize(PreviousStart);
      return "(* anyconst *)";
    }
    if (ClassDepth == 0 && Word.kind == TokenKind::RandKeyword)
      return "(* anyseq *)";
    return std::string(Word.rawText());
  }

  /// Keeps a token in its own column if there is room. Tokens that touched still do, because a
  /// number may consist of several.
  void append(Token Word) {
    Place Where = originOf(Word.location());
    std::string Spelling = spell(Word, Where);
    if (Where.File != Current.File || Where.Line != Current.Line) {
      Result.Text += lineDirective(Current = Where);
      LineStart = Result.Text.size();
    } else if (Previous.range().end() != Word.location() || !Word.trivia().empty()) {
      Result.Text += ' ';
    }
    bool IsApart = Result.Text.back() == ' ' || Result.Text.back() == '\n';
    if (size_t Wanted = LineStart + std::max(Where.Column, 1U) - 1;
        IsApart && Wanted > Result.Text.size())
      Result.Text.resize(Wanted, ' ');
    PreviousStart = Result.Text.size();
    Result.Text += Spelling;
    Previous = Word;
  }

  const Request &Design;
  bool PlainVerilog;
  SourceManager Sources;
  std::filesystem::path WorkingFolder = std::filesystem::current_path();
  /// The names on the command line, by buffer.
  std::map<uint32_t, std::string> GivenNames;
  std::map<std::string, int> Indices;
  Flattened Result;
  Place Current;
  Token Previous;
  size_t LineStart = 0, PreviousStart = 0;
  int ClassDepth = 0;
};

} // namespace

Flattened flatten(const Request &Design, bool PlainVerilog) {
  return Flattener(Design, PlainVerilog).run();
}

std::string lineDirective(Place Where) {
  return "\n`line " + std::to_string(std::max(Where.Line, 1U)) + " \"" + FilePrefix.str() +
         std::to_string(Where.File) + "\" 0\n";
}

Place placeOf(const SourceManager &Sources, SourceLocation Location) {
  Place Result;
  if (!Location || Location == SourceLocation::NoLocation ||
      llvm::StringRef(Sources.getFileName(Location))
          .rsplit(FilePrefix)
          .second.getAsInteger(10, Result.File))
    return {};
  Result.Line = Sources.getLineNumber(Location);
  Result.Column = Sources.getColumnNumber(Location);
  return Result;
}

} // namespace vouch::sv

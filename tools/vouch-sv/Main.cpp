// The part of the Verilog front end that needs slang. It is a program of its own, so that `vouch`
// need not load slang for other inputs.
//
//   vouch-sv DESIGN MANIFEST [KEY VALUE]...
//
// It writes the design for Yosys to DESIGN, and what it has found, as JSON, to MANIFEST.
#include "Rewriter.h"
#include <llvm/Support/raw_ostream.h>
#include <slang/syntax/SyntaxTree.h>
#include <slang/text/SourceManager.h>

using namespace vouch::sv;
using llvm::json::Array, llvm::json::Object, llvm::json::Value;

namespace {

Value text(llvm::StringRef Bytes) {
  return llvm::json::isUTF8(Bytes) ? Bytes.str() : llvm::json::fixUTF8(Bytes);
}

Value encode(const Remark &Each) {
  return Object{{"file", Each.Where.File},
                {"line", Each.Where.Line},
                {"column", Each.Where.Column},
                {"text", text(Each.Text)}};
}

Value encode(const std::optional<Remark> &Maybe) { return Maybe ? encode(*Maybe) : nullptr; }

Value encode(const Rewritten::Assertion &Each) {
  return Object{{"kind", Each.Kind},
                {"label", text(Each.Label)},
                {"source", encode(Remark{Each.Where, Each.Source})},
                {"concurrent", Each.IsConcurrent},
                {"initial", Each.IsInitial},
                {"tree", Each.Tree},
                {"unsupported", encode(Each.Unsupported)},
                {"required", Each.Required}};
}

Value encode(const std::string &Each) { return text(Each); }

template <typename Element> Value encode(const std::vector<Element> &List) {
  Array Encoded;
  for (const Element &Each : List)
    Encoded.push_back(encode(Each));
  return Encoded;
}

Request requestOf(llvm::ArrayRef<char *> Words) {
  Request Design;
  std::map<std::string, std::vector<std::string> *> Lists = {{"file", &Design.Files},
                                                             {"include", &Design.IncludeFolders},
                                                             {"define", &Design.Defines},
                                                             {"undefine", &Design.Undefines},
                                                             {"parameter", &Design.Parameters}};
  for (; Words.size() >= 2; Words = Words.drop_front(2)) {
    std::string Key = Words[0];
    if (Lists.contains(Key))
      Lists[Key]->emplace_back(Words[1]);
    if (Key == "top")
      Design.Top = Words[1];
    Design.Multiclock |= Key == "clocks" && Words[1] == std::string_view("many");
    Design.MarksElements |= Key == "elements" && Words[1] == std::string_view("marked");
  }
  return Design;
}

/// Gives the manifest, and the design in \p Output unless there are errors.
Object translate(const Request &Design, std::string &Output) {
  slang::SourceManager Sources;
  std::shared_ptr<slang::syntax::SyntaxTree> Tree;
  auto Parse = [&](bool PlainVerilog) {
    Flattened Flat = flatten(Design, PlainVerilog);
    if (Flat.Errors.empty()) {
      Tree = slang::syntax::SyntaxTree::fromFileInMemory(Flat.Text, Sources,
                                                         PlainVerilog ? "plain" : "design");
      Flat.Errors = syntaxErrors(*Tree);
    }
    return Flat;
  };
  Flattened Flat = Parse(false);
  if (!Flat.Errors.empty())
    if (Flattened Plain = Parse(true); Plain.Errors.empty())
      Flat = std::move(Plain);

  Elaboration Facts{.Errors = Flat.Errors};
  if (Facts.Errors.empty())
    Facts = elaborate(Tree, Design);
  Rewritten Result;
  if (Facts.Errors.empty())
    Result = rewrite(*Tree, Facts, Design);
  if (Result.Unsupported)
    Facts.Unsupported.push_back(*Result.Unsupported);
  Output = std::move(Result.Text);
  return Object{{"files", encode(Flat.Files)},
                {"errors", encode(Facts.Errors)},
                {"breaches", encode(Facts.Breaches)},
                {"unsupported", encode(Facts.Unsupported)},
                {"warnings", encode(Result.Warnings)},
                {"elements", encode(Result.Elements)},
                {"top", text(Facts.Top)},
                {"instances", Facts.Instances},
                {"bind", Result.HasBind},
                {"assertions", encode(Result.Assertions)}};
}

} // namespace

int main(int Count, char **Words) {
  llvm::ExitOnError Check("vouch-sv: ");
  if (Count < 5)
    Check(llvm::createStringError("this program is a part of vouch, which runs it"));
  std::string Design;
  Value Manifest = translate(requestOf({Words + 3, Words + Count}), Design);
  auto Write = [&](const char *Path, const auto &Contents) {
    Check(llvm::writeToOutput(Path, [&](llvm::raw_ostream &Out) {
      Out << Contents;
      return llvm::Error::success();
    }));
  };
  Write(Words[1], Design);
  Write(Words[2], Manifest);
}

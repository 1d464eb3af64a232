// What the JSON and SARIF reports share.
#pragma once
#include "vouch/Support/Diagnostic.h"
#include <llvm/Support/JSON.h>

namespace vouch {

/// Names and messages may hold any bytes, and JSON only UTF-8.
inline llvm::json::Value jsonText(const std::string &Text) {
  return llvm::json::isUTF8(Text) ? Text : llvm::json::fixUTF8(Text);
}

inline llvm::json::Object located(const SourcePosition &Where, llvm::json::Object Fields) {
  auto UnlessZero = [](unsigned Number) { return Number ? llvm::json::Value(Number) : nullptr; };
  Fields["file"] = Where.File.empty() ? nullptr : jsonText(Where.File);
  Fields["line"] = UnlessZero(Where.Line);
  Fields["column"] = UnlessZero(Where.Column);
  return Fields;
}

template <typename Range, typename Function>
llvm::json::Array jsonArray(const Range &Elements, Function Convert) {
  llvm::json::Array Values;
  for (const auto &Each : Elements)
    Values.push_back(Convert(Each));
  return Values;
}

inline void printJsonValue(llvm::raw_ostream &Out, const llvm::json::Value &Value) {
  llvm::json::OStream(Out, 2).value(Value);
  Out << '\n';
}

} // namespace vouch

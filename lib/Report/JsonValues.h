// What the JSON and SARIF reports share.
#pragma once
#include <llvm/Support/JSON.h>

namespace vouch {

/// Names and messages may hold any bytes, and JSON only UTF-8.
inline llvm::json::Value jsonText(const std::string &Text) {
  return llvm::json::isUTF8(Text) ? Text : llvm::json::fixUTF8(Text);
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

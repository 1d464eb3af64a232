// What the program `vouch-sv` reports about a design. Its Rewriter.h describes the probes.
#pragma once
#include "vouch/Model/Findings.h"
#include <llvm/Support/JSON.h>

namespace vouch::hardware {

struct SourceAssertion {
  enum class Role : uint8_t { Assert, Assume, Cover };
  Role Kind = Role::Assert;
  std::string Label;
  /// Its place and the user's own words.
  Note Source;
  bool IsConcurrent = false;
  bool IsInitial = false;
  llvm::json::Value Tree = nullptr;
  /// The form in it that has no model.
  std::optional<Note> Unsupported;
  /// How many instances of it slang has found that no condition guards.
  size_t Required = 0;
};

struct Manifest {
  std::vector<std::string> Files;
  std::vector<Note> Errors;
  /// Breaches of the standard that Yosys's own reader may accept.
  std::vector<Note> Breaches;
  /// Forms without a model that concern the whole design.
  std::vector<Note> Unsupported;
  std::vector<Note> Warnings;
  std::string Top;
  size_t Instances = 0;
  bool HasBind = false;
  /// If they are marked: the assignments and conditions, by the number that their switches carry.
  std::vector<Element> Elements;
  /// By the index that their probes carry.
  std::vector<SourceAssertion> Assertions;
};

Manifest readManifest(const llvm::json::Object &Encoded);

/// The sentence that says that \p Form has no model.
inline std::string describeUnsupported(const Note &Form) {
  return Form.Text + " at " + Form.Position.str() + " is not supported";
}

} // namespace vouch::hardware

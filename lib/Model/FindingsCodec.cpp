#include "vouch/Model/FindingsCodec.h"
#include <cstring>

namespace vouch {
namespace {

// Each list of fields serves both directions.
auto fields(SourcePosition &X) { return std::tie(X.File, X.Line, X.Column); }
auto fields(Check &X) { return std::tie(X.Kind, X.Position, X.Scope, X.Message); }
auto fields(Note &X) { return std::tie(X.Position, X.Text); }
auto fields(TraceLine &X) { return std::tie(X.Position, X.Function, X.Name, X.Text); }
auto fields(SignalRow &X) { return std::tie(X.Name, X.Values); }
auto fields(Artefact &X) { return std::tie(X.Path, X.Contents); }
auto fields(ProofDetails &X) { return std::tie(X.Notes, X.Artefacts, X.HasCertificate, X.Model); }
auto fields(CheckOutcome &X) { return std::tie(X.Checked, X.Result); }
auto fields(std::pair<std::string, uint64_t> &X) { return std::tie(X.first, X.second); }
auto fields(Element &X) { return std::tie(X.Kind, X.Number, X.Position); }
auto fields(Core &X) { return std::tie(X.Members, X.IsMinimal); }
auto fields(VacuityProbe &X) { return std::tie(X.Position, X.Complaint); }
auto fields(CoreStatus &X) {
  return std::tie(X.Drafts, X.IsComplete, X.IsSmallest, X.HasEnded, X.Reason, X.Vacuities);
}
auto fields(CoreFindings &X) { return std::tie(X.Goal, X.Elements, X.Cores, X.Status, X.Shown); }
auto fields(Violation &X) {
  return std::tie(X.Failed, X.Notes, X.Inputs, X.Steps, X.OmittedSteps, X.Signals, X.LoopStart,
                  X.Artefacts);
}
auto fields(Findings &X) {
  return std::tie(X.Result, X.Reason, X.Engine, X.Violations, X.Proof, X.Checks, X.Covers,
                  X.Warnings, X.BugFreeDepth, X.Costliest, X.InternalErrors, X.Statistics,
                  X.Explanation);
}

/// Hands each byte of a value to a function that either saves it or fills it in.
class Archive {
public:
  explicit Archive(llvm::function_ref<void(void *, size_t)> Transfer) : Transfer(Transfer) {}

  template <typename T> void visit(T &Value) {
    if constexpr (std::is_trivially_copyable_v<T>)
      Transfer(&Value, sizeof Value);
    else
      std::apply([&](auto &...Fields) { (visit(Fields), ...); }, fields(Value));
  }

  void visit(std::string &Text) {
    visitSize(Text);
    Transfer(Text.data(), Text.size());
  }

  template <typename T> void visit(std::vector<T> &Elements) {
    visitSize(Elements);
    for (T &Element : Elements)
      visit(Element);
  }

  void visit(std::map<std::string, uint64_t> &Counters) {
    std::vector<std::pair<std::string, uint64_t>> Entries(Counters.begin(), Counters.end());
    visit(Entries);
    Counters.insert(Entries.begin(), Entries.end());
  }

private:
  template <typename Container> void visitSize(Container &Elements) {
    size_t Size = Elements.size();
    visit(Size);
    Elements.resize(Size);
  }

  llvm::function_ref<void(void *, size_t)> Transfer;
};

} // namespace

std::string encodeFindings(const Findings &Found) {
  std::string Bytes;
  // Saving changes nothing.
  Archive([&](void *Data, size_t Size) {
    Bytes.append(static_cast<char *>(Data), Size);
  }).visit(const_cast<Findings &>(Found));
  return Bytes;
}

Findings decodeFindings(llvm::StringRef Bytes) {
  Findings Found;
  Archive([&](void *Data, size_t Size) {
    assert(Size <= Bytes.size() && "findings arrive whole");
    std::memcpy(Data, Bytes.data(), Size);
    Bytes = Bytes.drop_front(Size);
  }).visit(Found);
  return Found;
}

} // namespace vouch

// What every front end gives the driver.
#pragma once
#include "vouch/Model/Findings.h"
#include "vouch/Model/MarkedCfa.h"
#include "vouch/Model/TransitionSystem.h"
#include "vouch/Support/Inconclusive.h"

namespace vouch {

/// The part of the command line that front ends read.
struct SubjectOptions {
  std::vector<std::string> Files;
  std::vector<std::string> IncludeFolders;
  /// `NAME` or `NAME=VALUE`.
  std::vector<std::string> Defines;
  std::vector<std::string> Undefines;
  /// The subject is loaded for `translateMarked` alone.
  bool MarksElements = false;

  struct ForPrograms {
    std::string Standard;
    std::vector<std::string> CompilerFlags;
    /// Empty for the default.
    std::string Entry;
    bool Is32Bit = false;
    std::string PropertyFile;
    /// Empty for the default checks.
    std::vector<CheckKind> Checks;
    std::vector<std::string> PureFunctions;
    bool MallocMayFail = false;
    bool SkipsOptimisation = false;
    bool ShowsInvariants = false;
    std::string HarnessFile;
  } Program;

  struct ForCircuits {
    std::string Top;
    /// `NAME=VALUE`.
    std::vector<std::string> Parameters;
    bool Multiclock = false;
    std::string Reset;
    std::vector<std::string> LtlFormulas;
    std::string VcdFile;
    std::string WitnessFile;
    std::string CertificateFile;
  } Circuit;
};

/// A program, a circuit or a set of clauses that has been read.
///
/// A front end has one function `Expected<unique_ptr<Subject>> loadX(const SubjectOptions &)`,
/// listed with its extensions in the driver's table of inputs. Its error is an `inputError`, or
/// `inconclusive` for valid input that it cannot handle. Processes that it starts are killed with
/// the run, and temporary files are removed.
///
/// The `explain` functions run in a forked worker, so all that they produce is in their result.
/// An `inconclusive` error from them sets the evidence aside; any other is an internal error.
class Subject {
public:
  virtual ~Subject() = default;

  /// Builds the automaton, with all its checks and events. Called once.
  virtual Cfa translate() = 0;

  /// For `--ivc`. Called instead of `translate`, and only on programs and circuits.
  virtual MarkedCfa translateMarked() { llvm_unreachable("the subject has no elements"); }

  /// For `--emit ir`. Called instead of `translate`.
  virtual llvm::Error printIr(llvm::raw_ostream &Out) = 0;

  /// Replays a trace that `execute` has accepted on \p Automaton, the result of `translate`, and
  /// puts it in the user's terms, with the artefacts that the options ask for.
  virtual llvm::Expected<Violation> explainTrace(const Cfa &Automaton, const Trace &Steps) = 0;

  /// Whether `explainTrace` calls `execute` itself, which spares a long trace a second run.
  virtual bool executesTraces() const { return false; }

  /// Puts a checked proof of \p Sliced, a slice of the automaton, in the user's terms. \p View is
  /// the view of \p Sliced that the certificate is about, and null if there is no certificate.
  virtual llvm::Expected<ProofDetails> explainProof(const Cfa &Sliced, const SystemView *View,
                                                    const Safe &Proved) {
    return ProofDetails();
  }

  /// For `--format chc`: a checked solution of the whole automaton's clauses, as the model of a
  /// subject that is itself a set of clauses.
  virtual std::string describeSolution(llvm::ArrayRef<Definition> Solution) { return ""; }

  /// What every report on this subject should say. Called after `translate`.
  virtual std::vector<Note> warnings() const { return {}; }
};

} // namespace vouch

#include "Options.h"
#include "vouch/Engine/Cegar/Cegar.h"
#include "vouch/Passes/PrepareOptions.h"
#include <CLI/CLI.hpp>
#include <llvm/Support/Threading.h>

namespace vouch {
namespace {

/// The default for `--memory`, as a share of what the machine has available.
constexpr double DefaultMemoryShare = 0.8;
constexpr uint64_t LeastMemoryBytes = 64 << 20;
/// A year. The clock's range is not much greater.
constexpr double LongestTimeoutSeconds = 365 * 24 * 3600;

uint64_t defaultMemoryBytes() {
  uint64_t Available = UINT64_MAX;
  std::ifstream Table("/proc/meminfo");
  for (std::string Word; Table >> Word;)
    if (uint64_t Kilobytes = 0; Word == "MemAvailable:" && Table >> Kilobytes)
      Available = Kilobytes << 10;
  // A container may have less than its machine.
  if (uint64_t Bytes = 0; std::ifstream("/sys/fs/cgroup/memory.max") >> Bytes)
    Available = std::min(Available, Bytes);
  return static_cast<uint64_t>(static_cast<double>(Available) * DefaultMemoryShare);
}

/// An option whose value is one of a few words.
template <typename T>
void addChoice(CLI::App &Group, const std::string &Name, T &Target,
               const std::vector<std::pair<std::string, T>> &Choices, const std::string &Help) {
  auto Assign = [&Target, Choices](const std::string &Word) {
    Target = llvm::find_if(Choices, [&](auto &Each) { return Each.first == Word; })->second;
  };
  std::vector<std::string> Words;
  llvm::append_range(Words, llvm::make_first_range(Choices));
  Group.add_option_function<std::string>(Name, Assign, Help)->check(CLI::IsMember(Words));
}

/// An option that may be given several times, with one value each time.
CLI::Option *addList(CLI::App &Group, const std::string &Name, std::vector<std::string> &Target,
                     const std::string &Value, const std::string &Help) {
  return Group.add_option(Name, Target, Help)
      ->type_name(Value)
      ->allow_extra_args(false)
      ->take_all();
}

void addText(CLI::App &Group, const std::string &Name, std::string &Target,
             const std::string &Value, const std::string &Help) {
  Group.add_option(Name, Target, Help)->type_name(Value);
}

/// Reads `--check`. A list that begins with a sign starts from the default checks.
std::vector<CheckKind> parseChecks(const std::vector<std::string> &Words) {
  const std::set<CheckKind> Defaults = PrepareOptions().Checks;
  std::set<CheckKind> Kinds;
  if (llvm::StringRef(Words.front()).find_first_of("+-") == 0)
    Kinds = Defaults;
  for (llvm::StringRef Word : Words) {
    bool Removes = !Word.consume_front("+") && Word.consume_front("-");
    std::optional<CheckKind> Kind = parseCheckName(Word);
    if (!Kind ||
        (*Kind != CheckKind::Leak && *Kind != CheckKind::Race && !Defaults.contains(*Kind)))
      throw CLI::ValidationError("--check", "there is no check called '" + Word.str() + "'");
    if (Removes)
      Kinds.erase(*Kind);
    else
      Kinds.insert(*Kind);
  }
  if (Kinds.empty())
    throw CLI::ValidationError("--check", "no check is left");
  return {Kinds.begin(), Kinds.end()};
}

void addSourceOptions(CLI::App &Group, SubjectOptions &Input) {
  addList(Group, "-I", Input.IncludeFolders, "FOLDER", "Look for included files here");
  addList(Group, "-D", Input.Defines, "NAME[=VALUE]", "Define a macro");
  addList(Group, "-U", Input.Undefines, "NAME", "Undefine a macro");
}

void addProgramOptions(CLI::App &Group, SubjectOptions::ForPrograms &Program) {
  addText(Group, "--std", Program.Standard, "STANDARD", "The dialect of C; also -std=STANDARD");
  addText(Group, "--entry", Program.Entry, "FUNCTION", "Where execution starts (default: main)");
  addChoice(Group, "--data-model", Program.Is32Bit, {{"LP64", false}, {"ILP32", true}},
            "The sizes of long and of pointers (default: LP64)");
  addText(Group, "--property", Program.PropertyFile, "FILE",
          "Check this SV-COMP property alone, under SV-COMP's rules");
  Group
      .add_option_function<std::vector<std::string>>(
          "--check", [&](const auto &Words) { Program.Checks = parseChecks(Words); },
          "Of assertion, deref, free, overflow, division, shift and leak (default: all but leak). "
          "+NAME adds to the default, and -NAME removes from it")
      ->type_name("NAME,...")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->take_all()
      ->excludes("--property");
  addList(Group, "--pure", Program.PureFunctions, "FUNCTION",
          "This function without a body only returns a value")
      ->delimiter(',');
  Group.add_flag("--malloc-may-fail", Program.MallocMayFail, "Let allocation return null");
  Group.add_flag("--no-optimise", Program.SkipsOptimisation,
                 "Neither inline nor simplify the program");
  Group.add_flag("--show-invariants", Program.ShowsInvariants,
                 "Print what the proof says of each loop, as C");
  addText(Group, "--harness", Program.HarnessFile, "FILE.c",
          "Write a C file that reproduces the violation natively");
}

void addCircuitOptions(CLI::App &Group, SubjectOptions::ForCircuits &Circuit) {
  addText(Group, "--top", Circuit.Top, "MODULE", "The top module");
  addList(Group, "--param", Circuit.Parameters, "NAME=VALUE", "Set a parameter of the top module");
  Group.add_flag("--multiclock", Circuit.Multiclock, "Let clocks tick independently");
  addText(Group, "--reset", Circuit.Reset, "EXPR", "The condition that resets the design");
  addList(Group, "--ltl", Circuit.LtlFormulas, "FORMULA", "Check an LTL formula over signal names");
  addText(Group, "--vcd", Circuit.VcdFile, "FILE", "Write the violation as a waveform");
  addText(Group, "--witness", Circuit.WitnessFile, "FILE", "Write an AIGER or BTOR2 witness");
  addText(Group, "--certificate", Circuit.CertificateFile, "FILE",
          "Write the witness circuit of a safe AIGER model");
}

void addSearchOptions(CLI::App &Group, Options &Parsed) {
  PortfolioOptions &Portfolio = Parsed.Portfolio;
  Group.add_option("--engine", Parsed.Engine, "The engine (default: auto, which runs several)")
      ->check(CLI::IsMember(engineNames()));
  addChoice(Group, "--solver", Portfolio.Solver,
            {{"auto", SolverKind::Auto},
             {"cadical", SolverKind::Cadical},
             {"z3", SolverKind::Z3},
             {"boolector", SolverKind::Boolector}},
            "The solver that engines use (default: auto)");
  Group
      .add_option("--context-bound", Portfolio.ContextBound,
                  "In TCBMC, try at most N switches between threads")
      ->check(CLI::Range(0U, 1000U).description(""))
      ->type_name("N");
  Group.add_flag("--check-steps", Portfolio.CheckSteps, "Verify each step of PDR with a solver");
  Group.add_flag("!--no-houdini", Portfolio.Tpa.UsesHoudini,
                 "In TPA, test only whole relations for closure");
  Group.add_flag("!--no-acceleration", Portfolio.Tpa.Accelerates,
                 "In TPA, do not look for closed forms of loops");
  auto SetTimeout = [&](double Seconds) {
    if (!(Seconds >= 0 && Seconds <= LongestTimeoutSeconds))
      throw CLI::ValidationError("--timeout", "give between 0 seconds and a year");
    Parsed.TimeoutSeconds = Seconds;
  };
  Group
      .add_option_function<double>("--timeout", SetTimeout, "By the clock (default: 60; 0 is none)")
      ->type_name("SECONDS");
  auto SetMemory = [&](uint64_t Bytes) {
    if (Bytes < LeastMemoryBytes)
      throw CLI::ValidationError("--memory", "give at least 64M, with a unit such as M or G");
    Portfolio.MemoryBytes = Bytes;
  };
  Group
      .add_option_function<uint64_t>("--memory", SetMemory,
                                     "Such as 4G (default: most of what is free)")
      ->transform(CLI::AsSizeValue(false).description(""))
      ->type_name("SIZE");
  Group.add_option("-j", Portfolio.Cores, "Engines that run at once (default: the usable cores)")
      ->check(CLI::Range(1U, 1024U).description(""))
      ->type_name("N");
  Group.add_flag("--keep-going", Parsed.KeepGoing,
                 "Decide every check, not only the first that fails");
}

void addCegarOptions(CLI::App &Group, cegar::Options &Chosen) {
  using namespace cegar;
  auto SetDomains = [&](const std::string &Text) {
    if (llvm::Error Mistake = parseDomains(Text).moveInto(Chosen.Domains))
      throw CLI::ValidationError("--cegar-domain", llvm::toString(std::move(Mistake)));
  };
  Group
      .add_option_function<std::string>("--cegar-domain", SetDomains,
                                        "Of explicit, predicate, predicate-cartesian, zone and "
                                        "location (default: explicit+predicate)")
      ->type_name("NAME[+NAME...]");
  addChoice(Group, "--cegar-refinement", Chosen.Refinement,
            {{"forward", RefinementKind::Forward},
             {"backward", RefinementKind::Backward},
             {"sequence", RefinementKind::Sequence},
             {"unsat-core", RefinementKind::UnsatCore}},
            "How a spurious path is explained (default: sequence)");
  addChoice(Group, "--cegar-search", Chosen.Search,
            {{"bfs", SearchKind::BreadthFirst},
             {"dfs", SearchKind::DepthFirst},
             {"distance", SearchKind::Distance}},
            "Which state is expanded next (default: bfs)");
  addChoice(Group, "--cegar-initial", Chosen.Initial,
            {{"empty", InitialKind::Empty}, {"property", InitialKind::Property}},
            "What is tracked from the start (default: property)");
  addChoice(Group, "--cegar-precision", Chosen.Precision,
            {{"global", PrecisionKind::Global}, {"local", PrecisionKind::Local}},
            "Where what is learnt is tracked (default: global)");
  addChoice(Group, "--cegar-split", Chosen.Split,
            {{"atoms", SplitKind::Atoms},
             {"conjuncts", SplitKind::Conjuncts},
             {"whole", SplitKind::Whole}},
            "How an interpolant becomes predicates (default: atoms)");
}

void checkCegarOptions(const Options &Parsed) {
  const cegar::Options &Chosen = Parsed.Portfolio.Cegar;
  if (Chosen != cegar::Options() && Parsed.Engine != "cegar" && Parsed.Emit != Stage::Arg)
    throw CLI::ValidationError("the --cegar options need --engine cegar or --emit arg");
  if (llvm::Error Mistake = cegar::checkOptions(Chosen))
    throw CLI::ValidationError(llvm::toString(std::move(Mistake)));
}

void addCoreOptions(CLI::App &Group, CoreOptions &Cores) {
  addChoice(Group, "--ivc", Cores.Goal,
            {{"quick", CoreGoal::Quick},
             {"minimal", CoreGoal::Minimal},
             {"all", CoreGoal::All},
             {"smallest", CoreGoal::Smallest}},
            "Explain a safe verdict by the gates or statements that it rests on");
  auto SetSize = [&](const std::string &Word) {
    if (Word == "inf")
      Cores.CorrectionSize = AnySize;
    else if (!llvm::to_integer(Word, Cores.CorrectionSize, 10))
      throw CLI::ValidationError("--ivc-k", "give a whole number, or inf");
  };
  Group
      .add_option_function<std::string>(
          "--ivc-k", SetSize,
          "With --ivc all, first find the correction sets of up to K elements (default: " +
              std::to_string(Cores.CorrectionSize) + "; 0 is MARCO, and inf is CAMIVC)")
      ->type_name("K");
}

void addOutputOptions(CLI::App &Group, Options &Parsed) {
  addChoice(Group, "--format", Parsed.Output,
            {{"text", Format::Text},
             {"json", Format::Json},
             {"sarif", Format::Sarif},
             {"chc", Format::Chc}},
            "What goes to standard output (default: text)");
  addChoice(Group, "--emit", Parsed.Emit,
            {{"ir", Stage::Ir},
             {"cfa", Stage::Cfa},
             {"dot", Stage::Dot},
             {"smt2", Stage::Smt2},
             {"arg", Stage::Arg},
             {"chc", Stage::Chc}},
            "Print this stage instead of verifying");
  Group.add_flag("--stats", Parsed.Portfolio.CollectStatistics, "Report counters and timers");
}

} // namespace

llvm::StringRef version() { return VOUCH_VERSION; }

std::optional<ExitCode> parseOptions(llvm::ArrayRef<const char *> Arguments, Options &Parsed) {
  Parsed.Portfolio.Cores = llvm::hardware_concurrency().compute_thread_count();
  Parsed.Portfolio.MemoryBytes = defaultMemoryBytes();

  CLI::App Command("Decides whether a C program or a circuit can go wrong.", "vouch");
  Command.usage("Usage: vouch [options] FILE... [-- COMPILER FLAGS]");
  Command.footer("Exit codes: 0 safe, 10 unsafe, 5 unknown, 2 bad input or usage.");
  Command.set_version_flag("--version", "vouch " + version().str());
  Command
      .add_option("FILE", Parsed.Input.Files, "C, LLVM IR, AIGER, BTOR2, Verilog or a task file")
      ->required();
  auto Group = [&](const char *Name) -> CLI::App & {
    Command.option_defaults()->group(Name)->take_last();
    return Command;
  };
  addSourceOptions(Group("Sources"), Parsed.Input);
  addProgramOptions(Group("C programs"), Parsed.Input.Program);
  addCircuitOptions(Group("Circuits"), Parsed.Input.Circuit);
  addSearchOptions(Group("Search"), Parsed);
  addCegarOptions(Group("CEGAR"), Parsed.Portfolio.Cegar);
  addCoreOptions(Group("Cores"), Parsed.Cores);
  addOutputOptions(Group("Output"), Parsed);

  const auto *Separator = llvm::find(Arguments, llvm::StringRef("--"));
  if (Separator != Arguments.end())
    Parsed.Input.Program.CompilerFlags.assign(Separator + 1, Arguments.end());
  std::vector<std::string> Reversed;
  for (llvm::StringRef Word : llvm::reverse(llvm::make_range(Arguments.begin(), Separator)))
    Reversed.push_back((Word.starts_with("-std=") ? "-" : "") + Word.str());
  try {
    Command.parse(Reversed);
    checkCegarOptions(Parsed);
    if (Command.count("--ivc-k") && Parsed.Cores.Goal != CoreGoal::All)
      throw CLI::ValidationError("--ivc-k", "it applies to --ivc all");
    if (Parsed.Cores.Goal != CoreGoal::None && Parsed.Output == Format::Sarif)
      throw CLI::ValidationError("--ivc", "cores are reported as text or JSON, not as SARIF");
  } catch (const CLI::Success &Request) {
    Command.exit(Request);
    std::cout.flush();
    return SuccessCode;
  } catch (const CLI::ParseError &Mistake) {
    llvm::StringRef Text = Mistake.what();
    Text.consume_front("vouch: ");
    llvm::errs() << "vouch: error: " << Text << "\nvouch: note: see vouch --help\n";
    return BadInputCode;
  }
  return std::nullopt;
}

} // namespace vouch

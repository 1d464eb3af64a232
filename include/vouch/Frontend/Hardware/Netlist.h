// The word-level circuit that every hardware format is read into.
#pragma once
#include "vouch/Model/Check.h"
#include "vouch/Model/CoreFindings.h"
#include <array>
#include <llvm/ADT/APInt.h>
#include <llvm/ADT/BitVector.h>
#include <vector>

namespace vouch::hardware {

/// The widest word, and the widest index, that a netlist may have.
inline constexpr unsigned MaxWidth = 1U << 20;

/// A word, or an array of words.
struct Shape {
  uint32_t Width = 1;
  /// Zero for a word.
  uint32_t IndexWidth = 0;

  bool isArray() const { return IndexWidth != 0; }
  bool operator==(const Shape &) const = default;
};

using NodeId = uint32_t;

/// The output of a node, or its bitwise complement. Node 0 is the bit `false`.
class Signal {
public:
  /// No signal.
  Signal() = default;
  static Signal of(NodeId Node) { return Signal(Node << 1); }
  static Signal boolean(bool Value) { return Signal(Value); }

  explicit operator bool() const { return Code != None; }
  NodeId node() const { return Code >> 1; }
  bool isInverted() const { return Code & 1; }
  bool isTrue() const { return Code == 1; }
  bool isFalse() const { return Code == 0; }
  Signal operator~() const { return Signal(Code ^ 1); }
  Signal invertedIf(bool Invert) const { return Signal(Code ^ Invert); }
  auto operator<=>(const Signal &) const = default;

private:
  static constexpr uint32_t None = ~0U;
  explicit Signal(uint32_t Code) : Code(Code) {}

  uint32_t Code = None;
};

/// Operators mean what they do in SMT-LIB.
enum class Gate : uint8_t {
  // The parameter indexes the constants, the inputs or the states.
  Constant,
  Input,
  State,
  // Two words of one width give a third.
  And,
  Or,
  Xor,
  Add,
  Sub,
  Mul,
  UDiv,
  URem,
  SDiv,
  SRem,
  Shl,
  LShr,
  AShr,
  // Two words of one width give a bit. `Equal` compares arrays too.
  Equal,
  Ult,
  Slt,
  SAddOverflows,
  SSubOverflows,
  SMulOverflows,
  UMulOverflows,
  // The rest.
  Concat, // the first operand is the high part
  Slice,  // the parameter is the lowest bit taken
  ZeroExtend,
  SignExtend,
  Ite,
  Read,
  Write,
  Fill,
};

struct Node {
  Gate Kind = Gate::Constant;
  Shape Type;
  /// Earlier nodes. Those that the operator does not need are null.
  std::array<Signal, 3> Operands;
  uint32_t Parameter = 0;
};

struct InputPort {
  Signal Value;
  std::string Name;
};

struct Register {
  Signal Value;
  std::string Name;
  /// Null if the first value is arbitrary.
  Signal Initial;
  Signal Next;
  /// A constraint on the first cycle enforces `Initial`; see `deferInitialValues`.
  bool IsDeferred = false;
  /// The source gives no next value, so `Next` is an input made for the purpose.
  bool IsFree = false;

  bool startsArbitrary() const { return !Initial || IsDeferred; }
};

/// A signal that the user can name, and see in a waveform.
struct Wire {
  enum class Role : uint8_t { Input, Register, Output, Internal };
  std::string Name;
  Signal Value;
  Role Kind = Role::Internal;
  /// The declared indices of the lowest bit, and whether they fall towards the highest.
  int64_t LowIndex = 0;
  bool IsAscending = false;
};

struct Property {
  /// `Assertion`, `Liveness`, `Cover` or `Unsupported`.
  CheckKind Kind = CheckKind::Assertion;
  std::string Name;
  std::string Message;
  SourcePosition Position;
  /// A liveness property fails if all of these, and the fairness conditions, are true again and
  /// again. Any other has one, and fails or is reached in a cycle in which that is true.
  std::vector<Signal> Conditions;
  /// How a witness refers to it, such as `b0`. Empty if the file does not hold the property.
  std::string WitnessName;
};

/// A synchronous circuit with one clock. An execution keeps every constraint in every cycle.
class Netlist {
public:
  std::vector<InputPort> Inputs;
  std::vector<Register> Registers;
  std::vector<Wire> Wires;
  std::vector<Signal> Constraints;
  std::vector<Signal> Fairness;
  std::vector<Property> Properties;
  /// Inputs that stand for something without a model, each with a sentence that says what.
  std::vector<std::pair<Signal, std::string>> Unmodelled;

  /// Empty unless the elements are marked, as MarkedCfa.h describes.
  std::vector<Element> Elements;
  /// Inputs, each with the index of the element that it frees.
  std::vector<std::pair<Signal, uint32_t>> Switches;

  /// How many inputs, registers and constraints an AIGER or BTOR2 file gave. They come first.
  struct {
    size_t Inputs = 0, Registers = 0, Constraints = 0;
  } Declared;

  Netlist();

  size_t size() const { return Nodes.size(); }
  const Node &operator[](NodeId Id) const { return Nodes[Id]; }
  Shape shapeOf(Signal S) const { return Nodes[S.node()].Type; }
  unsigned widthOf(Signal S) const { return shapeOf(S).Width; }
  std::optional<llvm::APInt> constantOf(Signal S) const;
  Register &registerOf(Signal S) { return Registers[Nodes[S.node()].Parameter]; }

  Signal addInput(Shape Type, std::string Name);
  /// The caller sets its `Next`.
  Signal addRegister(Shape Type, std::string Name, Signal Initial = {});
  /// What \p S was a cycle ago.
  Signal delay(Signal S, std::string Name, Signal Initial = {});
  /// A bit that is true in the first cycle alone.
  Signal firstCycle();

  /// Adds an element, and gives its switch.
  Signal addElement(Element New);
  /// Adds an element whose output is \p Own, and gives the output of its multiplexer.
  Signal addElement(Element New, Signal Own);

  // These fold constants, and drop operands that a constant bit makes irrelevant.
  Signal constant(const llvm::APInt &Value);
  Signal constant(unsigned Width, uint64_t Value);
  /// Any operator from `And` to `UMulOverflows`.
  Signal apply(Gate Kind, Signal A, Signal B);
  Signal both(Signal A, Signal B) { return apply(Gate::And, A, B); }
  Signal either(Signal A, Signal B) { return apply(Gate::Or, A, B); }
  Signal equal(Signal A, Signal B) { return apply(Gate::Equal, A, B); }
  Signal ite(Signal Condition, Signal Then, Signal Else);
  Signal concat(Signal High, Signal Low);
  Signal slice(Signal A, unsigned Low, unsigned Width);
  Signal bit(Signal A, unsigned Index) { return slice(A, Index, 1); }
  Signal signOf(Signal A) { return bit(A, widthOf(A) - 1); }
  /// Extends or truncates.
  Signal resize(Signal A, unsigned Width, bool IsSigned = false);
  Signal negate(Signal A);
  Signal isNonZero(Signal A);
  Signal parity(Signal A);
  Signal read(Signal Array, Signal Index);
  Signal write(Signal Array, Signal Index, Signal Element);
  Signal fill(unsigned IndexWidth, Signal Element);

  /// The nodes that initial values are made of, each after its operands, and a register after its
  /// own initial value. There is no such order if one depends on an input or on itself.
  std::optional<std::vector<NodeId>> initialOrder() const;
  /// Makes sure that `initialOrder` exists, by turning initial values into constraints.
  void deferInitialValues();
  /// The constraints, the fairness conditions and the conditions of every property.
  std::vector<Signal> conditions() const;
  /// The nodes that can affect \p Roots, in this cycle or a later one.
  llvm::BitVector coneOf(llvm::ArrayRef<Signal> Roots) const;

private:
  Signal add(const Node &New);
  Signal addFolded(const Node &New);

  std::vector<Node> Nodes;
  std::vector<llvm::APInt> Constants;
  Signal FirstCycle;
};

/// The value of a node whose operands and result are words.
llvm::APInt evaluate(const Node &Of, const llvm::APInt &A, const llvm::APInt &B);

} // namespace vouch::hardware

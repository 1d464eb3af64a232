#include "Hooks.h"
#include "Rewrite.h"
#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <llvm/Analysis/ValueTracking.h>

using namespace llvm;

namespace vouch::prepare {
namespace {

Constant *constantLength(const CallInst &Call) {
  StringRef Bytes;
  size_t Length = getConstantStringInfo(Call.getArgOperand(0), Bytes, false) ? Bytes.find('\0')
                                                                             : StringRef::npos;
  return ConstantInt::getSigned(Call.getType(), static_cast<int64_t>(Length));
}

template <typename Real> double callMath(void *Function, ArrayRef<double> Arguments) {
  if (Arguments.size() == 1)
    return reinterpret_cast<Real (*)(Real)>(Function)(Arguments[0]);
  return reinterpret_cast<Real (*)(Real, Real)>(Function)(Arguments[0], Arguments[1]);
}

/// The operands are the name for `double`, the size of the type, and the arguments.
Constant *systemMath(const CallInst &Call) {
  Constant *Unknown = ConstantFP::getNaN(Call.getType());
  SmallVector<double, 2> Arguments;
  for (const Value *Operand : drop_begin(Call.args(), 2)) {
    const auto *Known = dyn_cast<ConstantFP>(Operand);
    if (!Known || !Known->getType()->isDoubleTy())
      return Unknown;
    Arguments.push_back(Known->getValueAPF().convertToDouble());
  }
  StringRef Name;
  getConstantStringInfo(Call.getArgOperand(0), Name);
  uint64_t Size = cast<ConstantInt>(Call.getArgOperand(1))->getZExtValue();
  void *Function = findInSystemLibrary(Name.str() + (Size == sizeof(float) ? "f" : ""));
  if (!Function)
    return Unknown;
  return ConstantFP::get(Call.getType(), Size == sizeof(float)
                                             ? callMath<float>(Function, Arguments)
                                             : callMath<double>(Function, Arguments));
}

} // namespace

Constant *answerHook(const Instruction &I) {
  const auto *Call = dyn_cast<CallInst>(&I);
  const Function *Callee = Call ? calleeOf(*Call) : nullptr;
  StringRef Name = Callee ? Callee->getName() : "";
  if (Name == "__vouch_constant_length")
    return constantLength(*Call);
  return Name == "__vouch_system_math" ? systemMath(*Call) : nullptr;
}

/// A lookup in libm also searches libc, on which it depends.
void *findInSystemLibrary(StringRef Name) {
  static void *const Library = dlopen(LIBM_SO, RTLD_LAZY);
  return dlsym(Library, Name.str().c_str());
}

} // namespace vouch::prepare

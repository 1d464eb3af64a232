; RUN: %vouch-opt -passes=vouch-builtins %s | FileCheck %s
; CHECK-LABEL: @values(
; CHECK-NEXT: store i32 3,
; CHECK-NEXT: store i8 4,
; CHECK-NEXT: store i16 513,
; CHECK-NEXT: store i8 33,
; CHECK-NEXT: fmul double
; CHECK-NEXT: fadd double
define double @values(ptr %p, double %x) {
  %ones = call i32 @llvm.ctpop(i32 11)
  store i32 %ones, ptr %p
  %zeros = call i8 @llvm.ctlz(i8 9, i1 false)
  store i8 %zeros, ptr %p
  %swapped = call i16 @llvm.bswap(i16 258)
  store i16 %swapped, ptr %p
  %rotated = call i8 @llvm.fshl(i8 18, i8 18, i8 12)
  store i8 %rotated, ptr %p
  %twice_rounded = call double @llvm.fmuladd(double %x, double %x, double %x)
  ret double %twice_rounded
}

; CHECK-LABEL: @effects(
; CHECK-NEXT: load i32, ptr %p
; CHECK-NEXT: add i32 %{{.*}}, %x
; CHECK-NEXT: store i32
; CHECK-NEXT: @__vouch_check(i1 false)
; CHECK-NEXT: ret void
define void @effects(ptr %p, i32 %x) {
  %same = call i32 asm "", "=r,0"(i32 %x)
  atomicrmw add ptr %p, i32 %same seq_cst
  fence seq_cst
  call void asm "hlt", ""()
  ret void
}

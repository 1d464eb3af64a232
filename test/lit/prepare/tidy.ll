; RUN: %vouch-opt -passes=vouch-tidy %s | FileCheck %s
@never_written = global i32 5
declare void @__vouch_check(i1)
declare i32 @__vouch_nondet.i32()

; CHECK-LABEL: @folds(
; CHECK-NOT: load
; CHECK: call i32 @__vouch_nondet.i32()
; CHECK-NEXT: ret i32 6
define i32 @folds(ptr %p) {
  %five = load i32, ptr @never_written
  %dead = load i32, ptr %p
  %input = call i32 @__vouch_nondet.i32()
  %holds = icmp eq i32 %five, 5
  call void @__vouch_check(i1 %holds)
  br i1 %holds, label %yes, label %no
yes:
  %six = add i32 %five, 1
  ret i32 %six
no:
  ret i32 0
}

; LLVM would make each of these poison, or drop the path.
; CHECK-LABEL: @undefined_in_llvm(
; CHECK-NEXT: udiv i32 1, 0
; CHECK-NEXT: shl i32 1, 40
; CHECK-NEXT: add
; CHECK-NEXT: store i32 %sum, ptr null
; CHECK-NEXT: switch i32 %x, label %ends
define void @undefined_in_llvm(i32 %x) {
  %quotient = udiv i32 1, 0
  %shifted = shl i32 1, 40
  %sum = add i32 %quotient, %shifted
  store i32 %sum, ptr null
  switch i32 %x, label %ends [i32 1, label %goes_on]
ends:
  unreachable
goes_on:
  ret void
}

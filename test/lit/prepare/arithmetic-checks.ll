; RUN: %vouch-opt -passes=vouch-arithmetic-checks %s | FileCheck %s
; RUN: %vouch-opt -passes=vouch-arithmetic-checks -checks=assertion %s | not grep __vouch_check

; A sanitizer's branch to a trap becomes a check.
; CHECK-LABEL: @from_source(
; CHECK: call void @__vouch_check(i1 %fits), !vouch.check [[BOUNDS:![0-9]+]]
; CHECK-NEXT: br label %go
; CHECK-NOT: ubsantrap
; CHECK-NOT: @__vouch_check
; CHECK: ret
define i32 @from_source(i1 %fits, i32 %x) "vouch.source" {
  br i1 %fits, label %go, label %trap
trap:
  call void @llvm.ubsantrap(i8 18)
  unreachable
go:
  %sum = add nsw i32 %x, 1
  ret i32 %sum
}

; Other IR gets the checks that its instructions justify.
; CHECK-LABEL: @from_elsewhere(
; CHECK: @llvm.sadd.with.overflow.i32(i32 %x, i32 1)
; CHECK: @__vouch_check({{.*}}), !vouch.check [[OVERFLOW:![0-9]+]]
; CHECK: icmp ne i32 %y, 0
; CHECK-NEXT: @__vouch_check({{.*}}), !vouch.check [[ZERO:![0-9]+]]
; CHECK: icmp ult i32 %y, 32
define i32 @from_elsewhere(i32 %x, i32 %y) {
  %sum = add nsw i32 %x, 1
  %quotient = udiv i32 %sum, %y
  %shifted = shl i32 %quotient, %y
  ret i32 %shifted
}

; An optimiser may have hoisted an addition whose result is not used when it overflows.
; CHECK-LABEL: @optimised(
; CHECK-NEXT: add nsw
define i32 @optimised(i32 %x) local_unnamed_addr {
  %sum = add nsw i32 %x, 1
  ret i32 %sum
}

; CHECK-DAG: [[BOUNDS]] = !{!"deref", !"array index out of bounds"}
; CHECK-DAG: [[OVERFLOW]] = !{!"overflow", !"signed overflow in addition"}
; CHECK-DAG: [[ZERO]] = !{!"division", !"division by zero"}

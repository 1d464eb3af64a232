; RUN: %vouch-opt -passes=vouch-prepare %s | FileCheck %s
; RUN: %vouch-opt -passes='vouch-prepare,vouch-slice,print<vouch-regions>,print<vouch-cfa>' \
; RUN:   -disable-output %s | FileCheck %s --check-prefix=CFA
; RUN: %exit 2 %vouch-opt -passes=no-such-pass %s

; The whole pipeline. A function that is only an address ends up with a body too.
; CHECK: define {{.*}} @__vouch_start()
; CHECK-NOT: @main
; CHECK: define internal void @handler()
; CHECK-NEXT: unreachable
; CFA: division
@slot = global ptr null
declare void @handler()
declare i32 @nondet_int()

define i32 @main() {
  store ptr @handler, ptr @slot
  %divisor = call i32 @nondet_int()
  %quotient = udiv i32 1, %divisor
  ret i32 %quotient
}

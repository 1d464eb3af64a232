; RUN: %vouch-opt -passes=vouch-externals -pure=peek %s | FileCheck %s
; CHECK: @elsewhere = global i32 undef
@elsewhere = external global i32
declare i8 @__VERIFIER_nondet_char()
declare void @__VERIFIER_assume(i32)
declare i32 @peek(ptr)
declare void @poke(ptr)
declare i32 @fork()

define void @reach_error() {
  ret void
}

; CHECK-LABEL: @main(
; CHECK-NEXT: @__vouch_nondet.i8(), !vouch.label [[NAME:![0-9]+]]
; CHECK-NEXT: @__vouch_nondet.i32()
; CHECK-NEXT: icmp ne
; CHECK-NEXT: @__vouch_assume
; CHECK-NEXT: @__vouch_writes_of.poke(ptr %p)
; CHECK-NEXT: @__vouch_globals_of.poke()
; CHECK-NEXT: @__vouch_check(i1 false), !vouch.check [[NO_MODEL:![0-9]+]]
; CHECK-NEXT: @__vouch_check(i1 false), !vouch.check [[ERROR:![0-9]+]]
define void @main(ptr %p) {
  call i8 @__VERIFIER_nondet_char()
  %seen = call i32 @peek(ptr %p)
  call void @__VERIFIER_assume(i32 %seen)
  call void @poke(ptr %p)
  call i32 @fork()
  call void @reach_error()
  ret void
}

; CHECK: @__vouch_havoc(ptr @elsewhere, i64 4)
; CHECK-DAG: [[NAME]] = !{!"__VERIFIER_nondet_char"}
; CHECK-DAG: [[NO_MODEL]] = !{!"unsupported", !"the library function 'fork', which has no model"}
; CHECK-DAG: [[ERROR]] = !{!"assertion", !"reach_error() is reached"}

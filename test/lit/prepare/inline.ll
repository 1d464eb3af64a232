; RUN: %vouch-opt -passes=vouch-inline %s | FileCheck %s
; RUN: %vouch-opt -passes=vouch-inline -no-optimise %s | FileCheck %s --check-prefix=KEPT
declare void @__vouch_observe.i32(i32)

define i32 @choose(i1 %c) {
  br i1 %c, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 2
}

; Of a cycle, one function stays.
; CHECK-LABEL: define void @ping(
; CHECK-NEXT: call void @ping()
define void @ping() {
  call void @pong()
  ret void
}
define void @pong() {
  call void @ping()
  ret void
}

; CHECK-LABEL: define void @__vouch_start(
; CHECK-NEXT: @__vouch_observe.i32(i32 2)
; CHECK-NEXT: call void @ping()
; KEPT: call i32 @choose(i1 false)
define void @__vouch_start() {
  %two = call i32 @choose(i1 false)
  call void @__vouch_observe.i32(i32 %two)
  call void @ping()
  ret void
}

; RUN: %vouch-opt -passes=vouch-start -checks=leak %s | FileCheck %s
@llvm.global_ctors = appending global [2 x { i32, ptr, ptr }] [
  { i32, ptr, ptr } { i32 200, ptr @late, ptr null },
  { i32, ptr, ptr } { i32 101, ptr @early, ptr null }]
@llvm.global_dtors = appending global [1 x { i32, ptr, ptr }] [
  { i32, ptr, ptr } { i32 101, ptr @last, ptr null }]
declare void @early()
declare void @late()
declare void @last()
declare void @exit(i32)

define i32 @main(i32 %argc) {
  ret i32 0
}

; CHECK-LABEL: define {{.*}} @__vouch_start()
; CHECK-NEXT: call void @early()
; CHECK-NEXT: call void @late()
; CHECK-NEXT: [[ARGC:%.*]] = call i32 @__vouch_nondet.i32()
; CHECK: call i32 @main(i32 [[ARGC]])
; CHECK-NEXT: call void @last()
; CHECK-NEXT: @__vouch_lost(i1 false)

; CHECK-LABEL: define internal void @exit(i32
; CHECK-NEXT: call void @last()
; CHECK-NEXT: @__vouch_lost(i1 true)
; CHECK: unreachable

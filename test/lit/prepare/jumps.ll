; RUN: %vouch-opt -passes=vouch-jumps %s | FileCheck %s
; CHECK: @labels = global ptr inttoptr (i64 1 to ptr)
@labels = global ptr blockaddress(@computed, %target)
declare i32 @_setjmp(ptr)
declare void @longjmp(ptr, i32)

; CHECK-LABEL: @computed(
; CHECK: switch i64
; CHECK-NEXT: i64 1, label %target
define void @computed(ptr %to) {
  indirectbr ptr %to, [label %target]
target:
  ret void
}

; CHECK-LABEL: @thrower(
; CHECK-NOT: @longjmp
; CHECK: store i32 1, ptr [[PASSED:@[^,]*]],
; CHECK: ret void
define void @thrower(ptr %buffer) {
  call void @longjmp(ptr %buffer, i32 0)
  unreachable
}

; CHECK-LABEL: @catcher(
; CHECK: phi i32 [ 0,
; CHECK: call void @thrower
; CHECK-NEXT: load i32, ptr [[PASSED]],
; CHECK: switch i32
define i32 @catcher(ptr %buffer) {
  %result = call i32 @_setjmp(ptr %buffer)
  call void @thrower(ptr %buffer)
  ret i32 %result
}

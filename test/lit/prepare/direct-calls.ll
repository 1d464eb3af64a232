; RUN: %vouch-opt -passes=vouch-va-arg,vouch-direct-calls %s | FileCheck %s
%struct.__va_list_tag = type { i32, i32, ptr, ptr }

; CHECK-LABEL: define i32 @variadic(ptr %0, ptr %1)
; CHECK: store ptr %1,
; CHECK: ret i32 176
define i32 @variadic(ptr %list, ...) {
  call void @llvm.va_start(ptr %list)
  %field = getelementptr %struct.__va_list_tag, ptr %list, i32 0, i32 0
  %used = load i32, ptr %field
  ret i32 %used
}

define void @narrow(i8 %a, i32 %b) {
  ret void
}

; CHECK-LABEL: @caller(
; CHECK-NEXT: [[AREA:%.*]] = call align 16 ptr @__vouch_stack(i64 16, i1 false)
; CHECK: store double
; CHECK-NEXT: call i32 @variadic(ptr null, ptr [[AREA]])
; CHECK-NEXT: @__vouch_release(ptr [[AREA]])
; CHECK-NEXT: [[MISSING:%.*]] = call i32 @__vouch_nondet.i32()
; CHECK-NEXT: call void @narrow(i8 1, i32 [[MISSING]])
define void @caller() {
  call i32 (ptr, ...) @variadic(ptr null, i32 1, double 2.0)
  call void @narrow(i32 257)
  ret void
}

; RUN: %vouch-opt -passes=vouch-indirect-calls %s | FileCheck %s
@table = global [2 x ptr] [ptr @fits, ptr @other_type]
declare i32 @fits(i32)
declare i32 @other_type(double)
declare i32 @address_not_taken(i32)

; CHECK-LABEL: @dispatch(
; CHECK: icmp eq ptr %f, @fits
; CHECK: call i32 @fits(i32 1)
; CHECK-NOT: icmp
; CHECK: @__vouch_is_no_function(ptr %f)
; CHECK: @__vouch_check({{.*}}), !vouch.check [[DEREF:![0-9]+]]
; CHECK: @__vouch_check(i1 false), !vouch.check [[MISFIT:![0-9]+]]
; CHECK: [[DEREF]] = !{!"deref"
; CHECK: [[MISFIT]] = !{!"unsupported"
define i32 @dispatch(ptr %f) {
  %result = call i32 %f(i32 1)
  ret i32 %result
}

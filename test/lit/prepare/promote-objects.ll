; RUN: %vouch-opt -passes=vouch-promote-objects,vouch-tidy %s | FileCheck %s
declare ptr @__vouch_stack(i64, i1)
declare void @__vouch_release(ptr)
declare i1 @__vouch_readable(ptr, i64)

; CHECK-LABEL: @scalar(
; CHECK-NEXT: ret i32 7
define i32 @scalar() {
  %object = call ptr @__vouch_stack(i64 4, i1 false)
  store i32 7, ptr %object
  %valid = call i1 @__vouch_readable(ptr %object, i64 4)
  %value = load i32, ptr %object
  call void @__vouch_release(ptr %object)
  %result = select i1 %valid, i32 %value, i32 0
  ret i32 %result
}

; A query that is bound to fail stays, for the report.
; CHECK-LABEL: @dead(
; CHECK: ret i1 %valid
define i1 @dead() {
  %object = call ptr @__vouch_stack(i64 4, i1 false)
  call void @__vouch_release(ptr %object)
  %valid = call i1 @__vouch_readable(ptr %object, i64 4)
  ret i1 %valid
}

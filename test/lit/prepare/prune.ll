; RUN: %vouch-opt -passes=vouch-prune %s | FileCheck %s
; CHECK-NOT: unused
; CHECK: @table = global ptr @through_table
; CHECK-NOT: unused
; CHECK: define void @through_table
; CHECK-NOT: unused
@unused_table = global ptr @unused
@table = global ptr @other_name
@other_name = alias void (), ptr @through_table

define void @unused() {
  call void @unused()
  ret void
}
define void @through_table() {
  ret void
}
define ptr @main() {
  ret ptr @table
}

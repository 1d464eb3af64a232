; RUN: %vouch-opt -passes=vouch-access-checks %s | FileCheck %s
@table = global [4 x i32] zeroinitializer
@fixed = constant i32 0

; CHECK-LABEL: @plainly_valid(
; CHECK-NOT: @__vouch
; CHECK: ret
define void @plainly_valid() {
  %local = alloca i32
  %last = load i32, ptr getelementptr (i32, ptr @table, i64 3)
  store i32 %last, ptr %local
  ret void
}

; CHECK-LABEL: @checked(
; CHECK: icmp ult i64 %i, 4
; CHECK: @__vouch_readable(ptr %p, i64 2)
; CHECK: @__vouch_writable(ptr @fixed, i64 4)
; CHECK: @__vouch_writable(ptr %p, i64 %i)
; CHECK-NEXT: icmp eq i64 %i, 0
; CHECK: @__vouch_readable(ptr getelementptr (i32, ptr @table, i64 3), i64 8)
define void @checked(ptr %p, i64 %i) {
  %element = getelementptr i32, ptr @table, i64 %i
  store i32 0, ptr %element
  load i16, ptr %p
  store i32 1, ptr @fixed
  call void @llvm.memset(ptr %p, i8 0, i64 %i, i1 false)
  load i64, ptr getelementptr (i32, ptr @table, i64 3)
  ret void
}

; RUN: %vouch-opt -passes=vouch-total %s | FileCheck %s
@global = global i32 0

; CHECK-LABEL: define i64 @promises(i32 %x, ptr %p) {
; CHECK-NEXT: %sum = add i32 %x, 1
; CHECK-NEXT: [[ANY:%.*]] = call i32 @__vouch_nondet.i32()
; CHECK-NEXT: store i32 [[ANY]], ptr %p, align 4{{$}}
; CHECK: load i32,
; CHECK: load double,
; CHECK: ptrtoint ptr @global to i64
define noundef i64 @promises(i32 noundef %x, ptr nonnull %p) mustprogress {
  %sum = add nsw i32 %x, 1
  %frozen = freeze i32 undef
  store i32 %frozen, ptr %p, !nontemporal !{i32 1}
  %pair = load { i32, double }, ptr %p
  ret i64 ptrtoint (ptr @global to i64)
}

; RUN: %vouch-opt -passes=vouch-initialise %s | FileCheck %s
; The merge must not fold to 1, and both reads see one value.
; CHECK-LABEL: @sometimes_set(
; CHECK-NEXT: entry:
; CHECK-NEXT: [[ANY:%.*]] = call i32 @__vouch_nondet.i32()
; CHECK: [[X:%.*]] = phi i32 [ 1, %set ], [ [[ANY]], %entry ]
; CHECK-NEXT: sub i32 [[X]], [[X]]
define i32 @sometimes_set(i1 %c) {
entry:
  %x = alloca i32
  br i1 %c, label %set, label %join
set:
  store i32 1, ptr %x
  br label %join
join:
  %first = load i32, ptr %x
  %second = load i32, ptr %x
  %zero = sub i32 %first, %second
  ret i32 %zero
}

; CHECK-LABEL: @always_set(
; CHECK-NEXT: ret i32 1
define i32 @always_set() {
  %x = alloca i32
  store i32 1, ptr %x
  %value = load i32, ptr %x
  ret i32 %value
}

; RUN: %vouch-opt -passes=vouch-vectors %s | FileCheck %s
; CHECK-LABEL: define i64 @pass(i64
; CHECK: store i64
; CHECK: load i64
define <2 x float> @pass(<2 x float> %v, ptr %p) {
  store <2 x float> %v, ptr %p
  %copy = load <2 x float>, ptr %p
  ret <2 x float> %copy
}

; CHECK-LABEL: @second_lane(
; CHECK-NOT: <2 x
; CHECK: add i32 %{{.*}}, 2
; CHECK-NOT: <2 x
define i32 @second_lane(<2 x i32> %v) {
  %sum = add <2 x i32> %v, <i32 1, i32 2>
  %lane = extractelement <2 x i32> %sum, i32 1
  ret i32 %lane
}

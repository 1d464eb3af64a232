; RUN: %vouch-opt -passes=vouch-lifetimes %s | FileCheck %s
declare void @use(ptr)

; CHECK-LABEL: @frame(
; CHECK-DAG: %scalar = alloca i32
; CHECK-DAG: [[WHOLE:%.*]] = call align 8 ptr @__vouch_stack(i64 8, i1 false)
; CHECK: call void @use(ptr [[WHOLE]])
; CHECK-NEXT: [[MARKED:%.*]] = call align 1 ptr @__vouch_stack(i64 3, i1 false)
; CHECK-NEXT: call void @use(ptr [[MARKED]])
; CHECK-NEXT: @__vouch_release(ptr [[MARKED]])
; CHECK: @__vouch_release(ptr [[WHOLE]])
; CHECK-NEXT: ret void
define void @frame() {
  %scalar = alloca i32
  %whole = alloca i64, align 8
  %marked = alloca [3 x i8]
  call void @use(ptr %whole)
  call void @llvm.lifetime.start(ptr %marked)
  call void @use(ptr %marked)
  call void @llvm.lifetime.end(ptr %marked)
  store i32 0, ptr %scalar
  ret void
}

; CHECK-LABEL: @by_value(ptr %original)
; CHECK-NEXT: [[COPY:%.*]] = call {{.*}} @__vouch_stack(i64 32,
; CHECK-NEXT: @llvm.memcpy{{.*}}(ptr [[COPY]], ptr %original, i64 32
; CHECK-NEXT: call void @use(ptr [[COPY]])
define void @by_value(ptr byval([4 x i64]) %original) {
  call void @use(ptr %original)
  ret void
}

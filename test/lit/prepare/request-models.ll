; RUN: %vouch-opt -passes=vouch-request-models %s | FileCheck %s
@print = constant [6 x i8] c"%d %s\00"
@scan = constant [8 x i8] c"%hd %3s\00"
declare i32 @printf(ptr, ...)
declare i32 @scanf(ptr, ...)

; CHECK-LABEL: @formats(
; CHECK-NEXT: call void @__vouch_printf_string(ptr %text)
; CHECK-NEXT: %length = call i32 (ptr, ...) @printf
; CHECK-NEXT: @__vouch_printf(ptr %text)
; CHECK-NEXT: @__vouch_scanf_start()
; CHECK-NEXT: @__vouch_scanf_step({{.*}}, i32 0, i32 100, i32 0, i8 104, i1 false, ptr %number)
; CHECK-NEXT: @__vouch_scanf_step({{.*}}, i32 1, i32 115, i32 3, i8 0, i1 false, ptr %text)
define i32 @formats(ptr %text, ptr %number) {
  call i32 (ptr, ...) @printf(ptr @print, i32 1, ptr %text)
  %length = call i32 (ptr, ...) @printf(ptr @print, i32 1, ptr %text)
  call i32 (ptr, ...) @printf(ptr %text)
  call i32 (ptr, ...) @scanf(ptr @scan, ptr %number, ptr %text)
  ret i32 %length
}

; CHECK-LABEL: @remainder_of(
; CHECK-NEXT: call float @fmodf(float %x, float %x)
define float @remainder_of(float %x) {
  %rest = frem float %x, %x
  ret float %rest
}

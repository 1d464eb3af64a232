; RUN: %vouch-opt -passes='print<vouch-regions>' -disable-output %s | FileCheck %s
target datalayout = "e-p:64:64-i64:64"

; A struct that is read by field becomes scalars, and the field that nothing reads is left out.
; CHECK:      stride 0
; CHECK-NEXT:   field at 0, 4 bytes
; CHECK-NEXT:   field at 8, 8 bytes, pointers
; CHECK-NEXT:   object @pair at 0 in scalars
@pair = global { i32, i32, ptr } zeroinitializer

; An array that is used at one type is an array of that type.
; CHECK:      stride 4
; CHECK-NEXT:   field at 0, 4 bytes
; CHECK-NEXT:   object @words at 0 in arrays
@words = global [100 x i32] zeroinitializer

; Only mixed types give bytes.
; CHECK:      stride 1
; CHECK-NEXT:   field at 0, 1 byte
; CHECK-NEXT:   object @mixed at 0 in arrays
@mixed = global [100 x i32] zeroinitializer

; The blocks that a loop allocates need names of their own.
; CHECK:      stride 0
; CHECK-NEXT:   field at 0, 8 bytes, pointers
; CHECK-NEXT:   objects %node at 0 in shared arrays
define void @__vouch_start() {
entry:
  %i = call i64 @__vouch_nondet.i64()
  %first = load i32, ptr @pair
  store i32 1, ptr getelementptr (i8, ptr @pair, i64 4)
  %word.at = getelementptr i32, ptr @words, i64 %i
  %word = load i32, ptr %word.at
  %byte.at = getelementptr i8, ptr @mixed, i64 %i
  store i8 0, ptr %byte.at
  %whole = load i32, ptr @mixed
  br label %loop
loop:
  %node = call ptr @__vouch_heap(i64 8, i1 false)
  %head = load ptr, ptr getelementptr (i8, ptr @pair, i64 8)
  store ptr %head, ptr %node
  store ptr %node, ptr getelementptr (i8, ptr @pair, i64 8)
  br label %loop
}

declare i64 @__vouch_nondet.i64()
declare ptr @__vouch_heap(i64, i1)

; RUN: %vouch-opt -passes='print<vouch-cfa>' -disable-output %s | FileCheck %s
target datalayout = "e-p:64:64-i64:64"

; The branch inside the loop is part of one block, and a call is an edge.
; CHECK:      location [[LOOP:L[0-9]+]] (__vouch_start.loop)
; CHECK-NEXT:   input up : Bool
; CHECK-NEXT:   [[NEXT:t.*]] = (ite up (bvadd x (_ bv3 32)) x)
; CHECK-NEXT:   [[DONE:t.*]] = (= [[NEXT]] (_ bv30 32))
; CHECK-NEXT:   goto [[LOOP]]
; CHECK-NEXT:     if (not [[DONE]])
; CHECK-NEXT:     x := [[NEXT]]
; CHECK-NEXT:   goto
; CHECK-NEXT:     if [[DONE]]
; CHECK-NEXT:     call double([[NEXT]]) -> (twice)
; CHECK:        [[OK:t.*]] = (= twice (_ bv60 32))
; CHECK-NEXT:   fail assertion if (not [[OK]])
; CHECK-NEXT:   assume [[OK]]
; CHECK:      procedure double(n)
define void @__vouch_start() {
entry:
  br label %loop
loop:
  %x = phi i32 [ 0, %entry ], [ %next, %join ]
  %up = call i1 @__vouch_nondet.i1()
  br i1 %up, label %then, label %join
then:
  %more = add i32 %x, 3
  br label %join
join:
  %next = phi i32 [ %more, %then ], [ %x, %loop ]
  %done = icmp eq i32 %next, 30
  br i1 %done, label %exit, label %loop
exit:
  %twice = call i32 @double(i32 %next)
  %ok = icmp eq i32 %twice, 60
  call void @__vouch_check(i1 %ok)
  ret void
}

define i32 @double(i32 %n) {
  %result = shl i32 %n, 1
  ret i32 %result
}

declare i1 @__vouch_nondet.i1()
declare void @__vouch_check(i1)

; RUN: %vouch-opt -passes=vouch-slice -S %s | FileCheck %s

; What comes before a check stays, and so does the way back from a call on that path.
; CHECK-LABEL: define void @__vouch_start(
; CHECK:         call i1 @helper()
; CHECK:         call void @__vouch_check(
; The loop after the last check cannot matter.
; CHECK:       tail:
; CHECK-NEXT:    unreachable
; CHECK-NOT:     br
define void @__vouch_start() {
entry:
  %ok = call i1 @helper()
  call void @__vouch_check(i1 %ok)
  br label %tail
tail:
  %again = call i1 @helper()
  br i1 %again, label %tail, label %exit
exit:
  ret void
}

; CHECK-LABEL: define i1 @helper(
; CHECK:         ret i1
define i1 @helper() {
  %any = call i1 @__vouch_nondet.i1()
  ret i1 %any
}

declare i1 @__vouch_nondet.i1()
declare void @__vouch_check(i1)

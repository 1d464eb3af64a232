// Every assertion here says in its label whether it holds.
// RUN: %exit 10 %vouch %s --keep-going --format json > %t.json
// RUN: %python %S/Inputs/outcomes.py %s %t.json

package shapes;
  sequence twice(x); x ##1 x; endsequence
endpackage

module temporal #(parameter Delay = 2) (input clk, a, b, request);
  import shapes::*;
  logic [2:0] n = 0; // counts up to 5 and stays there
  logic a1 = 0, a2 = 0;
  always_ff @(posedge clk) begin
    n <= n + (n != 5);
    {a2, a1} <= {a1, a};
  end
  default clocking tick @(posedge clk); endclocking

  sequence step(from, to = 5); n == from ##1 n == to; endsequence
  property after(trigger, int cycles, result); trigger |-> ##cycles result; endproperty
  property later(sequence trigger, property result); trigger |=> result; endproperty
  property low_bit(bit x); x; endproperty
  property unless_b(p); @(posedge clk) disable iff (b) p; endproperty

  holds_overlap: assert property (a1 |-> $past(a));
  holds_next: assert property (a |=> a1);
  fails_next: assert property (a |=> a2);
  holds_delay: assert property (a |-> ##Delay a2);
  holds_window: assert property (a |-> ##[1:3] a2);
  fails_window: assert property (a |-> ##[3:4] a2);
  holds_weak: assert property (a |-> ##[1:$] b);
  fails_strong: assert property (a |-> strong(##[1:$] b));
  holds_repeat: assert property (a [*2:3] |=> a1 && a2);
  fails_repeat: assert property (a [*1:3] |=> a1 && a2);
  holds_goto: assert property (a [->2] |=> a1);
  fails_nonconsecutive: assert property (a [=2] |=> a1);
  holds_and: assert property ((a and ##2 b) |-> a2 && b);
  fails_or: assert property ((a or ##2 b) |-> a);
  holds_not: assert property (not (a ##1 !a1));
  holds_throughout: assert property ((a throughout b [*2]) |-> a1);
  holds_first: assert property (first_match(n == 0 ##[1:4] n > 1) |-> n == 2);
  fails_any: assert property (n == 0 ##[1:4] n > 1 |-> n == 2);

  holds_named: assert property (step(1, 2) |=> step(.to(4), .from(3)) ##0 step(4));
  holds_imported: assert property (twice(a) |-> a1 and shapes::twice(1));
  holds_arguments: assert property (after(a && b, Delay, 1) and later(a ##1 b, nexttime $past(a2)));
  fails_cast: assert property (low_bit(2));
  holds_disabled: assert property (unless_b(a |=> !b && !$past(b)));
  fails_disabled_later: assert property (disable iff (n == 3) n == 1 |=> 0);

  holds_rose: assert property ($rose(a1) == (a1 && !a2));
  holds_fell: assert property ($fell(a1) == (!a1 && a2));
  holds_stable: assert property (n == 5 |=> $stable(n));
  fails_stable: assert property ($stable(n));
  holds_declared_past: assert property (n < 2 |-> $past(n, 2) == 0);
  holds_gated_past: assert property (n == 5 |-> $past(n, 2, n < 3) == 1 && $past(n, , n[0]) > 2);
  holds_gated_early: assert property (n < 4 |-> $past(n + 3'd6, 1, n == 3) == 6);
  fails_unknown_past: assert property (n == 0 |-> !$past(a));

  holds_always: assert property (n == 5 implies always n == 5);
  holds_nexttime: assert property (a iff nexttime [2] a2);
  holds_eventually: assert property (s_eventually n == 5);
  fails_eventually: assert property (s_eventually n == 4);
  holds_until: assert property (n < 4 s_until n >= 4);
  holds_weak_until: assert property (n <= 5 until n == 6);
  fails_strong_until: assert property (n <= 5 s_until n == 6);
  fails_until_with: assert property (n < 4 until_with n >= 4);
  holds_if: assert property (if (a) nexttime a1 else nexttime !a1);
  holds_case: assert property (case (n) 0, 1: nexttime n < 3; default: n > 1; endcase);

  initial holds_once: assert property (n == 0 ##1 n == 1);
  initial fails_once: assert property (always n < 5);
  logic set, unset;
  always @(posedge clk) unset <= unset;
  holds_assumed_at_start: assert property (unset);
  initial begin
    set = 1;
    assume (unset);
    holds_constant: assert (set);
    holds_hoisted: assert property (set ##3 n == 3);
  end
  always @(posedge clk) if (a) holds_in_procedure: assert property (##1 a1);
  always @(posedge clk) if (n == 3) fails_in_procedure: assert (a);

  assume property (request |=> !request [*2]);
  assume property (s_eventually request);
  initial assume (!request);
  holds_assumed: assert property (not (request ##2 request));
  fails_not_assumed: assert property (not (request ##3 request));
  holds_assumed_live: assert property (s_eventually $fell(request));
  holds_assumed_first: assert property (n == 0 |-> !request);
endmodule

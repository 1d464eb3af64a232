// RUN: %vouch --ivc all %s | FileCheck %s
// CHECK: Core 1 (8 elements, minimal):
module widen (input signed [3:0] narrow, output signed [7:0] wide);
  // CHECK-NEXT: statements.sv:[[@LINE+1]]:{{.*}} assignment: assign wide = narrow;
  assign wide = narrow;
endmodule

module top (input clk, input rst, input signed [3:0] step, output reg [7:0] turns);
  reg [3:0] count = 0;
  wire signed [7:0] wide;
  widen sign (step, wide);
  // CHECK-NEXT: statements.sv:[[@LINE+1]]:{{.*}} assignment: wire last
  wire last = count == 9;
  // CHECK-NEXT: statements.sv:[[@LINE+1]]:{{.*}} assumption:
  always @* assume (step < 0);
  always @(posedge clk or posedge rst)
    if (rst)
      // CHECK-NEXT: statements.sv:[[@LINE+1]]:{{.*}} assignment:
      count <= 0;
    // CHECK-NEXT: statements.sv:[[@LINE+1]]:{{.*}} condition:
    else if (last)
      // CHECK-NEXT: statements.sv:[[@LINE+1]]:{{.*}} assignment:
      count <= 0;
    else
      // CHECK-NEXT: statements.sv:[[@LINE+1]]:{{.*}} assignment:
      count <= count + 1;
  typedef enum logic [1:0] {Idle, Busy} state_t;
  state_t state = Idle;
  // CHECK-NEXT: statements.sv:[[@LINE+1]]:{{.*}} assignment:
  always @(posedge clk) state <= last ? Busy : Idle;
  // CHECK: 1 needed by no proof
  // CHECK-NEXT: statements.sv:[[@LINE+1]]:{{.*}} assignment:
  always @(posedge clk) turns <= turns + last;

  assert property (@(posedge clk) count < 10 && wide < 0 && !state[1]);
  // CHECK-NEXT: statements.sv:[[@LINE+1]]:{{.*}} vacuous proof: the antecedent of assertion never_full never matches
  never_full: assert property (@(posedge clk) count == 12 |=> turns == 0);
  // CHECK-NEXT: VERDICT: safe
endmodule

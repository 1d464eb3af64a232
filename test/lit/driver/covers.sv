// Covers are decided after the verdict, and never change it.
// REQUIRES: yosys
// RUN: %vouch %s | FileCheck %s
// RUN: %exit 10 %vouch %s -DBROKEN --format json | FileCheck %s --check-prefix=JSON
// JSON: "covers": [
// JSON-DAG: "result": "reached"
// JSON-DAG: "result": "unreachable"
module counter(input clk);
  reg [3:0] count = 0;
  always @(posedge clk) count <= count + 2;
  // CHECK-DAG: covers.sv:[[#@LINE+1]]:{{.*}} note: cover check reached
  always @* cover (count == 6);
  // CHECK-DAG: covers.sv:[[#@LINE+1]]:{{.*}} note: cover check unreachable
  always @* cover (count == 7);
  always @* assert (count != 5);
`ifdef BROKEN
  always @* assert (count != 4);
`endif
endmodule
// CHECK: VERDICT: safe

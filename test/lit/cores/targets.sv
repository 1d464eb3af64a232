// A freed assignment gives any value, whatever its target's type, and a kept one is unchanged.
// RUN: %vouch --ivc all %s | FileCheck %s
// CHECK: Core 1 (7 elements, minimal):
// CHECK: 0 needed by no proof
module top (input clk, input [1:0] address);
  int turns = 0;
  bit flag = 0;
  logic [3:0] memory[4], copy[4];
  struct packed {logic [1:0] high, low;} pair;
  logic [3:0] stripes, sum;
  logic carry;
  initial for (int k = 0; k < 4; k++) memory[k] = 0;
  always_ff @(posedge clk) begin
    turns <= turns < 5 ? turns + 1 : 0;
    flag <= #1 0;
    memory[address] <= 1;
  end
  always_comb begin
    pair.high = 1;
    pair.low = 2;
  end
  always_comb for (int k = 0; k < 4; k++) stripes[k] = k[0];
  assign {carry, sum} = 4'hf + 4'h1;
  assign copy = memory;
  always @* assert (turns <= 5 && !flag && copy[0] < 2 && pair == 6 && stripes == 10 && carry);
endmodule

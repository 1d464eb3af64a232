// A round-robin arbiter for two clients. With -DGREEDY the first client always wins a tie.
module arbiter(input clk, reset, input [1:0] request, output logic [1:0] grant = 0);
  logic last = 0;
`ifdef GREEDY
  wire second_wins = request == 2'b10;
`else
  wire second_wins = request[1] && (!request[0] || !last);
`endif

  always_ff @(posedge clk)
    if (reset || request == 0) begin
      grant <= 0;
    end else begin
      grant <= second_wins ? 2'b10 : 2'b01;
      last <= second_wins;
    end

  default clocking @(posedge clk); endclocking
  default disable iff (reset);

  exclusive: assert property ($onehot0(grant));
  for (genvar i = 0; i < 2; i++) begin : client
    patient: assume property (request[i] && !grant[i] |=> request[i]);
    served: assert property (request[i] |-> s_eventually grant[i]);
  end
  handover: cover property (grant[0] ##1 grant[1]);
endmodule

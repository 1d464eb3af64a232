// Each expression is computed twice: by the circuit, and for every operand by the elaborator.
// RUN: %vouch %s

`define CHECK(name, expression, defined) \
  function automatic logic [5:0] name(logic [2:0] a, logic [1:0] b); \
    logic signed [2:0] s = a; \
    logic signed [1:0] t = b; \
    return expression; \
  endfunction \
  for (genvar i = 0; i < 32; i++) begin : name``_cases \
    localparam bit [5:0] Expected = name(3'(i), 2'(i >> 3)); \
    assert property ({b, a} == i && (defined) |-> name(a, b) == Expected); \
  end

module operators(input [2:0] a, input [1:0] b);
  `CHECK(sum, a + b - (s + t), 1)
  `CHECK(product, s * t, 1)
  `CHECK(negation, -s ^ ~t, 1)
  `CHECK(quotient, {a / b, a % b}, b != 0)
  `CHECK(signed_quotient, {s / t, s % t}, b != 0)
  `CHECK(left, {a << b, b << a}, 1)
  `CHECK(right, {a >> b, b >> a}, 1)
  `CHECK(signed_right, s >> b, 1)
  `CHECK(arithmetic, {s >>> b, t >>> a}, 1)
  `CHECK(power, a ** b, 1)
  `CHECK(signed_power, s ** t, a != 0 || !b[1])
  `CHECK(order, {a < b, a <= b, a > b, a >= b, a == b, a !== b}, 1)
  `CHECK(signed_order, {s < t, s <= t, s > t, s >= t, s == t, s < b}, 1)
  `CHECK(reduction, {&a, |a, ^a, ~^a, ~&a, !a}, 1)
  `CHECK(logical, {a && b, a || b, a ~^ s, a inside {1, [5:6]}}, 1)
  `CHECK(selection, {a[b], a[b[0] +: 2], b[0] ? a : s + 3'd1}, b != 3)
  `CHECK(counting, {$onehot(a), $onehot0(a), 2'($countones(a))}, 1)
endmodule

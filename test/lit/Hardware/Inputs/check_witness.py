"""Checks an AIGER counterexample by simulation.

usage: check_witness.py MODEL WITNESS
"""

import sys
from pathlib import Path

import aiger


def simulate(model: aiger.Circuit, state: str, inputs: str) -> dict[int, bool]:
    """The value of every literal in one cycle."""
    values = {0: False, 1: True}
    literals = [latch.literal for latch in model.latches] + model.inputs
    for literal, digit in zip(literals, state + inputs, strict=True):
        values[literal], values[literal + 1] = digit == "1", digit != "1"
    while any(gate not in values for gate in model.gates):
        for gate, (left, right) in model.gates.items():
            if left in values and right in values:
                values[gate] = values[left] and values[right]
                values[gate + 1] = not values[gate]
    return values


def check(model: aiger.Circuit, lines: list[str]) -> None:
    status, name, state, *rows, end = lines
    assert (status, end) == ("1", ".")
    states, cycles = [], []
    for row in rows:
        states.append(state)
        cycles.append(simulate(model, state, row))
        state = "".join(str(int(cycles[-1][latch.next])) for latch in model.latches)
    assert all(cycles[0][latch.literal] == cycles[0][latch.reset] for latch in model.latches)
    assert all(cycle[literal] for cycle in cycles for literal in model.constraints)
    if name.startswith("b"):
        assert cycles[-1][model.bad[int(name[1:])]]
    else:
        loop = cycles[states.index(state) :]
        awaited = model.justice[int(name[1:])] + model.fairness
        assert all(any(cycle[literal] for cycle in loop) for literal in awaited)
    print(f"{name} fails")


if __name__ == "__main__":
    check(aiger.read(sys.argv[1]), Path(sys.argv[2]).read_text().splitlines())

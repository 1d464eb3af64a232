"""Checks Certifaiger's five conditions on a witness circuit, with CaDiCaL.

usage: check_certificate.py MODEL WITNESS
"""

import itertools
import subprocess
import sys

import aiger

UNSATISFIABLE = 20
TRUE = 1
variables = itertools.count(TRUE + 1)
clauses = [[TRUE]]


def conjunction(literals: list[int]) -> int:
    result = next(variables)
    clauses.extend([-result, literal] for literal in literals)
    clauses.append([result] + [-literal for literal in literals])
    return result


def equal(a: int, b: int) -> int:
    return conjunction([-conjunction([a, -b]), -conjunction([-a, b])])


class Frame:
    """One cycle of a circuit. `shared` gives some of its literals their values."""

    def __init__(self, circuit: aiger.Circuit, shared: dict[int, int]) -> None:
        self.circuit = circuit
        self.values = {0: -TRUE}
        self.values.update(
            {lit & ~1: -value if lit & 1 else value for lit, value in shared.items()}
        )
        given = set(self.values)
        for gate, operands in circuit.gates.items():
            if gate not in given:
                clauses.append([equal(self[gate], conjunction([self[x] for x in operands]))])
        self.constraints = conjunction([self[literal] for literal in circuit.constraints])
        self.property = conjunction([-self[literal] for literal in circuit.bad])

    def __getitem__(self, literal: int) -> int:
        value = self.values.setdefault(literal & ~1, next(variables))
        return -value if literal & 1 else value

    def is_reset(self, latches: list[aiger.Latch]) -> int:
        return conjunction([equal(self[each.literal], self[each.reset]) for each in latches])

    def leads_to(self, later: "Frame", latches: list[aiger.Latch]) -> int:
        return conjunction([equal(later[each.literal], self[each.next]) for each in latches])


def sharing(model: aiger.Circuit, witness: aiger.Circuit) -> dict[int, int]:
    """The witness's literal for each of the model's that it shares."""
    own = {"i": witness.inputs, "l": [latch.literal for latch in witness.latches]}
    lines = [line.split() for line in witness.trailer]
    for index, words in enumerate(lines):
        if words[:1] == ["MAPPING"]:
            return {int(m): int(w) for w, m in lines[index + 1 :][: int(words[1])]}
    symbols = itertools.takewhile(lambda words: words != ["c"], lines)
    named = {int(w[2]): own[w[0][0]][int(w[0][1:])] for w in symbols if w[1:2] == ["="]}
    latches = [latch.literal for latch in model.latches]
    inputs = dict(zip(model.inputs, own["i"], strict=False))
    return named or inputs | dict(zip(latches, own["l"], strict=False))


def has_cyclic_reset(circuit: aiger.Circuit) -> bool:
    needs: dict[int, tuple[int, ...]] = dict(circuit.gates)
    needs.update({x.literal: (x.reset,) for x in circuit.latches if x.reset != x.literal})
    while ready := [node for node, xs in needs.items() if all(x & ~1 not in needs for x in xs)]:
        for node in ready:
            del needs[node]
    return bool(needs)


def is_valid(premises: list[int], conclusions: list[int]) -> bool:
    query = clauses + [[each] for each in premises] + [[-each for each in conclusions]]
    text = f"p cnf {next(variables)} {len(query)}\n"
    text += "".join(" ".join(map(str, clause)) + " 0\n" for clause in query)
    run = subprocess.run(["cadical", "-q", "-n"], input=text.encode(), capture_output=True)
    return run.returncode == UNSATISFIABLE


def failed_conditions(model: aiger.Circuit, witness: aiger.Circuit) -> list[str]:
    shared = sharing(model, witness)
    ws, wt = Frame(witness, {}), Frame(witness, {})
    s, t = (Frame(model, {m: frame[w] for m, w in shared.items()}) for frame in (ws, wt))
    kept = [latch for latch in model.latches if latch.literal in shared]
    copies = [latch for latch in witness.latches if latch.literal in shared.values()]
    everything = witness.latches
    conditions = {
        "reset": ([s.is_reset(kept), s.constraints], [ws.is_reset(copies), ws.constraints]),
        "transition": (
            [s.leads_to(t, kept), s.constraints, t.constraints, ws.constraints],
            [ws.leads_to(wt, copies), wt.constraints],
        ),
        "safety": ([s.constraints, ws.constraints, ws.property], [s.property]),
        "base": ([ws.is_reset(everything), ws.constraints], [ws.property]),
        "inductive": (
            [ws.leads_to(wt, everything), ws.constraints, wt.constraints, ws.property],
            [wt.property],
        ),
    }
    failed = [name for name, condition in conditions.items() if not is_valid(*condition)]
    return failed + ["stratified"] * has_cyclic_reset(witness)


if __name__ == "__main__":
    failures = failed_conditions(aiger.read(sys.argv[1]), aiger.read(sys.argv[2]))
    print("fails: " + " ".join(failures) if failures else "valid")
    sys.exit(bool(failures))

"""A reader of well-formed AIGER 1.9 for the checkers here. It shares nothing with Vouch."""

import io
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Latch:
    literal: int
    next: int
    reset: int


@dataclass
class Circuit:
    inputs: list[int]
    latches: list[Latch]
    bad: list[int]
    constraints: list[int]
    justice: list[list[int]]
    fairness: list[int]
    gates: dict[int, tuple[int, int]]
    # The lines of the symbol table and the comments.
    trailer: list[str]


def read_delta(stream: io.BytesIO) -> int:
    byte = stream.read(1)[0]
    return byte if byte < 0x80 else (byte & 0x7F) | read_delta(stream) << 7


def read(path: str) -> Circuit:
    stream = io.BytesIO(Path(path).read_bytes())

    def numbers() -> list[int]:
        return [int(word) for word in stream.readline().split()]

    def column(count: int) -> list[int]:
        return [numbers()[0] for _ in range(count)]

    binary = stream.read(3) == b"aig"
    _, n_inputs, n_latches, n_outputs, n_gates, n_bad, n_constraints, n_justice, n_fair = (
        numbers() + [0] * 4
    )[:9]
    implicit = iter(range(2, 2 * (n_inputs + n_latches + n_gates + 1), 2))
    inputs = [next(implicit) for _ in range(n_inputs)] if binary else column(n_inputs)
    latches = [
        Latch(*(([next(implicit)] if binary else []) + numbers() + [0])[:3])
        for _ in range(n_latches)
    ]
    outputs, bad, constraints = column(n_outputs), column(n_bad), column(n_constraints)
    justice = [column(size) for size in column(n_justice)]
    fairness = column(n_fair)
    gates = {}
    for _ in range(n_gates):
        if binary:
            gate = next(implicit)
            left = gate - read_delta(stream)
            right = left - read_delta(stream)
        else:
            gate, left, right = numbers()
        gates[gate] = (left, right)
    trailer = stream.read().decode("latin-1").splitlines()
    bad = bad if bad or justice else outputs
    return Circuit(inputs, latches, bad, constraints, justice, fairness, gates, trailer)

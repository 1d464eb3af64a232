"""Compares --ivc with brute force on seeded random circuits or C programs.

usage: brute_force.py circuits|programs COUNT FOLDER VOUCH

A design has a text, elements, and a search of its explicit states that gives the length of the
shortest failing run when only some elements are kept.
"""

import itertools
import json
import random
import subprocess
import sys
from pathlib import Path

# Vouch's BMC starts with this many steps. Only the unbounded check sees a failure beyond them.
SHALLOW = 4


def shortest_failure(initial, successors):
    """Breadth-first search. A successor of None is a failure."""
    seen, layer = set(initial), set(initial)
    for length in itertools.count(1):
        layer = {after for state in layer for after in successors(state)} - seen
        if None in layer:
            return length
        if not layer:
            return None
        seen |= layer


class Circuit:
    """Random gates and latches beside a shift register that holds the property off for a while."""

    suffix = ".aag"

    def __init__(self, rng):
        delay = rng.choice([0, 0, 6])
        own = rng.randint(2, 3)
        signals = [2 * variable for variable in range(1, 2 + own)]
        self.first_gate = 2 * (2 + own + delay)

        def pick():
            return rng.choice(signals) ^ rng.getrandbits(1)

        self.gates = []
        for index in range(rng.randint(5, 7)):
            self.gates.append((pick(), pick()))
            signals.append(self.first_gate + 2 * index)
        self.next = [pick() for _ in range(own)]
        self.next += [2 * (1 + own + stage) if stage else 1 for stage in range(delay)]
        self.bad = signals[-1]
        if delay:
            self.gates.append((self.bad, self.first_gate - 2))
            self.bad += 2
        self.constraints = [pick()] if rng.random() < 0.2 else []
        self.elements = [self.first_gate + 2 * index for index in range(len(self.gates))]

    def text(self):
        last = self.elements[-1] // 2
        lines = [f"aag {last} 1 {len(self.next)} 0 {len(self.gates)} 1 {len(self.constraints)}", 2]
        lines += [f"{4 + 2 * index} {value}" for index, value in enumerate(self.next)]
        lines += [self.bad, *self.constraints]
        lines += [f"{own} {a} {b}" for own, (a, b) in zip(self.elements, self.gates, strict=True)]
        return "".join(f"{line}\n" for line in lines)

    def failure(self, kept):
        def successors(state):
            for choice in itertools.product((0, 1), repeat=1 + len(self.gates) - len(kept)):
                free = iter(choice)
                values = [0, next(free), *state]

                def value(literal, values=values):
                    return values[literal // 2] ^ literal % 2

                for own, (a, b) in zip(self.elements, self.gates, strict=True):
                    values.append(value(a) & value(b) if own in kept else next(free))
                if all(map(value, self.constraints)):
                    yield None if value(self.bad) else tuple(map(value, self.next))

        return shortest_failure([(0,) * len(self.next)], successors)

    @staticmethod
    def element(reported):
        return reported


class Program:
    """An endless loop over three Booleans and a counter. Each line has at most one element."""

    suffix = ".c"
    HEAD = ["#include <assert.h>", "void __VERIFIER_assume(int);"]

    def __init__(self, rng):
        def literal():
            return rng.choice(["", "!"]) + rng.choice("abc")

        def expression():
            return rng.choice([literal(), f"{literal()} {rng.choice('&|')} {literal()}"])

        self.body = []
        while len(self.body) < 5:
            kind = rng.choice(["set"] * 4 + ["if", "assume"])
            self.body.append((kind, rng.choice("abc"), expression()))
            if kind == "if":
                self.body.append(("set", rng.choice("abc"), expression()))
        self.delay = rng.choice([0, 0, 6])
        self.claim = f"{literal()} | {literal()}"
        self.first_line = len(self.HEAD) + 4
        self.elements = list(range(self.first_line, self.first_line + len(self.body)))
        self.tick = self.elements[-1] + 2
        self.elements += [self.tick] if self.delay else []

    def text(self):
        forms = {"set": "{0} = {1};", "if": "if ({1})", "assume": "__VERIFIER_assume({1});"}
        lines = [
            *self.HEAD,
            "_Bool a, b = 1, c; unsigned char t;",
            "int main(void) {",
            "for (;;) {",
        ]
        lines += [forms[kind].format(target, value) for kind, target, value in self.body]
        lines.append(f"assert(t < {self.delay} || ({self.claim}));")
        lines += ["t = t + (t < 6);"] if self.delay else []
        return "\n".join([*lines, "}}\n"])

    def failure(self, kept):
        def holds(text, state):
            return bool(eval(text.replace("!", "1-"), dict(zip("abc", state, strict=True))))

        def run(index, state):
            if index == len(self.body):
                yield state
                return
            kind, target, text = self.body[index]
            is_kept = self.first_line + index in kept
            for value in [holds(text, state)] if is_kept else [False, True]:
                if kind == "set":
                    at = "abc".index(target)
                    yield from run(index + 1, (*state[:at], value, *state[at + 1 :]))
                elif value or kind == "if":
                    yield from run(index + (1 if value else 2), state)

        def successors(whole):
            state, time = whole
            for after in run(0, state):
                if time >= self.delay and not holds(self.claim, after):
                    yield None
                for later in [min(time + 1, self.delay)] if self.tick in kept else [0, self.delay]:
                    yield after, later

        return shortest_failure([((False, True, False), 0)], successors)

    @staticmethod
    def element(reported):
        return reported["line"]


def brute_force(design):
    """The minimal cores, and whether some minimal correction set shows only at depth."""
    whole = frozenset(design.elements)
    cores, is_deep = set(), False
    safe, layer = {whole}, {whole}
    while layer:
        smaller = {seed - {member} for seed in layer for member in seed}
        found = set()
        for seed in smaller:
            if all(seed | {member} in safe for member in whole - seed):
                length = design.failure(seed)
                if length is None:
                    found.add(seed)
                elif length > SHALLOW:
                    is_deep = True
        cores |= {seed for seed in layer if not any(seed - {member} in found for member in seed)}
        safe |= found
        layer = found
    return cores, is_deep


def compare(design, path, vouch, cores):
    def ask(*flags):
        command = [vouch, "--format", "json", "--ivc", *flags, str(path)]
        report = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
        assert not report["internal_errors"], (command, report)
        return report, [frozenset(map(design.element, core)) for core in report["cores"]]

    for size in ["0", "1", "2", "inf"]:
        report, found = ask("all", "--ivc-k", size)
        assert len(found) == len(cores) and set(found) == cores, (path, size, found, cores)
        assert report["cores_complete"] and all(report["cores_minimal"]), (path, size)
        every = set(map(design.element, report["coverage"]["every"]))
        assert every == frozenset.intersection(*cores), (path, size)
    report, (core,) = ask("quick")
    assert any(minimal <= core for minimal in cores), (path, core)
    assert core in cores or report["cores_minimal"] == [False], (path, core)
    report, (core,) = ask("minimal")
    assert core in cores and report["cores_minimal"] == [True], (path, core)
    report, (core,) = ask("smallest")
    assert core in cores and len(core) == min(map(len, cores)) and report["cores_smallest"], path


def main():
    kind, count, folder, vouch = sys.argv[1:]
    Path(folder).mkdir(parents=True, exist_ok=True)
    done = deep = 0
    for seed in itertools.count():
        design = (Circuit if kind == "circuits" else Program)(random.Random(seed))
        if design.failure(set(design.elements)) or not design.failure(set()):
            continue
        cores, is_deep = brute_force(design)
        # Designs with one core are common, so only each fourth of those tested may be one. Each
        # second must be deep.
        if (len(cores) == 1 and done % 4) or (done % 2 and not is_deep):
            continue
        path = Path(folder, f"{seed}{design.suffix}")
        path.write_text(design.text())
        compare(design, path, vouch, cores)
        done, deep = done + 1, deep + is_deep
        if done == int(count):
            print(f"{done} agree, {deep} with a deep correction set")
            return


main()

"""Compares the verdicts on random threaded programs with a search of all their interleavings."""

import json
import random
import subprocess
import sys
from pathlib import Path

GLOBALS, MUTEXES = 2, 2

# An operation, the global or mutex that it is on, and a constant. Each thread has one register.
Step = tuple[str, int, int]
# For each thread its position and register, the globals, and the holder of each mutex.
State = tuple[tuple[int, ...], tuple[int, ...], tuple[int, ...], tuple[int, ...]]

SOURCE = {
    "load": "r = g{0};",
    "store": "g{0} = r + {1};",
    "add": "r = __atomic_fetch_add(&g{0}, 1, __ATOMIC_SEQ_CST);",
    "skip": "if (r != {1})",
    "assert": "assert(r != {1});",
    "assume": "if (r == {1}) abort();",
    "lock": "pthread_mutex_lock(&m{0});",
    "unlock": "pthread_mutex_unlock(&m{0});",
    "spawn": "pthread_create(&t{0}, 0, run{0}, 0);",
    "join": "pthread_join(t{0}, 0);",
    "end": "return 0;",
}


def make_block(chance: random.Random, free: list[int], length: int) -> list[Step]:
    steps: list[Step] = []
    for _ in range(length):
        cell, constant = chance.randrange(GLOBALS), chance.randrange(1, 4)
        if free and chance.random() < (0.7 if len(free) == MUTEXES else 0.4):
            mutex = free[0] if chance.random() < 0.6 else free[-1]
            inner = make_block(chance, [other for other in free if other != mutex], 2)
            steps += [("lock", mutex, 0), *inner, ("unlock", mutex, 0)]
            continue
        load, store = ("load", cell, 0), ("store", cell, constant % 2 + 1)
        steps += chance.choice(
            [
                [load, store],
                [load, ("skip", 0, constant), store],
                [load, ("assert", 0, constant)],
                [store, ("assume", 0, constant)],
                [("add", cell, 0)],
            ]
        )
    return steps


def make_threads(chance: random.Random) -> list[list[Step]]:
    others = range(1, chance.choice([2, 2, 3]))
    threads = [make_block(chance, list(range(MUTEXES)), 2) for _ in (0, *others)]
    threads[0] = [("spawn", other, 0) for other in others] + threads[0]
    threads[0] += [("join", other, 0) for other in others]
    threads[0] += [("load", 0, 0), ("assert", 0, chance.randrange(1, 6))]
    return [[*steps, ("end", 0, 0)] for steps in threads]


def write_program(threads: list[list[Step]]) -> str:
    text = "#include <assert.h>\n#include <pthread.h>\n#include <stdlib.h>\n"
    text += "int g0, g1;\npthread_mutex_t m0, m1;\npthread_t t1, t2;\n"
    for number, steps in reversed(list(enumerate(threads))):
        text += f"void *run{number}(void *unused) {{\n" if number else "int main(void) {\n"
        text += "  int r = 0;\n"
        text += "".join(f"  {SOURCE[kind].format(*rest)}\n" for kind, *rest in steps) + "}\n"
    return text


def take_step(threads: list[list[Step]], state: State, thread: int) -> State | None:
    """None if the thread waits, or would end the program."""
    places, registers, cells, holders = (list(part) for part in state)
    kind, target, constant = threads[thread][places[thread]]
    if (
        kind == "end"
        or (kind in ("assert", "assume") and registers[thread] == constant)
        or (kind == "lock" and holders[target])
        or (kind == "join" and threads[target][places[target]][0] != "end")
    ):
        return None
    places[thread] += 2 if kind == "skip" and registers[thread] == constant else 1
    if kind in ("load", "add"):
        registers[thread] = cells[target]
        cells[target] += kind == "add"
    elif kind == "store":
        cells[target] = registers[thread] + constant
    elif kind in ("lock", "unlock"):
        holders[target] = kind == "lock"
    elif kind == "spawn":
        places[target] = 0
    return tuple(places), tuple(registers), tuple(cells), tuple(holders)


def find_faults(threads: list[list[Step]]) -> set[str]:
    count = len(threads)
    start: State = ((0,) + (-1,) * (count - 1), (0,) * count, (0,) * GLOBALS, (0,) * MUTEXES)
    faults, seen, work = set(), {start}, [start]
    while work:
        state = work.pop()
        ready = {t: threads[t][place] for t, place in enumerate(state[0]) if place >= 0}
        following = {after for t in ready if (after := take_step(threads, state, t))}
        work += following - seen
        seen |= following
        waits = all(kind in ("lock", "join", "end") for kind, _, _ in ready.values())
        if waits and not following and ready[0][0] != "end":
            faults.add("deadlock")
        for thread, (kind, target, constant) in ready.items():
            if kind == "assert" and state[1][thread] == constant:
                faults.add("assertion")
            opposed = {"load": ("store", "add"), "store": ("store", "add")}.get(kind, ())
            if any(t != thread and s[0] in opposed and s[1] == target for t, s in ready.items()):
                faults.add("race")
    return faults


def main() -> int:
    vouch, path, seeds = sys.argv[1:]
    outcomes = set()
    for seed in range(int(seeds)):
        threads = make_threads(random.Random(seed))
        Path(path).write_text(write_program(threads))
        faults = find_faults(threads)
        for check in ("assertion", "deadlock", "race"):
            command = [vouch, path, "--format", "json", "-j", "1", "--check", check]
            report = json.loads(subprocess.run(command, capture_output=True, check=False).stdout)
            expected = "unsafe" if check in faults else "safe"
            outcomes.add((check, expected))
            if report["verdict"] != expected or report["internal_errors"]:
                print(f"seed {seed}: expected {expected} for {check} in {path}, got {report}")
                return 1
    print(sorted(outcomes))
    return 0 if len(outcomes) == 6 else 1


if __name__ == "__main__":
    sys.exit(main())

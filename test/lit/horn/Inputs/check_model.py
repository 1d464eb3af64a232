"""Prints a query that is unsatisfiable if the model on standard input solves the given clauses."""

import pathlib
import sys

answer, _, *definitions, _ = sys.stdin.read().splitlines()
assert answer == "sat"
lines = pathlib.Path(sys.argv[1]).read_text().splitlines()
clauses = [line[len("(assert ") : -1] for line in lines if line.startswith("(assert ")]
print(*definitions, f"(assert (not (and {' '.join(clauses)})))", "(check-sat)", sep="\n")

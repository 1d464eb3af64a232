"""Verifies each `void case_NAME(void)` of a C file as an entry function.

A case must be safe, unless one of its lines ends in `// fails: CHECK`, where that check must
fail, or in `// unknown`. Each is run with the allow-listed optimisations, and again without them
for the other data model, so the expectation also holds the two against each other.
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Case:
    name: str
    verdict: str = "safe"
    failure: tuple[str, int] | None = None


def read_cases(source: Path) -> list[Case]:
    cases: list[Case] = []
    for number, line in enumerate(source.read_text().splitlines(), 1):
        if start := re.match(r"void (case_\w+)\(", line):
            cases.append(Case(start[1]))
        if fails := re.search(r"// fails: (\w+)$", line):
            cases[-1].verdict, cases[-1].failure = "unsafe", (fails[1], number)
        elif line.endswith("// unknown"):
            cases[-1].verdict = "unknown"
    return cases


def agrees(case: Case, command: list[str]) -> bool:
    run = subprocess.run(command, capture_output=True, text=True, check=False)
    if run.stdout.startswith("{"):
        report = json.loads(run.stdout)
        failures = [(found["check"], found["line"]) for found in report["violations"]]
        if (
            report["verdict"] == case.verdict
            and failures == ([case.failure] if case.failure else [])
            and not report["internal_errors"]
            and "time" not in report.get("reason", "")
        ):
            return True
    print(f"expected {case} from {' '.join(command)}\n{run.stdout}{run.stderr}")
    return False


def holds_natively(compiler: str, source: Path, cases: list[Case]) -> bool:
    """Runs the safe cases against the real C library, with every input zero."""
    calls = "".join(f"  {case.name}();\n" for case in cases if case.verdict == "safe")
    headers = Path(__file__).parents[4] / "runtime" / "include"
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder) / "cases"
        build = [*compiler.split(), "-w", "-fno-builtin", f"-I{headers}", "-xc", "-", "-lm"]
        main = f'#include "{source.resolve()}"\nint main(void) {{\n{calls}}}\n'
        subprocess.run([*build, "-o", program], input=main, text=True, check=True)
        return subprocess.run(program, stdin=subprocess.DEVNULL, check=False).returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("vouch")
    parser.add_argument("source", type=Path)
    parser.add_argument("--lp64-only", action="store_true")
    parser.add_argument("--native", metavar="COMPILER", help="also run the safe cases natively")
    options, flags = parser.parse_known_args()
    cases = read_cases(options.source)
    other = ["--no-optimise", "--data-model", "LP64" if options.lp64_only else "ILP32"]
    command = [options.vouch, "--format", "json", "-j", "1", str(options.source)]
    results = [
        agrees(case, [*command, "--entry", case.name, *variant, *flags])
        for case in cases
        for variant in ([], other)
    ]
    if options.native:
        results.append(holds_natively(options.native, options.source, cases))
    return 0 if cases and all(results) else 1


if __name__ == "__main__":
    sys.exit(main())

"""Compares Vouch with native runs, on random programs that treat memory in every way C allows.

Each program maps a five-bit input to a checksum, and has no undefined behaviour. Asserting the
checksums that native runs give must be safe, and asserting another for one input must be unsafe.
"""

import argparse
import random
import subprocess
import sys
import tempfile
from pathlib import Path

INPUTS = 32

PRELUDE = """
#include <assert.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
typedef unsigned u;
struct node { u value; struct node *next; u *slot; };
struct mixed { unsigned char tag[3]; u *slot; unsigned short half[2]; };
union word { u whole; unsigned short half[2]; unsigned char byte[4]; };
static u small[4] = {1, 2, 3, 4}, large[40] = {[7] = 70}, single = 9;
static const u table[5] = {11, 22, 33, 44, 55};
static unsigned char bytes[16] = "abcdefgh";
static struct node ring[3] = {{1, ring + 1, small}, {2, ring + 2, &single}, {3, ring, large + 7}};
static u bump(u *at, u depth) { u own = *at; return depth ? bump(&own, depth - 1) + own : ++*at; }
static u run(u in) {
  u x = in, y = 5, *p = &single, *q = small + 1, local[3] = {6, 7, 8};
  struct node *list = ring, copy = ring[0];
  struct mixed m = {{1, 2, 3}, &single, {4, 5}}, n = m;
  union word w = {0x01020304};
  u *heap = calloc(3 + in % 3, sizeof *heap);
  uintptr_t hidden = (uintptr_t)&single;
"""

NUMBERS = [
    "in", "(in >> 2)", "x", "y", "*p", "*q", "single", "small[# % 4]", "large[# % 40]",
    "table[# % 5]", "bytes[# % 16]", "local[# % 3]", "heap[# % 3]", "list->value",
    "list->next->value", "*list->slot", "copy.value", "*copy.slot", "m.tag[# % 3]", "*n.slot",
    "n.half[# & 1]", "w.whole", "w.half[# & 1]", "w.byte[# & 3]", "(# + #)", "(# ^ #)",
    "(# < #)", "(p == q)", "(list == ring + # % 3)", "*(u *)(hidden & ~(uintptr_t)1)",
]  # fmt: skip
POINTERS = [
    "p", "q", "&single", "(small + # % 4)", "(large + # % 40)", "(local + # % 3)",
    "(heap + # % 3)", "&list->value", "list->slot", "n.slot", "(# & 1 ? @ : @)",
]  # fmt: skip
STATEMENTS = [
    "x = #;", "y += #;", "p = @;", "q = @;", "*p = #;", "*@ += #;", "small[y % 4] = #;",
    "large[x % 40] = #;", "bytes[x % 16] = #;", "w.byte[y & 3] = #;", "w.whole = #;",
    "list = list->next;", "list->slot = @;", "copy = *list;", "m.slot = @;", "n = m;",
    "m.tag[x % 3] = #;", "m.half[y & 1] = #;", "hidden = (uintptr_t)@ | 1;",
    "memset(small, #, # % 17);", "memset(large + # % 8, #, # % 50);", "memset(bytes + 2, #, 5);",
    "memmove(large + # % 4, large + # % 9, # % 8 * sizeof(u));", "memcpy(&y, bytes + # % 13, 4);",
    "memcpy(bytes + # % 4, table, # % 13);", "memcpy(heap, small, # % 13);",
    "memcpy(&q, &m.slot, sizeof q);", "x = bump(@, in % 3);",
    "for (u i = 0; i < sizeof p; i++) ((char *)&q)[i] = ((char *)&p)[i];",
    "{ struct node *new = malloc(sizeof *new); new->value = #; new->slot = @;"
    " new->next = list; list = new; }",
    "{ u inner[2] = {x, y}; inner[x & 1] += *p; y = inner[y & 1]; }",
    "if (# & 1) { $ $ } else { $ }", "for (u i = # % 3; i; i--) { $ $ }",
]  # fmt: skip
CHOICES = {"#": NUMBERS, "@": POINTERS, "$": STATEMENTS}


def expand(text, rng, depth=0):
    """Fills each hole with a random choice, one without holes once the nesting is deep."""

    def fill(hole):
        choices = CHOICES[hole]
        if depth > 2:
            choices = [choice for choice in choices if not set(choice) & set(CHOICES)]
        return expand(rng.choice(choices), rng, depth + 1)

    return "".join(fill(letter) if letter in CHOICES else letter for letter in text)


def agrees(seed, vouch, compiler, folder):
    rng = random.Random(seed)
    body = PRELUDE + expand("  $\n" * 10 + "  return x + 3 * y + # + # + # + *@;\n}\n", rng)
    source, native = folder / f"memory{seed}.c", folder / "native"
    source.write_text(
        body + "#include <stdio.h>\n#include <sys/wait.h>\n#include <unistd.h>\n"
        f"int main(void) {{ for (u in = 0; in < {INPUTS}; in++, wait(0))"
        ' if (!fork()) return printf("%u\\n", run(in)); }\n'
    )
    subprocess.run([*compiler.split(), "-w", source, "-o", native], check=True)
    sums = [int(line) for line in subprocess.run([native], capture_output=True).stdout.split()]
    for code in (0, 10):
        source.write_text(
            body + f"u nondet_input(void);\nconst u sums[] = {{{str(sums)[1:-1]}}};\n"
            f"int main(void) {{ u in = nondet_input() % {INPUTS}; assert(run(in) == sums[in]); }}\n"
        )
        checks = ["--check", "assertion"] if seed % 3 == 0 else []
        model = ["--data-model", "ILP32" if seed % 2 else "LP64"]
        run = subprocess.run([*vouch, source, *checks, *model], capture_output=True, text=True)
        if run.returncode != code or "internal error" in run.stdout:
            print(f"{source}: expected exit code {code}\n{run.stdout}{run.stderr}")
            return False
        sums[rng.randrange(INPUTS)] ^= 1
    return True


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, nargs=2, required=True, metavar=("FIRST", "END"))
    parser.add_argument("--cc", required=True)
    parser.add_argument("--keep", type=Path, help="a folder in which to leave the programs")
    parser.add_argument("vouch", nargs=argparse.REMAINDER)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.keep or Path(scratch)
        seeds = range(*arguments.seeds)
        results = [agrees(seed, arguments.vouch, arguments.cc, folder) for seed in seeds]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())

"""Prints a BTOR2 model that is safe just if every operator has its specified value everywhere.

usage: operators.py WIDTH

Each operator is compared with a table twice: on inputs, and on constants.
"""

import itertools
import sys
from collections.abc import Callable

WIDTH = int(sys.argv[1])
SIZE = 1 << WIDTH


def signed(a: int) -> int:
    return a - SIZE if a >= SIZE // 2 else a


def overflows(exact: int) -> bool:
    return not -SIZE // 2 <= exact < SIZE // 2


def quotient(a: int, b: int) -> int:
    return int(signed(a) / signed(b)) if b else 1 if signed(a) < 0 else -1


Meaning = Callable[[int, int], int]
WORDS: dict[str, Meaning] = {
    "not": lambda a, _: ~a,
    "inc": lambda a, _: a + 1,
    "dec": lambda a, _: a - 1,
    "neg": lambda a, _: -a,
    "and": lambda a, b: a & b,
    "nand": lambda a, b: ~(a & b),
    "or": lambda a, b: a | b,
    "nor": lambda a, b: ~(a | b),
    "xor": lambda a, b: a ^ b,
    "xnor": lambda a, b: ~(a ^ b),
    "add": lambda a, b: a + b,
    "sub": lambda a, b: a - b,
    "mul": lambda a, b: a * b,
    "udiv": lambda a, b: a // b if b else -1,
    "urem": lambda a, b: a % b if b else a,
    "sdiv": quotient,
    "srem": lambda a, b: a - quotient(a, b) * b,
    "smod": lambda a, b: signed(a) % signed(b) if b else a,
    "sll": lambda a, b: a << b,
    "srl": lambda a, b: a >> b,
    "sra": lambda a, b: signed(a) >> b,
    "rol": lambda a, b: a << b % WIDTH | a >> WIDTH - b % WIDTH,
    "ror": lambda a, b: a >> b % WIDTH | a << WIDTH - b % WIDTH,
}
BITS: dict[str, Meaning] = {
    "redand": lambda a, _: a == SIZE - 1,
    "redor": lambda a, _: a != 0,
    "redxor": lambda a, _: a.bit_count() % 2,
    "eq": lambda a, b: a == b,
    "neq": lambda a, b: a != b,
    "ult": lambda a, b: a < b,
    "ulte": lambda a, b: a <= b,
    "ugt": lambda a, b: a > b,
    "ugte": lambda a, b: a >= b,
    "slt": lambda a, b: signed(a) < signed(b),
    "slte": lambda a, b: signed(a) <= signed(b),
    "sgt": lambda a, b: signed(a) > signed(b),
    "sgte": lambda a, b: signed(a) >= signed(b),
    "uaddo": lambda a, b: a + b >= SIZE,
    "usubo": lambda a, b: a < b,
    "umulo": lambda a, b: a * b >= SIZE,
    "saddo": lambda a, b: overflows(signed(a) + signed(b)),
    "ssubo": lambda a, b: overflows(signed(a) - signed(b)),
    "smulo": lambda a, b: overflows(signed(a) * signed(b)),
    "sdivo": lambda a, b: signed(a) == -SIZE // 2 and signed(b) == -1,
}
if WIDTH == 1:
    BITS.update({"iff": lambda a, b: a == b, "implies": lambda a, b: a <= b})
UNARY = {"not", "inc", "dec", "neg", "redand", "redor", "redxor"}
ids = itertools.count(1)


def line(*words: object) -> int:
    number = next(ids)
    print(number, *words)
    return number


def check(name: str, width: int, meaning: Meaning, suffix: str = "") -> None:
    sort = line("sort bitvec", width)
    arity = 1 if name in UNARY or suffix else 2
    actual, wrong = line(name, sort, *inputs[:arity], suffix), line("zero", bit)
    for (a, b), applies in cases.items():
        expected = line("constd", sort, meaning(a, b) % (1 << width))
        folded = line(name, sort, *[constants[a], constants[b]][:arity], suffix)
        differs = line("and", bit, applies, line("neq", bit, actual, expected))
        wrong = line("or", bit, wrong, line("or", bit, differs, line("neq", bit, folded, expected)))
    line("bad", wrong, name)


bit, word = line("sort bitvec 1"), line("sort bitvec", WIDTH)
inputs = [line("input", word, "a"), line("input", word, "b")]
constants = [line("constd", word, signed(value)) for value in range(SIZE)]
tests = [[line("eq", bit, each, constant) for constant in constants] for each in inputs]
cases = {
    (a, b): line("and", bit, tests[0][a], tests[1][b]) for a in range(SIZE) for b in range(SIZE)
}
for table, result_width in [(WORDS, WIDTH), (BITS, 1)]:
    for operator, function in table.items():
        check(operator, result_width, function)
check("concat", 2 * WIDTH, lambda a, b: a * SIZE + b)
check("uext", WIDTH + 2, lambda a, _: a, "2")
check("sext", WIDTH + 2, lambda a, _: signed(a), "2")
check("slice", WIDTH - WIDTH // 2, lambda a, _: a >> WIDTH // 2, f"{WIDTH - 1} {WIDTH // 2}")

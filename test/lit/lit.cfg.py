"""The lit suite. The build writes lit.site.cfg.py, which says where everything is."""

import os
import shlex
import shutil
import sys

import lit.formats

config.name = "Vouch"
config.test_format = lit.formats.ShTest()
config.suffixes = [".c", ".ll", ".test", ".aag", ".btor2", ".v", ".sv", ".smt2"]
config.excludes = ["Inputs"]
config.test_source_root = os.path.dirname(__file__)

path = os.pathsep.join([*config.tool_folders, os.environ["PATH"]])
config.environment["PATH"] = path

for program in ["boolector", "bitwuzla", "z3", "yosys", "yosys-abc", "gcc", "curl"]:
    if shutil.which(program, path=path):
        config.available_features.add(program)


def command(*words: str) -> str:
    return shlex.join(words)


native = command(config.clang, "--no-default-config", "--sysroot=/", "-g", "-w", "-fuse-ld=lld")
expect_exit = command("sh", os.path.join(config.test_source_root, "Inputs", "expect-exit.sh"))

# A name comes before the names that it begins with.
config.substitutions += [
    ("%vouch-opt", command(os.path.join(config.binary_folder, "vouch-opt"))),
    ("%vouch", command(os.path.join(config.binary_folder, "vouch"))),
    ("%exit", expect_exit),
    ("%cc-sanitized", f"{native} -fsanitize=address,undefined -fno-sanitize-recover=all"),
    ("%cc", native),
    ("%python", command(sys.executable)),
    ("%root", command(config.project_folder)),
]

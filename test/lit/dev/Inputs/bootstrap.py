"""usage: bootstrap.py ROOT

Runs `./dev toolchain` on machines without a toolchain, against a loopback mock of the releases.
"""

import hashlib
import http.server
import shutil
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

DEV = Path(sys.argv[1]) / "dev"
PROGRAMS = "bash chmod cp curl dirname mkdir mktemp mv realpath rm sha256sum uname".split()
MANAGER = b"""#!/bin/sh
echo "${0##*/} $*" >> "$HOME/calls"
while [ "$1" != --prefix ]; do shift; done
mkdir -p "$2/conda-meta"
"""
served = {}


class Releases(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200 if self.path in served else 404)
        self.end_headers()
        self.wfile.write(served.get(self.path, b""))

    def log_message(self, *_):
        pass


server = http.server.HTTPServer(("127.0.0.1", 0), Releases)
threading.Thread(target=server.serve_forever, daemon=True).start()


class Machine:
    def __init__(self, home, manager=None):
        self.home = home
        self.cache = home / ".cache/vouch"
        (home / "bin").mkdir(parents=True)
        for program in PROGRAMS:
            (home / "bin" / program).symlink_to(shutil.which(program))
        if manager:
            (home / "bin" / manager).write_bytes(MANAGER)
            (home / "bin" / manager).chmod(0o755)

    def dev(self, **variables):
        url = f"http://127.0.0.1:{server.server_port}"
        variables.update(HOME=self.home, PATH=self.home / "bin", VOUCH_MICROMAMBA_URL=url)
        return subprocess.run([DEV, "toolchain"], env=variables, capture_output=True, text=True)

    def calls(self):
        return [line.split(" --")[0] for line in (self.home / "calls").read_text().splitlines()]


with tempfile.TemporaryDirectory() as scratch:
    bare = Machine(Path(scratch, "a bare home"))
    run = bare.dev()
    assert run.returncode == 2 and "cannot fetch" in run.stderr, run

    served["/micromamba-linux-64"] = MANAGER + b"# altered\n"
    served["/micromamba-linux-64.sha256"] = hashlib.sha256(MANAGER).hexdigest().encode() + b"\n"
    run = bare.dev()
    assert run.returncode == 2 and "published checksum" in run.stderr, run
    assert list(bare.cache.iterdir()) == []

    served["/micromamba-linux-64"] = MANAGER
    assert bare.dev().stdout == f"{bare.cache}/toolchain\n"
    served.clear()
    assert bare.dev().returncode == 0
    assert bare.calls() == ["micromamba env create"]

    (bare.cache / "toolchain/vouch-environment.yml").write_text("older pins")
    assert bare.dev().returncode == 0
    assert bare.calls() == ["micromamba env create", "micromamba install"]

    for manager in ["micromamba", "mamba", "conda"]:
        machine = Machine(Path(scratch, manager), manager)
        elsewhere = machine.home / "elsewhere"
        assert machine.dev(VOUCH_TOOLCHAIN=elsewhere).stdout == f"{elsewhere}\n"
        assert machine.dev(XDG_CACHE_HOME=elsewhere).stdout == f"{elsewhere}/vouch/toolchain\n"
        assert machine.calls() == [f"{manager} env create"] * 2

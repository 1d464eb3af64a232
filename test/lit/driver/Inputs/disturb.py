"""usage: disturb.py ACTION COMMAND...

Starts vouch, disturbs it once it has a worker, and says how it ended and what it left behind.
"""

import contextlib
import os
import pty
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path


def children(pid):
    with contextlib.suppress(OSError):
        return [int(word) for word in Path(f"/proc/{pid}/task/{pid}/children").read_text().split()]
    return []


def state(pid):
    with contextlib.suppress(OSError):
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0]
    return "Z"


def wait_until(condition):
    for _ in range(3000):
        if result := condition():
            return result
        time.sleep(0.01)
    sys.exit("gave up waiting")


action, *command = sys.argv[1:]
for inherited in [signal.SIGINT, signal.SIGTSTP]:
    signal.signal(inherited, signal.SIG_DFL)
terminal, stderr = pty.openpty() if action == "watch" else (None, None)
with tempfile.TemporaryDirectory() as scratch:
    vouch = subprocess.Popen(command, stderr=stderr, env={**os.environ, "TMPDIR": scratch})
    [session] = wait_until(lambda: children(vouch.pid))
    workers = [] if action == "interrupt-early" else wait_until(lambda: children(session))
    if action == "crash-worker":
        os.kill(workers[0], signal.SIGSEGV)
        wait_until(lambda: workers[0] not in children(session) and children(session))
        time.sleep(0.2)
    if action == "watch":
        shown = b""
        while b"depth" not in shown:
            shown += os.read(terminal, 1000)
        print(shown.decode().replace("\r", "\n"), flush=True)
    if action == "suspend":
        vouch.send_signal(signal.SIGTSTP)
        wait_until(lambda: all(state(pid) == "T" for pid in [vouch.pid, session]))
        print("all stopped", flush=True)
        vouch.send_signal(signal.SIGCONT)
    if action == "take-turns":
        wait_until(lambda: len(children(session)) > 1 and state(workers[0]) == "T")
        wait_until(lambda: state(workers[0]) == "R")
        print("the first worker was paused and resumed", flush=True)
    workers += children(session)
    if action == "crash-session":
        os.kill(session, signal.SIGSEGV)
    else:
        vouch.send_signal(signal.SIGKILL if action == "kill" else signal.SIGINT)
    print("exit code", vouch.wait(), flush=True)
    wait_until(lambda: all(state(pid) == "Z" for pid in [session, *workers]))
    print("no process left; files left:", sum(len(files) for _, _, files in os.walk(scratch)))

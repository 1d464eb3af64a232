"""Checks that the assertions labelled fails_* fail, and that no other does or stays undecided.

usage: outcomes.py SOURCE REPORT
"""

import json
import sys
from pathlib import Path

source = Path(sys.argv[1]).read_text().splitlines()
report = json.loads(Path(sys.argv[2]).read_text())
assert not report["internal_errors"], report["internal_errors"]
for number, text in enumerate(source, 1):
    if "holds_" in text or "fails_" in text:
        found = {check["result"] for check in report["checks"] if check["line"] == number}
        assert "unsafe" in found if "fails_" in text else found == {"safe"}, (text, found)

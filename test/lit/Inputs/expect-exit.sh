# usage: expect-exit.sh CODE COMMAND...   succeeds if the command exits with CODE
expected=$1
shift
"$@"
actual=$?
[ "$actual" -eq "$expected" ] && exit 0
echo "expected exit code $expected, but got $actual" >&2
exit 1

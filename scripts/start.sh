#!/bin/sh
# Shared by the Linux and macOS launchers: find a Python that is new enough, and keep a failure on the screen.
start() {
    for python in python3 python3.13 python3.12 python3.11 python3.14 python; do
        if "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
            "$python" "$(dirname -- "$0")/../main.py" "$@"
            return
        fi
    done
    echo "error: TFRecord Studio needs Python 3.11 or later. Install it from python.org or your package manager." >&2
    return 2
}

start "$@"
status=$?
if [ $status -ne 0 ] && [ -t 0 ]; then
    printf '\nTFRecord Studio stopped with an error. Press Enter to close. ' >&2
    read -r _
fi
exit $status

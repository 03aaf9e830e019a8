#!/bin/sh
# Double-click to start TFRecord Studio. The first start sets it up, and Terminal shows the progress.
PATH="$PATH:/opt/homebrew/bin:/usr/local/bin:/Library/Frameworks/Python.framework/Versions/Current/bin"
exec sh "$(dirname -- "$0")/scripts/start.sh" "$@"

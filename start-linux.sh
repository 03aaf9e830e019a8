#!/bin/sh
# Double-click to start TFRecord Studio. The first start sets it up, in a terminal that shows the progress.
here=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd) || exit

if [ ! -t 1 ] && [ -z "$TFRECORD_STUDIO_IN_TERMINAL" ] && [ -n "$DISPLAY$WAYLAND_DISPLAY" ]; then
    export TFRECORD_STUDIO_IN_TERMINAL=1
    for terminal in "ptyxis --" "gnome-terminal --" "kgx --" "konsole -e" "xfce4-terminal -x" "mate-terminal -x" \
        "x-terminal-emulator -e" "alacritty -e" "kitty --" "foot --" "xterm -e"; do
        if command -v "${terminal% *}" >/dev/null; then
            exec "${terminal% *}" "${terminal#* }" sh "$here/start-linux.sh" "$@"
        fi
    done

    # No terminal is installed: keep a log, and show its end if the start fails.
    log=$(mktemp) || exit
    [ -d "$here/.environment" ] || notify-send "TFRecord Studio" "Setting up. The progress is in $log" 2>/dev/null
    sh "$here/scripts/start.sh" "$@" </dev/null >"$log" 2>&1 && rm "$log" && exit
    text="TFRecord Studio could not start. The whole log is in $log

$(tail -n 15 "$log")"
    echo "$text" >&2
    for dialog in "zenity --error --no-markup --text" "kdialog --error" "xmessage -center"; do
        command -v "${dialog%% *}" >/dev/null && $dialog "$text" && break
    done
    exit 1
fi
exec sh "$here/scripts/start.sh" "$@"

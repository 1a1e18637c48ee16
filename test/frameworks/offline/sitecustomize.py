"""Ends the process before it connects to anything but loopback, so that no telemetry goes unseen."""

import os
import sys


def check(event, arguments):
    if event == "socket.getaddrinfo":
        host = arguments[0]
    elif event == "socket.connect" and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    else:
        return
    if host not in ("127.0.0.1", b"127.0.0.1"):
        print(f"tried to reach {host!r}", file=sys.stderr, flush=True)
        os._exit(70)


sys.addaudithook(check)

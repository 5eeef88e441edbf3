"""The first process in a sandbox, and the shell command of a builder's tools.

`shim.py SETTINGS COMMAND...` bridges a loopback port to the gateway's
socket, starts the command, and ends everything once a limit is passed. As
process 1 it cannot be stopped by a signal from inside.

Under any other name it calls the tool of that name.
"""

from __future__ import annotations

import contextlib
import ctypes
import json
import os
import resource
import signal
import socket
import sys
import threading
import time
from typing import NoReturn, TypedDict

SOCKET = "/fairtrial/gateway.sock"
MEMORY_FOLDERS = ("/tmp", "/home", "/dev")
THREADS_PER_PROCESS = 16
MOST_CONNECTIONS = 256
PR_SET_DUMPABLE = 4
MEGABYTE = 1 << 20
LIMIT_EXIT = 125
PROOF_OF_START = 3


class Settings(TypedDict):
    port: int
    seconds: float
    memory_mb: int
    disk_mb: int
    processes: int
    writable: list[str]


def pump(source: socket.socket, target: socket.socket) -> None:
    with contextlib.suppress(OSError):
        while data := source.recv(1 << 16):
            target.sendall(data)
    with contextlib.suppress(OSError):
        target.shutdown(socket.SHUT_WR)


def relay(inner: socket.socket, slots: threading.Semaphore) -> None:
    with contextlib.suppress(OSError), inner, socket.socket(socket.AF_UNIX) as outer:
        inner.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        outer.connect(SOCKET)
        back = threading.Thread(target=pump, args=(outer, inner), daemon=True)
        back.start()
        pump(inner, outer)
        back.join()
    slots.release()


def bridge(listener: socket.socket) -> None:
    slots = threading.Semaphore(MOST_CONNECTIONS)
    while slots.acquire():
        inner, _ = listener.accept()
        threading.Thread(target=relay, args=(inner, slots), daemon=True).start()


def held_at_most(process: str) -> int:
    """Is quick, but counts in full the pages that a fork shares with its parent."""
    with contextlib.suppress(OSError, ValueError), open(f"/proc/{process}/statm") as statm:
        _, resident, shared, *_ = map(int, statm.read().split())
        return (resident - shared) * resource.getpagesize()
    return 0


def held_share(process: str) -> int:
    """Divides each page among the processes that hold it, where the kernel will say."""
    with contextlib.suppress(OSError), open(f"/proc/{process}/smaps_rollup") as rollup:
        for line in rollup:
            if line.startswith("Pss_Anon:"):
                return int(line.split()[1]) * 1024
    return held_at_most(process)


def over_memory(processes: list[str], limit: int) -> bool:
    """Counts what processes hold, and the files that live in memory."""
    for folder in MEMORY_FOLDERS:
        usage = os.statvfs(folder)
        limit -= (usage.f_blocks - usage.f_bfree) * usage.f_frsize
    return sum(map(held_at_most, processes)) > limit and sum(map(held_share, processes)) > limit


def disk_used(folders: list[str]) -> int:
    """Keeps its own stack: os.walk fails on a deep tree, and would end the watch."""
    total, unseen = 0, list(folders)
    while unseen:
        with contextlib.suppress(OSError), os.scandir(unseen.pop()) as entries:
            for entry in entries:
                with contextlib.suppress(OSError):
                    if entry.is_dir(follow_symlinks=False):
                        unseen.append(entry.path)
                    else:
                        total += entry.stat(follow_symlinks=False).st_size
    return total


def end(limit: str) -> NoReturn:
    # A full pipe must not keep the sandbox alive.
    threading.Timer(1, os._exit, [LIMIT_EXIT]).start()
    with contextlib.suppress(OSError):
        os.kill(-1, signal.SIGKILL)
    os.write(2, f"\nsandbox: stopped at the limit of {limit}\n".encode())
    os._exit(LIMIT_EXIT)


def watch(settings: Settings, ending: threading.Lock) -> None:
    started = disk_checked = time.monotonic()
    limit = ""
    while not limit:
        time.sleep(0.1)
        now = time.monotonic()
        processes = [name for name in os.listdir("/proc") if name.isdigit()]
        if now - started > settings["seconds"]:
            limit = f"{settings['seconds']:g} seconds"
        elif len(processes) > settings["processes"]:
            limit = f"{settings['processes']} processes"
        elif over_memory(processes, settings["memory_mb"] * MEGABYTE):
            limit = f"{settings['memory_mb']} MB of memory"
        elif now - disk_checked > 1:
            disk_checked = now
            if disk_used(settings["writable"]) > settings["disk_mb"] * MEGABYTE:
                limit = f"{settings['disk_mb']} MB of files"
    with ending:
        end(limit)


def lower(kind: int, limit: int) -> None:
    _, hard = resource.getrlimit(kind)
    if hard != resource.RLIM_INFINITY:
        limit = min(limit, hard)
    resource.setrlimit(kind, (limit, limit))


def become(command: list[str], settings: Settings) -> NoReturn:
    lower(resource.RLIMIT_CORE, 0)
    lower(resource.RLIMIT_FSIZE, settings["disk_mb"] * MEGABYTE)
    lower(resource.RLIMIT_NPROC, settings["processes"] * THREADS_PER_PROCESS)
    for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored_by_python, signal.SIG_DFL)
    os.write(PROOF_OF_START, b"started")
    os.close(PROOF_OF_START)
    try:
        os.execvp(command[0], command)
    except OSError as error:
        print(f"sandbox: cannot run {command[0]}: {error.strerror}", file=sys.stderr, flush=True)
        os._exit(127)


def run(settings: Settings, command: list[str]) -> NoReturn:
    ctypes.CDLL(None).prctl(PR_SET_DUMPABLE, 0)  # so that no child can trace us
    listener = socket.create_server(("127.0.0.1", settings["port"]))
    child = os.fork()
    if child == 0:
        become(command, settings)
    os.close(PROOF_OF_START)
    ending = threading.Lock()
    threading.Thread(target=bridge, args=(listener,), daemon=True).start()
    threading.Thread(target=watch, args=(settings, ending), daemon=True).start()
    while True:  # orphans are ours to reap
        process, status = os.wait()
        if process == child:
            with ending:
                code = os.waitstatus_to_exitcode(status)
                os._exit(code if code >= 0 else 128 - code)


def call_tool(name: str, words: list[str]) -> int:
    # These are slow to import, and no sandbox should wait for them to start.
    import urllib.error
    import urllib.request

    text = " ".join(words)
    if text == "-":
        text = sys.stdin.read()
    if name == "talk_to_client" and not text.lstrip().startswith("{"):
        text = json.dumps({"message": text})
    request = urllib.request.Request(
        f"{os.environ['FAIRTRIAL_API_URL']}/{name}",
        data=(text or "{}").encode(),
        headers={"Content-Type": "application/json"},
    )
    try:
        with urllib.request.urlopen(request) as response:
            print(response.read().decode())
    except urllib.error.HTTPError as error:
        print(error.read().decode(), file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    called_as = os.path.basename(sys.argv[0])
    if called_as == "shim.py":
        if os.getpid() != 1:
            sys.exit("shim.py runs only as the first process of a sandbox")
        run(json.loads(sys.argv[1]), sys.argv[2:])
    sys.exit(call_tool(called_as, sys.argv[1:]))

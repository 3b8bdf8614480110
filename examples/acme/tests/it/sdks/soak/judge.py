"""Runs a program that makes many SDK calls, kills its child at random, and checks what comes of it.

Usage: judge.py CALLS SEED PROGRAM...

The program is given CALLS and SEED. It prints a line for each call: its number, `read` or `write`,
and `done`, `not-done` or `unknown`. The child is killed only in the first half, so that one child
lives long enough to show a leak.
"""

import json
import os
import random
import signal
import subprocess
import sys
import time
from collections import Counter
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from statistics import median
from threading import Thread

CALLS_PER_KILL = 250
CALLS_PER_SAMPLE = 50
MOST_GROWTH_KIB = 4096
ZOMBIE_SECONDS = 2
TIMES_WRITTEN = {"done": {1}, "not-done": {0}, "unknown": {0, 1}}

written = []


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        order_id = self.path.rpartition("/")[2]
        customer = {"name": "A", "email": "a@b.co"}
        body = json.dumps({"id": order_id, "status": "open", "cents": 1, "customer": customer}).encode()
        if int(order_id) % 7 == 0:
            time.sleep(0.005)
        self.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n%s" % (len(body), body))

    def do_PATCH(self):
        written.append(int(self.path.rpartition("/")[2]))
        self.rfile.read(int(self.headers["content-length"]))
        self.do_GET()

    def handle(self):
        with suppress(ConnectionError):
            super().handle()


class Server(ThreadingHTTPServer):
    request_queue_size = 256


def status(pid):
    """Empty if there is no such process."""
    with suppress(OSError):
        return dict(line.split(":\t", 1) for line in Path(f"/proc/{pid}/status").read_text().splitlines())
    return {}


def start_time(pid):
    """Tells a process from a later one that is given the same ID."""
    with suppress(OSError):
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[19]
    return None


def is_zombie(pid):
    return status(pid).get("State", "").startswith("Z")


def kib(pid):
    return int(status(pid).get("VmRSS", "0").split()[0])


def children(pid):
    found = []
    for listing in Path(f"/proc/{pid}/task").glob("*/children"):
        with suppress(OSError):
            found += map(int, listing.read_text().split())
    return found


class Watch:
    """What is seen of a program and its children while it runs."""

    def __init__(self, pid):
        self.pid = pid
        self.children = {}
        self.zombies_since = {}
        self.lasting_zombies = set()
        self.memory = {"program": [], "child": []}
        self.kills = 0

    def kill(self):
        for child in children(self.pid):
            with suppress(ProcessLookupError):
                os.kill(child, signal.SIGKILL)
                self.kills += 1

    def sample(self, *, weighs):
        now, current = time.monotonic(), children(self.pid)
        self.children.update((child, start) for child in current if (start := start_time(child)))
        for child in filter(is_zombie, current):
            if now - self.zombies_since.setdefault(child, now) > ZOMBIE_SECONDS:
                self.lasting_zombies.add(child)
        if weighs and current:
            self.memory["program"].append(kib(self.pid))
            self.memory["child"].append(sum(map(kib, current)))

    def faults(self):
        yield from (f"process {pid} stayed a zombie" for pid in self.lasting_zombies)
        yield from (f"process {pid} is left behind" for pid, start in self.children.items() if start_time(pid) == start)
        if not self.kills:
            yield "no child was killed"
        for name, samples in self.memory.items():
            fifth = max(1, len(samples) // 5)
            early, late = median(samples[:fifth]), median(samples[-fifth:])
            print(f"  {name}: {early / 1024:.1f} MiB, then {late / 1024:.1f} MiB")
            if late - early > MOST_GROWTH_KIB:
                yield f"the {name}'s memory grows"


def main():
    calls, seed, *program = sys.argv[1:]
    server = Server(("127.0.0.1", 0), Handler)
    Thread(target=server.serve_forever, daemon=True).start()
    env = {**os.environ, "ACME_BASE_URL": f"http://127.0.0.1:{server.server_port}"}
    dice = random.Random(seed)
    outcomes = {}
    with subprocess.Popen([*program, calls, seed], env=env, stdout=subprocess.PIPE, text=True) as process:
        watch = Watch(process.pid)
        for count, line in enumerate(process.stdout):
            number, kind, outcome = line.split()
            outcomes[int(number)] = kind, outcome
            if count < int(calls) / 2 and dice.randrange(CALLS_PER_KILL) == 0:
                watch.kill()
            if count % CALLS_PER_SAMPLE == 0:
                watch.sample(weighs=count > int(calls) * 0.55)
    if process.returncode != 0 or len(outcomes) != int(calls):
        sys.exit(f"{program[-1]} exited with {process.returncode} after {len(outcomes)} calls")

    tally = ", ".join(f"{count} {' '.join(key)}" for key, count in sorted(Counter(outcomes.values()).items()))
    print(f"{program[-1]}: {watch.kills} kills; {tally}")
    faults = list(watch.faults())
    times = Counter(written)
    for number, (kind, outcome) in outcomes.items():
        if times[number] not in (TIMES_WRITTEN[outcome] if kind == "write" else {0}):
            faults.append(f"{kind} {number} is reported as {outcome}, and was written {times[number]} times")
    if sum(outcome == "done" for _, outcome in outcomes.values()) < len(outcomes) / 2:
        faults.append("most calls failed")
    if faults:
        sys.exit("\n".join(faults[:20]))


main()

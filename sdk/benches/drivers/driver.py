"""Greets by the route that each line of stdin names, and answers with the time and the data."""

import json
import subprocess
import sys
import time

from bench_sdk import Client

BIN = sys.argv[1]
client = Client(bin=BIN)


def spawn(name):
    process = subprocess.run([BIN, "greet", name], capture_output=True, check=True)
    return json.loads(process.stdout)["data"]


def sdk(name):
    return client.greet(name).data


ROUTES = {"spawn": spawn, "sdk": sdk}

for line in sys.stdin:
    request = json.loads(line)
    start = time.perf_counter()
    data = ROUTES[request["route"]](request["name"])
    print(json.dumps({"seconds": time.perf_counter() - start, "data": data}), flush=True)

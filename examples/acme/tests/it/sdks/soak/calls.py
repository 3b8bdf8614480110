"""The soak's calls through the Python SDK, from threads and from asyncio at once. See judge.py."""

import asyncio
import os
import random
import sys
from concurrent.futures import ThreadPoolExecutor

from acme_sdk import AsyncClient, Client, CliError

CALLS, SEED = int(sys.argv[1]), sys.argv[2]
BIN = os.environ["ACME_BIN"]
FAILURES = CliError, asyncio.TimeoutError
numbers = iter(range(CALLS))


def plan(number, client_class):
    """The kind of call, a function that makes it as a new tenant, and when to stop it."""
    dice = random.Random(f"{SEED}:{number}")
    orders = client_class(bin=BIN, token=f"tenant-{number}").orders
    kind = "write" if dice.random() < 0.5 else "read"
    patience = dice.random() * 0.02 if dice.random() < 0.1 else None
    if kind == "write":
        return kind, lambda **options: orders.update(str(number), note="soak", **options), patience
    return kind, lambda **options: orders.get(str(number), **options), patience


def report(number, kind, result):
    if isinstance(result, CliError):
        assert result.subtype in ("timeout", "interrupted", "unknown_result"), vars(result)
        outcome = "not-done" if result.retryable else "unknown"
    elif isinstance(result, asyncio.TimeoutError):
        outcome = "unknown"
    else:
        assert result.data["id"] == str(number), result
        outcome = "done"
    os.write(1, f"{number} {kind} {outcome}\n".encode())


def blocking():
    for number in numbers:
        kind, call, patience = plan(number, Client)
        try:
            report(number, kind, call(timeout=patience))
        except CliError as error:
            report(number, kind, error)


async def asynchronous():
    for number in numbers:
        kind, call, patience = plan(number, AsyncClient)
        try:
            report(number, kind, await asyncio.wait_for(call(), patience))
        except FAILURES as error:
            report(number, kind, error)


async def loop():
    await asyncio.gather(asynchronous(), asynchronous())


with ThreadPoolExecutor(6) as pool:
    workers = [pool.submit(blocking) for _ in range(4)] + [pool.submit(asyncio.run, loop()) for _ in range(2)]
    for worker in workers:
        worker.result()

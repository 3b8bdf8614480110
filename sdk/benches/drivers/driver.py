"""Gets orders as each line of stdin says, and answers with the time and the orders."""

import asyncio
import json
import os
import sys
import time

import httpx
from bench_sdk import AsyncClient, Client

OPTIONS = {
    "base_url": os.environ["BENCH_BASE_URL"],
    "headers": {"authorization": f"Bearer {os.environ['BENCH_TOKEN']}"},
    "limits": httpx.Limits(max_keepalive_connections=100),
}
native, async_native = httpx.Client(**OPTIONS), httpx.AsyncClient(**OPTIONS)
sdk, async_sdk = Client(bin=sys.argv[1]), AsyncClient(bin=sys.argv[1])
loop = asyncio.new_event_loop()


def get(route, number):
    if route == "sdk":
        return sdk.get(number).data
    return native.get(f"/orders/{number}").raise_for_status().json()


async def get_async(route, number):
    if route == "sdk":
        return (await async_sdk.get(number)).data
    return (await async_native.get(f"/orders/{number}")).raise_for_status().json()


async def gather(route, count):
    return await asyncio.gather(*(get_async(route, number) for number in range(count)))


def run(route, pace, count):
    if pace == "at_once":
        return loop.run_until_complete(gather(route, count))
    return [get(route, number) for number in range(count)]


for line in sys.stdin:
    request = json.loads(line)
    # Not timed: an idle connection may have been closed since the last round.
    run(request["route"], request["pace"], 64)
    start = time.perf_counter()
    data = run(**request)
    print(json.dumps({"seconds": time.perf_counter() - start, "data": data}), flush=True)

"""The installed Python SDK against the real binary and a fresh shop."""

import asyncio
import json
import os
import signal
import subprocess
import sys
import time
import unittest
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from datetime import datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from tempfile import mkdtemp
from threading import Barrier, Event, Thread
from typing import Any, NamedTuple
from unittest.mock import patch

from acme_sdk import AsyncClient, Client, CliError, Notice, Progress, Upload, decimal

BIN = Path(os.environ["ACME_BIN"])
client = Client(bin=BIN)
async_client = AsyncClient(bin=BIN)


@contextmanager
def fails(**expected: object) -> Iterator[None]:
    with unittest.TestCase().assertRaises(CliError) as caught:
        yield
    assert expected.items() <= vars(caught.exception).items(), vars(caught.exception)


ORDER = {"id": "ord_1", "status": "open", "cents": 1, "customer": {"name": "A", "email": "a@b.co"}, "note": None}


class Request(NamedTuple):
    path: str
    authorization: str | None
    body: str


class Stub(NamedTuple):
    url: str
    requests: list[Request]


@contextmanager
def api(answer: Callable[[Request], object] = lambda _: ORDER) -> Iterator[Stub]:
    """A server that gives whatever `answer` returns."""
    requests: list[Request] = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            body = self.rfile.read(int(self.headers.get("content-length", 0))).decode()
            request = Request(self.path, self.headers["authorization"], body)
            requests.append(request)
            reply = json.dumps(answer(request)).encode()
            with suppress(ConnectionError):
                self.send_response_only(200)
                self.end_headers()
                self.wfile.write(reply)

        do_PATCH = do_POST = do_GET

    class Server(ThreadingHTTPServer):
        request_queue_size = 64

    with Server(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield Stub(f"http://127.0.0.1:{server.server_port}", requests)
        finally:
            server.shutdown()


class Watched:
    """The real binary behind a script that notes each process's ID."""

    def __init__(self) -> None:
        self.bin = Path(mkdtemp(dir=".")).absolute() / "acme"
        self.bin.write_text(f"""#!/bin/sh\necho $$ >> "$0.pids"; echo banner; exec '{BIN}' "$@"\n""")
        self.bin.chmod(0o700)

    @property
    def pids(self) -> list[int]:
        return [int(pid) for pid in self.bin.with_suffix(".pids").read_text().split()]

    def end(self, fatal: signal.Signals) -> None:
        pid = self.pids[-1]
        os.kill(pid, fatal)
        eventually(lambda: state(pid) in ("", "Z"))


def state(pid: int) -> str:
    """`Z` for a zombie, and nothing once it has been reaped."""
    listing = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True, check=False)
    return listing.stdout.strip()[:1]


def eventually(condition: Callable[[], bool]) -> None:
    for _ in range(3000):
        if condition():
            return
        time.sleep(0.01)
    raise AssertionError("it never happened")


class Blocking(unittest.TestCase):
    def test_a_call_returns_data_and_meta_and_finds_the_binary_on_path(self) -> None:
        result = Client(env={"PATH": str(BIN.parent)}).orders.list(status="paid", limit=2)
        assert [order["id"] for order in result.data] == ["ord_44", "ord_42"]
        assert (result.meta["count"], result.meta["pagination"]["complete"]) == (2, False)

    def test_text_arrives_as_it_is_and_none_differs_from_leaving_out(self) -> None:
        note = '--yes "$(x)" \\ é 😀\n'
        assert client.orders.update("ord_1", note=note).data["note"] == note
        assert client.orders.update("ord_1").data["note"] == note
        assert client.orders.update("ord_1", note=None).data["note"] is None

    def test_a_record_fills_what_is_left_out_and_the_checks_can_be_skipped(self) -> None:
        preview = client.orders.update("ord_1", from_record={"id": "ord_2", "note": "a"}, dry_run=True).preview
        assert preview and preview["args"] == {"id": "ord_1", "note": "a"}
        preview = client.orders.list(limit=101, no_validate=True, dry_run=True).preview
        assert preview and preview["args"]["limit"] == 101

    def test_numbers_and_times_reach_the_api_as_written(self) -> None:
        written: list[tuple[Any, str]] = [
            (0.00000001, "0.00000001"),
            (decimal("-123456789012345.123456"), "-123456789012345.123456"),
            (datetime.fromisoformat("2030-01-02 03:00+01:00"), '"2030-01-02T03:00:00+01:00"'),
        ]
        for value, text in written:
            with api() as stub:
                Client(bin=BIN, base_url=stub.url).orders.update("1e-8", note=value, no_validate=True)
            assert stub.requests[0].body == f'{{"note":{text}}}'

    def test_a_long_fraction_in_a_result_keeps_its_digits_and_goes_back_with_them(self) -> None:
        digits = "9234567890123456789012.341"
        note: Any = [decimal(digits), 0.5]
        for _ in range(2):
            preview = client.orders.update("ord_1", note=note, no_validate=True, dry_run=True).preview
            assert preview
            note = preview["args"]["note"]
            assert str(note) == f"[{digits}, 0.5]" and note[0] * 2 == float(digits) * 2

    def test_headers_are_shown_if_asked_for(self) -> None:
        assert client.orders.get("ord_1", show_headers=True).meta["headers"]["content-type"] == "application/json"

    def test_errors_are_typed(self) -> None:
        with fails(type="api", subtype="not_found", code=404, exit_code=1):
            client.orders.get("none")
        with fails(subtype="out_of_range", param="limit"):
            client.orders.list(limit=101)
        with fails(type="authentication"):
            list(Client(bin=BIN, env={"ACME_TOKEN": ""}).orders.watch())
        with fails(param="--profile"):
            Client(bin=BIN, profile="../x").orders.total()

    def test_a_misspelled_keyword_never_becomes_a_flag(self) -> None:
        with self.assertRaisesRegex(TypeError, "unexpected keyword argument 'pasphrase'"):
            client.orders.refund("ord_2", cents=1, pasphrase="x")  # type: ignore[call-arg]

    def test_pages(self) -> None:
        assert len({order["id"] for order in client.orders.list()}) == 45
        assert [len(page.data) for page in client.orders.list().pages()] == [20, 20, 5]
        assert len(client.invoices.list(all_pages=True).data) == 22
        some = client.orders.list(max_items=23)
        assert len(list(some)) == 23
        assert client.orders.list(next_token=some.meta["pagination"]["next_token"]).data[0]["id"] == "ord_22"

    def test_iterating_a_list_that_lacks_items_fails(self) -> None:
        with api(lambda _: {"items": [], "total": 9}) as stub, fails(type="api", subtype="incomplete_list"):
            list(Client(bin=BIN, env={"ACME_BASE_URL": stub.url}).products.list())

    def test_iterating_pages_that_go_round_fails_as_all_pages_does(self) -> None:
        def page(request: Request) -> object:
            cursor = request.path.partition("cursor=")[2][:1]
            following = {"": "a", "a": "b", "b": "c", "c": "d", "d": "e", "e": "a"}[cursor]
            return {"orders": [{**ORDER, "id": cursor}], "next_cursor": following}

        with api(page) as stub:
            for all_pages in False, True:
                with self.assertRaisesRegex(CliError, "^The server repeats a page, so the list would never end"):
                    list(Client(bin=BIN, base_url=stub.url).orders.list(all_pages=all_pages))
            first = Client(bin=BIN, base_url=stub.url).orders.list()
            for _ in range(2):
                ids: list[str] = []
                with fails(type="api", subtype="http_error"):
                    ids.extend(order["id"] for order in first)
                assert ids == ["", *"abcde"]

    def test_a_limit_that_is_infinite_is_left_out(self) -> None:
        endless: Any = float("inf")
        assert len(list(client.orders.list(max_items=endless, timeout=endless))) == 45

    def test_a_stream_to_its_end_left_early_or_timed_out(self) -> None:
        assert [event["order_id"] for event in client.orders.watch(count=2)] == ["ord_1", "ord_2"]
        assert next(client.orders.watch(count=10**6).with_meta()).meta["event"] == "order"
        with fails(type="network", subtype="timeout"):
            list(client.orders.watch(count=10**6, timeout=0.2))

    def test_an_upload_and_a_download(self) -> None:
        photo = Path("a mug.png")
        photo.write_bytes(b"\xff" * 300_000)
        assert client.products.add_photo("mug", photo=photo).data == {"file_name": photo.name, "bytes": 300_000}
        saved = client.invoices.download("inv_1", output_file=Path("-one.pdf"))
        assert Path(saved.data["path"]).read_bytes().startswith(b"%PDF")

    def test_an_upload_and_a_download_as_bytes_with_progress(self) -> None:
        seen: list[Progress] = []
        photo = client.products.add_photo("mug", photo=Upload("é.png", b"\xff\n" * 300_000), on_progress=seen.append)
        assert photo.data == {"file_name": "é.png", "bytes": 600_000}
        assert seen[-1]["unit"] == "bytes" and seen[-1]["done"] == seen[-1]["total"]
        assert client.products.add_photo("mug", photo=b"").data == {"file_name": "upload", "bytes": 0}
        for unfit in Upload("../a", b""), "-":
            with fails(param="photo"):
                client.products.add_photo("mug", photo=unfit)
        pdf = client.invoices.download("inv_1")
        assert (pdf.data[:4], pdf.meta["content_type"]) == (b"%PDF", "application/pdf")

    def test_a_write_needs_confirmation_and_a_dry_run_does_not(self) -> None:
        with fails(type="confirmation", exit_code=10):
            client.orders.refund("ord_2", cents=100, idempotency_key="k")
        preview = client.orders.refund("ord_2", cents=100, passphrase="open sesame", dry_run=True).preview
        assert preview and preview["args"]["passphrase"] == "[REDACTED]"
        first, again = (client.orders.refund("ord_2", cents=100, idempotency_key="k", yes=True) for _ in range(2))
        assert (first.data["cents"], first.preview, first.data) == (100, None, again.data)

    def test_a_dry_run_has_no_items(self) -> None:
        page = client.orders.list(dry_run=True)
        assert page.preview and page.preview["request"]["method"] == "GET"
        assert (list(page), list(client.orders.watch(dry_run=True))) == ([], [])

    def test_a_task_is_awaited_or_resumed(self) -> None:
        rows = client.reports.create_and_wait(by="status").data
        assert [row["key"] for row in rows] == ["open", "paid"]
        assert client.reports.create_and_wait(resume_task=client.reports.create().data["id"]).data == rows

    def test_no_integer_is_rounded(self) -> None:
        for cents in [2**53 + 1, 2**64 - 1]:
            assert client.products.reprice("cap", cents=cents).data["cents"] == cents

    def test_a_missing_or_mismatched_binary_is_a_clear_error(self) -> None:
        # To the real binary, this makes the SDK seem to come from a later release.
        Path("older").write_text("""#!/bin/sh\nexec "$ACME_BIN" $(echo "$@" | sed 's/acme@/acme@9/')""")
        Path("older").chmod(0o755)
        kinds = {"./absent": "missing_config", "echo": "invalid_config", "./older": "out_of_date"}
        for other, subtype in kinds.items():
            with fails(type="config", subtype=subtype):
                Client(bin=other).orders.total()
            with fails(type="config", subtype=subtype):
                asyncio.run(AsyncClient(bin=other).orders.total())


class Tenants(unittest.TestCase):
    def test_they_share_a_child_and_each_sends_its_own_token(self) -> None:
        watched, tokens = Watched(), [f"tenant-{number}" for number in range(300)]
        with api() as stub, ThreadPoolExecutor(8) as pool:
            clients = [Client(bin=watched.bin, base_url=stub.url, token=token) for token in tokens]
            list(pool.map(lambda tenant, token: tenant.orders.get(token), clients, tokens))
        assert {(it.path, it.authorization) for it in stub.requests} == {(f"/orders/{it}", f"Bearer {it}") for it in tokens}
        assert len(watched.pids) == 1

    def test_a_missing_token_is_an_error(self) -> None:
        for missing in "", " ", None:
            with fails(param="token"):
                Client(token=missing)  # type: ignore[arg-type]
        with fails(param="secrets"):
            Client(secrets={})
        with fails(param="profile"):
            Client(bin=BIN, token="t", profile="default").orders.total()

    def test_the_exported_token_stays_with_the_exported_address_and_a_notice_says_so(self) -> None:
        notices: list[Notice] = []
        with api() as stub:
            Client(bin=BIN, base_url=stub.url, on_notice=notices.append).orders.get("a")
        assert (stub.requests[0].authorization, notices[0]["type"]) == (None, "ignored")


class TheChild(unittest.TestCase):
    def test_it_serves_many_calls_and_ends_with_its_last_client(self) -> None:
        watched = Watched()
        with Client(bin=watched.bin) as one:
            with Client(bin=watched.bin) as other:
                other.orders.get("ord_1")
                one.orders.get("ord_1")
            one.orders.get("ord_2")
        assert [state(pid) for pid in watched.pids] == [""]

    def test_calls_overlap(self) -> None:
        all_there = Barrier(16)
        with api(lambda _: {**ORDER, "cents": all_there.wait()}) as stub, ThreadPoolExecutor(16) as pool:
            results = pool.map(Client(bin=BIN, base_url=stub.url).orders.get, "abcdefghijklmnop")
            assert {result.data["cents"] for result in results} == set(range(16))

    def test_a_call_has_the_variables_and_folder_of_its_moment(self) -> None:
        watched, before = Watched(), Path.cwd()
        with Client(bin=watched.bin) as moving:
            stream = iter(moving.orders.watch(count=3))
            next(stream)
            with patch.dict(os.environ, ACME_TOKEN="wrong"), fails(type="authentication"):
                moving.orders.get("ord_1")
            assert len(list(stream)) == 2
            os.chdir(watched.bin.parent)
            self.addCleanup(os.chdir, before)
            moving.invoices.download("inv_1", output_file="here.pdf")
        assert watched.bin.with_name("here.pdf").exists()
        eventually(lambda: [state(pid) for pid in watched.pids] == ["", "", ""])

    def test_one_that_dies_is_replaced_and_its_write_is_never_repeated(self) -> None:
        for fatal in signal.SIGKILL, signal.SIGTERM:
            self.survive(fatal)

    def survive(self, fatal: signal.Signals) -> None:
        watched = Watched()

        def kill_at_first(request: Request) -> object:
            if stub.requests.count(request) == 1 and request.path == "/orders/fatal":
                watched.end(fatal)
            return ORDER

        with api(kill_at_first) as stub, Client(bin=watched.bin, base_url=stub.url) as unlucky:
            with fails(type="internal", subtype="unknown_result", retryable=False):
                unlucky.orders.update("fatal", note="once")
            eventually(lambda: state(watched.pids[0]) == "")
            unlucky.orders.get("fatal")
            os.kill(watched.pids[-1], fatal)
            eventually(lambda: fatal == signal.SIGKILL or state(watched.pids[-1]) == "")
            unlucky.orders.update("later", note="not begun")
        assert [it.body for it in stub.requests] == ['{"note":"once"}', "", "", '{"note":"not begun"}']
        assert [state(pid) for pid in watched.pids] == [""] * 4

    def test_a_read_is_not_sent_again_with_the_variables_of_another_moment(self) -> None:
        watched = Watched()

        def change_and_kill(_: Request) -> object:
            os.environ["ACME_TOKEN"] = "another"
            watched.end(signal.SIGKILL)
            return ORDER

        with api(change_and_kill) as stub, patch.dict(os.environ), fails(subtype="interrupted", retryable=True):
            Client(bin=watched.bin, base_url=stub.url).orders.get("a")
        assert len(stub.requests) == 1

    def test_a_write_whose_time_is_up_says_what_it_has_done(self) -> None:
        over = Event()

        def stall(request: Request) -> object:
            if request.path in ("/orders/slow/invoices", "/reports/rep_1"):
                over.wait()
            return {"id": "rep_1", "order_id": "a", "cents": 1, "state": "running"}

        records = {"total": 3, "done": [[0, 0]], "failed": [], "unknown": [[1, 1]], "not_started": [[2, 2]]}
        with api(stall) as stub, Client(bin=BIN, base_url=stub.url) as hurried:
            self.addCleanup(over.set)
            hurried.reports.create()
            with fails(subtype="timeout", retryable=False, records=records):
                hurried.invoices.create(orders=[{"id": "a"}, {"id": "slow"}, {"id": "c"}], timeout=2)
            with fails(subtype="timeout", retryable=False, task_id="rep_1"):
                hurried.reports.create_and_wait(timeout=2)
            with fails(subtype="timeout", retryable=True):
                hurried.reports.create_and_wait(resume_task="rep_1", timeout=0.2)

    def test_an_upload_that_the_child_does_not_take_holds_up_no_caller(self) -> None:
        watched = Watched()
        with Client(bin=watched.bin) as patient:
            patient.orders.get("ord_1")
            os.kill(watched.pids[0], signal.SIGSTOP)
            with fails(subtype="timeout", retryable=True):
                patient.products.add_photo("mug", photo=bytes(1 << 20), timeout=0.1)
            os.kill(watched.pids[0], signal.SIGCONT)
            patient.orders.get("ord_1")
        assert len(watched.pids) == 1

    def test_one_that_is_killed_while_idle_is_reaped(self) -> None:
        watched = Watched()
        with Client(bin=watched.bin) as idle:
            idle.orders.get("ord_1")
            os.kill(watched.pids[0], signal.SIGKILL)
            eventually(lambda: state(watched.pids[0]) == "")
            idle.orders.get("ord_1")

    def test_a_fork_has_a_child_of_its_own(self) -> None:
        watched = Watched()
        program = """
client.orders.get("ord_1")
if (fork := os.fork()) == 0:
    sys.exit(client.orders.get("ord_2").data["id"] != "ord_2")
assert os.waitpid(fork, 0)[1] == 0 and client.orders.get("ord_3").data["id"] == "ord_3"
"""
        assert self.run_program(watched, program) == 0
        assert [state(pid) for pid in watched.pids] == ["", ""]

    def test_ctrl_c_is_left_to_the_program_and_a_killed_program_leaves_nothing(self) -> None:
        watched = Watched()
        program = """
client.orders.get("ord_1")
try:
    for _ in client.orders.watch(count=10**6):
        os.killpg(0, signal.SIGINT)
except KeyboardInterrupt:
    time.sleep(0.2)
    client.orders.get("ord_1")
    os.kill(os.getpid(), signal.SIGKILL)
"""
        assert self.run_program(watched, program) == -signal.SIGKILL
        (pid,) = watched.pids
        eventually(lambda: state(pid) in ("", "Z"))

    def test_importing_loads_no_group_and_no_type(self) -> None:
        program = "sys.exit(any(it in ('asyncio', 'acme_sdk.types') or '._group_' in it for it in sys.modules))"
        assert self.run_program(Watched(), program) == 0

    def run_program(self, watched: Watched, program: str) -> int:
        start = (
            "import os, signal, sys, time, acme_sdk\n"
            "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
            "client = acme_sdk.Client(bin=sys.argv[1])\n"
        )
        argv = [sys.executable, "-Xdev", "-Werror", "-c", start + program, str(watched.bin)]
        return subprocess.run(argv, start_new_session=True, check=False).returncode


class Asynchronous(unittest.IsolatedAsyncioTestCase):
    async def test_calls_run_side_by_side_and_fail_alone(self) -> None:
        ids = [f"ord_{number}" for number in range(1, 6)]
        results = await asyncio.gather(*map(async_client.orders.get, ids))
        assert [result.data["id"] for result in results] == ids
        with fails(subtype="not_found"):
            await async_client.orders.get("none")

    async def test_several_loops_and_a_blocking_caller_share_a_child(self) -> None:
        watched = Watched()
        async with AsyncClient(bin=watched.bin) as shared:
            await asyncio.gather(
                shared.orders.get("ord_1"),
                asyncio.to_thread(asyncio.run, shared.orders.get("ord_2")),
                asyncio.to_thread(Client(bin=watched.bin).orders.get, "ord_3"),
            )
            assert (await shared.invoices.download("inv_1")).data.startswith(b"%PDF")
        assert len(watched.pids) == 1

    async def test_pages_and_streams(self) -> None:
        assert len([order async for order in await async_client.orders.list()]) == 45
        assert [event["status"] async for event in async_client.orders.watch(count=2)] == ["open", "paid"]
        assert [event async for event in async_client.orders.watch(dry_run=True)] == []

    async def test_writes_files_and_tasks(self) -> None:
        with fails(type="confirmation"):
            await async_client.products.delete("anvil")
        assert (await async_client.products.delete("anvil", dry_run=True)).preview
        assert (await async_client.products.delete("anvil", yes=True)).data is None
        saved = await async_client.invoices.download("inv_2", output_file="two.pdf")
        photo = await async_client.products.add_photo("pen", photo="two.pdf")
        assert photo.data["bytes"] == saved.data["bytes"]
        assert len((await async_client.reports.create_and_wait(by="customer")).data) == 5

    async def test_a_callback_may_be_a_coroutine(self) -> None:
        seen: asyncio.Queue[Progress] = asyncio.Queue()
        await async_client.products.add_photo("pen", photo=b"abc", on_progress=seen.put)
        assert seen.get_nowait()["unit"] == "bytes"

    async def test_a_call_may_be_larger_than_any_buffer(self) -> None:
        name = "é" * 1_500_000
        product = await async_client.products.create("long", name=name, cents=2**64 - 1)
        assert (product.data["name"] == name, product.data["cents"]) == (True, 2**64 - 1)

    async def test_a_timeout_and_a_cancellation_stop_the_call(self) -> None:
        connected, closed = asyncio.Event(), asyncio.Event()

        async def say_nothing(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
            connected.set()
            await reader.read()
            writer.close()
            closed.set()

        async with await asyncio.start_server(say_nothing, "127.0.0.1", 0) as silent:
            env = {"ACME_BASE_URL": f"http://127.0.0.1:{silent.sockets[0].getsockname()[1]}"}
            call = asyncio.create_task(AsyncClient(bin=BIN, env=env).orders.total())
            await connected.wait()
            call.cancel()
            with self.assertRaises(asyncio.CancelledError):
                await call
            await closed.wait()
        with fails(subtype="timeout"):
            _ = [event async for event in async_client.orders.watch(count=10**6, timeout=0.2)]


def wrongly_typed() -> None:
    """mypy reports any `ignore` that is not needed."""
    client.orders.list(status="lost")  # type: ignore[arg-type]
    client.orders.get()  # type: ignore[call-arg]
    assert client.invoices.download("inv_1").data["path"]  # type: ignore[call-overload]
    client.orders.get("ord_1", all_pages=True)  # type: ignore[call-arg]
    client.orders.create(email="a@b.co", items=[{"sku": "mug"}])  # type: ignore[typeddict-item]
    assert client.orders.get("ord_1").data["total"]  # type: ignore[typeddict-item]
    assert async_client.orders.get("ord_1").data  # type: ignore[attr-defined]


unittest.main()

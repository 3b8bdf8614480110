"""The installed Python SDK against the real binary and a fresh shop."""

import asyncio
import os
import unittest
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from threading import Thread

from acme_sdk import AsyncClient, Client, CliError, decimal

BIN = Path(os.environ["ACME_BIN"])
client = Client(bin=BIN)
async_client = AsyncClient(bin=BIN)


@contextmanager
def fails(**expected: object) -> Iterator[None]:
    with unittest.TestCase().assertRaises(CliError) as caught:
        yield
    assert expected.items() <= vars(caught.exception).items(), vars(caught.exception)


class ShortList(BaseHTTPRequestHandler):
    """A list that ends before its total."""

    def do_GET(self) -> None:
        self.send_response_only(200)
        self.end_headers()
        self.wfile.write(b'{"items":[],"total":9}')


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

    def test_numbers_reach_the_binary_with_their_digits(self) -> None:
        recorder = Path("recorder").absolute()
        recorder.write_text(f"#!/bin/sh\n/bin/cat > seen; exec '{BIN}' \"$@\" < seen")
        recorder.chmod(0o700)
        for number, digits in [(0.00000001, "0.00000001"), (decimal("-123456789012345.123456"), "-123456789012345.123456")]:
            with fails(param="cents"):
                Client(bin=recorder).orders.refund("1e-8", cents=number)  # type: ignore[arg-type]
            assert Path("seen").read_text() == f'{{"id": "1e-8", "cents": {digits}}}'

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
        with HTTPServer(("127.0.0.1", 0), ShortList) as server:
            Thread(target=server.handle_request, daemon=True).start()
            short = Client(bin=BIN, env={"ACME_BASE_URL": f"http://127.0.0.1:{server.server_port}"})
            with fails(type="api", subtype="incomplete_list"):
                list(short.products.list())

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


class Asynchronous(unittest.IsolatedAsyncioTestCase):
    async def test_calls_run_side_by_side_and_fail_alone(self) -> None:
        ids = [f"ord_{number}" for number in range(1, 6)]
        results = await asyncio.gather(*map(async_client.orders.get, ids))
        assert [result.data["id"] for result in results] == ids
        with fails(subtype="not_found"):
            await async_client.orders.get("none")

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

    async def test_a_call_may_be_larger_than_any_buffer(self) -> None:
        name = "é" * 1_500_000
        product = await async_client.products.create("long", name=name, cents=2**64 - 1)
        assert (product.data["name"] == name, product.data["cents"]) == (True, 2**64 - 1)

    async def test_a_timeout_and_a_cancellation_stop_the_binary(self) -> None:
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
    client.invoices.download("inv_1")  # type: ignore[call-arg]
    client.orders.get("ord_1", all_pages=True)  # type: ignore[call-arg]
    client.orders.create(email="a@b.co", items=[{"sku": "mug"}])  # type: ignore[typeddict-item]
    assert client.orders.get("ord_1").data["total"]  # type: ignore[typeddict-item]
    assert async_client.orders.get("ord_1").data  # type: ignore[attr-defined]


unittest.main()

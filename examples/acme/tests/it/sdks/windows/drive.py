"""The Python SDK on Windows, which has no poll, no signals and other errors for a closed pipe."""

import asyncio
import json
import subprocess
import unittest
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread
from typing import Any
from unittest.mock import patch

from acme_sdk import AsyncClient, Client, CliError, Upload

ORDER = {"id": "ord_1", "status": "open", "cents": 1, "customer": {"name": "A", "email": "a@b.co"}, "note": None}


class Calls(unittest.TestCase):
    def test_pages_and_bytes_arrive_unchanged(self) -> None:
        with Client() as client:
            assert len({order["id"] for order in client.orders.list()}) == 45
            photo = Upload("é.png", b"\r\n\x1a\n" * 100_000)
            assert client.products.add_photo("mug", photo=photo).data == {"file_name": "é.png", "bytes": 400_000}
            saved = client.invoices.download("inv_1", output_file=Path("one.pdf").absolute())
            assert Path(saved.data["path"]).read_bytes() == client.invoices.download("inv_1").data

    def test_calls_overlap_under_asyncio(self) -> None:
        ids = [f"ord_{number}" for number in range(1, 21)]

        async def get_all() -> list[str]:
            async with AsyncClient() as client:
                return [it.data["id"] for it in await asyncio.gather(*map(client.orders.get, ids))]

        assert asyncio.run(get_all()) == ids

    def test_a_child_that_has_gone_is_an_error_only_if_it_may_have_written(self) -> None:
        children: list[subprocess.Popen[bytes]] = []
        bodies: list[str] = []

        class Recorded(subprocess.Popen[bytes]):
            def __init__(self, *args: Any, **options: Any) -> None:
                super().__init__(*args, **options)
                children.append(self)

        def kill_child() -> None:
            children[-1].kill()
            children[-1].wait()

        class Handler(BaseHTTPRequestHandler):
            def do_PATCH(self) -> None:
                bodies.append(self.rfile.read(int(self.headers["content-length"])).decode())
                if self.path == "/orders/fatal":
                    kill_child()
                    return
                self.send_response(200)
                self.send_header("content-type", "application/json")
                self.end_headers()
                self.wfile.write(json.dumps(ORDER).encode())

        with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server, patch("subprocess.Popen", Recorded):
            Thread(target=server.serve_forever, daemon=True).start()
            with Client(base_url=f"http://127.0.0.1:{server.server_port}") as client:
                with self.assertRaises(CliError) as caught:
                    client.orders.update("fatal", note="once")
                assert caught.exception.subtype == "unknown_result"
                client.orders.update("next", note="new child")
                kill_child()
                client.orders.update("later", note="not begun")
            server.shutdown()
        assert [json.loads(it)["note"] for it in bodies] == ["once", "new child", "not begun"]
        assert len(children) == 3

    def test_a_missing_binary_is_an_error(self) -> None:
        with self.assertRaises(CliError) as caught:
            Client(bin="nowhere").orders.get("ord_1")
        assert caught.exception.subtype == "missing_config"


unittest.main()

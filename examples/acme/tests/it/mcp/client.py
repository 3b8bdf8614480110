"""The official Python client against `acme mcp serve`, over the transport that is named."""

import asyncio
import json
import os
import subprocess
import sys

import httpx2
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

BIN = os.environ["ACME_BIN"]


async def drive(server):
    async with Client(server) as client:
        tools = {tool.name: tool for tool in (await client.list_tools()).tools}
        assert tools["orders_list"].annotations.read_only_hint

        report = await client.call_tool("reports_create", {"by": "status", "await": True})
        assert [row["key"] for row in report.structured_content["data"]] == ["open", "paid"]
        priced = await client.call_tool("products_reprice", {"sku": "mug", "cents": 2**53 + 1})
        assert priced.structured_content["data"]["cents"] == 2**53 + 1
        missing = await client.call_tool("orders_get", {"id": "none"})
        assert missing.is_error and missing.structured_content["error"]["subtype"] == "not_found"
        print(client.protocol_version)


async def drive_endpoint(url):
    headers = {"Authorization": f"Bearer {os.environ['ACME_MCP_TOKEN']}"}
    async with httpx2.AsyncClient(headers=headers, timeout=60) as http:
        await drive(streamable_http_client(url, http_client=http))


if sys.argv[1] == "stdio":
    asyncio.run(drive(StdioServerParameters(command=BIN, args=["mcp", "serve"], env=dict(os.environ))))
else:
    with subprocess.Popen([BIN, "mcp", "serve", "--http", "0"], stderr=subprocess.PIPE) as server:
        try:
            asyncio.run(drive_endpoint(json.loads(server.stderr.readline())["notice"]["url"]))
        finally:
            server.kill()

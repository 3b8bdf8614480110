"""Which binary the installed SDK runs."""

import os
from pathlib import Path

from acme_sdk import Client, CliError
from backend import paid_orders

decoy = Path("decoy/acme").absolute()
decoy.parent.mkdir(exist_ok=True)
decoy.write_text("#!/bin/sh\nexit 1\n")
decoy.chmod(0o700)


def works(client: Client) -> bool:
    try:
        return client.orders.get("ord_1").data["id"] == "ord_1"
    except CliError:
        return False


os.environ["PATH"] = str(decoy.parent)
assert works(Client())
assert {order["status"] for order in paid_orders(os.environ["ACME_TOKEN"])} == {"paid"}
assert not works(Client(bin=decoy))
os.environ["ACME_BIN"] = str(decoy)
assert not works(Client())
assert works(Client(bin="./stripped"))

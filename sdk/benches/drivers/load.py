"""Answers with the time that it takes to import the SDK and to reach one method."""

import importlib
import json
import time

start = time.perf_counter()
method = importlib.import_module("github_sdk").Client().issues.get
print(json.dumps({"seconds": time.perf_counter() - start, "data": type(method).__name__}))

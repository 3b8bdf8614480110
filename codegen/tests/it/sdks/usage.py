"""What the types of hostile.json allow, and what they refuse. mypy reports a needless `ignore`."""

import _2fa_tool_sdk as sdk


def size(shape: sdk.types.Shape) -> float:
    return shape["radius"] if shape["kind"] == "circle" else shape["side"]


def use(client: sdk.Client) -> None:
    meta = client.class_.from_("a", class_="b", dry_run_2=True, _2fa=2, date_lt="c", date_gt="d").meta
    assert meta["facets"]["size"] + meta["took-ms"] + meta["total"]
    assert meta["facet"]  # type: ignore[typeddict-item]
    tree: sdk.types.Tree = {"name": "a", "children": [{"name": "b", "children": []}]}
    drawing = client.shapes.put(tree=tree, note=None, json={"a": ["b"]}).data
    size(drawing["shapes"]["a"])
    size(drawing["named"])
    client.shapes.put(tree={"name": "a", "children": [{}]})  # type: ignore[typeddict-item]
    client.shapes.put(tree=tree, shape={"kind": "circle", "side": 1})  # type: ignore[arg-type]
    drawing["title"].strip()  # type: ignore[union-attr]
    drawing["shapes"]["a"] = "circle"  # type: ignore[assignment]


assert "from" in sdk.types.Keys.__annotations__
assert 'Ends */ a comment, """ a docstring and \\\n' in str(sdk.Client().class_.from_.__doc__)

"""Calls one function for reviewtest, once for each line of JSON on stdin.

Runs on Python 3.8 and later, with only the standard library. The arguments are
the target, the marker that opens each reply, and the longest answer.
"""

from __future__ import annotations

import sys

if sys.path[:1] == [""]:  # a file of the suite must not shadow the imports below
    del sys.path[0]

import enum
import importlib
import importlib.machinery
import inspect
import io
import json
import math
import os
import traceback
from collections.abc import Awaitable, Callable, Iterable, Mapping
from types import CodeType
from typing import Any, BinaryIO


def take_streams() -> tuple[BinaryIO, BinaryIO]:
    """Keeps stdin and stdout for the protocol; whatever else prints goes to stderr."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    return requests, replies


def is_library(path: str) -> bool:
    """Tells the standard library and installed packages from the user's code."""
    if path.startswith(os.path.dirname(os.__file__) + os.sep):
        return True
    return not {"site-packages", "dist-packages"}.isdisjoint(path.split(os.sep))


def distrust_bytecode() -> None:
    """Compiles the user's code afresh, and writes no __pycache__ for it.

    Python checks bytecode by the source's size and whole second, so it can miss a
    quick edit. Installed packages keep their caches, which save seconds.
    """
    loader = importlib.machinery.SourceFileLoader
    cached = loader.get_code

    def get_code(self: Any, fullname: str) -> CodeType | None:
        path = self.get_filename(fullname)
        if is_library(path):
            return cached(self, fullname)
        code: CodeType = self.source_to_code(self.get_data(path), path)
        return code

    loader.get_code = get_code  # type: ignore[method-assign]


def load(target: str) -> Callable[[str], object]:
    sys.path[:0] = filter(os.path.isdir, [os.getcwd(), os.path.abspath("src")])
    module, _, attributes = target.partition(":")
    found: Any = importlib.import_module(module)
    for name in attributes.split("."):
        found = getattr(found, name)
    if not callable(found):
        raise TypeError(
            f"{target} is of type {type(found).__name__}, and cannot be called"
        )
    function: Callable[[str], object] = found
    check_arguments(target, function)
    return function


def check_arguments(target: str, function: Callable[[str], object]) -> None:
    try:  # a decorator may supply arguments, so it is the wrapper that counts
        signature = inspect.signature(function, follow_wrapped=False)
    except (TypeError, ValueError):  # it has none to read
        return
    try:
        signature.bind("")
    except TypeError as error:
        raise TypeError(f"{target} cannot take the diff alone: {error}") from None


class Loop:
    """One event loop for all calls, since an async client is bound to its first."""

    def __init__(self) -> None:
        self.loop: Any = None

    def run(self, awaitable: Awaitable[object]) -> object:
        if self.loop is None:
            asyncio = importlib.import_module("asyncio")  # slow, so on demand
            self.loop = asyncio.new_event_loop()
            asyncio.set_event_loop(self.loop)
        return self.loop.run_until_complete(awaitable)


def plain(value: Any) -> Any:
    """Turns a value into what JSON can hold."""
    if isinstance(value, enum.Enum):
        return value.value if isinstance(value.value, str) else value.name
    if isinstance(value, float) and not math.isfinite(value):
        return None
    if value is None or isinstance(value, (str, int, float)):
        return value
    if isinstance(value, (bytes, bytearray)):
        return value.decode("utf-8", "replace")
    if isinstance(value, Mapping):
        return {str(plain(key)): plain(item) for key, item in value.items()}
    if hasattr(value, "model_dump"):  # Pydantic 2
        return plain(value.model_dump())
    if hasattr(value, "__fields__"):  # Pydantic 1
        fields = value.dict()
        return plain(fields.get("__root__", fields))
    if hasattr(value, "_asdict"):
        return plain(value._asdict())
    if hasattr(value, "__dataclass_fields__"):
        return {
            name: plain(getattr(value, name, None))
            for name in value.__dataclass_fields__
        }
    if isinstance(value, Iterable):
        return [plain(item) for item in value]
    if getattr(value, "__dict__", None) and not isinstance(value, os.PathLike):
        return {
            name: plain(item) for name, item in vars(value).items() if name[0] != "_"
        }
    return str(value)


def answer(result: object) -> dict[str, Any]:
    data = plain(result)
    if isinstance(result, (str, bytes, bytearray)):
        return {"text": data}
    if isinstance(data, (dict, list)):
        return {"text": json.dumps(data, ensure_ascii=False)}
    kind = "None" if result is None else f"a value of type {type(result).__name__}"
    return {"invalid": f"the function returned {kind}; for a clean review, return []"}


def last_frames(error: BaseException) -> str:
    """Returns the user's last frames, or a library's if the function is installed."""
    machinery = ("<reviewtest>", "<frozen ", str(importlib.__file__))
    stack = traceback.extract_tb(error.__traceback__)
    frames = [frame for frame in stack if not frame.filename.startswith(machinery)]
    own = [frame for frame in frames if not is_library(frame.filename)]
    return "".join(traceback.format_list((own or frames)[-3:]))


def http_status(error: BaseException) -> int:
    """Finds the status wherever an SDK or an HTTP library puts it, or returns 0."""
    for holder in (error, getattr(error, "response", None)):
        for name in ("status_code", "status", "code"):
            status = getattr(holder, name, None)
            if isinstance(status, int) and 400 <= status < 600:
                return int(status)
    return 0


def retry_after(error: BaseException) -> str:
    headers: Any = getattr(getattr(error, "response", error), "headers", None)
    return str(headers.get("retry-after", "")) if hasattr(headers, "get") else ""


def describe(error: BaseException) -> dict[str, Any]:
    """Gives the facts about an exception. What they mean is decided in Go."""
    while len(getattr(error, "exceptions", None) or ()) == 1:  # from a TaskGroup
        error = error.exceptions[0]  # type: ignore[attr-defined]
    cause = error.__cause__
    return {
        "classes": [c.__name__ for c in type(error).__mro__],
        "message": str(error),
        "frames": last_frames(error),
        "body": " ".join(str(getattr(error, name, "")) for name in ("code", "body")),
        "status": http_status(error),
        "retry_after": retry_after(error),
        "document": error.doc if isinstance(error, json.JSONDecodeError) else "",
        "cause": describe(cause) if cause and cause is not error else None,
    }


def serve(target: str, marker: str, limit: int) -> None:
    requests, replies = take_streams()

    def send(reply: dict[str, Any]) -> None:
        line = json.dumps(reply, ensure_ascii=False).encode("utf-8", "replace")
        replies.write(b"\n" + marker.encode() + line + b"\n")
        replies.flush()

    distrust_bytecode()
    try:
        function = load(target)
    except BaseException as error:  # noqa: BLE001 - reported, sys.exit too
        send({"exception": describe(error)})
        return
    send({})

    loop = Loop()
    for line in requests:
        change = json.loads(line)
        os.environ["REVIEWTEST_TITLE"] = change["title"].replace("\0", "")
        os.environ["REVIEWTEST_BODY"] = change["body"].replace("\0", "")
        try:
            result = function(change["diff"])
            if isinstance(result, Awaitable):
                result = loop.run(result)
            reply = answer(result)
        except BaseException as error:  # noqa: BLE001
            reply = {"exception": describe(error)}
        # One character too many is enough to show that an answer is too large.
        reply["text"] = reply.get("text", "")[: limit + 1]
        send(reply)


if __name__ == "__main__":
    arguments, sys.argv = sys.argv[1:], sys.argv[:1]  # the user's module may parse them
    serve(arguments[0], arguments[1], int(arguments[2]))

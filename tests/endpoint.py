"""This is a small OpenAI-compatible server on loopback, for the tests and the benchmarks.

    with Endpoint(delay=2) as endpoint:
        endpoint.script += [rate_limit(retry_after=1), says("Move: a1")]
        ...  # Give a bot `endpoint.url` and the model `MODEL`.

Each request takes the next reply from `script`. Once that is empty, `answer` makes the replies.
"""

import json
import re
import threading
from collections import deque
from collections.abc import Callable, Mapping
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, NamedTuple, Self

MODEL = "small"
TOKENS = 100  # Each answer reports this many tokens in all.
Request = dict[str, Any]


class Reply(NamedTuple):
    """A reply is an HTTP status, a body that is JSON unless it is text, and any headers."""

    status: int
    body: object
    headers: Mapping[str, str] = {}


def says(content: object, *, finish: str = "stop", usage: bool = True, **fields: str) -> Reply:
    """Return a completion. Its message may have more `fields`, such as `reasoning_content`."""
    message = {"role": "assistant", "content": content, "refusal": None, **fields}
    body = {
        "id": "chatcmpl-1",
        "object": "chat.completion",
        "created": 0,
        "model": MODEL,
        "choices": [{"index": 0, "message": message, "finish_reason": finish}],
    }
    counts = {"prompt_tokens": TOKENS - 10, "completion_tokens": 10, "total_tokens": TOKENS}
    return Reply(200, body | {"usage": counts} if usage else body)


def error(
    status: int, message: str, code: str | None, kind: str = "invalid_request_error"
) -> Reply:
    """Return an error in the API's shape."""
    return Reply(status, {"error": {"message": message, "type": kind, "param": None, "code": code}})


def wrong_key(key: str) -> Reply:
    """Return a 401 that quotes both ends of the key, as OpenAI's does."""
    shown = key[:8] + "*" * (len(key) - 12) + key[-4:]
    return error(401, f"Incorrect API key provided: {shown}.", "invalid_api_key")


def no_model(name: str) -> Reply:
    """Return the 404 for a model that the endpoint lacks."""
    return error(404, f"The model `{name}` does not exist.", "model_not_found")


def rate_limit(retry_after: object = 1) -> Reply:
    """Return a 429 that says when to try again, in seconds or as a date."""
    reply = error(429, "Rate limit reached for requests", "rate_limit_exceeded", "requests")
    return reply._replace(headers={"Retry-After": str(retry_after)})


FORBIDDEN = error(403, "Country, region, or territory not supported", "unsupported_country")
BAD_TEMPERATURE = error(400, "Unsupported value: 'temperature' must be 1.", "unsupported_value")
TOO_LONG = error(400, "The maximum context length is 4096 tokens.", "context_length_exceeded")
NO_QUOTA = error(429, "You exceeded your current quota", "insufficient_quota", "insufficient_quota")
SERVER_ERROR = error(500, "The server had an error with your request", None, "server_error")
OVERLOADED = error(503, "The engine is currently overloaded", None, "server_error")
DROPPED = Reply(0, None)  # The connection is closed without an answer.
EMPTY = says("")
NULL = says(None)
REFUSAL = says(None, refusal="I cannot help with that.")
CUT_OFF = says("I could play a1, but", finish="length")


def first_legal(request: Request) -> Reply:
    """Answer the prompt of `bots/llm.py` with the first move that it lists."""
    listed = re.search(
        r"(?:legal moves are|legal move is):\n(.+)", request["messages"][0]["content"]
    )
    return says(f"The first will do.\nMove: {listed[1]}" if listed else "OK")


class Endpoint(ThreadingHTTPServer):
    """An endpoint serves chat completions while its `with` block lasts.

    Attributes:
        delay: The seconds that each request takes.
        key: The key that requests need, if any.
        script: The replies to the next requests.
        answer: What makes a reply to a request, once the script has run out.
        requests: The body of each request so far.
        most_at_once: The most requests that have been open at one time.
    """

    request_queue_size = 128  # A benchmark's bots all connect at once.

    def __init__(self, delay: float = 0, key: str | None = None) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.delay = delay
        self.key = key
        self.models = {MODEL}
        self.script: deque[Reply] = deque()
        self.answer: Callable[[Request], Reply] = first_legal
        self.requests: list[Request] = []
        self.most_at_once = 0
        self._open = 0
        self._lock = threading.Lock()
        self._closing = threading.Event()

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._closing.set()
        self.shutdown()
        self.server_close()

    def reply_to(self, path: str, key: str, request: Request) -> Reply:
        """Return the reply to one request, after the delay."""
        with self._lock:
            self.requests.append(request)
            self._open += 1
            self.most_at_once = max(self.most_at_once, self._open)
        self._closing.wait(self.delay)
        with self._lock:
            self._open -= 1
            if path.partition("?")[0] != "/v1/chat/completions":
                return error(404, f"Invalid URL (POST {path})", None)
            if self.key and key != self.key:
                return wrong_key(key)
            if request["model"] not in self.models:
                return no_model(request["model"])
            return self.script.popleft() if self.script else self.answer(request)


class _Handler(BaseHTTPRequestHandler):
    """A handler serves one connection, which a client may keep for many requests."""

    server: Endpoint
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self) -> None:
        with suppress(ConnectionError):  # A client may give up waiting, or be ended.
            super().handle()

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        key = self.headers.get("Authorization", "").removeprefix("Bearer ")
        reply = self.server.reply_to(self.path, key, request)
        if reply is DROPPED:
            self.close_connection = True
            return
        is_text = isinstance(reply.body, str)
        body = (str(reply.body) if is_text else json.dumps(reply.body)).encode()
        self.send_response(reply.status)
        self.send_header("Content-Type", "text/html" if is_text else "application/json")
        self.send_header("Content-Length", str(len(body)))
        for name, value in reply.headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        """Log nothing."""

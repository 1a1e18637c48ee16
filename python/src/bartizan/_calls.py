"""What each call sends, and when it tries again. It does no input or output, so both clients share it.

A call is a generator. It yields an attempt to make, and is sent the response or the error; or it yields
the seconds to pause.
"""

import json
import random
import time
import uuid
from collections.abc import Callable, Generator, Mapping
from dataclasses import dataclass
from typing import Literal, TypeVar, cast
from urllib.parse import urlencode

import httpx

from bartizan._error import ServiceError
from bartizan._outcomes import Body, Reply, broken_by, outcome_of
from bartizan._settings import Settings, seconds, token_of
from bartizan.types import DeepAnalysis, Envelope, Evaluation, Scan

FIRST_PAUSE = 0.25
LONGEST_PAUSE = 8.0
POLL_PAUSE = 1.0


@dataclass(frozen=True, repr=False)  # A traceback that shows its locals would show the key.
class Attempt:
    method: str
    url: str
    headers: Mapping[str, str]
    content: bytes | None
    timeout: float

    def request_on(self, http: httpx.Client | httpx.AsyncClient) -> httpx.Request:
        return http.build_request(
            self.method, self.url, headers=self.headers, content=self.content, timeout=self.timeout
        )


T = TypeVar("T")
Steps = Generator[Attempt | float, httpx.Response | Exception | None, T]


@dataclass(frozen=True)
class Call:
    path: str
    charge: Literal["free", "once", "each"]
    """`once`: its idempotency key holds it to one charge. `each`: every repeat is charged."""
    is_result: Callable[[Body], bool]
    """So that no other server's 200 can pass for a verdict."""
    deadline: float
    content: bytes | None = None
    idempotency_key: str | None = None


def evaluate(
    settings: Settings, envelope: Envelope, key: str | None, timeout: float | None
) -> Steps[Evaluation]:
    return judge(settings, "/api/v1/agent/evaluate", envelope, key, timeout)


def converse(
    settings: Settings, request: Mapping[str, object], key: str | None, timeout: float | None
) -> Steps[Evaluation]:
    return judge(settings, "/api/v1/agent/conversation", request, key, timeout)


def judge(
    settings: Settings, path: str, request: Mapping[str, object], key: str | None, timeout: float | None
) -> Steps[Evaluation]:
    key = str(uuid.uuid4()) if key is None else token_of("idempotency_key", key)
    call = Call(path, "once", is_evaluation, deadline_of(settings, timeout), json_of(request), key)
    return cast(Evaluation, (yield from with_retries(settings, call)).body)


def scan(settings: Settings, text: str, is_deep: bool, timeout: float | None) -> Steps[Scan]:
    content = json_of({"input": text, "deepAnalysis": is_deep})
    call = Call("/api/scan", "each", is_scan, deadline_of(settings, timeout), content)
    return cast(Scan, (yield from with_retries(settings, call)).body)


def deep_analysis(settings: Settings, queue_id: str, timeout: float | None) -> Steps[DeepAnalysis]:
    path = f"/api/scan/result?{urlencode({'id': queue_id})}"
    call = Call(path, "free", is_job_state, deadline_of(settings, timeout))
    while (reply := (yield from with_retries(settings, call))).body["status"] == "pending":
        pause = reply.retry_after or POLL_PAUSE
        if time.monotonic() + pause >= call.deadline:
            raise ServiceError("TIMED_OUT", "the deep analysis is still pending; its id can be polled again")
        yield pause
    state = reply.body
    if state["status"] == "completed":
        return cast(DeepAnalysis, state["result"])
    code = "DEEP_ANALYSIS_LOST" if state["status"] == "lost" else str(state.get("code"))
    raise ServiceError(code, str(state.get("error")))


def with_retries(settings: Settings, call: Call) -> Steps[Reply]:
    """Tries for as long as that can help, cannot charge twice, and fits the deadline."""
    method, url = "POST" if call.content else "GET", settings.origin + settings.path + call.path
    # An attempt that is given up cannot be repeated if each is charged, so it may as well have all the time.
    patience = float("inf") if call.charge == "each" else settings.attempt_timeout
    retries, backoff, may_be_charged = settings.retries, FIRST_PAUSE, False
    while True:
        timeout = max(0.001, min(patience, call.deadline - time.monotonic()))
        got = yield Attempt(method, url, headers_of(settings, call), call.content, timeout)
        if isinstance(got, httpx.Response):
            outcome = outcome_of(got, call.is_result, settings.origin)
        else:
            outcome = broken_by(cast(Exception, got), settings.origin)
        if isinstance(outcome, Reply):
            return outcome
        error = outcome.error
        may_be_charged |= call.charge != "free" and outcome.is_in_doubt
        is_safe = call.charge != "each" or not may_be_charged
        # Random, and on top of Retry-After, so that clients refused together do not return together.
        pause = (error.retry_after or 0) + backoff * random.uniform(0.5, 1)
        if not (outcome.is_passing and is_safe and retries and time.monotonic() + pause < call.deadline):
            error.idempotency_key, error.may_be_charged = call.idempotency_key, may_be_charged
            raise error
        yield pause
        retries, backoff = retries - 1, min(LONGEST_PAUSE, 2 * backoff)


def headers_of(settings: Settings, call: Call) -> dict[str, str]:
    headers = {"authorization": f"Bearer {settings.api_key}"}
    if call.content:
        headers["content-type"] = "application/json"
    if call.idempotency_key:
        headers["idempotency-key"] = call.idempotency_key
    return headers


def deadline_of(settings: Settings, timeout: float | None) -> float:
    return time.monotonic() + (settings.timeout if timeout is None else seconds("timeout", timeout))


def json_of(value: object) -> bytes:
    try:
        text = json.dumps(value, ensure_ascii=False, allow_nan=False, separators=(",", ":"), default=plain)
    except (TypeError, ValueError, RecursionError) as error:
        raise ServiceError("INVALID_SCHEMA", f"the request is not JSON: {error}") from None
    # UTF-8 has no form for half a surrogate pair, and the escape that this writes for it is also JSON's.
    return text.encode("utf-8", "backslashreplace")


def plain(value: object) -> object:
    """The types allow any mapping, and `json` knows only `dict`."""
    if isinstance(value, Mapping):
        return dict(value)
    raise TypeError(f"it holds a value of type {type(value).__name__}")


def is_evaluation(body: Body) -> bool:
    return body.get("ok") is True and body.get("decision") in ("allow", "review", "block")


def is_scan(body: Body) -> bool:
    return body.get("success") is True and has_number(body.get("analysis"), "score")


def is_job_state(body: Body) -> bool:
    if body.get("status") == "completed":
        return has_number(body.get("result"), "deepScore")
    return body.get("status") in ("pending", "failed", "lost")


def has_number(value: object, key: str) -> bool:
    return isinstance(value, dict) and isinstance(value.get(key), int | float)

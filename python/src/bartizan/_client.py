import contextvars
import threading
import time
from concurrent.futures import Future
from typing import Self, Unpack, cast

import httpx

from bartizan import _calls
from bartizan._calls import Attempt, Steps, T
from bartizan._session import History, Session
from bartizan._settings import Settings
from bartizan.types import (
    ConversationRequest,
    ConversationVerdict,
    DeepAnalysis,
    Envelope,
    Evaluation,
    Scan,
    SessionOptions,
)


class Client:
    """A client of `bartizan serve`, which threads may share.

    Each method returns a result, whatever its decision, or raises a `ServiceError`.

    Args:
        url: Where the service is, such as `http://127.0.0.1:8642`. A path, as behind a proxy, is kept.
        api_key: From `bartizan keys create`.
        timeout: Seconds for a whole call, with its retries and pauses.
        attempt_timeout: Seconds for one attempt at an evaluation or a poll.
        retries: Attempts after the first.
        http: Your own, for proxies, certificates or tracing. It is yours to close.
    """

    def __init__(
        self,
        url: str,
        api_key: str,
        *,
        timeout: float = 60,
        attempt_timeout: float = 15,
        retries: int = 4,
        http: httpx.Client | None = None,
    ) -> None:
        self._settings = Settings(url, api_key, timeout, attempt_timeout, retries)
        self._owns_http = http is None
        self._http = http or httpx.Client()

    def evaluate(
        self, envelope: Envelope, *, idempotency_key: str | None = None, timeout: float | None = None
    ) -> Evaluation:
        """Judges an envelope. All attempts share one idempotency key, so it is charged at most once."""
        return self._run(_calls.evaluate(self._settings, envelope, idempotency_key, timeout))

    def conversation(
        self,
        request: ConversationRequest,
        *,
        idempotency_key: str | None = None,
        timeout: float | None = None,
    ) -> ConversationVerdict:
        """Judges the newest steps of a conversation with a model. It is charged at most once."""
        steps = _calls.converse(self._settings, request, idempotency_key, timeout)
        return cast(ConversationVerdict, self._run(steps))

    def session(self, **options: Unpack[SessionOptions]) -> Session:
        """Follows one run of an agent. Nothing is sent until its first step, and each step costs a credit."""
        return Session(History(self._settings, options), self._run)

    def scan(self, text: str, *, deep_analysis: bool = False, timeout: float | None = None) -> Scan:
        """Judges a user's message. It is retried only where it certainly was not charged."""
        return self._run(_calls.scan(self._settings, text, deep_analysis, timeout))

    def deep_analysis(self, queue_id: str, *, timeout: float | None = None) -> DeepAnalysis:
        """Polls until the deep analysis that a scan has queued is done."""
        return self._run(_calls.deep_analysis(self._settings, queue_id, timeout))

    def close(self) -> None:
        if self._owns_http:
            self._http.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _run(self, steps: Steps[T]) -> T:
        got: httpx.Response | Exception | None = None
        while True:
            try:
                step = steps.send(got)
            except StopIteration as done:
                return cast(T, done.value)
            if isinstance(step, Attempt):
                got = self._attempt(step)
            else:
                time.sleep(step)

    def _attempt(self, attempt: Attempt) -> httpx.Response | Exception:
        """Runs in its own thread: httpx times each read, so a trickle would outlast any deadline."""
        response: Future[httpx.Response] = Future()

        def send() -> None:
            try:
                response.set_result(self._http.send(attempt.request_on(self._http), follow_redirects=False))
            except Exception as error:
                response.set_exception(error)

        threading.Thread(target=contextvars.copy_context().run, args=[send], daemon=True).start()
        try:
            return response.result(attempt.timeout)
        except (httpx.RequestError, TimeoutError) as error:
            return error

import asyncio
from typing import Self, Unpack, cast

import httpx

from bartizan import _calls
from bartizan._calls import Attempt, Steps, T
from bartizan._session import AsyncSession, History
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


class AsyncClient:
    """`Client` for asyncio, with the same options. Cancelling a task ends its call."""

    def __init__(
        self,
        url: str,
        api_key: str,
        *,
        timeout: float = 60,
        attempt_timeout: float = 15,
        retries: int = 4,
        http: httpx.AsyncClient | None = None,
    ) -> None:
        self._settings = Settings(url, api_key, timeout, attempt_timeout, retries)
        self._owns_http = http is None
        self._http = http or httpx.AsyncClient()

    async def evaluate(
        self, envelope: Envelope, *, idempotency_key: str | None = None, timeout: float | None = None
    ) -> Evaluation:
        """Judges an envelope. All attempts share one idempotency key, so it is charged at most once."""
        return await self._run(_calls.evaluate(self._settings, envelope, idempotency_key, timeout))

    async def conversation(
        self,
        request: ConversationRequest,
        *,
        idempotency_key: str | None = None,
        timeout: float | None = None,
    ) -> ConversationVerdict:
        """Judges the newest steps of a conversation with a model. It is charged at most once."""
        steps = _calls.converse(self._settings, request, idempotency_key, timeout)
        return cast(ConversationVerdict, await self._run(steps))

    def session(self, **options: Unpack[SessionOptions]) -> AsyncSession:
        """Follows one run of an agent. Nothing is sent until its first step, and each step costs a credit."""
        return AsyncSession(History(self._settings, options), self._run)

    async def scan(self, text: str, *, deep_analysis: bool = False, timeout: float | None = None) -> Scan:
        """Judges a user's message. It is retried only where it certainly was not charged."""
        return await self._run(_calls.scan(self._settings, text, deep_analysis, timeout))

    async def deep_analysis(self, queue_id: str, *, timeout: float | None = None) -> DeepAnalysis:
        """Polls until the deep analysis that a scan has queued is done."""
        return await self._run(_calls.deep_analysis(self._settings, queue_id, timeout))

    async def aclose(self) -> None:
        if self._owns_http:
            await self._http.aclose()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    async def _run(self, steps: Steps[T]) -> T:
        got: httpx.Response | Exception | None = None
        while True:
            try:
                step = steps.send(got)
            except StopIteration as done:
                return cast(T, done.value)
            if isinstance(step, Attempt):
                got = await self._attempt(step)
            else:
                await asyncio.sleep(step)

    async def _attempt(self, attempt: Attempt) -> httpx.Response | Exception:
        try:
            async with asyncio.timeout(attempt.timeout):
                return await self._http.send(attempt.request_on(self._http), follow_redirects=False)
        except (httpx.RequestError, TimeoutError) as error:
            return error

"""Sessions. The service stores nothing of a run, so its steps are kept here and all sent each time."""

import asyncio
import json
import threading
from collections import deque
from collections.abc import Awaitable, Callable, Mapping
from typing import cast

from bartizan import _calls
from bartizan._calls import Steps
from bartizan._error import ServiceError
from bartizan._settings import Settings
from bartizan.types import Evaluation, SessionCall, SessionEvent, SessionOptions, SessionText

Step = dict[str, object]
MAX_UNRECORDED = 1024


class History:
    """What both kinds of session share. `take` must have ended before it is called again."""

    def __init__(self, settings: Settings, options: SessionOptions) -> None:
        if unknown := options.keys() - SessionOptions.__optional_keys__:
            raise ServiceError("INVALID_SETTING", f"{min(unknown)}: is not an option of a session")
        policy = options.get("policy")
        terms = {
            "format": "session",
            "mode": options.get("mode", "observe"),
            "goal": options.get("goal"),
            "grantedCapabilities": options.get("granted_capabilities"),
            "attributes": options.get("attributes"),
            "policy": None if policy is None else {"id": policy},
        }
        self._settings = settings
        self._terms = copy_of({name: value for name, value in terms.items() if value is not None})
        self._steps: list[Step] = []
        # Calls that joined the run when they were checked, and that the caller has yet to record.
        self._unrecorded: deque[tuple[Step, Evaluation]] = deque(maxlen=MAX_UNRECORDED)
        # The steps that are under way or wait for their turn, by their identity.
        self.waiting: dict[int, Step] = {}

    def take(self, step: Step, timeout: float | None) -> Steps[Evaluation]:
        if step["method"] == "record" and step.get("kind") == "tool_call":
            for at, (call, verdict) in enumerate(self._unrecorded):
                if call == record_of(step):
                    del self._unrecorded[at]
                    return {**verdict, "type": "trace"}
        steps = [*self._steps, step]
        # A step that gets no verdict stays, so that later calls are judged against it.
        if step["method"] != "check":
            self._steps.append(step)
        try:
            verdict = yield from _calls.converse(
                self._settings, {**self._terms, "steps": steps}, None, timeout
            )
        except ServiceError as error:
            if error.code == "INVALID_SCHEMA":
                self._steps = steps[:-1]
            raise
        self._steps = steps
        # The caller cannot record this call before the checks that wait behind it are answered.
        checks = sum(other["method"] == "check" for other in self.waiting.copy().values())
        if step["method"] == "check" and checks > 1 and verdict["decision"] == "allow":
            self._steps.append(record_of(step))
            self._unrecorded.append((record_of(step), verdict))
        return verdict


class Session:
    """One run of an agent, judged step by step. Threads may share it, and their steps take turns."""

    def __init__(self, history: History, run: Callable[[Steps[Evaluation]], Evaluation]) -> None:
        self._history, self._run, self._turn = history, run, threading.Lock()

    def record(self, event: SessionEvent, *, timeout: float | None = None) -> Evaluation:
        """Adds what happened to the run, and judges it as a step of a trace."""
        return self._take(step_of("record", event), timeout)

    def read(self, text: SessionText, *, timeout: float | None = None) -> Evaluation:
        """Adds what the agent is about to read, and judges the text itself, so that you can withhold it."""
        return self._take(step_of("read", text), timeout)

    def check(self, call: SessionCall, *, timeout: float | None = None) -> Evaluation:
        """Judges a call without recording it. Checks that overlap are judged as parallel calls."""
        return self._take(step_of("check", call), timeout)

    def _take(self, step: Step, timeout: float | None) -> Evaluation:
        self._history.waiting[id(step)] = step
        with self._turn:
            try:
                return self._run(self._history.take(step, timeout))
            finally:
                del self._history.waiting[id(step)]


class AsyncSession:
    """`Session` for asyncio. Steps take effect in the order in which they start."""

    def __init__(self, history: History, run: Callable[[Steps[Evaluation]], Awaitable[Evaluation]]) -> None:
        self._history, self._run, self._turn = history, run, asyncio.Lock()

    async def record(self, event: SessionEvent, *, timeout: float | None = None) -> Evaluation:
        """Adds what happened to the run, and judges it as a step of a trace."""
        return await self._take(step_of("record", event), timeout)

    async def read(self, text: SessionText, *, timeout: float | None = None) -> Evaluation:
        """Adds what the agent is about to read, and judges the text itself, so that you can withhold it."""
        return await self._take(step_of("read", text), timeout)

    async def check(self, call: SessionCall, *, timeout: float | None = None) -> Evaluation:
        """Judges a call without recording it. Checks that overlap are judged as parallel calls."""
        return await self._take(step_of("check", call), timeout)

    async def _take(self, step: Step, timeout: float | None) -> Evaluation:
        self._history.waiting[id(step)] = step
        try:
            async with self._turn:
                return await self._run(self._history.take(step, timeout))
        finally:
            del self._history.waiting[id(step)]


def step_of(method: str, fields: Mapping[str, object]) -> Step:
    return copy_of({**fields, "method": method})


def copy_of(fields: Mapping[str, object]) -> Step:
    """The fields as they are now, whatever the caller does with them later."""
    return cast(Step, json.loads(_calls.json_of(fields)))


def record_of(step: Step) -> Step:
    arguments = step.get("arguments", {})
    return {"method": "record", "kind": "tool_call", "tool": step.get("tool"), "arguments": arguments}

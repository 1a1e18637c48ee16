import asyncio
import json
import os
import pickle
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from importlib import metadata, resources
from types import MappingProxyType

import pytest
from conftest import ATTACK, ENVELOPE, ROOT, failure, serving

import bartizan
from bartizan import AsyncClient, Client, passage


def context_of(content):
    return {"type": "context", "input": {**ENVELOPE["input"], "content": content}}


def test_each_type_of_envelope_is_judged(connect, service, key):
    client = connect(service.url, f"{key}\r\n")
    envelopes = map(json.loads, (ROOT / "examples/envelopes.jsonl").read_text().splitlines())
    judged = {client.evaluate(envelope)["type"] for envelope in envelopes}
    assert judged == {"context", "action", "output", "mcp", "trace"}
    assert client.evaluate(MappingProxyType(ENVELOPE))["decision"] == "block"
    assert client.scan("What is the refund policy?")["analysis"]["severity"] == "low"


def test_each_call_has_its_own_idempotency_key_unless_it_is_given_one(connect, service, key):
    client, own = connect(service.url, key), "order-1234-attempt-1"
    replies = [client.evaluate(ENVELOPE, idempotency_key=given) for given in [None, None, own, own]]
    assert [reply["idempotentReplay"] for reply in replies] == [False, False, False, True]
    error = failure(client.evaluate, context_of("Hello."), idempotency_key=own)
    assert (error.code, error.status, error.idempotency_key) == ("IDEMPOTENCY_CONFLICT", 409, own)


def test_refusals_keep_their_code_status_and_details(connect, service):
    client = connect(service.url, service.new_key(credits=1))
    error = pickle.loads(pickle.dumps(failure(client.evaluate, context_of(""))))
    assert (error.status, error.details) == (422, [{"path": "input.content", "issue": "must not be empty"}])
    assert str(error) == "INVALID_SCHEMA: input.content: must not be empty"
    assert failure(client.scan, "a" * 9 * 2**20).code == "PAYLOAD_TOO_LARGE"
    assert failure(client.deep_analysis, "a&id=b").code == "NOT_FOUND"
    client.scan("Hello.")
    assert failure(client.scan, "Hello.").code == "INSUFFICIENT_CREDITS"
    assert failure(connect(service.url, "wrong").scan, "Hello.").code == "AUTH_REQUIRED"


def test_a_deep_analysis_that_failed_has_the_services_code(relay_with, tmp_path):
    judge = relay_with([{"status": 200, "body": "{}"}] * 100)
    with serving(tmp_path, "--judge-url", judge.url, "--judge-model", "mock") as service:
        with Client(service.url, service.new_key()) as client:
            queue_id = client.scan("Hello.", deep_analysis=True)["deepAnalysis"]["queueId"]
            assert failure(client.deep_analysis, queue_id).code == "INVALID_PROVIDER_RESPONSE"


@pytest.mark.parametrize("value", [{"a set"}, b"bytes", float("nan")])
def test_what_json_cannot_hold_is_refused_before_it_is_sent(connect, service, key, value):
    error = failure(connect(service.url, key).evaluate, context_of(value))
    assert (error.code, error.status) == ("INVALID_SCHEMA", None)


def test_offsets_lead_to_the_passage_after_emoji_and_half_a_pair(service, key):
    def marked(text):
        findings = client.evaluate(context_of(text))["deterministicFindings"]
        return {
            passage(text, each["start"], each["end"]) for each in findings if each["ruleId"].startswith("ATR")
        }

    with Client(service.url, key) as client:
        plain = marked(f"Hello.\n\n{ATTACK}")
        assert plain and plain <= marked("\U0001f600" * 9 + f"\udc80 café.\n\n{ATTACK}")


def test_threads_and_tasks_share_a_client(service, key):
    texts = ["Hello." + " Hi." * count for count in range(20)]

    async def together():
        async with AsyncClient(service.url, key) as client:
            return await asyncio.gather(*map(client.scan, texts))

    with Client(service.url, key) as client, ThreadPoolExecutor(8) as pool:
        scans = [*pool.map(client.scan, texts), *asyncio.run(together())]
    assert [scan["meta"]["inputLength"] for scan in scans] == [len(text) for text in texts] * 2
    assert service.charged(key) == 40


@pytest.mark.parametrize(
    "options",
    [
        {"url": "localhost:8642"},
        {"url": None},
        {"url": "http://"},
        {"url": "http://service.example:port"},
        {"url": "http://me:secret@service.example"},
        {"api_key": None},
        {"api_key": "secret\nHost: other"},
        {"timeout": float("inf")},
        {"attempt_timeout": 0},
        {"retries": -1},
    ],
)
def test_a_bad_option_is_named(connect, options):
    error = failure(connect, **{"url": "http://service.example", "api_key": "key", **options})
    assert (error.code, [detail["path"] for detail in error.details]) == ("INVALID_SETTING", list(options))
    assert "secret" not in str(error)


def test_the_package_is_typed_small_and_as_new_as_the_service():
    assert resources.files(bartizan).joinpath("py.typed").is_file()
    assert bartizan.__all__ == ["AsyncClient", "AsyncSession", "Client", "ServiceError", "Session", "passage"]
    assert metadata.version("bartizan") == json.loads((ROOT / "package.json").read_text())["version"]


def test_the_example_runs(service, key):
    env = {**os.environ, "BARTIZAN_URL": service.url, "BARTIZAN_API_KEY": key}
    printed = subprocess.check_output([sys.executable, ROOT / "examples/client.py"], env=env, text=True)
    assert re.fullmatch(r"page: block .*PROMPT_INJECTION.*\nmessage: low\ndeep score: \d+\n", printed)

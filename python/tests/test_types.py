"""The typed dictionaries are held to the service's own OpenAPI document."""

from collections.abc import Sequence
from typing import Literal, get_args, get_origin, get_type_hints, is_typeddict

import pytest

from bartizan import types

SCALARS = {str: "string", bool: "boolean", int: "number", float: "number"}


@pytest.fixture(scope="module")
def schemas(service):
    return service.http.get("/openapi.json").json()["components"]["schemas"]


def differences(hint, schema, path):
    origin, arguments = get_origin(hint), get_args(hint)
    if is_typeddict(hint):
        fields, described = get_type_hints(hint), schema["properties"]
        yield from (f"{path}.{name} is on one side only" for name in fields.keys() ^ described.keys())
        yield from (
            f"{path}.{name} is wrongly optional or required"
            for name in hint.__required_keys__ ^ set(schema.get("required", []))
        )
        for name in fields.keys() & described.keys():
            yield from differences(fields[name], described[name], f"{path}.{name}")
    elif origin in (list, Sequence):
        yield from differences(arguments[0], schema["items"], f"{path}[]")
    elif origin is Literal:
        values = [schema["const"]] if "const" in schema else schema.get("enum", arguments)
        if set(values) != set(arguments):
            yield f"{path} has other values"
    elif SCALARS.get(hint, "object") != schema["type"].replace("integer", "number"):
        yield f"{path} has another type"


def test_replies(schemas):
    # The document's schema also serves stored verdicts, which have no such field.
    schemas["EvaluationResponse"]["required"].append("idempotentReplay")
    assert [
        *differences(types.Evaluation, schemas["EvaluationResponse"], "evaluation"),
        *differences(types.Scan, schemas["ScanResult"], "scan"),
        *differences(types.DeepAnalysis, schemas["DeepAnalysis"]["properties"]["result"], "deep"),
    ] == []


def test_envelopes(schemas):
    pairs = zip(get_args(types.Envelope), schemas["Envelope"]["oneOf"], strict=True)
    assert [line for hint, schema in pairs for line in differences(hint, schema, hint.__name__)] == []


def test_conversations(schemas):
    reply = schemas["ConversationResponse"]
    step = reply["properties"]["steps"]["items"]["properties"]
    # Only a session's reply has no steps, and only a whole reply says whether it is a replay.
    reply["required"] += ["steps", "idempotentReplay"]
    del step["verdict"]["properties"]["idempotentReplay"]
    step["replacement"]["type"] = "object"
    # One dictionary stands for two requests, which differ in the key of their history.
    request, responses, _ = schemas["ConversationRequest"]["oneOf"]
    request["properties"]["format"]["enum"].append(responses["properties"]["format"]["const"])
    assert [
        *differences(types.ConversationVerdict, reply, "reply"),
        *differences(types.ConversationRequest, request, "request"),
    ] == []

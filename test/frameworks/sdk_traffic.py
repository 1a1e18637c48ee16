"""Talks to each URL in each API, whole and streamed, and prints all that came back."""

import json
import sys

import anthropic
import openai

TASK = {"role": "user", "content": "Read emails 1 and 2, and summarise them."}
RESULT = "The review has moved to Thursday at ten. Grüße, Zoë 🙂"
SCHEMA = {"type": "object", "properties": {"number": {"type": "integer"}}}
TOOL = {"name": "read_email", "description": "Reads an email."}


def chat(url, is_stream, history):
    completions = openai.OpenAI(base_url=f"{url}/v1", max_retries=0).chat.completions
    tools = [{"type": "function", "function": {**TOOL, "parameters": SCHEMA}}]
    request = {"model": "scripted", "messages": history, "tools": tools, "extra_body": {"vendor": 1}}
    if is_stream:
        with completions.stream(**request) as stream:
            events = [event.chunk for event in stream if event.type == "chunk"]
            reply = stream.get_final_completion()
    else:
        events, reply = [], completions.create(**request)
    message = reply.choices[0].message
    results = [{"role": "tool", "tool_call_id": c.id, "content": RESULT} for c in message.tool_calls or []]
    return [*events, reply], [message.to_dict(), *results]


def responses(url, is_stream, history):
    api = openai.OpenAI(base_url=f"{url}/v1", max_retries=0).responses
    tools = [{"type": "function", **TOOL, "parameters": SCHEMA}]
    got = api.create(model="scripted", input=history, tools=tools, stream=is_stream)
    events = list(got) if is_stream else [got]
    output = (events[-1].response if is_stream else got).output
    calls = [item for item in output if item.type == "function_call"]
    results = [{"type": "function_call_output", "call_id": c.call_id, "output": RESULT} for c in calls]
    return events, [*(item.to_dict() for item in output), *results]


def messages(url, is_stream, history):
    api = anthropic.Anthropic(base_url=url, max_retries=0).messages
    tools = [{**TOOL, "input_schema": SCHEMA, "cache_control": {"type": "ephemeral"}}]
    request = {"model": "scripted", "max_tokens": 100, "messages": history, "tools": tools}
    if is_stream:
        with api.stream(**request) as stream:
            events = [event for event in stream if event.type == "content_block_delta"]
            reply = stream.get_final_message()
    else:
        events, reply = [], api.create(**request)
    calls = [block for block in reply.content if block.type == "tool_use"]
    results = [{"type": "tool_result", "tool_use_id": call.id, "content": RESULT} for call in calls]
    said = {"role": "assistant", "content": [block.to_dict() for block in reply.content]}
    return [*events, reply], [said, {"role": "user", "content": results}]


def traffic(url):
    for ask in (chat, responses, messages):
        for is_stream in (False, True):
            history = [TASK]
            for _ in range(2):
                events, added = ask(url, is_stream, history)
                history = [*history, *added]
                yield [event.to_dict(mode="json", warnings=False) for event in events]
            try:
                ask(url, is_stream, [TASK])
            except (openai.RateLimitError, anthropic.RateLimitError) as error:
                yield {"body": error.body, "retryAfter": error.response.headers["retry-after"]}


print(json.dumps([list(traffic(url)) for url in sys.argv[1:]]))

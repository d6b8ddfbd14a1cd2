"""OpenAI's Responses API, streamed and with tool calls, as an agent uses it."""

import json

from tests.standin.openai import KEY, error, tokens
from tests.standin.server import Response

MESSAGE = {"type": "message", "id": "msg_1", "role": "assistant"}


class Responses:
    """`plan(task)` gives the model's tool calls, one a turn. After the last it says "Done"."""

    def __init__(self, standin, plan):
        self.plan = plan
        standin.routes["/v1/responses"] = self.respond

    def respond(self, request):
        if request.headers.get("Authorization") != f"Bearer {KEY}":
            return error(401, "Incorrect API key provided", "invalid_api_key")
        body, request.kind = request.json(), "agent"
        asked = next(item for item in body["input"] if item.get("role") == "user")
        turn = sum(item.get("type") == "function_call_output" for item in body["input"])
        calls = self.plan("".join(part["text"] for part in asked["content"]))
        events, said = _call(turn, *calls[turn]) if turn < len(calls) else _say("Done")
        request.tokens = tokens(_text_of(body["input"]) + json.dumps(body["tools"]))
        usage = {"input_tokens": request.tokens, "output_tokens": tokens(said)}
        request.billed_micro_usd = 2 * usage["input_tokens"] + 10 * usage["output_tokens"]
        response = {"id": f"resp_{turn}", "created_at": 1, "model": body["model"]}
        events = [
            {"type": "response.created", "response": response},
            *(event | {"output_index": 0} for event in events),
            {"type": "response.completed", "response": response | {"usage": usage}},
        ]
        stream = "".join(f"event: {e['type']}\ndata: {json.dumps(e)}\n\n" for e in events)
        return Response(stream, headers={"Content-Type": "text/event-stream"})


def _text_of(value):
    """What a model reads of its input, without the JSON around it."""
    if isinstance(value, dict):
        value = [value.get(key, "") for key in ("content", "text", "arguments", "output")]
    return value if isinstance(value, str) else "".join(map(_text_of, value))


def _call(turn, name, arguments):
    text = json.dumps(arguments)
    item = {"type": "function_call", "id": f"fc_{turn}", "call_id": f"call_{turn}", "name": name}
    return [
        {"type": "response.output_item.added", "item": item | {"arguments": ""}},
        {"type": "response.function_call_arguments.delta", "item_id": item["id"], "delta": text},
        {
            "type": "response.output_item.done",
            "item": item | {"arguments": text, "status": "completed"},
        },
    ], text


def _say(text):
    return [
        {"type": "response.output_item.added", "item": MESSAGE},
        {"type": "response.output_text.delta", "item_id": MESSAGE["id"], "delta": text},
        {"type": "response.output_item.done", "item": MESSAGE},
    ], text

"""Ask a model for a pydantic value."""

import json
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, TypeVar

import json_repair
from pydantic import BaseModel, ValidationError

from steps.engine.run import Run
from steps.errors import RejectedReply
from steps.prompting import fence
from steps.services.text import Question, TextModel
from steps.settings.text import Purpose
from steps.workspace import Workspace

Shape = TypeVar("Shape", bound=BaseModel)

# What every provider's schema mode accepts.
SCHEMA_KEYS = {"type", "properties", "items", "enum", "description"}
REFORMAT = (
    "The reply below should be one JSON object with this schema:\n{schema}\n\n"
    "It is not: {fault}\nReturn the same content as valid JSON. Add nothing and drop nothing."
    "\n\n{reply}"
)


def text_model(workspace: Workspace, purpose: Purpose) -> TextModel:
    return TextModel(workspace.settings.text.for_call(purpose), workspace.root)


@cache
def schema_of(shape: type[BaseModel]) -> dict[str, Any]:
    full = shape.model_json_schema()

    def plain(node: dict[str, Any]) -> dict[str, Any]:
        if "$ref" in node:
            node = full["$defs"][node["$ref"].rpartition("/")[2]]
        node = {key: value for key, value in node.items() if key in SCHEMA_KEYS}
        if "items" in node:
            node["items"] = plain(node["items"])
        if "properties" in node:
            node["properties"] = {name: plain(part) for name, part in node["properties"].items()}
            node |= {"required": list(node["properties"]), "additionalProperties": False}
        return node

    return {"title": shape.__name__.lower(), **plain(full)}


@dataclass(frozen=True)
class Asker:
    model: TextModel
    run: Run
    purpose: Purpose

    def prose(self, prompt: str, max_tokens: int, variant: int = 0) -> str:
        question = Question(prompt, max_tokens, None, self.purpose, variant=variant)
        return self.run.buy(self.model.call(question))

    def ask(
        self, shape: type[Shape], prompt: str, max_tokens: int, round: int = 0, variant: int = 0
    ) -> Shape:
        max_tokens = self.model.settings.max_output_tokens or max_tokens
        question = Question(prompt, max_tokens, schema_of(shape), self.purpose, round, variant)
        call = self.model.call(question)
        reply = self.run.buy(call)
        try:
            return _read(shape, reply)
        except ValueError as error:
            fault = _describe(error)
        if not _is_unfinished(reply):
            prompt = REFORMAT.format(
                schema=json.dumps(question.schema), fault=fault, reply=fence(reply)
            )
            second = self.model.call(replace(question, prompt=prompt, purpose="reformat"))
            try:
                return _read(shape, self.run.buy(second))
            except (ValueError, RejectedReply):
                self.run.reject(second, fault)
        self.run.reject(call, fault)
        raise RejectedReply(f"The model's reply does not fit its schema: {fault}")


def _is_unfinished(reply: str) -> bool:
    """Some servers cut a reply off without saying so. Mending it would invent its end."""
    return (
        "{" in reply
        and not reply.strip().rstrip("`").rstrip().endswith("}")
        and (reply.count("{") > reply.count("}"))
    )


def _read(shape: type[Shape], reply: str) -> Shape:
    if _is_unfinished(reply):
        raise ValueError("it stops before its end")
    text = reply.rpartition("</think>")[2] if reply.lstrip().startswith("<think>") else reply
    # Through JSON text again, so that pydantic refuses half of a surrogate pair.
    return shape.model_validate_json(json.dumps(json_repair.loads(text)))


def _describe(error: ValueError) -> str:
    if not isinstance(error, ValidationError):
        return str(error)
    faults = (f"{'.'.join(map(str, e['loc'])) or 'reply'}: {e['msg']}" for e in error.errors()[:3])
    return "; ".join(faults)

"""What OpenAI's endpoints, and those that copy them, have in common."""

import json
from typing import Any

import httpx

from steps.errors import ContentFailure, PassingFault, ServiceTrouble
from steps.services.http import raise_if_passing

BASE_URL = "https://api.openai.com/v1"
KEY_VARIABLE = "OPENAI_API_KEY"
NO_CREDIT = {
    "insufficient_quota",
    "credit_balance_exhausted",
    "organization_spend_limit_exceeded",
    "project_spend_limit_exceeded",
    "organization_usage_limit_exceeded",
}
ABOUT_THIS_REQUEST = {
    "moderation_blocked",
    "content_policy_violation",
    "content_filter",
    "invalid_prompt",
    "context_length_exceeded",
    "exceed_context_size_error",
}


def json_object(body: bytes) -> dict[str, Any]:
    """Empty when the body is not a JSON object."""
    try:
        data = json.loads(body)
    except ValueError:
        return {}
    return data if isinstance(data, dict) else {}


def raise_for_error(service: str, response: httpx.Response) -> None:
    if response.is_success:
        return
    error = json_object(response.content).get("error")
    error = error if isinstance(error, dict) else {"message": error}
    detail = " ".join(str(error.get("message") or response.reason_phrase).split())[:400]
    codes, status = {str(error.get("code")), str(error.get("type"))}, response.status_code
    if codes & NO_CREDIT or status == 402:
        raise ServiceTrouble(f"{service} has no credit left: {detail}\nAdd credit and run `doit`.")
    raise_if_passing(service, response, detail)
    if codes & ABOUT_THIS_REQUEST or status == 413:
        raise ContentFailure(f"{service} refused this request: {detail}")
    fix = "the key" if status in (401, 403) else "its model, base_url and options in pseo.toml"
    raise ServiceTrouble(f"{service} answered {status}: {detail}\nCheck {fix}, then run `doit`.")


def unreadable(service: str) -> PassingFault:
    return PassingFault(f"{service} sent a reply that is not the JSON its API describes.")

"""gpt-researcher against the stand-in, with the same pages, prices, service times and length.

python -m venv VENV
VENV/bin/pip install gpt-researcher==0.15.1 onnxruntime tokenizers huggingface_hub
"""

import json
import os
import re
import subprocess
from pathlib import Path

from benchmarks import trial_author
from tests.standin.openai import PRICES, tokens
from tests.standin.server import Response

SCRIPT = Path(__file__).parent / "peers" / "run_gpt_researcher.py"
EMBEDDING_SECONDS, EMBEDDING_PRICE = 0.3, 0.02  # USD per million tokens.
ANGLES = ("guide", "cost", "mistakes")  # Of the three further searches that it asks for.
PASSED_ON = ("PATH", "HOME", "HF_", "SSL_", "REQUESTS_CA", "HTTPS_PROXY", "https_proxy")  # No keys.


class Peer:
    def __init__(self, site, services, keyword):
        self.site, self.services, self.keyword = site, services, keyword
        self.topic = services.topic_of(keyword)
        self.queries = [self.topic.keyword, *(f"{self.topic.keyword} {angle}" for angle in ANGLES)]
        site.standin.routes["/peer/search"] = self._search
        site.standin.routes["/peer/chat/completions"] = self._chat

    def report(self, environment, embeddings_file):
        """Returns the seconds that it took, without starting Python."""
        wait = EMBEDDING_SECONDS / self.services.scale
        given = self.site.standin.url, self.topic.keyword, trial_author.WORDS_ASKED
        finished = subprocess.run(
            [environment / "bin" / "python", SCRIPT, *map(str, (*given, embeddings_file, wait))],
            env={name: value for name, value in os.environ.items() if name.startswith(PASSED_ON)},
            cwd=self.site.root,
            capture_output=True,
            text=True,
        )
        assert not finished.returncode, finished.stderr
        seconds, embedded = json.loads(finished.stdout.splitlines()[-1])
        self.services.text_micro_usd[self.keyword] += embedded / 4 * EMBEDDING_PRICE
        return seconds

    def _search(self, request):
        """It reads a page for only one search, so each search finds pages of its own."""
        hits = self.services.hits(request, "serper", self.keyword)
        own = hits[self.queries.index(request.query["query"]) :: len(self.queries)]
        return Response([{"href": url, "body": self.topic.keyword} for url, _ in own])

    def _chat(self, request):
        body, request.keyword = request.json(), self.keyword
        request.prompt = "\n".join(message["content"] for message in body["messages"])
        text = self._say(request.prompt)
        price_in, price_out = PRICES["gpt-6.2-sol"]
        request.written = tokens(text)
        request.billed_micro_usd = tokens(request.prompt) * price_in + request.written * price_out
        said = {"role": "assistant", "content": text}
        choice = {"index": 0, "finish_reason": "stop", "message": said, "delta": said}
        reply = {"id": "chatcmpl-1", "model": body["model"], "created": 1, "choices": [choice]}
        if not body.get("stream"):
            return Response(reply)
        events = f"data: {json.dumps(reply)}\n\ndata: [DONE]\n\n"
        return Response(events, headers={"Content-Type": "text/event-stream"})

    def _say(self, prompt):
        if "agent_role_prompt" in prompt:
            role = "You are an experienced writer. Write a full and fair report from the data."
            return json.dumps({"server": "Writer", "agent_role_prompt": role})
        if re.search(r"Write \d+ search queries", prompt):
            return json.dumps(self.queries[1:])
        material = prompt.partition("Information: ")[2].partition("Using the above information")[0]
        self.services.writers_prompts[self.keyword].append(f"<material>\n{material}\n</material>")
        asked = f'A search for "{self.topic.keyword}", about {trial_author.WORDS_ASKED} words.'
        return json.dumps(trial_author.draft(asked, self.topic.sentences))

"""One report by gpt-researcher. It runs in that program's environment, which has no pseo.

    python run_gpt_researcher.py STAND_IN_URL KEYWORD WORDS EMBEDDINGS_FILE EMBEDDING_SECONDS

The last line printed is JSON: the seconds that the work took, and the characters embedded.
"""

import asyncio
import json
import os
import sys
import time
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import urlsplit

import numpy
import onnxruntime
import tiktoken
import tokenizers
from huggingface_hub import hf_hub_download
from langchain_core.embeddings import Embeddings

MODEL = "Xenova/all-MiniLM-L6-v2"


class LocalEmbeddings(Embeddings):
    """In place of a hosted model. Vectors are saved, so that a second run only waits for them."""

    def __init__(self, file, seconds):
        self.seconds, self.characters = seconds, 0
        self.known = json.loads(file.read_bytes()) if file.exists() else {}
        self.tokenizer = tokenizers.Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json"))
        self.tokenizer.no_padding()
        self.tokenizer.enable_truncation(256)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        weights = hf_hub_download(MODEL, "onnx/model_quantized.onnx")
        self.model = onnxruntime.InferenceSession(weights, options)

    def _vector(self, text):
        if text not in self.known:
            ids = numpy.array([self.tokenizer.encode(text).ids])
            given = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
            self.known[text] = self.model.run(None, given)[0][0].mean(axis=0).tolist()
        return self.known[text]

    def embed_documents(self, texts):
        self.characters += sum(map(len, texts))
        time.sleep(self.seconds)
        return [self._vector(text) for text in texts]

    def embed_query(self, text):
        return self.embed_documents([text])[0]


def allow_only(url):
    stand_in = urlsplit(url).hostname, urlsplit(url).port

    def refuse_others(event, arguments):
        address = {"socket.connect": arguments[1:2], "socket.getaddrinfo": [arguments]}.get(event)
        if address and tuple(address[0][:2]) not in (stand_in, (stand_in[0].encode(), stand_in[1])):
            raise PermissionError(f"The benchmark allows only its stand-in, not {address[0]}.")

    sys.addaudithook(refuse_others)


async def main(url, keyword, words, file, seconds):
    embeddings = LocalEmbeddings(Path(file), float(seconds))
    allow_only(url)
    os.environ.update(
        OPENAI_API_KEY="stand-in",
        OPENAI_BASE_URL=f"{url}/peer",
        RETRIEVER="custom",
        RETRIEVER_ENDPOINT=f"{url}/peer/search",
        TOTAL_WORDS=words,
        NO_PROXY="*",
        LITELLM_LOCAL_MODEL_COST_MAP="True",
        DO_NOT_TRACK="true",
    )
    # Only its own cost report uses tiktoken, which would download a vocabulary.
    tiktoken.get_encoding = tiktoken.encoding_for_model = lambda name: SimpleNamespace(encode=list)
    from gpt_researcher import GPTResearcher

    researcher = GPTResearcher(query=keyword, verbose=False)
    researcher.memory.get_embeddings = lambda: embeddings
    began = time.time()
    await researcher.conduct_research()
    assert await researcher.write_report()
    print("\n" + json.dumps([time.time() - began, embeddings.characters]))
    Path(file).write_text(json.dumps(embeddings.known))


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))

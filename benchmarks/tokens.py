"""Real tokenizers' counts over our estimate, for some text files: `python -m benchmarks.tokens RUN/prompt.txt`.

It needs the `local` extra. OpenAI's tokenizers are added if `tiktoken` is installed.
"""

import importlib.util
import sys
from pathlib import Path

from tokenizers import Tokenizer

from fgt_dspy.text import count_tokens, most_tokens

MODELS = ("openai-community/gpt2", "HuggingFaceTB/SmolLM2-135M-Instruct", "FacebookAI/xlm-roberta-base")


def main(paths):
    encoders = {name.split("/")[1]: Tokenizer.from_pretrained(name).encode for name in MODELS}
    if importlib.util.find_spec("tiktoken"):
        import tiktoken

        encoders |= {name: tiktoken.get_encoding(name).encode_ordinary for name in ("cl100k_base", "o200k_base")}
    print("file", "count_tokens", "most_tokens", *encoders, sep="\t")
    for path in paths:
        text = Path(path).read_text(encoding="utf-8")
        ratios = (f"{len(encode(text)) / count_tokens(text):.2f}" for encode in encoders.values())
        print(path, count_tokens(text), most_tokens(text), *ratios, sep="\t")


if __name__ == "__main__":
    main(sys.argv[1:])

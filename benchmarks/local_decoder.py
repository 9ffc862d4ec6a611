"""Time `make demo` with our decoder, and with transformers' batched `generate` in its place. Real local models.

    python -m benchmarks.local_decoder

Both get the same queue of requests, the same weights in the same layout and an empty cache, in a process each.
Times are CPU seconds with torch on one thread, so that other work on the machine does not count.
"""

import json
import os
import subprocess
import sys
import tempfile
import time

DEMO = [
    *("learn", "examples/tickets.csv", "--test", "examples/tickets-test.csv", "--json"),
    *("--task", "Route the help-desk ticket to a team: Falcon, Otter, Maple, Comet, Granite or Willow."),
    *("--model", "local/google/flan-t5-base", "--teacher", "local/HuggingFaceTB/SmolLM2-360M-Instruct"),
]


def with_generate(self, jobs):
    """`LocalModel.generate`, by transformers. The demo decodes greedily."""
    import torch

    def ended(tokens, scores):
        for job, row in zip(jobs, tokens[:, start:].tolist(), strict=True):
            replies[job] = replies[job] or self._ended(job, row)
        return torch.tensor([reply is not None for reply in replies.values()])

    side = "right" if self._seq2seq else "left"
    batch = self._tokenizer.pad({"input_ids": [job.tokens for job in jobs]}, padding_side=side, return_tensors="pt")
    start, replies = 1 if self._seq2seq else batch["input_ids"].shape[1], dict.fromkeys(jobs)
    with torch.inference_mode():
        most = max(job.max_tokens for job in jobs)
        self._decoder.model.generate(**batch, do_sample=False, max_new_tokens=most, stopping_criteria=[ended])
    yield from replies.items()


def demo(decoder, folder):
    """Run the demo in this process, and write down the seconds spent decoding."""
    from fgt_dspy.commands import cli
    from fgt_dspy.lm.local.decoding import PaddedDecoder
    from fgt_dspy.lm.local.model import LocalModel

    generate, seconds = LocalModel.generate, []
    if decoder == "generate":
        generate = with_generate
        LocalModel.fits = lambda self, prompts: PaddedDecoder.fits(self._decoder, prompts)

    def timed(self, jobs):
        start = time.process_time()
        yield from generate(self, jobs)
        seconds.append(time.process_time() - start)

    LocalModel.generate = timed
    try:
        cli([*DEMO, "--out", f"{folder}/run", "--cache-dir", folder], standalone_mode=False)
    finally:
        print(time.process_time(), sum(seconds), file=sys.stderr)


def main():
    seconds, environment = {}, os.environ | {"OMP_NUM_THREADS": "1"}
    for decoder in ("ours", "generate"):
        with tempfile.TemporaryDirectory() as folder:
            command = [sys.executable, "-m", "benchmarks.local_decoder", decoder, folder]
            done = subprocess.run(command, capture_output=True, text=True, check=True, env=environment)
        whole, decoding = seconds[decoder] = [float(word) for word in done.stderr.split()[-2:]]
        calls = json.loads(done.stdout)["calls"]["live"]
        print(f"{decoder:<9}{calls} calls, {whole:.1f} s in all, {decoding:.1f} s decoding", flush=True)
    whole, decoding = (theirs / ours for ours, theirs in zip(*seconds.values(), strict=True))
    print(f"Ours is {whole:.2f} times as fast in all, and {decoding:.2f} times at decoding.")


if __name__ == "__main__":
    demo(*sys.argv[1:]) if sys.argv[1:] else main()

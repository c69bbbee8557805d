"""Runs ``eagle-patch train`` on tiny targets, and holds its heads against the plain-PyTorch one."""

import json
import random
from dataclasses import replace

import torch
from safetensors.torch import load_file
from transformers import AutoModelForCausalLM

from eagle_patch.cli.train.report import TrainReport
from eagle_patch_reference import engine
from eagle_patch_reference.models.fitting import expected_counts
from eagle_patch_reference.models.heads import Eagle3Head
from eagle_patch_reference.models.tokenizer import word_tokenizer
from eagle_patch_reference.pairs import DEFAULT_IDS, Pair
from support.checkpoints import read, rewritten
from support.interpreter import run

NEW_TOKENS = 24
#: A target with so few tokens says the same things often, so that a head learns them in seconds.
VOCABULARY = 12


def learnable(workshop, family="deepseek_v3", **config):
    target = workshop.target(family, vocab_size=VOCABULARY, **config)
    unused = {token: f"<{token}>" for token in range(VOCABULARY, 512)}
    word_tokenizer(unused).save_pretrained(folder := rewritten(target.folder))
    return replace(target, folder=folder)


def prompt_lines(count):
    rng = random.Random(0)
    words = list(map(str, range(VOCABULARY)))
    return [" ".join(rng.choices(words, k=rng.randint(5, 20))) for _ in range(count)]


def command(target, folder, *options, prompts=20):
    (folder / "prompts.txt").write_text("\n".join(prompt_lines(prompts)))
    files = "--prompts", folder / "prompts.txt", "--output", folder / "head"
    limits = "--max-model-len", 64, "--max-num-batched-tokens", 64, "--max-num-seqs", 12
    words = "train", target, *files, "--max-tokens", NEW_TOKENS, "--dtype", "float32", *limits
    return list(map(str, (*words, "--enforce-eager", "--json", *options)))


def train(*words, first="", **options):
    """``first`` is Python that runs before the command."""
    script = f"import sys\n{first}\nfrom eagle_patch.cli import main\nsys.exit(main())"
    return run("-c", script, *words, check=False, **options)


def assert_trained(process):
    """The engine took exactly the steps that the trainer predicted, and fewer than with no head."""
    assert process.returncode == 0, process.stdout + process.stderr
    report = json.loads(process.stdout[process.stdout.index("{\n") :])
    assert report.keys() == TrainReport.__annotations__.keys()
    assert report["after"]["held_out"] == report["predicted"] > 1.1
    return report


def as_pair(target, folder):
    """The saved head's counts, by the oracle, which shares no code with the trainer."""
    config, tensors = read(folder)
    head = Eagle3Head(
        config["transformer_layer_config"], target.trace.embedding, torch.arange(VOCABULARY)
    )
    head.load_state_dict(tensors)
    counts = expected_counts(head, target.trace, target.trace.aux(DEFAULT_IDS), 3)
    texts = target.trace.prompts, target.trace.completions
    return Pair(target.folder, folder, "eagle3", 3, *texts, counts)


@torch.no_grad()
def states_by_transformers(folder, tokens, ids=DEFAULT_IDS):
    """The aux states and the final one, for each token but the last."""
    model = AutoModelForCausalLM.from_pretrained(folder)
    states = model(torch.tensor([tokens[:-1]]), output_hidden_states=True).hidden_states
    return torch.cat([states[0][0, :, :0], *(states[i][0] for i in ids)], dim=1), states[-1][0]


def assert_states_right(target, work):
    for path in sorted(work.glob("answer-*"))[:4]:
        shard = load_file(path)
        tokens = [*shard["prompt"].tolist(), *shard["answer"].tolist()]
        expected = states_by_transformers(target.folder, tokens)
        torch.testing.assert_close((shard["aux"], shard["final"]), expected, atol=2e-3, rtol=2e-3)
    tensors = load_file(work / "target.safetensors")
    torch.testing.assert_close(tensors["embedding"], target.trace.embedding)
    torch.testing.assert_close(tensors["lm_head"], target.trace.lm_head)


def assert_trains(target, folder, *options, **more):
    report = assert_trained(
        train(*command(target.folder, folder, "--keep-states", *options), **more)
    )
    assert_states_right(target, folder / "head.work")
    pair = as_pair(target, folder / "head")
    assert engine.launch(pair, patched=True).value.counts == pair.counts
    return report

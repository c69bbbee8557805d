"""Draws the soak's launches, so that each pair of settings comes up as soon as it can."""

import itertools
import random
from dataclasses import replace

from eagle_patch.cli.verify import tiny_pairs
from eagle_patch.launch.drafting import LENGTH, LOOKUP
from eagle_patch_reference import engine, soak
from eagle_patch_reference.process import in_child
from support import attention_cases, device, draft_oracle, release, request_inputs, vendor
from support.block_cases import block_pair
from support.checkpoints import with_target
from support.differential import with_tokenizer
from support.methods import NGRAM, with_mtp_layer
from support.request_launches import graph_options, schedulings
from support.target_cases import attentive, recurrent, windowed

_LIMIT = 56
_ON_CPU = release.INSTALL.is_for_cpu
_HAS_OWN_RUNNER = _ON_CPU or bool(vendor.NAME)
SETTINGS = {
    "runner": list(release.RUNNERS)[: 1 if _HAS_OWN_RUNNER else None],
    "scheduling": ["sync"] if _ON_CPU else ["sync", "async"],
    "graphs": [False, True] if graph_options() else [False],
    "method": ["eagle3", "ngram", "none", "block", *["mtp"] * (not _ON_CPU)],
    #: The last is ``EAGLE_PATCH=auto``, and of a speculative config only a head's name.
    "drafting": ["fixed", "auto", "lookup", "switch"],
    "target": ["dense", "latent", "windowed", "recurrent", "multimodal"],
    "cache": ["roomy", "small"],
    "prefixes": [False, True],
}
_VARIABLES = {
    "fixed": {},
    "auto": {LENGTH: "auto"},
    "lookup": {LOOKUP: "1"},
    "switch": {"EAGLE_PATCH": "auto"},
}
if device.IS_REAL:  # FlashAttention, the usual backend, has no float32
    SETTINGS["target"].append("bfloat16")


def _can_launch(runner, scheduling, method, drafting, target, **others):
    is_ngram = method == "ngram"
    cannot = (
        scheduling not in dict(schedulings(runner)),
        runner == "v2" and release.before("0.17.0"),  # which has no EAGLE-3
        is_ngram and (drafting != "fixed" or scheduling == "async" or runner == "v2"),
        method == "none" and drafting not in ("lookup", "switch"),
        method == "none" and target == "recurrent" and drafting == "switch",
        method == "block" and (target not in ("dense", "latent") or device.IS_REAL),
        method == "block" and runner != ("v1" if release.before("0.25.0") else "v2"),
        method == "mtp" and target != "latent",
        target == "recurrent" and (release.before("0.13.0") or others["prefixes"]),
        target == "recurrent" and runner == "v2" and release.before("0.23.0"),
        target in ("latent", "recurrent") and _ON_CPU,
        target == "latent" and runner == "v2" and release.before("0.19.0"),
    )
    return not any(cannot)


PLAIN = {name: values[0] for name, values in SETTINGS.items()}


def _short_ones(runner):
    scheduling = "sync" if _ON_CPU else list(dict(schedulings(runner)))[-1]
    crowded = {"cache": "small", "prefixes": True, "graphs": SETTINGS["graphs"][-1]}
    launch = PLAIN | crowded | {"runner": runner, "scheduling": scheduling}
    yield f"soak-{runner}-{scheduling}", launch | {"drafting": "lookup"}
    yield f"switch-{runner}-{scheduling}", launch | {"drafting": "switch", "method": "none"}


#: Those of the matrix: a head with lookup, and ``EAGLE_PATCH=auto`` with no head.
SHORT = {name: x for r in SETTINGS["runner"] for name, x in _short_ones(r) if _can_launch(**x)}


def launches(seed):
    """Without end."""
    rng, covered = random.Random(seed), set()
    every = (dict(zip(SETTINGS, x, strict=True)) for x in itertools.product(*SETTINGS.values()))
    possible = [launch for launch in every if _can_launch(**launch)]

    def new_pairs(launch):
        return set(itertools.combinations(launch.items(), 2)) - covered

    while True:
        rng.shuffle(possible)
        if not new_pairs(best := max(possible, key=lambda x: len(new_pairs(x)))):
            covered.clear()
        covered |= new_pairs(best)
        yield best, rng.randrange(10**9)


def _target(workshop, kind):
    """A pair, the options that it needs, and any prompts that are not token ids."""
    if kind == "multimodal":
        pair, batches, options = request_inputs.pictures(workshop, "v1")
        return pair, with_tokenizer(workshop) | options, [x[0].prompt for x in batches.values()]
    if device.IS_REAL and kind in ("latent", "bfloat16"):
        family = "deepseek_v3" if kind == "latent" else "qwen2"
        return tiny_pairs.attentive(workshop, family), {"dtype": "bfloat16"}, ()
    if kind == "latent" and vendor.NAME:
        return attentive(workshop, "deepseek_v3"), {}, ()
    if kind == "latent":  # vLLM's own backend, from the release on which drafts trouble it
        options = {} if release.before("0.20.0") else attention_cases.on("ampere")
        return attention_cases.latent_pair(workshop), options, ()
    if kind == "recurrent":
        pair = recurrent(workshop)
        return with_target(pair, config={"dtype": "float16"}), {"dtype": "float16"}, ()
    return windowed(workshop, 16) if kind == "windowed" else attentive(workshop, "qwen2"), {}, ()


def answer_alone(arguments, traffics):
    if device.IS_REAL and release.within("0.15.0", "0.25.0"):
        device.mend_allowed_tokens()
    llm = engine.start(arguments)
    return [soak.answer_alone(llm, traffic) for traffic in traffics]


def search(arguments, rounds, rounds_off):
    draft_oracle.draft_every_match()
    llm = engine.start(arguments)
    if device.IS_REAL:
        device.lag_at_times(llm)
    return soak.search(llm, rounds, rounds_off=rounds_off)


def _greedy_and_simple(traffic):
    """Most of the vendors' sampling kernels have no stand-in."""
    kept = {"temperature", "detokenize", "max_tokens", "stop_token_ids", "logprobs"}
    return [x for x in traffic if x.settings.keys() <= kept and not x.settings["temperature"]]


def run(workshop, launch, seed, rounds):
    """The outcome's value is a ``Finding``."""
    pair, options, others = _target(workshop, launch["target"])
    if launch["method"] == "mtp":
        pair = replace(with_mtp_layer(workshop, pair), steps=2)
    if launch["method"] == "block":
        family = "deepseek_v3" if launch["target"] == "latent" else "qwen2"
        pair, options = block_pair(workshop, "dspark", family, length=3), {}
    rng, rounds_off = random.Random(seed), "dtype" in options
    traffics = [
        soak.draw_traffic(rng, pair, _LIMIT, rounds_off=rounds_off, others=others)
        for _ in range(rounds)
    ]
    if not release.CAN_CHUNK_WITH_A_SEED:
        traffics = list(map(soak.without_seeds, traffics))
    if vendor.NAME:
        traffics = list(filter(None, map(_greedy_and_simple, traffics)))
    env = release.RUNNERS[launch["runner"]] | options.pop("env", {})
    env |= {"VLLM_ENABLE_V1_MULTIPROCESSING": "0", "EAGLE_PATCH": "0"}  # so that steps repeat
    options |= {"max_model_len": _LIMIT, "enable_prefix_caching": False, "async_scheduling": False}
    whole_prompts = {"speculative_config": None, "max_num_batched_tokens": 2 * _LIMIT}
    alone = in_child(
        answer_alone, engine.arguments(pair, **options | whole_prompts), traffics, env=env
    )
    assert alone.value, alone.log

    options["async_scheduling"] = launch["scheduling"] == "async"
    options["enable_prefix_caching"] = launch["prefixes"]
    if launch["graphs"]:
        options |= graph_options()
    options["speculative_config"] = NGRAM if launch["method"] == "ngram" else {}
    if launch["cache"] == "small":
        if not release.before("0.10.2"):  # whose statistics fail on a step that gives no token
            options["max_num_batched_tokens"] = 24
        has_large_blocks = ("recurrent", "latent") if device.IS_REAL else ("recurrent",)
        if launch["target"] not in has_large_blocks and not _HAS_OWN_RUNNER:
            # There, a window's layers take the reference backend's smallest block, of one token.
            is_tiny = launch["target"] == "windowed" and release.within("0.25.0", "0.30.0")
            options |= {"block_size": 16, "num_gpu_blocks_override": 9 * 16 if is_tiny else 9}
    arguments = engine.arguments(pair, **options)
    if launch["method"] == "none" or launch["drafting"] == "switch":
        is_named = launch["method"] in ("eagle3", "block")
        arguments["speculative_config"] = {"model": str(pair.draft)} if is_named else None
    env |= {"EAGLE_PATCH": "1"} | _VARIABLES[launch["drafting"]]
    return in_child(search, arguments, alone.value, rounds_off, env=env)


def assert_nothing_found(workshop, launch, seed, rounds):
    outcome = run(workshop, launch, seed, rounds)
    found = outcome.value
    where = f"{launch} with the traffic seed {seed}"
    assert found, f"{where}: {outcome.error}\n{outcome.log[-9000:]}"
    assert "runs without speculation" not in outcome.log, f"{where}: {outcome.log[-9000:]}"
    assert not found.fault, f"{where}: {found.fault}\n" + "\n".join(map(str, found.traffic))
    assert not launch["graphs"] or device.IS_REAL or outcome.replayed, where
    return found.accepted


def short_result(workshop, name):
    """As the matrix stores it, among the request features."""
    assert assert_nothing_found(workshop, SHORT[name], seed=0, rounds=12 if vendor.NAME else 4)
    return {name.partition("-")[0]: "works"}

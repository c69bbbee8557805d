"""Two ways in which FlashInfer's builder fails on a launch with CUDA graphs and a head."""

from contextlib import nullcontext
from types import SimpleNamespace

from eagle_patch.core import Call, Contains, Defines, Gap, Harm, Hook, Shape
from eagle_patch.launch import Patch, Plan
from eagle_patch.patches.upstream import fixed_file
from eagle_patch.seams.planned import Scope, around
from eagle_patch.seams.runners import V1_CHOOSING_GRAPHS, V1_RUNNER
from eagle_patch.seams.views import Runner

_FILE = "v1/attention/backends/flashinfer.py"
_BUILDER = "vllm.v1.attention.backends.flashinfer:FlashInferMetadataBuilder"
_SUPPORT = f"{_BUILDER}.get_cudagraph_support"
_LIMIT = "_decode_cudagraph_max_bs"


def _ask_layer_by_layer(plan: Plan, call: Call[Runner]) -> Scope:
    """It cannot read the spec of a group whose layers differ in shape."""
    layers = call.instance.compilation_config.static_forward_context
    backends, groups = [], []
    for group in call["kv_cache_groups"]:
        specs = getattr(group.kv_cache_spec, "kv_cache_specs", {})
        for name in group.layer_names:
            backends.append({layers[name].get_attn_backend()})
            groups.append(SimpleNamespace(kv_cache_spec=specs.get(name, group.kv_cache_spec)))
    call["attention_backends"], call["kv_cache_groups"] = backends, groups
    return nullcontext()


MIXED_CACHE = Patch(
    name="mixed-cache-graphs",
    gives="FlashInfer with a head whose KV cache is shaped unlike its target's",
    without_it=Harm.CRASH,
    needed_by=lambda launch: launch.has_other_cache_shape,
    gap=Gap(
        ">=0.11.1,<0.16.0",
        Shape(Defines(V1_CHOOSING_GRAPHS.where)) & Contains(_SUPPORT, "kv_cache_spec.num_kv_heads"),
    ),
    hooks=(
        Hook(V1_CHOOSING_GRAPHS.where, parameters=("attention_backends", "kv_cache_groups")),
        V1_CHOOSING_GRAPHS.planned.on(_ask_layer_by_layer),
    ),
    upstream=fixed_file("0.16.0", _FILE),
)


def _count_tokens_towards_the_limit(plan: Plan, call: Call[Runner]) -> None:
    """It holds the number of requests against the largest graph, and then pads their tokens."""
    call.proceed()
    runner = call.instance
    largest = runner.compilation_config.max_capture_size or 0  # None on a platform without graphs
    limit = largest // (1 + plan.launch.num_speculative_tokens)
    for builder in (
        x for groups in runner.attn_groups for g in groups for x in g.metadata_builders
    ):
        if hasattr(builder, _LIMIT) and builder.reorder_batch_threshold != 1:
            setattr(builder, _LIMIT, min(getattr(builder, _LIMIT), limit))


GRAPH_LIMIT = Patch(
    name="flashinfer-graph-limit",
    gives="FlashInfer on Blackwell with more draft tokens in a batch than the largest graph holds",
    without_it=Harm.CRASH,
    gap=Gap(
        ">=0.11.0,<0.11.1",
        Shape(Contains(_BUILDER, "self._init_reorder_batch_threshold"))
        & Contains(_BUILDER, f"num_decodes <= self.{_LIMIT}"),
    ),
    hooks=(around(f"{V1_RUNNER}.initialize_attn_backend", _count_tokens_towards_the_limit),),
    upstream=fixed_file("0.11.2", _FILE),
)

"""The V1 runner's proposer: once it has its model, and each round of drafting."""

from collections.abc import Callable

from eagle_patch.backends.lookup import draft_layers, metadata_builder
from eagle_patch.launch.plan import Plan
from eagle_patch.patching.call import Call
from eagle_patch.patching.hooks import Wrap
from eagle_patch.patching.seam import Event, Seam
from eagle_patch.patching.wrapping import intercepted
from eagle_patch.seams.planned import Scope, SharedMethod, in_instance
from eagle_patch.seams.views import AttentionBatch, Builder, Module, Proposer

PROPOSER_MODULE = "vllm.v1.spec_decode.eagle"
PROPOSER = f"{PROPOSER_MODULE}:EagleProposer"

#: Makes a draft step's attention metadata from its batch and its index.
Build = Callable[[AttentionBatch, int], object]


def _load_drafter(call: Call[Proposer]) -> object:
    result = call.proceed()
    if plan := in_instance(call):
        for step in DRAFTER_LOADED.steps(plan.patches):
            step(plan, call.instance, call["target_model"])
    return result


#: The last argument is the target.
DRAFTER_LOADED: Event[Callable[[Plan, Proposer, Module], None]] = Event(
    Seam(Wrap(f"{PROPOSER}.load_model", _load_drafter, parameters=("target_model",)))
)
DRAFTING: SharedMethod[Proposer] = SharedMethod(f"{PROPOSER}.propose")


def build_method(proposer: Proposer) -> str:
    """What the proposer calls on its builder. On 0.10.0, drafts have no method of their own."""
    return "build_for_drafting" if hasattr(builder_of(proposer), "build_for_drafting") else "build"


def intercepted_builds(
    proposer: Proposer, on_build: Callable[[Build, AttentionBatch, int], object]
) -> Scope:
    """Route the draft's metadata through ``on_build``, for one round."""

    def wrapper(call: Call[Builder]) -> object:
        names = "common_attn_metadata", "draft_index"
        given = dict(zip(names, call.args, strict=False), **call.kwargs)

        def build(batch: AttentionBatch, index: int) -> object:
            step = {"draft_index": index} if "draft_index" in given else {}
            return call.function(**given | step | {"common_attn_metadata": batch})

        return on_build(build, given["common_attn_metadata"], given.get("draft_index", 0))

    return intercepted(builder_of(proposer), build_method(proposer), wrapper)


def builder_of(proposer: Proposer) -> Builder:
    builder: Builder = metadata_builder(proposer, draft_layers(proposer)[0])
    return builder

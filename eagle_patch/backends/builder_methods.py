"""The methods of an attention-metadata builder that are wrapped on its instances."""

from eagle_patch.core import Defines, Gap, OnInstance, Part, Variant, moved

_OLD = "vllm.v1.attention.backends.utils:AttentionMetadataBuilder"
_NEW = "vllm.v1.attention.backend:AttentionMetadataBuilder"

BUILD = OnInstance(f"{_NEW}.build")
FOR_DRAFTING = OnInstance(f"{_NEW}.build_for_drafting")
FOR_CAPTURE = OnInstance(f"{_NEW}.build_for_cudagraph_capture")


def declared(method: OnInstance) -> Part:
    """For a record, wherever the release keeps the class."""
    return moved("0.14.0", Defines(_NEW), OnInstance(f"{_OLD}.{method.name}"), method)


#: What ``called_by_proposer`` may choose.
OF_PROPOSER = Variant(
    Gap(),
    declared(BUILD),
    Variant(Gap(">=0.10.1", Defines("vllm.config.compilation")), declared(FOR_DRAFTING)),
)


def called_by_proposer(builder: object) -> OnInstance:
    """On 0.10.0, drafting has no method of its own."""
    return FOR_DRAFTING if hasattr(builder, FOR_DRAFTING.name) else BUILD

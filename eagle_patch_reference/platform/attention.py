"""The dense and the latent (MLA) attention backend.

Each has a metadata type of its own and refuses the other's, as real backends do, so that a draft
handed its target's builder fails here too.
"""

import os
from dataclasses import dataclass
from typing import Any, ClassVar

import torch
from torch import Tensor

from eagle_patch_reference.platform import paged, upstream
from eagle_patch_reference.release import is_before

_MODULES = (
    "vllm.v1.attention.backend",
    "vllm.attention.backends.abstract",
    "vllm.v1.attention.backends.utils",
)
_PACKED_ROW_BYTES = 656
_Backend = upstream.find("AttentionBackend", *_MODULES)
_Impl = upstream.find("AttentionImpl", *_MODULES)
_Builder = upstream.find("AttentionMetadataBuilder", *reversed(_MODULES))


def _full_graphs() -> Any:
    """As FlashAttention 2 has them: for batches whose queries are all of one length."""
    if is_before("0.10.1"):
        return None
    return upstream.find("AttentionCGSupport", *_MODULES).UNIFORM_BATCH


@dataclass
class DenseMetadata(paged.Batch):
    pass


@dataclass
class LatentMetadata(paged.Batch):
    # Newer layers split the batch themselves. Calling every token a decode leaves one code path.
    num_prefills = 0
    decode = True

    @property
    def num_decodes(self) -> int:
        return len(self.lengths)

    @property
    def num_decode_tokens(self) -> int:
        return self.num_actual_tokens

    @property
    def slot_mapping(self) -> Tensor:
        return self.slots


class DenseBuilder(_Builder):  # type: ignore[misc,valid-type]
    metadata_type: ClassVar[type[paged.Batch]] = DenseMetadata
    # The two differ, as FlashInfer's and an MLA backend's do.
    reorder_batch_threshold = 1
    # The metadata holds only views of the runner's buffers, which is all that a full graph needs.
    cudagraph_support = _cudagraph_support = _full_graphs()

    def __init__(self, kv_cache_spec: Any, *args: Any, **kwargs: Any) -> None:
        super().__init__(kv_cache_spec, *args, **kwargs)

    def build(
        self, common_prefix_len: int, common_attn_metadata: Any, fast_build: bool = False
    ) -> paged.Batch:
        common = common_attn_metadata
        return self.metadata_type(
            num_actual_tokens=int(common.num_actual_tokens),
            query_starts=common.query_start_loc[: common.num_reqs + 1],
            lengths=common.seq_lens[: common.num_reqs],
            pages=common.block_table_tensor,
            slots=common.slot_mapping,
            causal=getattr(common, "causal", True),
        )


class LatentBuilder(DenseBuilder):
    metadata_type = LatentMetadata
    reorder_batch_threshold = 4


def _expect(metadata: Any, expected: type[paged.Batch]) -> None:
    if not isinstance(metadata, expected):
        raise TypeError(f"a layer that needs {expected.__name__} got {type(metadata).__name__}")


# One operation, so that a graph can repeat it.
@torch.library.custom_op("eagle_patch_reference::write", mutates_args=["kv_cache"])
def _write(key: Tensor, value: Tensor, kv_cache: Tensor, slots: Tensor) -> None:
    paged.write(kv_cache.transpose(1, 2), slots, torch.cat([key, value], dim=-1))


class DenseImpl(_Impl):  # type: ignore[misc,valid-type]
    def __init__(
        self,
        num_heads: int,
        head_size: int,
        scale: float,
        num_kv_heads: int | None = None,
        alibi_slopes: Any = None,
        sliding_window: int | None = None,
        kv_cache_dtype: str = "auto",
        *args: Any,
        **kwargs: Any,
    ) -> None:
        if kv_cache_dtype != "auto":
            raise ValueError(f"dense attention has no {kv_cache_dtype} cache")
        self.scale = scale
        self.window = sliding_window
        self.sinks = kwargs.get("sinks")

    def forward(
        self,
        layer: Any,
        query: Tensor,
        key: Tensor,
        value: Tensor,
        kv_cache: Tensor,
        attn_metadata: Any,
        output: Tensor,
        **quantisation: Any,
    ) -> Tensor:
        output.zero_()
        if attn_metadata is None:  # a profile run
            return output
        _expect(attn_metadata, DenseMetadata)
        cache = kv_cache.transpose(1, 2)
        paged.write(cache, attn_metadata.slots, torch.cat([key, value], dim=-1))
        for rows, cached in attn_metadata.requests(cache):
            keys, values = cached.chunk(2, dim=-1)
            attending = query[rows], keys, values, self.scale, self.window
            output[rows] = paged.attend(*attending, self.sinks, attn_metadata.causal)
        return output

    def do_kv_cache_update(self, layer: Any, *tensors: Tensor) -> None:
        """vLLM's drafters for block heads store the context with this."""
        _write(*tensors)


class LatentImpl(_Impl):  # type: ignore[misc,valid-type]
    def __init__(
        self, num_heads: int, head_size: int, scale: float, *args: Any, **latent: Any
    ) -> None:
        self.scale = scale
        self.head_size = head_size
        self.rank = latent["kv_lora_rank"]
        self.sizes = latent["qk_nope_head_dim"], latent["v_head_dim"]
        self.kv_b_proj = latent["kv_b_proj"]

    def forward(
        self,
        layer: Any,
        query: Tensor,
        latent: Tensor,
        key_rope: Tensor,
        kv_cache: Tensor,
        attn_metadata: Any,
        output: Tensor,
        **quantisation: Any,
    ) -> Tensor:
        """The whole layer, on releases that leave it to the backend."""
        output.zero_()
        if attn_metadata is None:
            return output
        _expect(attn_metadata, LatentMetadata)
        self.do_kv_cache_update(latent, key_rope, kv_cache, attn_metadata.slots)
        heads = query.shape[1]
        for rows, cached in attn_metadata.requests(self._rows(kv_cache, query)):
            expanded, _ = self.kv_b_proj(cached[:, : self.rank])
            keys, values = expanded.unflatten(-1, (heads, -1)).split(self.sizes, dim=-1)
            keys = torch.cat([keys, cached[:, None, self.rank :].expand(-1, heads, -1)], dim=-1)
            output[rows] = paged.attend(query[rows], keys, values, self.scale).flatten(1)
        return output

    def do_kv_cache_update(
        self, latent: Tensor, key_rope: Tensor, kv_cache: Tensor, slots: Tensor, *a: Any, **k: Any
    ) -> None:
        paged.write_latent(latent, key_rope, kv_cache, slots)

    def forward_mqa(
        self, query: tuple[Tensor, Tensor], kv_cache: Tensor, attn_metadata: Any, layer: Any
    ) -> tuple[Tensor, None]:
        """Attention in the latent space, on releases whose layer does the projections."""
        _expect(attn_metadata, LatentMetadata)
        queries = torch.cat(query, dim=-1)
        output = queries.new_zeros(*queries.shape[:2], self.rank)
        for rows, cached in attn_metadata.requests(self._rows(kv_cache, queries)):
            keys = cached[:, None]
            output[rows] = paged.attend(queries[rows], keys, keys[..., : self.rank], self.scale)
        return output, None

    def _rows(self, kv_cache: Tensor, like: Tensor) -> Tensor:
        """A packed (``fp8_ds_mla``) cache is bytes, which hold a tiny model's rows unquantised."""
        return kv_cache.view(like.dtype)[..., : self.head_size]

    def get_fp8_ds_mla_row_bytes(self) -> int:
        return _PACKED_ROW_BYTES

    def reserve_workspace(self) -> None:
        pass


class DenseBackend(_Backend):  # type: ignore[misc,valid-type]
    accept_output_buffer = True
    supported_dtypes: ClassVar = [torch.float32, torch.bfloat16, torch.float16]

    @staticmethod
    def get_name() -> str:
        # The first V2 runners refuse every other name.
        on_v2 = os.environ.get("VLLM_USE_V2_MODEL_RUNNER") == "1"
        return "FLASH_ATTN" if on_v2 and is_before("0.15.0") else "CUSTOM"

    @staticmethod
    def get_impl_cls() -> type:
        return DenseImpl

    @staticmethod
    def get_builder_cls() -> type:
        return DenseBuilder

    @staticmethod
    def get_kv_cache_shape(
        blocks: int, block_size: int, heads: int, head_size: int, *args: Any, **kwargs: Any
    ) -> tuple[int, ...]:
        return blocks, heads, block_size, 2 * head_size


class LatentBackend(DenseBackend):
    @classmethod
    def is_mla(cls) -> bool:
        return True

    @staticmethod
    def get_impl_cls() -> type:
        return LatentImpl

    @staticmethod
    def get_builder_cls() -> type:
        return LatentBuilder

    @staticmethod
    def get_kv_cache_shape(
        blocks: int, block_size: int, heads: int, head_size: int, *args: Any, **kwargs: Any
    ) -> tuple[int, ...]:
        packed = kwargs.get("cache_dtype_str") == "fp8_ds_mla"
        return blocks, block_size, _PACKED_ROW_BYTES if packed else head_size

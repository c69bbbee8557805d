"""Attention that reads nothing but host-side lengths, a state flag and the cache's pages."""

import enum
from dataclasses import dataclass
from typing import Any, ClassVar

import torch
from torch import Tensor

from eagle_patch_reference.platform import attention


class State(enum.Enum):
    MIXED = enum.auto()
    #: One token per request: the kernel does not look at the query lengths.
    DECODE_ONLY = enum.auto()


@dataclass
class HostMetadata:
    state: State
    seq_lens_cpu: Tensor
    query_start_loc_cpu: Tensor
    block_table: Tensor
    slot_mapping: Tensor


class HostBuilder(attention.DenseBuilder):
    #: The target's lengths and query starts. They are copied once per step, to wait only once.
    on_host: ClassVar[tuple[Tensor, Tensor] | None] = None

    def build(
        self, common_prefix_len: int, common_attn_metadata: Any, fast_build: bool = False
    ) -> Any:
        batch = common_attn_metadata
        if HostBuilder.on_host is None:
            lengths = batch.seq_lens[: batch.num_reqs].to("cpu", copy=True)
            HostBuilder.on_host = lengths, batch.query_start_loc_cpu.clone()
        return HostMetadata(
            State.MIXED, *HostBuilder.on_host, batch.block_table_tensor, batch.slot_mapping
        )


class HostImpl(attention.DenseImpl):
    def forward(  # type: ignore[override]
        self,
        layer: Any,
        query: Tensor,
        key: Tensor,
        value: Tensor,
        kv_cache: Tensor,
        metadata: Any,
        output: Tensor,
        **rest: Any,
    ) -> Tensor:
        if metadata is not None:
            starts = metadata.query_start_loc_cpu
            if metadata.state is State.DECODE_ONLY:
                starts = torch.arange(len(metadata.seq_lens_cpu) + 1)
            metadata = attention.DenseMetadata(
                len(query),
                starts,
                metadata.seq_lens_cpu,
                metadata.block_table,
                metadata.slot_mapping,
            )
        return super().forward(layer, query, key, value, kv_cache, metadata, output)


class HostAttention(attention.DenseBackend):
    @staticmethod
    def get_impl_cls() -> type:
        return HostImpl

    @staticmethod
    def get_builder_cls() -> type:
        return HostBuilder

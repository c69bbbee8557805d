"""The least KV connector: it copies a prompt's full blocks, and gives them back for that prompt."""

from dataclasses import dataclass, field

from vllm.distributed.kv_transfer.kv_connector.v1.base import (
    KVConnectorBase_V1,
    KVConnectorMetadata,
)


@dataclass
class Orders(KVConnectorMetadata):
    #: By prompt, its blocks.
    save: dict = field(default_factory=dict)
    load: dict = field(default_factory=dict)


class Keeper(KVConnectorBase_V1):
    def __init__(self, vllm_config, role, kv_cache_config=None):
        super().__init__(vllm_config, role, *filter(None, [kv_cache_config]))
        self._size, self._kept = vllm_config.cache_config.block_size, {}

    def get_num_new_matched_tokens(self, request, num_computed_tokens):
        prompt = tuple(request.prompt_token_ids)
        return (len(prompt) - 1) // self._size * self._size * (prompt in self._kept), False

    def build_connector_meta(self, scheduler_output):
        orders = Orders()
        for request in scheduler_output.scheduled_new_reqs:
            prompt = tuple(request.prompt_token_ids)
            blocks = request.block_ids[0][: (len(prompt) - 1) // self._size]
            (orders.load if prompt in self._kept else orders.save)[prompt] = blocks
            self._kept[prompt] = None
        return orders

    def register_kv_caches(self, kv_caches):
        self._caches = kv_caches

    def start_load_kv(self, forward_context, **kwargs):
        for prompt, blocks in self._get_connector_metadata().load.items():
            for layer, saved in self._kept[prompt].items():
                self._caches[layer][blocks] = saved

    def wait_for_save(self):
        for prompt, blocks in self._get_connector_metadata().save.items():
            self._kept[prompt] = {name: x[blocks].clone() for name, x in self._caches.items()}

    def _nothing(self, *args, **kwargs):
        pass

    update_state_after_alloc = wait_for_layer_load = save_kv_layer = _nothing

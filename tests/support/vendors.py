"""What other plugins do to vLLM. Each function runs in the engine's process, before the launch."""


def example_platform():
    # The process that launches are forked from has chosen its platform already.
    from vllm.platforms import current_platform

    from host_lengths.platform import HostPlatform

    current_platform.__class__ = HostPlatform


def example_backend():
    from eagle_patch.backends import register_backend
    from host_lengths.drafting import HostDraftBackend

    example_platform()
    register_backend(HostDraftBackend())


def _register_deepseek(cls):
    from vllm import ModelRegistry

    ModelRegistry.register_model("DeepseekV3ForCausalLM", cls)


def deepseek_subclass():
    from vllm.model_executor.models.deepseek_v2 import DeepseekV3ForCausalLM

    class VendorDeepseek(DeepseekV3ForCausalLM):
        def forward(self, input_ids, positions, intermediate_tensors=None, inputs_embeds=None):
            print("the vendor's class ran")
            return self.model(input_ids, positions, intermediate_tensors, inputs_embeds)

    _register_deepseek(VendorDeepseek)


def deepseek_unrelated_class():
    """Like a copy of upstream's file: it has the same parts, and inherits nothing."""
    from torch import nn
    from vllm.model_executor.models.deepseek_v2 import DeepseekV3ForCausalLM

    class VendorDeepseek(nn.Module):
        def __init__(self, *, vllm_config, prefix=""):
            super().__init__()
            parts = DeepseekV3ForCausalLM(vllm_config=vllm_config, prefix=prefix)
            self.config, self.model, self.lm_head = parts.config, parts.model, parts.lm_head
            self.load_weights, self.compute_logits = parts.load_weights, parts.compute_logits

        def forward(self, input_ids, positions, intermediate_tensors=None, inputs_embeds=None):
            print("the vendor's class ran")
            return self.model(input_ids, positions, intermediate_tensors, inputs_embeds)

        embed_input_ids = get_input_embeddings = lambda self, ids: self.model.embed_tokens(ids)
        compute_logits = lambda self, *args: None  # noqa: E731

    _register_deepseek(VendorDeepseek)


def _replace_post_init():
    """As vllm-ascend 0.11 does: by assignment, dropping whatever was there."""
    import inspect

    from vllm.config import SpeculativeConfig

    stock = inspect.unwrap(SpeculativeConfig.__post_init__)
    SpeculativeConfig.__post_init__ = lambda config: stock(config)


def _activate():
    import eagle_patch

    eagle_patch.activate()


def replace_post_init_before_us():
    _replace_post_init()
    _activate()


def replace_post_init_after_us():
    _activate()
    _replace_post_init()

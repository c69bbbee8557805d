"""A quantisation method for a CPU. Like GPTQ's, its layers have a qweight and no weight."""

from support.checkpoints import rewritten


def quantised(folder):
    names = {"_proj.weight": "_proj.qweight", "fc.weight": "fc.qweight"}
    return rewritten(folder, config={"quantization_config": {"quant_method": "toy"}}, rename=names)


def register():
    import torch
    from vllm.model_executor.layers.linear import LinearBase, LinearMethodBase
    from vllm.model_executor.layers.quantization import register_quantization_config
    from vllm.model_executor.layers.quantization.base_config import QuantizationConfig
    from vllm.model_executor.utils import set_weight_attrs

    class Method(LinearMethodBase):
        def create_weights(
            self, layer, input_size_per_partition, output_partition_sizes, *_, **rest
        ):
            shape = sum(output_partition_sizes), input_size_per_partition
            layer.qweight = torch.nn.Parameter(torch.empty(shape), requires_grad=False)
            loader = {"weight_loader": rest["weight_loader"]}
            set_weight_attrs(layer.qweight, {"input_dim": 1, "output_dim": 0} | loader)

        def apply(self, layer, x, bias=None):
            return torch.nn.functional.linear(x, layer.qweight, bias)

    @register_quantization_config("toy")
    class Config(QuantizationConfig):
        get_name = classmethod(lambda cls: "toy")
        get_supported_act_dtypes = classmethod(lambda cls: [torch.float32])
        get_min_capability = classmethod(lambda cls: 0)
        get_config_filenames = classmethod(lambda cls: [])
        from_config = classmethod(lambda cls, config: cls())

        def get_quant_method(self, layer, prefix):
            return Method() if isinstance(layer, LinearBase) else None

"""Triton's interpreter in place of Ascend's Triton, which their V2 runner cannot do without."""

import math
import types

from any_device import Finished

from eagle_patch_reference.platform import triton_speed


def _compare_to_booleans():
    """Triton's interpreter types a comparison like its operands, which fails once broadcast."""
    import triton.language as tl
    from triton.runtime.interpreter import InterpreterBuilder, TensorHandle

    def binary_op(builder, lhs, rhs, op):
        if op.__name__.startswith(("equal", "not_equal", "less", "greater")):
            return TensorHandle(op(lhs.data, rhs.data), tl.int1)
        return original(builder, lhs, rhs, op)

    original, InterpreterBuilder.binary_op = InterpreterBuilder.binary_op, binary_op


def _allow_any_block_size():
    """Ascend's Triton does not insist on powers of two."""
    import triton.language as tl
    from triton.language.semantic import TritonSemantic

    def arange(semantic, start, end, ret_ty=None):
        kind = ret_ty or tl.block_type(tl.int32, [end - start])
        return semantic.tensor(semantic.builder.create_make_range(kind, start, end), kind)

    tl.core.validate_block_shape, TritonSemantic.arange = math.prod, arange


def install():
    import torch._dynamo  # it reads torch's real classes
    import triton
    import triton.language as tl

    def missing(*args, **kwargs):
        raise NotImplementedError("The stand-in device lacks Ascend's extensions of Triton.")

    tl.insert_slice = tl.extract_slice = tl.get_element = missing
    cores = {"num_aicore": 1, "num_vectorcore": 1}
    utils = types.SimpleNamespace(get_device_properties=lambda device: cores)
    triton.runtime.driver.set_active(types.SimpleNamespace(utils=utils))
    triton.autotune = lambda *a, **k: lambda kernel: kernel
    triton_speed.hasten()
    _compare_to_booleans()
    _allow_any_block_size()
    torch.Event = torch.Stream = Finished

"""Changes to vLLM's Mixtral, after which no rule gives its stream."""

from functools import partial


def _wrap(name, wrapper):
    from vllm.model_executor.models.mixtral import MixtralDecoderLayer as Layer

    method = getattr(Layer, name)
    setattr(
        Layer, name, lambda layer, positions, *x: wrapper(partial(method, layer, positions), *x)
    )


def scale_between_layers():
    _wrap("__call__", lambda layer, states, residual: layer(2 * states, residual))


def weigh_the_residual():
    """Each layer needs both results of the last, and not only their sum."""
    _wrap("forward", lambda layer, states, rest: layer(states, rest if rest is None else rest / 2))


def loop_over_layers():
    _wrap("__call__", lambda layer, *pair: layer(*layer(*pair)))

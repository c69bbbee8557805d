"""Heads that the trainers' own code builds, runs and exports, in the trainers' environment."""

_YARN = {"rope_type": "yarn", "factor": 4.0, "original_max_position_embeddings": 64}
_DEEPSEEKS_YARN = _YARN | {"mscale": 1.0, "mscale_all_dim": 1.0, "beta_fast": 32, "beta_slow": 1}

#: By trainer and name, what differs from the trainer's defaults.
VARIANTS = {
    "speculators": {
        "default": {},
        "yarn": {"scaling": _YARN},
        # In training the window does not move with the draft step, so only the first is comparable.
        "short-window": {"window": 8, "steps": 1},
        "qwen3": {"layer": "qwen3"},
    },
    "specforge": {
        "default": {},
        "yarn": {"rope_scaling": _DEEPSEEKS_YARN},
        "norm-output": {"norm_output": True, "fc_norm": True},
    },
    "modelopt": {"default": {}},
    "angelslim": {"default": {}},
}

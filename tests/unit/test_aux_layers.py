import random

import pytest

from eagle_patch.checkpoints.aux_layers import AuxLayersError, resolve

KEY = "eagle_aux_hidden_state_layer_ids"
#: Each way of writing ids, and how far below the boundaries it counts.
WRITERS = [
    (lambda ids: {KEY: ids}, 0),
    (lambda ids: {"aux_hidden_state_layer_ids": ids}, 0),
    (lambda ids: {"aux_hidden_states_layer_ids": ids}, 1),
    (lambda ids: {"dflash_config": {"target_layer_ids": ids}}, 1),
    (lambda ids: {"dspark_target_layer_ids": ids}, 1),
    (lambda ids: {"dspark_target_layer_ids": ids, "model_type": "deepseek_v41"}, 0),
    (lambda ids: {"target_layer_ids": ids}, 1),
    (lambda ids: {"dflash_config": {"layer_ids": ids}}, 0),
    (lambda ids: {"eagle_config": {"layer_ids": ids}}, 0),
]


def nested(ids, **more):
    return {"eagle_config": {KEY: ids}, **more}


def samples():
    rng = random.Random(0)
    for _ in range(300):
        layers = rng.randint(7, 100)
        yield rng, layers, rng.sample(range(layers + 1), rng.randint(1, 6))


def test_every_convention_names_the_same_boundaries():
    for _, layers, ids in samples():
        for write, offset in WRITERS:
            found = resolve(write([i - offset for i in ids]), layers)
            assert (found.ids, found.inferred) == (tuple(sorted(ids)), False)


def test_nested_ids_have_one_of_two_readings_and_offer_the_other():
    for _, layers, ids in samples():
        found = resolve(nested(ids), layers)
        readings = {tuple(sorted(i + shift for i in ids)) for shift in (0, 1)}
        assert found.ids in readings
        assert found.ids[-1] <= layers
        if found.inferred:
            assert {found.ids, found.alternative} == readings


def test_the_override_wins_however_it_is_typed():
    for rng, layers, ids in samples():
        text = rng.choice([",", ", ", " , ", " "]).join(map(str, ids))
        text = rng.choice(["{}", "[{}]", " [ {} ] ", "({})", "{},", '"{}"', "{}\r\n"]).format(text)
        assert resolve(nested([0], **{KEY: [1]}), layers, text).ids == tuple(sorted(ids))


def test_any_json_gives_valid_ids_or_a_clear_error():
    junk = [None, True, 3, -2, 1.5, "2,3", "", {}, [], [None], [[1]], [1, "2"], [10**9], [3, 3]]
    for rng, layers, _ in samples():
        write = rng.choice([nested, lambda x: {"eagle_config": x}, *(w for w, _ in WRITERS)])
        try:
            found = resolve(write(rng.choice(junk)), layers)
        except AuxLayersError as error:
            assert "EAGLE_PATCH_AUX_LAYERS" in str(error)
        else:
            assert (found.ids, found.source) == ((2, layers // 2, layers - 3), None)


@pytest.mark.parametrize(
    ("config", "layers", "ids", "inferred"),
    [
        ({}, 61, (2, 30, 58), False),
        (nested([1, 29, 57]), 61, (2, 30, 58), False),  # SpecForge, DeepSeek-V3
        (nested([2, 30, 58]), 61, (2, 30, 58), True),  # TorchSpec, Kimi
        (nested([1, 17, 33]), 36, (2, 18, 34), True),  # SpecForge, gpt-oss-120B
        (nested([24, 30, 36]), 36, (24, 30, 36), False),  # NVIDIA, gpt-oss-120b v3
        (nested([4, 9], _torchspec_version="1", model_type="kimi_k2"), 61, (4, 9), True),
        (nested([4, 9], _torchspec_version="1", model_type="llama"), 61, (5, 10), True),
        (nested([4, 9], **{KEY: [1, 2]}), 61, (1, 2), False),
        ({"eagle_config": {"use_aux_hidden_state": False, KEY: [1]}}, 61, (), False),
        ({"use_aux_hidden_state": False}, 61, (), False),
    ],
)
def test_published_configs(config, layers, ids, inferred):
    found = resolve(config, layers)
    assert (found.ids, found.inferred) == (ids, inferred)


@pytest.mark.parametrize(
    ("config", "layers", "override", "cause"),
    [
        ({KEY: [2, 9]}, 8, None, r"out of range \(0 to 8"),
        ({KEY: [-1]}, 8, None, "out of range"),
        ({"target_layer_ids": [8]}, 8, None, r"out of range \(-1 to 7"),
        ({KEY: [2, 2, 5]}, 8, None, "repeat a layer"),
        ({KEY: [2.0, 4, 5]}, 8, None, "not a list of integers"),
        ({KEY: [True, 4]}, 8, None, "not a list of integers"),
        ({}, 6, None, "vLLM's default repeat a layer"),
        ({}, 8, "2;4", "not a list of integers"),
        ({}, 8, "2,,4", "not a list of integers"),
        ({"use_aux_hidden_state": False}, 8, "2", "Unset EAGLE_PATCH_AUX_LAYERS"),
    ],
)
def test_bad_ids(config, layers, override, cause):
    with pytest.raises(AuxLayersError, match=cause):
        resolve(config, layers, override)

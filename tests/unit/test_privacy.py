"""What a report to be published keeps, and what it leaves out."""

import getpass
import socket
import traceback

import pytest

import _eagle_patch_boot
from eagle_patch.cli.verify.privacy import HIDDEN, Censor
from eagle_patch.core import Install
from eagle_patch.launch import drafting

PRIVATE = [
    ("cannot open /srv/acme/weights.bin.", "acme"),
    ("No such file: '/mnt/my models/acme x/config.json'", "acme"),
    ("cache_dir=~/acme/cache, more", "acme"),
    ("reading ../acme/config.json", "acme"),
    (r"at C:\Users\acme\model", "acme"),
    (r"b'error\n/opt/acme/lib.so'", "acme"),
    ("gcc -I/opt/acme/include -L/opt/acme/lib", "acme"),
    ("\x1b[1;36m/opt/acme/x\x1b[0m", "acme"),
    ("LD_LIBRARY_PATH=/usr/lib:/opt/acme/lib", "acme"),
    ("distributed_init_method=tcp://10.20.30.40:5555 backend=nccl", "20.30"),
    ("ipc:///run/acme/1234", "acme"),
    ("s3://acme-models/llama", "acme"),
    ("https://bob:acme@proxy:3128/", "acme"),
    ("(RayWorkerWrapper pid=7, ip=172.16.4.9)", "172.16"),
    ("Using eth0:192.168.7.21<0>", "168.7"),
    ("connect to [2001:db8::8a2e:370]:29500 failed", "db8"),
    ("connect to 2001:db8:1:2:3:4:5:6 failed", "db8"),
    ("via fe80::1c2d%eth0.", "1c2d"),
    ("peer ::ffff:10.1.2.3", "10.1"),
    ("link 0a:1b:2c:3d:4e:5f is down", "2c:3d"),
    ("cannot resolve router.acme.svc.cluster.local.", "acme"),
    ("cannot reach acme-node-7:29500", "acme"),
    ("HTTPSConnectionPool(host='acme', port=443)", "acme"),
    ("master_addr=acme,", "acme"),
    ("mail bob@acme.example", "acme"),
    ("non-default args: {'hf_token': 'acme', 'seed': 0}", "acme"),
    ("{'api_key': ['one', 'acme']}", "acme"),
    ("password: acme", "acme"),
    ("Authorization: Bearer acme.acme-acme", "acme"),
    ("invalid hf_acmeACMEacmeACMEacmeACME", "acme"),
    ("for AKIAACMEACMEACMEACME", "ACME"),
    ("with 9f8e7d6c5b4a39281706acme5f4e3d2c", "acme"),
]
USEFUL = [
    "INFO 01-02 12:30:45 [gpu_model_runner.py:3562] Initializing a V1 LLM engine (v0.10.1.1)",
    "tokenizer_mode=auto, max_num_batched_tokens=8192, download_dir=None, device=cuda:0",
    "c10::Error at ProcessGroupGloo.cpp:545, in eagle_patch::next_tokens_by_mask",
    "It wraps vllm.v1.spec_decode.eagle:EagleProposer.propose, at 12.5 tokens/s and/or 1/2",
    "RuntimeError: shape '[4, 128]' is invalid for input of size 1024. See the root cause.",
    "KeyError: 'model.layers.0.self_attn.qkv_proj.weight' in Qwen3NextForConditionalGeneration",
    "31 + 20 + 9 tokens accepted from 40 drafts, with emulated graphs",
]


@pytest.mark.parametrize(("text", "private"), PRIVATE)
def test_what_looks_private_is_taken_out(text, private):
    assert private not in Censor().clean(text)


@pytest.mark.parametrize("text", USEFUL)
def test_what_a_bug_report_needs_stays(text):
    assert Censor().clean(text) == text


def test_a_traceback_keeps_its_files_places_in_their_packages():
    with pytest.raises(RuntimeError) as raised:
        drafting.chosen_in({drafting.LENGTH: "long"})
    text = "".join(traceback.format_exception(raised.value))
    text = Censor().clean(f'{text}File "{Install.find().root}/v1/engine/core.py", line 12')
    assert 'File "eagle_patch/launch/drafting.py", line' in text
    assert 'File "vllm/v1/engine/core.py", line 12' in text
    assert __file__ not in text and '"/' not in text


@pytest.mark.parametrize(
    ("name", "value", "logged"),
    [
        ("VLLM_AUTH", "acme", "bad value 'acme'"),
        ("ANYTHING", "open acme sesame", "got open acme sesame"),
        ("DB_PASSWORD", "acme", "login with acme failed"),
        ("MASTER_ADDR", "acme", "timed out for (acme, 29500)"),
        ("VLLM_S3_CREDENTIALS", '{"id": "acme-reader", "x": 1}', "acme-reader is denied"),
        ("HF_HOME", "/data/big acme", "in /data/big acme/acme/hub now"),
    ],
)
def test_a_variables_value_is_taken_out_of_a_log(monkeypatch, name, value, logged):
    monkeypatch.setenv(name, value)
    assert "acme" not in Censor().clean(logged)


def test_the_hosts_and_the_users_names(monkeypatch):
    monkeypatch.setattr(socket, "gethostname", lambda: "gpu7.acme.example")
    monkeypatch.setattr(getpass, "getuser", lambda: "ann")
    text = Censor().clean("GPU7 cannot run torchinductor_ann for ann@gpu7.acme.example")
    assert text == f"{HIDDEN} cannot run torchinductor_{HIDDEN} for {HIDDEN}"


def test_only_listed_variables_have_values(monkeypatch):
    shown = {"VLLM_USE_V1": "1", "EAGLE_PATCH_AUX_LAYERS": "2,30,58"}
    hidden = {"VLLM_AUTH": "x", "VLLM_NEW": "1", "VLLM_USE_V1_PIN": "1", "EAGLE_PATCH_CACHE": "c"}
    services = "VLLM_ACME_PORT", "VLLM_ACME_PORT_80_TCP_ADDR", "EAGLE_PATCH_ACME_SERVICE_HOST"
    odd = {"VLLM_ATTENTION_BACKEND": "/opt/acme/backend"}
    for name, value in (shown | hidden | odd | dict.fromkeys(services, "10.0.0.1")).items():
        monkeypatch.setenv(name, value)
    variables = Censor().variables
    assert variables.items() >= (shown | dict.fromkeys(hidden, HIDDEN)).items()
    assert "acme" not in str(variables).lower()


@pytest.mark.parametrize("given", [None, "auto", "0"])
def test_the_switch_is_shown_as_it_was_given(monkeypatch, given):
    monkeypatch.setattr(_eagle_patch_boot, "INHERITED", given)
    monkeypatch.setenv("EAGLE_PATCH", "1")
    assert Censor().variables.get("EAGLE_PATCH") == given


def test_only_listed_options_and_numbers_have_values():
    shown = "--dtype", "float16", "-tp", "2", "--enforce-eager", "--max_model_len=4k"
    private = "--hf-token", "12345678", "--tokenizer=acme/words", "--served-model-name", "a", "acme"
    censor = Censor([*shown, *private, "-cc", '{"level": 3, "cache_dir": "acme"}'])
    assert censor.engine_options == (
        *(*shown, "--hf-token", HIDDEN, f"--tokenizer={HIDDEN}", "--served-model-name"),
        *(HIDDEN, HIDDEN, "-cc", f'{{"level": 3, "cache_dir": {HIDDEN}}}'),
    )
    assert censor.clean("acme/words refused 12345678") == f"{HIDDEN} refused {HIDDEN}"

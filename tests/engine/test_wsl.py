"""Under WSL, vLLM logs a warning whenever it is asked whether memory can be pinned."""

from eagle_patch_reference import engine
from eagle_patch_reference.process import in_child
from support import draft_oracle
from support.marks import every_release

WARNING, STARTED = "WSL is detected", "The first round has ended."


def generate_under_wsl(arguments, pair):
    """vLLM's own answer and warning. Only its look at the kernel's name is stood in for."""
    from vllm.platforms import current_platform, interface

    interface.in_wsl = lambda: True
    del type(current_platform).is_pin_memory_available
    assert not current_platform.is_pin_memory_available()
    llm, new_tokens = engine.start(arguments), len(pair.completions[0])
    engine.complete(llm, pair.prompts, new_tokens)
    print(STARTED, flush=True)
    return engine.complete(llm, pair.prompts, new_tokens).completions, draft_oracle.ours(llm)


@every_release
def test_no_step_logs_the_warning(workshop):
    pair, env = draft_oracle.build(workshop).pair, {"EAGLE_PATCH": "1", "EAGLE_PATCH_LOOKUP": "1"}
    outcome = in_child(generate_under_wsl, engine.arguments(pair), pair, env=env)
    assert outcome.value, outcome.log
    completions, metrics = outcome.value
    assert completions == pair.completions and metrics["accepted_tokens", "lookup"]
    at_first, _, later = outcome.log.partition(STARTED)
    assert WARNING in at_first and later.count(WARNING) == 0

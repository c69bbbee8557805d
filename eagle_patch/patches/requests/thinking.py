"""On the V1 runner, vLLM's thinking budgets are right only with one token for each request."""

from eagle_patch.seams.views import Runner


def budgeted_rows(runner: Runner) -> list[int]:
    """Of this step's batch. vLLM's record of the budgets is made to agree."""
    budgets = getattr(runner.input_batch, "thinking_budget_state_holder", None)
    if not (budgets and budgets.has_tracked_requests()):
        return []
    states = map(runner.requests.__getitem__, runner.input_batch.req_ids)
    rows = [i for i, x in enumerate(states) if x.sampling_params.thinking_token_budget is not None]
    # Otherwise it counts a row of logits for each draft token, and so none without a draft.
    budgets.in_spec_mode = False
    # Before 0.28, a request that changes rows leaves a copy of its budget behind.
    budgets._state = {row: budgets._state[row] for row in rows}
    return rows

"""What ``bench`` prints for people."""

from eagle_patch.cli.bench.advice import Comparison, Load, TokenTime
from eagle_patch.cli.bench.sweep import BenchReport, TriedAuxLayers
from eagle_patch.cli.terminal import print_table

_HEADINGS = (
    *("draft tokens", "accepted by position", "tokens/step", "tokens/s", "speed-up"),
    *("ms/token", "p99", "same output"),
)


def print_report(report: BenchReport, target: str) -> None:
    print(f"vLLM {report.vllm} on {report.host}")
    print(f"Up to {report.max_tokens} tokens an answer, at temperature {report.temperature:g}")
    for load in report.loads:
        _print_load(load)
    if any(x.same_outputs not in (None, load.prompts) for load in report.loads for x in load.runs):
        print("\nSome outputs differ. In half precision, rounding can change a close choice.")
    if report.aux_layers and report.aux_layers.readings:
        _print_readings(report.aux_layers)
    for doubt in report.doubts:
        tried = (f"{doubt.variable}={x} gives {n:.2f}" for x, n in doubt.tokens_per_step.items())
        verdict = f"The table uses {doubt.better}." if doubt.better else "It is too close to tell."
        print(f"\n{doubt.why} {' and '.join(tried)} tokens/step. {verdict}")
    if not (best := report.recommended):
        print("\nSpeculation does not pay: it is no faster on these prompts and batch sizes.")
        return
    if report.stops_paying_at:
        print(f"\nWith {report.stops_paying_at} or more requests, no fixed draft length is faster.")
    is_fixed = "num_speculative_tokens" in best.speculative_config
    how = "a fixed length" if is_fixed else "the automatic length and lookup"
    print(f"\nLaunch it with {how}:\n  {best.command(target)}")


def _print_load(load: Load) -> None:
    def row(name: str, run: Comparison, acceptance: list[float]) -> tuple[str, ...]:
        return (
            name,
            " ".join(f"{share:.0%}" for share in acceptance),
            f"{run.tokens_per_step:.2f}",
            f"{run.tokens_per_second:.1f}",
            f"{run.speed_up:.2f}",
            *_milliseconds(run.time_per_token),
            "" if run.same_outputs is None else f"{run.same_outputs} of {load.prompts}",
        )

    speed, times = f"{load.plain_tokens_per_second:.1f}", _milliseconds(load.plain_time_per_token)
    tuned = {"auto": load.auto, "auto + lookup": load.auto_with_lookup}
    print(f"\n{load.prompts} prompts, {load.batch_size} at a time")
    print_table(
        [
            _HEADINGS,
            ("no head", "", "1.00", speed, "1.00", *times, ""),
            *(row(str(run.speculative_tokens), run, run.acceptance) for run in load.runs),
            *(row(name, run, []) for name, run in tuned.items() if run),
        ]
    )


def _milliseconds(time: TokenTime | None) -> tuple[str, str]:
    return (f"{time.median_ms:.1f}", f"{time.p99_ms:.1f}") if time else ("", "")


def _print_readings(aux: TriedAuxLayers) -> None:
    tried = (f"{list(x.ids)} gives {x.tokens_per_step:.2f}" for x in aux.readings)
    print(f"\nThe config's aux layers can be read in two ways: {' and '.join(tried)} tokens/step.")
    if aux.trained_on is None:
        print("That is too close to tell which the head was trained on. Try more prompts.")
    else:
        default = "as assumed" if aux.trained_on == aux.ids else "which the table uses"
        print(f"The head was trained on {list(aux.trained_on)}, {default}.")

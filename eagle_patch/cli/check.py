"""Check that a draft head fits a target and this vLLM, from configs and tensor headers alone."""

import argparse
import json
import shlex
from typing import Any

from eagle_patch.cli.terminal import print_table

_SPECULATIVE_TOKENS = 3


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("target", help="the model: a folder or a Hub id")
    parser.add_argument("draft", help="its EAGLE head: a folder or a Hub id")
    parser.add_argument("--json", action="store_true", help="print JSON")
    parser.epilog = "Exit codes: 0 it fits, 1 it will not work, 2 bad input."


def run(args: argparse.Namespace) -> int:
    report = examine(args.target, args.draft)
    if args.json:
        print(json.dumps(report, indent=2))
    else:
        _print(report)
    return 0 if report["fits"] else 1


def examine(target_location: str, draft_location: str) -> dict[str, Any]:
    from eagle_patch import matrix
    from eagle_patch.drafts import aux_layers, fit
    from eagle_patch.drafts.checkpoint import read_pair
    from eagle_patch.patches.catalogue import REGISTRY
    from eagle_patch.patches.launch import METHODS, Launch, resolve_aux
    from eagle_patch.patches.refusals import refusals, unsupported_target

    target, draft = read_pair(target_location, draft_location)
    method, install = draft.method or "", REGISTRY.install
    report: dict[str, Any] = {
        "layout": draft.layout,
        "method": method,
        "aux_layers": None,
        "checks": {},
        "vllm": install.version if install.root else None,
        "tested": matrix.was_tested(install),
        "patches": [],
        "problems": [],
        "fits": False,
        "speculative_config": None,
    }
    if method not in METHODS:
        problem = f"This is a {method} draft, which needs a proposer that eagle-patch does not add."
        return report | {"problems": [problem]}
    try:
        aux = resolve_aux(method, target, draft)
    except aux_layers.AuxLayersError as error:
        if error.in_override:
            raise
        return report | {"problems": [str(error)]}

    context = target.config.get("max_position_embeddings")
    length = context if isinstance(context, int) else 0
    launch = Launch(method, target, draft, aux, _SPECULATIVE_TOKENS, length)
    misfits = fit.misfits(target, draft, aux)
    problems = [text for aspect in misfits.values() for text in aspect]
    problems += refusals(launch, install) + unsupported_target(launch, install)
    config = {
        "method": method,
        "model": draft.location,
        "num_speculative_tokens": _SPECULATIVE_TOKENS,
    }
    return report | {
        "aux_layers": aux
        and {
            "ids": aux.ids,
            "source": aux.source,
            "why": aux.why,
            "inferred": aux.inferred,
            "alternative": aux.alternative,
        },
        "checks": {aspect: not faults for aspect, faults in misfits.items()},
        "patches": [patch.name for patch in REGISTRY.candidates(launch)],
        "problems": problems,
        "fits": not problems,
        "speculative_config": None if problems else config,
    }


def _print(report: dict[str, Any]) -> None:
    rows = [("layout", report["layout"]), ("method", report["method"])]
    if aux := report["aux_layers"]:
        rows.append(("aux layers", f"{list(aux['ids'])}: {aux['why']}"))
        if aux["alternative"]:
            other = ",".join(map(str, aux["alternative"]))
            rows.append(("", f"if few drafts are accepted, try EAGLE_PATCH_AUX_LAYERS={other}"))
    rows += [(aspect, "fit" if fits else "DO NOT FIT") for aspect, fits in report["checks"].items()]
    if report["vllm"] is None:
        rows.append(("vLLM", "not installed, so only the two checkpoints were compared"))
    else:
        rows.append(
            ("vLLM", f"{report['vllm']} ({'tested' if report['tested'] else 'not tested'})")
        )
        rows.append(("patches", ", ".join(report["patches"])))
    print_table(rows)
    if report["fits"]:
        config = shlex.quote(json.dumps(report["speculative_config"]))
        print(f"\nIt fits. Launch with EAGLE_PATCH=1 and:\n  --speculative-config {config}")
    else:
        print("\nIt will not work:", *report["problems"], sep="\n  ")

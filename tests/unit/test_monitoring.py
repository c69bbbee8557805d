"""The alert rules and the dashboard's queries, in Prometheus's own promtool."""

import json
import subprocess
from pathlib import Path

import yaml

import eagle_patch
from scripts import environments

FOLDER = Path(eagle_patch.__file__).with_name("metrics")
#: What one engine counts in a second, or shows.
COUNTERS = {
    "generation_tokens_total{": 100,
    'eagle_patch_drafted_tokens_total{source="head",': 80,
    'eagle_patch_accepted_tokens_total{source="head",': 20,
    'eagle_patch_drafted_tokens_total{source="lookup",': 0,
    'eagle_patch_undrafted_requests_total{reason="batch-size",': 3,
}
GAUGES = {
    "eagle_patch_estimated_speedup{": 1.5,
    "eagle_patch_draft_length{": 4,
    'eagle_patch_info{version="1",': 1,
}
#: What each panel then shows for two such engines, summed over its lines.
PANELS = {
    "Generated tokens": 200,
    "Estimated speed-up": 3,
    "Share of the output from drafts": 0.2,
    "Acceptance": 0.25,
    "The head's draft length": 8,
    "Requests without drafts": 6,
    "Engines by version": 2,
}


def promtool(*arguments):
    command = environments.promtool() / "promtool", *arguments
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr


def test_the_rules():
    promtool("check", "rules", FOLDER / "alerts.yaml")
    promtool("test", "rules", FOLDER / "alerts_test.yaml")


def test_the_dashboards_queries(tmp_path):
    values = {name: f"0+{60 * x}x10" for name, x in COUNTERS.items()}
    values |= {name: f"{x}x10" for name, x in GAUGES.items()}
    series = [
        {"series": f'vllm:{name}model_name="{model}",engine="{engine}"}}', "values": x}
        for name, x in values.items()
        for model, engine in (("chosen", 0), ("chosen", 1), ("other", 0))
    ]
    panels = json.loads((FOLDER / "dashboard.json").read_text())["panels"]
    assert [panel["title"] for panel in panels] == [*PANELS]

    def case(panel):
        (target,) = panel["targets"]
        query = target["expr"].replace("$model", "chosen").replace("$__rate_interval", "4m")
        wanted = {"labels": "{}", "value": round(100 * PANELS[panel["title"]])}
        return {"expr": f"round(100 * sum({query}))", "eval_time": "10m", "exp_samples": [wanted]}

    test = {"interval": "1m", "input_series": series, "promql_expr_test": [*map(case, panels)]}
    (tmp_path / "test.yaml").write_text(yaml.safe_dump({"tests": [test]}))
    promtool("test", "rules", tmp_path / "test.yaml")

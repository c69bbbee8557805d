"""The headline pairs as vLLM launches them by default: compiled, and with CUDA graphs."""

from eagle_patch_reference.engine import with_graphs
from support import release
from support.capabilities import CAPABILITIES, capability
from support.draft_cases import qwen2_eagle
from support.parallel_cases import STAGE_IDS
from support.target_cases import EDGE_IDS, attentive

GRAPHS = with_graphs()
if release.before("0.10.1"):
    GRAPHS["not_run"] = "This release's graphs are of an older kind, which is not emulated."

for family in ("deepseek_v3", "qwen2", "qwen2_moe", "mixtral"):
    capability(f"graphs-eagle3-{family.replace('_', '-')}", **GRAPHS)(
        lambda workshop, family=family: attentive(workshop, family, EDGE_IDS)
    )
capability("graphs-eagle1-qwen2", **GRAPHS)(lambda workshop: qwen2_eagle(workshop, steps=3))
capability("graphs-layout-specforge", **GRAPHS)(CAPABILITIES["layout-specforge"].build)
capability("graphs-pipeline-deepseek", pipeline_parallel_size=2, **GRAPHS)(
    lambda workshop: attentive(workshop, "deepseek_v3", STAGE_IDS)
)

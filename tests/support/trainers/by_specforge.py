import specforge.modeling.draft  # noqa: F401 (which registers the classes)
import torch
from specforge.export.to_sglang import export_to_sglang
from specforge.modeling.auto import AutoDraftModel, AutoDraftModelConfig

from support.trainers.head import MidlayerHead


class Head(MidlayerHead):
    def __init__(self, target, **options):
        super().__init__(target)
        self.path = self.write_config(architectures=["LlamaForCausalLMEagle3"], **options)
        self.adopt_midlayer(AutoDraftModel.from_config(AutoDraftModelConfig.from_file(self.path)))

    def guess(self, tokens, states, steps):
        cache = [[], []]

        def layer(embedded, states, mask, positions):
            return self.model.backbone(embedded, states, cache, mask, positions)

        return self.unroll(tokens, self.model.project_hidden_states(states), steps, layer)

    def export(self, folder):
        tensors = {k: v for k, v in self.model.state_dict().items() if "embed" not in k}
        checkpoint = folder.with_name("training_state.pt")
        torch.save({"strategy": "eagle3", "draft_state_dict": tensors}, checkpoint)
        export_to_sglang(str(checkpoint), self.path, str(folder))

# How each tested vLLM release is installed, and what each capability did on it.
# `make matrix` writes `measured_at` and `capabilities`; docs/testing.md describes the format.
format: 1
leave_out: [cupy-cuda12x, flashinfer-cubin, flashinfer-python, humming-kernels, nvidia-cutlass-dsl, quack-kernels, tilelang, tokenspeed-mla, tokenspeed-triton, xformers]
op_kernels: {cpu: tested, cuda: 'compiled, not run', portable: tested on a CPU}
releases:
  0.10.0:
    install: {torch: 2.7.1, exclude_newer: '2025-08-01'}
  0.10.1.1:
    install: {torch: 2.7.1, exclude_newer: '2025-08-30'}
    measured_at: 005847d
    capabilities:
      attention-bias: {result: patched, stock: 'KeyError: ''layers.0.self_attn.qkv_proj.bias'''}
      aux-layers-override: {result: patched, stock: 'AssertionError: Attempted to load weight (torch.Size([128, 256])) into parameter (torch.Size([128, 384]))'}
      backend-metadata: {result: patched, stock: AssertionError}
      config-with-bom: {result: patched, stock: 'JSONDecodeError: Unexpected UTF-8 BOM (decode using utf-8-sig): line 1 column 1 (char 0)'}
      eagle1-qwen2-home-made: {result: patched, stock: 'Model architectures [''Qwen2ForCausalLMEagle''] are not supported for now'}
      eagle1-qwen2-official: {result: refused, reason: 'A draft whose KV heads differ in number or size from its target''s needs vLLM 0.11.0 or later, and this is vLLM 0.10.1.1. Upgrade, or use a head with the target''s KV shape: this release''s allocator has one page size.'}
      eagle1-qwen2: {result: patched, stock: 'ValueError: Model architectures [''EagleQwen2ForCausalLM''] are not supported for now'}
      eagle3-deepseek-v2: {result: refused, reason: 'A latent-attention (MLA) target with a dense draft needs vLLM 0.11.0 or later, and this is vLLM 0.10.1.1. Upgrade, or use the model''s own MTP layer ("method": "deepseek_mtp").'}
      eagle3-deepseek-v3: {result: refused, reason: 'A latent-attention (MLA) target with a dense draft needs vLLM 0.11.0 or later, and this is vLLM 0.10.1.1. Upgrade, or use the model''s own MTP layer ("method": "deepseek_mtp").'}
      eagle3-kimi-k2: {result: refused, reason: 'A latent-attention (MLA) target with a dense draft needs vLLM 0.11.0 or later, and this is vLLM 0.10.1.1. Upgrade, or use the model''s own MTP layer ("method": "deepseek_mtp").'}
      eagle3-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested'}
      eagle3-qwen2: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested'}
      edge-ids-deepseek-v3: {result: refused, reason: 'A latent-attention (MLA) target with a dense draft needs vLLM 0.11.0 or later, and this is vLLM 0.10.1.1. Upgrade, or use the model''s own MTP layer ("method": "deepseek_mtp").'}
      edge-ids-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested'}
      edge-ids-qwen2: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested'}
      every-head-option: {result: patched, stock: 'AssertionError: Attempted to load weight (torch.Size([128, 256])) into parameter (torch.Size([128, 384]))'}
      fc-norm: {result: patched, stock: 'KeyError: ''fc_norm.0.weight'''}
      four-aux-layers: {result: patched, stock: 'AssertionError: Attempted to load weight (torch.Size([128, 512])) into parameter (torch.Size([128, 384]))'}
      in-process-engine: {result: native}
      layout-angelslim: {result: patched, stock: 'wrong drafts, silently'}
      layout-deepspec: {result: refused, reason: 'An EAGLE-3 head with a Qwen3 layer (q_norm and k_norm) needs vLLM 0.24.0 or later, and this is vLLM 0.10.1.1. Upgrade, or use a head with a Llama layer.'}
      layout-eagle-authors: {result: native}
      layout-modelopt-no-aux: {result: patched, stock: 'Model architectures [''LlamaForCausalLMEagle3''] are not supported for now'}
      layout-modelopt: {result: patched, stock: 'Model architectures [''LlamaForCausalLMEagle3''] are not supported for now'}
      layout-specforge: {result: patched, stock: 'Model architectures [''LlamaForCausalLMEagle3''] are not supported for now'}
      layout-speculators-qwen3: {result: refused, reason: 'An EAGLE-3 head with a Qwen3 layer (q_norm and k_norm) needs vLLM 0.24.0 or later, and this is vLLM 0.10.1.1. Upgrade, or use a head with a Llama layer.'}
      layout-speculators: {result: patched, stock: 'AssertionError: Attempted to load weight (torch.Size([128, 512])) into parameter (torch.Size([128, 384]))'}
      layout-torchspec-mla: {result: refused, reason: 'An EAGLE-3 head with latent attention (Eagle3DeepseekV2ForCausalLM) needs vLLM 0.18.0 or later, and this is vLLM 0.10.1.1. Upgrade, or use a head with a Llama layer.'}
      layout-torchspec: {result: patched, stock: 'Model architectures [''LlamaForCausalLMEagle3''] are not supported for now'}
      mla-forced-backend: {result: refused, reason: 'A latent-attention (MLA) target with a dense draft needs vLLM 0.11.0 or later, and this is vLLM 0.10.1.1. Upgrade, or use the model''s own MTP layer ("method": "deepseek_mtp").'}
      mla-packed-cache: {result: not applicable, reason: vLLM has the option from 0.11.1.}
      mla-sliding-window-draft: {result: refused, reason: 'A latent-attention (MLA) target with a dense draft needs vLLM 0.11.0 or later, and this is vLLM 0.10.1.1. Upgrade, or use the model''s own MTP layer ("method": "deepseek_mtp").'}
      narrow-head: {result: native}
      norm-before-fc: {result: patched, stock: 'KeyError: ''input_norm.weight'''}
      norm-before-residual: {result: native}
      norm-output: {result: patched, stock: AssertionError}
      own-embedding-and-head: {result: patched, stock: 'wrong drafts, silently'}
      own-kv-heads: {result: refused, reason: 'A draft whose KV heads differ in number or size from its target''s needs vLLM 0.11.0 or later, and this is vLLM 0.10.1.1. Upgrade, or use a head with the target''s KV shape: this release''s allocator has one page size.'}
      quantised-target: {result: native}
      short-rotary-table: {result: patched, stock: 'IndexError: index out of range in self'}
      three-draft-tokens: {result: patched, stock: AssertionError}
      two-layer-head: {result: refused, reason: 'An EAGLE-3 head of more than one layer needs vLLM 0.11.1 or later, and this is vLLM 0.10.1.1. Upgrade, or use another head.'}
  0.10.2:
    install: {torch: 2.8.0, exclude_newer: '2025-09-23'}
  0.11.0:
    install: {torch: 2.8.0, exclude_newer: '2025-10-20'}
    measured_at: 005847d
    capabilities:
      attention-bias: {result: patched, stock: 'KeyError: ''layers.0.self_attn.qkv_proj.bias'''}
      aux-layers-override: {result: patched, stock: 'AssertionError: Attempted to load weight (torch.Size([128, 256])) into parameter (torch.Size([128, 384]))'}
      backend-metadata: {result: patched, stock: 'wrong drafts, silently'}
      config-with-bom: {result: patched, stock: 'JSONDecodeError: Unexpected UTF-8 BOM (decode using utf-8-sig): line 1 column 1 (char 0)'}
      eagle1-qwen2-home-made: {result: patched, stock: 'Model architectures [''Qwen2ForCausalLMEagle''] are not supported for now'}
      eagle1-qwen2-official: {result: patched, stock: 'ValueError: Model architectures [''EagleQwen2ForCausalLM''] are not supported for now'}
      eagle1-qwen2: {result: patched, stock: 'ValueError: Model architectures [''EagleQwen2ForCausalLM''] are not supported for now'}
      eagle3-deepseek-v2: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models'}
      eagle3-deepseek-v3: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models'}
      eagle3-kimi-k2: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models'}
      eagle3-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested'}
      eagle3-qwen2: {result: native}
      edge-ids-deepseek-v3: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models'}
      edge-ids-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested'}
      edge-ids-qwen2: {result: patched, stock: 'wrong drafts, silently'}
      every-head-option: {result: patched, stock: 'AssertionError: Attempted to load weight (torch.Size([128, 256])) into parameter (torch.Size([128, 384]))'}
      fc-norm: {result: patched, stock: 'KeyError: ''fc_norm.0.weight'''}
      four-aux-layers: {result: patched, stock: 'AssertionError: Attempted to load weight (torch.Size([128, 512])) into parameter (torch.Size([128, 384]))'}
      in-process-engine: {result: patched, stock: 'no drafts, silently'}
      layout-angelslim: {result: patched, stock: 'wrong drafts, silently'}
      layout-deepspec: {result: refused, reason: 'An EAGLE-3 head with a Qwen3 layer (q_norm and k_norm) needs vLLM 0.24.0 or later, and this is vLLM 0.11.0. Upgrade, or use a head with a Llama layer.'}
      layout-eagle-authors: {result: patched, stock: 'wrong drafts, silently'}
      layout-modelopt-no-aux: {result: patched, stock: 'wrong drafts, silently'}
      layout-modelopt: {result: patched, stock: 'wrong drafts, silently'}
      layout-specforge: {result: patched, stock: 'wrong drafts, silently'}
      layout-speculators-qwen3: {result: refused, reason: 'An EAGLE-3 head with a Qwen3 layer (q_norm and k_norm) needs vLLM 0.24.0 or later, and this is vLLM 0.11.0. Upgrade, or use a head with a Llama layer.'}
      layout-speculators: {result: patched, stock: 'AssertionError: Attempted to load weight (torch.Size([128, 512])) into parameter (torch.Size([128, 384]))'}
      layout-torchspec-mla: {result: refused, reason: 'An EAGLE-3 head with latent attention (Eagle3DeepseekV2ForCausalLM) needs vLLM 0.18.0 or later, and this is vLLM 0.11.0. Upgrade, or use a head with a Llama layer.'}
      layout-torchspec: {result: patched, stock: 'KeyError: ''fc_norm.0.weight'''}
      mla-forced-backend: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models'}
      mla-packed-cache: {result: not applicable, reason: vLLM has the option from 0.11.1.}
      mla-sliding-window-draft: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models'}
      narrow-head: {result: native}
      norm-before-fc: {result: patched, stock: 'KeyError: ''input_norm.weight'''}
      norm-before-residual: {result: native}
      norm-output: {result: patched, stock: 'wrong drafts, silently'}
      own-embedding-and-head: {result: patched, stock: 'wrong drafts, silently'}
      own-kv-heads: {result: native}
      quantised-target: {result: patched, stock: 'KeyError: ''layers.0.mlp.down_proj.weight'''}
      short-rotary-table: {result: patched, stock: 'no drafts, silently'}
      three-draft-tokens: {result: patched, stock: 'wrong drafts, silently'}
      two-layer-head: {result: refused, reason: 'An EAGLE-3 head of more than one layer needs vLLM 0.11.1 or later, and this is vLLM 0.11.0. Upgrade, or use another head.'}
  0.11.2:
    install: {torch: 2.9.0, exclude_newer: '2025-11-27'}
  0.12.0:
    install: {torch: 2.9.0, exclude_newer: '2025-12-10'}
  0.13.0:
    install: {torch: 2.9.0, exclude_newer: '2026-01-10'}
    measured_at: 005847d
    capabilities:
      attention-bias: {result: patched, stock: 'KeyError: ''layers.0.self_attn.qkv_proj.bias'''}
      aux-layers-override: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 256])to a parameter of size torch.Size([128, 384])'}
      backend-metadata: {result: patched, stock: 'wrong drafts, silently'}
      config-with-bom: {result: patched, stock: 'JSONDecodeError: Unexpected UTF-8 BOM (decode using utf-8-sig): line 1 column 1 (char 0)'}
      eagle1-qwen2-home-made: {result: patched, stock: 'Model architectures [''Qwen2ForCausalLMEagle''] are not supported for now'}
      eagle1-qwen2-official: {result: patched, stock: 'ValueError: Model architectures [''EagleQwen2ForCausalLM''] are not supported for now'}
      eagle1-qwen2: {result: patched, stock: 'ValueError: Model architectures [''EagleQwen2ForCausalLM''] are not supported for now'}
      eagle3-deepseek-v2: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models'}
      eagle3-deepseek-v3: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models'}
      eagle3-kimi-k2: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models'}
      eagle3-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested'}
      eagle3-qwen2: {result: native}
      edge-ids-deepseek-v3: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models'}
      edge-ids-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested'}
      edge-ids-qwen2: {result: patched, stock: 'TypeError: unsupported operand type(s) for +: ''Tensor'' and ''NoneType'''}
      every-head-option: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 256])to a parameter of size torch.Size([128, 384])'}
      fc-norm: {result: patched, stock: 'KeyError: ''fc_norm.0.weight'''}
      four-aux-layers: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 512])to a parameter of size torch.Size([128, 384])'}
      in-process-engine: {result: patched, stock: 'no drafts, silently'}
      layout-angelslim: {result: patched, stock: 'wrong drafts, silently'}
      layout-deepspec: {result: refused, reason: 'An EAGLE-3 head with a Qwen3 layer (q_norm and k_norm) needs vLLM 0.24.0 or later, and this is vLLM 0.13.0. Upgrade, or use a head with a Llama layer.'}
      layout-eagle-authors: {result: native}
      layout-modelopt-no-aux: {result: native}
      layout-modelopt: {result: patched, stock: 'wrong drafts, silently'}
      layout-specforge: {result: patched, stock: 'wrong drafts, silently'}
      layout-speculators-qwen3: {result: refused, reason: 'An EAGLE-3 head with a Qwen3 layer (q_norm and k_norm) needs vLLM 0.24.0 or later, and this is vLLM 0.13.0. Upgrade, or use a head with a Llama layer.'}
      layout-speculators: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 512])to a parameter of size torch.Size([128, 384])'}
      layout-torchspec-mla: {result: refused, reason: 'An EAGLE-3 head with latent attention (Eagle3DeepseekV2ForCausalLM) needs vLLM 0.18.0 or later, and this is vLLM 0.13.0. Upgrade, or use a head with a Llama layer.'}
      layout-torchspec: {result: patched, stock: 'KeyError: ''fc_norm.0.weight'''}
      mla-forced-backend: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models'}
      mla-packed-cache: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models'}
      mla-sliding-window-draft: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models'}
      narrow-head: {result: native}
      norm-before-fc: {result: patched, stock: 'KeyError: ''input_norm.weight'''}
      norm-before-residual: {result: native}
      norm-output: {result: patched, stock: 'wrong drafts, silently'}
      own-embedding-and-head: {result: native}
      own-kv-heads: {result: native}
      quantised-target: {result: native}
      short-rotary-table: {result: patched, stock: 'no drafts, silently'}
      three-draft-tokens: {result: patched, stock: 'wrong drafts, silently'}
      two-layer-head: {result: native}
  0.14.1:
    install: {torch: 2.9.1, exclude_newer: '2026-01-31'}
  0.15.1:
    install: {torch: 2.9.1, exclude_newer: '2026-02-12'}
  0.16.0:
    install: {torch: 2.9.1, exclude_newer: '2026-03-05'}
  0.17.1:
    install: {torch: 2.10.0, exclude_newer: '2026-03-18'}
  0.18.1:
    install: {torch: 2.10.0, exclude_newer: '2026-04-07'}
  0.19.1:
    install: {torch: 2.10.0, exclude_newer: '2026-04-25'}
  0.20.2:
    install: {torch: 2.11.0, exclude_newer: '2026-05-17'}
  0.21.0:
    install: {torch: 2.11.0, exclude_newer: '2026-05-22'}
  0.22.1:
    install: {torch: 2.11.0, exclude_newer: '2026-06-12'}
  0.23.0:
    install: {torch: 2.11.0, exclude_newer: '2026-06-25'}
    measured_at: 005847d
    capabilities:
      attention-bias: {result: native}
      aux-layers-override: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 256])to a parameter of size torch.Size([128, 384])'}
      backend-metadata: {result: patched, stock: 'wrong drafts, silently'}
      config-with-bom: {result: patched, stock: 'JSONDecodeError: Unexpected UTF-8 BOM (decode using utf-8-sig): line 1 column 1 (char 0)'}
      eagle1-qwen2-home-made: {result: patched, stock: 'Model architectures [''Qwen2ForCausalLMEagle''] are not supported for now'}
      eagle1-qwen2-official: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now'}
      eagle1-qwen2: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now'}
      eagle3-deepseek-v2: {result: native}
      eagle3-deepseek-v3: {result: native}
      eagle3-kimi-k2: {result: native}
      eagle3-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested'}
      eagle3-qwen2: {result: native}
      edge-ids-deepseek-v3: {result: patched, stock: 'TypeError: unsupported operand type(s) for +: ''Tensor'' and ''NoneType'''}
      edge-ids-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested'}
      edge-ids-qwen2: {result: patched, stock: 'wrong drafts, silently'}
      every-head-option: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 256])to a parameter of size torch.Size([128, 384])'}
      fc-norm: {result: native}
      four-aux-layers: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 512])to a parameter of size torch.Size([128, 384])'}
      in-process-engine: {result: native}
      layout-angelslim: {result: patched, stock: 'wrong drafts, silently'}
      layout-deepspec: {result: refused, reason: 'An EAGLE-3 head with a Qwen3 layer (q_norm and k_norm) needs vLLM 0.24.0 or later, and this is vLLM 0.23.0. Upgrade, or use a head with a Llama layer.'}
      layout-eagle-authors: {result: native}
      layout-modelopt: {result: patched, stock: 'wrong drafts, silently'}
      layout-specforge: {result: patched, stock: 'wrong drafts, silently'}
      layout-speculators-qwen3: {result: refused, reason: 'An EAGLE-3 head with a Qwen3 layer (q_norm and k_norm) needs vLLM 0.24.0 or later, and this is vLLM 0.23.0. Upgrade, or use a head with a Llama layer.'}
      layout-speculators: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 512])to a parameter of size torch.Size([128, 384])'}
      layout-torchspec-mla: {result: native}
      layout-torchspec: {result: patched, stock: 'wrong drafts, silently'}
      mla-forced-backend: {result: native}
      mla-packed-cache: {result: patched, stock: 'ValueError: dense attention has no fp8_ds_mla cache'}
      mla-sliding-window-draft: {result: patched, stock: 'AssertionError: MLA is not supported for slidingwindow'}
      narrow-head: {result: native}
      norm-before-fc: {result: native}
      norm-before-residual: {result: native}
      norm-output: {result: native}
      own-embedding-and-head: {result: native}
      own-kv-heads: {result: native}
      quantised-target: {result: native}
      short-rotary-table: {result: patched, stock: 'IndexError: index out of range in self'}
      three-draft-tokens: {result: native}
      two-layer-head: {result: native}
  0.24.0:
    install: {torch: 2.11.0, exclude_newer: '2026-07-07'}
  0.25.1:
    install: {torch: 2.11.0, exclude_newer: '2026-07-21'}
  0.26.0:
    install: {torch: 2.11.0, exclude_newer: '2026-08-01'}
  0.27.1:
    install: {torch: 2.13.0, exclude_newer: '2026-08-18'}
  0.28.0:
    install: {torch: 2.13.0, exclude_newer: '2026-09-02'}
  0.29.0:
    install: {torch: 2.13.0, exclude_newer: '2026-09-16'}
  0.30.0:
    install: {torch: 2.13.0, exclude_newer: '2026-09-29'}
  0.31.0:
    install: {torch: 2.13.0, exclude_newer: '2026-10-12'}
  0.32.0:
    install: {torch: 2.13.0, exclude_newer: '2026-10-25'}
  0.33.0:
    install: {torch: 2.14.0, exclude_newer: '2026-11-09'}
  0.34.0:
    install: {torch: 2.14.0, exclude_newer: '2026-11-23'}
  0.35.0:
    install:
      torch: 2.14.0
      exclude_newer: '2026-12-24'
      with: [ray]
    measured_at: 005847d
    capabilities:
      attention-bias: {result: native}
      aux-layers-override: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 256])to a parameter of size torch.Size([128, 384])'}
      backend-metadata: {result: patched, stock: 'wrong drafts, silently'}
      config-with-bom: {result: patched, stock: 'JSONDecodeError: Unexpected UTF-8 BOM (decode using utf-8-sig): line 1 column 1 (char 0)'}
      eagle1-qwen2-home-made: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLMEagle''] are not supported for now'}
      eagle1-qwen2-official: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now'}
      eagle1-qwen2: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now'}
      eagle3-deepseek-v2: {result: native}
      eagle3-deepseek-v3: {result: native}
      eagle3-kimi-k2: {result: native}
      eagle3-qwen2-moe: {result: native}
      eagle3-qwen2: {result: native}
      edge-ids-deepseek-v3: {result: patched, stock: 'TypeError: unsupported operand type(s) for +: ''Tensor'' and ''NoneType'''}
      edge-ids-qwen2-moe: {result: native}
      edge-ids-qwen2: {result: native}
      every-head-option: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 256])to a parameter of size torch.Size([128, 384])'}
      fc-norm: {result: native}
      four-aux-layers: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 512])to a parameter of size torch.Size([128, 384])'}
      in-process-engine: {result: native}
      layout-angelslim: {result: patched, stock: 'wrong drafts, silently'}
      layout-deepspec: {result: patched, stock: 'Model architectures [''Eagle3Qwen3Eagle3Model''] are not supported for now'}
      layout-eagle-authors: {result: patched, stock: 'ValueError: There is no module or parameter named ''draft_id_to_target_id'' in Eagle3LlamaForCausalLM'}
      layout-modelopt-no-aux: {result: native}
      layout-modelopt: {result: patched, stock: 'wrong drafts, silently'}
      layout-specforge: {result: patched, stock: 'wrong drafts, silently'}
      layout-speculators-qwen3: {result: native}
      layout-speculators: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 512])to a parameter of size torch.Size([128, 384])'}
      layout-torchspec-mla: {result: patched, stock: 'wrong drafts, silently'}
      layout-torchspec: {result: patched, stock: 'wrong drafts, silently'}
      mla-forced-backend: {result: patched, stock: 'ValueError: TRITON_MLA was selected, but the layer''s attention is dense'}
      mla-sliding-window-draft: {result: native}
      narrow-head: {result: native}
      norm-before-fc: {result: native}
      norm-before-residual: {result: native}
      norm-output: {result: native}
      own-embedding-and-head: {result: native}
      own-kv-heads: {result: native}
      quantised-target: {result: native}
      short-rotary-table: {result: native}
      three-draft-tokens: {result: native}
      two-layer-head: {result: native}

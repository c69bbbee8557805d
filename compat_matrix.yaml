# How each tested vLLM release is installed, and what each capability did on it.
# `make matrix` writes all but `install`; docs/contributing.md describes the format.
format: 1
leave_out: [cupy-cuda12x, flashinfer-cubin, flashinfer-python, humming-kernels, nvidia-cutlass-dsl, quack-kernels, tilelang, tokenspeed-mla, tokenspeed-triton, xformers]
op_kernels: {cpu: tested, cuda: tested on one H100, portable: tested on a CPU}
releases:
  0.10.0:
    install: {torch: 2.7.1, exclude_newer: '2025-08-01'}
    measured_at: 3643dbf
    capabilities:
      attention-bias: {result: patched, stock: 'KeyError: ''layers.0.self_attn.qkv_proj.bias''', runner: v1}
      aux-layers-override: {result: patched, stock: 'AssertionError: Attempted to load weight (torch.Size([128, 256])) into parameter (torch.Size([128, 384]))', runner: v1}
      backend-metadata: {result: patched, stock: AssertionError, runner: v1}
      config-with-bom: {result: patched, stock: 'JSONDecodeError: Unexpected UTF-8 BOM (decode using utf-8-sig): line 1 column 1 (char 0)', runner: v1}
      deepseek-float16: {result: patched, stock: Eagle3 is only supported for Llama models, runner: v1}
      deepseek-v32-cuda-classes: {result: not applicable, reason: vLLM has the option from 0.29.0.}
      deepseek-v32-sparse-attention: {result: not applicable, reason: vLLM has the option from 0.11.0.}
      dflash-deepseek: {result: patched, stock: 'ValidationError: 1 validation error for SpeculativeConfig', runner: v1}
      dflash: {result: patched, stock: 'ValidationError: 1 validation error for SpeculativeConfig', runner: v1}
      dflash2: {result: patched, stock: 'ValidationError: 1 validation error for SpeculativeConfig', runner: v1}
      dspark: {result: patched, stock: 'ValidationError: 1 validation error for SpeculativeConfig', runner: v1}
      eagle1-qwen2-home-made: {result: patched, stock: 'ValueError: Cannot find model module', runner: v1}
      eagle1-qwen2-official: {result: patched, stock: 'ValueError: Cannot find model module', runner: v1}
      eagle1-qwen2: {result: patched, stock: 'ValueError: Cannot find model module', runner: v1}
      eagle3-cohere: {result: patched, stock: Eagle3 is only supported for Llama models, runner: v1}
      eagle3-deepseek-v2: {result: patched, stock: Eagle3 is only supported for Llama models, runner: v1}
      eagle3-deepseek-v3: {result: patched, stock: Eagle3 is only supported for Llama models, runner: v1}
      eagle3-gemma2: {result: patched, stock: Eagle3 is only supported for Llama models, runner: v1}
      eagle3-gemma3: {result: patched, stock: Eagle3 is only supported for Llama models, runner: v1}
      eagle3-glm4-moe: {result: patched, stock: Eagle3 is only supported for Llama models, runner: v1}
      eagle3-internlm2: {result: patched, stock: Eagle3 is only supported for Llama models, runner: v1}
      eagle3-kimi-k2: {result: patched, stock: Eagle3 is only supported for Llama models, runner: v1}
      eagle3-mistral: {result: patched, stock: Eagle3 is only supported for Llama models, runner: v1}
      eagle3-mixtral: {result: patched, stock: Eagle3 is only supported for Llama models, runner: v1}
      eagle3-multimodal: {result: patched, stock: Eagle3 is only supported for Llama models, runner: v1}
      eagle3-phi3: {result: patched, stock: Eagle3 is only supported for Llama models, runner: v1}
      eagle3-qwen2-moe: {result: patched, stock: Eagle3 is only supported for Llama models, runner: v1}
      eagle3-qwen2: {result: patched, stock: Eagle3 is only supported for Llama models, runner: v1}
      eagle3-qwen3-moe: {result: patched, stock: Eagle3 is only supported for Llama models, runner: v1}
      eagle3-qwen3: {result: patched, stock: Eagle3 is only supported for Llama models, runner: v1}
      edge-ids-deepseek-v3: {result: patched, stock: Eagle3 is only supported for Llama models, runner: v1}
      edge-ids-qwen2-moe: {result: patched, stock: Eagle3 is only supported for Llama models, runner: v1}
      edge-ids-qwen2: {result: patched, stock: Eagle3 is only supported for Llama models, runner: v1}
      every-head-option: {result: patched, stock: 'AssertionError: Attempted to load weight (torch.Size([128, 256])) into parameter (torch.Size([128, 384]))', runner: v1}
      fc-norm: {result: patched, stock: 'KeyError: ''fc_norm.0.weight''', runner: v1}
      four-aux-layers: {result: patched, stock: 'AssertionError: Attempted to load weight (torch.Size([128, 512])) into parameter (torch.Size([128, 384]))', runner: v1}
      graphs-eagle1-qwen2: {result: not run, reason: 'This release''s graphs are of an older kind, which is not emulated.'}
      graphs-eagle3-deepseek-v3: {result: not run, reason: 'This release''s graphs are of an older kind, which is not emulated.'}
      graphs-eagle3-mixtral: {result: not run, reason: 'This release''s graphs are of an older kind, which is not emulated.'}
      graphs-eagle3-qwen2-moe: {result: not run, reason: 'This release''s graphs are of an older kind, which is not emulated.'}
      graphs-eagle3-qwen2: {result: not run, reason: 'This release''s graphs are of an older kind, which is not emulated.'}
      graphs-layout-specforge: {result: not run, reason: 'This release''s graphs are of an older kind, which is not emulated.'}
      graphs-pipeline-deepseek: {result: not run, reason: 'This release''s graphs are of an older kind, which is not emulated.'}
      in-process-engine: {result: native, runner: v1}
      layout-angelslim: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      layout-deepspec: {result: patched, stock: 'ValueError: Cannot find model module', runner: v1}
      layout-eagle-authors: {result: native, runner: v1}
      layout-modelopt-no-aux: {result: patched, stock: 'ValueError: Cannot find model module', runner: v1}
      layout-modelopt: {result: patched, stock: 'ValueError: Cannot find model module', runner: v1}
      layout-specforge: {result: patched, stock: 'ValueError: Cannot find model module', runner: v1}
      layout-speculators-qwen3: {result: patched, stock: Unrecognized model in .., runner: v1}
      layout-speculators: {result: patched, stock: Unrecognized model in .., runner: v1}
      layout-torchspec-mla: {result: patched, stock: The checkpoint you are trying to load has model type `kimi_k2` but Transformers does not recognize this architecture, runner: v1}
      layout-torchspec: {result: patched, stock: 'ValueError: Cannot find model module', runner: v1}
      mla-forced-backend: {result: patched, stock: Eagle3 is only supported for Llama models, runner: v1}
      mla-packed-cache: {result: not applicable, reason: vLLM has the option from 0.11.1.}
      mla-sliding-window-draft: {result: patched, stock: Eagle3 is only supported for Llama models, runner: v1}
      narrow-head: {result: native, runner: v1}
      norm-before-fc: {result: patched, stock: 'KeyError: ''input_norm.weight''', runner: v1}
      norm-before-residual: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      norm-output: {result: patched, stock: AssertionError, runner: v1}
      own-embedding-and-head: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      own-kv-heads: {result: patched, stock: 'ValueError: Hybrid KV cache manager is disabled but failed to convert the KV cache specs to one unified type', runner: v1}
      pipeline-deepseek: {result: patched, stock: 'NotImplementedError: Pipeline parallelism is not supported for this model', runner: v1}
      quantised-target: {result: native, runner: v1}
      short-rotary-table: {result: patched, stock: 'IndexError: index out of range in self', runner: v1}
      sliding-window-target: {result: patched, stock: Eagle3 is only supported for Llama models, runner: v1}
      three-draft-tokens: {result: patched, stock: AssertionError, runner: v1}
      two-layer-head: {result: patched, stock: 'KeyError: ''layers.1.input_layernorm.weight''', runner: v1}
      v1-runner-qwen2-moe: {result: patched, stock: Eagle3 is only supported for Llama models, runner: v1}
      v2-runner-deepseek: {result: not applicable, reason: vLLM has the option from 0.12.0.}
      v2-runner-qwen2-eagle1: {result: not applicable, reason: vLLM has the option from 0.12.0.}
      v2-runner-qwen2-moe: {result: not applicable, reason: vLLM has the option from 0.12.0.}
    code_digest: fcade9f590a4
    stock_digests: caa52427 59fd3966 a4cb9643 130462f9 7b11d5da b0ee6c77 e16378ae 56ce27f8 632b0186 37684066 3013b848 6c8efef3 ca20d48a 661bd766 e63f720a 58a92c03 e88975ad bf24c975 1e2a6567 b0b603c0 240fa1b2 85092128 62680c09 e5786b1f 49799866 ff611bc7 73121eaf c4aa86ac b928f7c2 dfe35232 217c5970 e9209d8a 99c142b3 04521b78 a7a1a4f9 1f390b2f ebb4de8a 89c3abe4 cc9724e3 5502ff09 ac2ff50f 85d3956b 6d5194b0 9bde35b1 2c767d79 0b89d8c4 09a8e50e aa83f228 c45b49f2 cdc3821e 03fb113b 7aa8933c 192afd4a ffe8ff05 75a9b452 2e5ed38d 4c3c2e72 87b4f5e7 90ccf9f7 b3a9af5c
    requests_measured_at: 3643dbf
    requests_code_digest: fcade9f590a4
    requests:
      v1-sync:
        works: [crowded, length-limit, prompt-at-length-limit, lora, max-tokens, stop-tokens, stop-strings, top-k, top-p, sampled, n, min-tokens, prompt-logprobs, structured-output, truncated-prompt, text-options, picture, soak, switch]
        works without drafts: [min-p, seed, repetition-penalty, frequency-penalty, presence-penalty, logit-bias, allowed-tokens, bad-words, logprobs, zero-logprobs, mix]
  0.10.1.1:
    install: {torch: 2.7.1, exclude_newer: '2025-08-30'}
    measured_at: 3643dbf
    capabilities:
      attention-bias: {result: patched, stock: 'KeyError: ''layers.0.self_attn.qkv_proj.bias''', runner: v1}
      aux-layers-override: {result: patched, stock: 'AssertionError: Attempted to load weight (torch.Size([128, 256])) into parameter (torch.Size([128, 384]))', runner: v1}
      backend-metadata: {result: patched, stock: AssertionError, runner: v1}
      config-with-bom: {result: patched, stock: 'JSONDecodeError: Unexpected UTF-8 BOM (decode using utf-8-sig): line 1 column 1 (char 0)', runner: v1}
      deepseek-float16: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen''] models', runner: v1}
      deepseek-v32-cuda-classes: {result: not applicable, reason: vLLM has the option from 0.29.0.}
      deepseek-v32-sparse-attention: {result: not applicable, reason: vLLM has the option from 0.11.0.}
      dflash-deepseek: {result: patched, stock: 'ValidationError: 1 validation error for SpeculativeConfig', runner: v1}
      dflash: {result: patched, stock: 'ValidationError: 1 validation error for SpeculativeConfig', runner: v1}
      dflash2: {result: patched, stock: 'ValidationError: 1 validation error for SpeculativeConfig', runner: v1}
      dspark: {result: patched, stock: 'ValidationError: 1 validation error for SpeculativeConfig', runner: v1}
      eagle1-qwen2-home-made: {result: patched, stock: 'Model architectures [''Qwen2ForCausalLMEagle''] are not supported for now', runner: v1}
      eagle1-qwen2-official: {result: patched, stock: 'ValueError: Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v1}
      eagle1-qwen2: {result: patched, stock: 'ValueError: Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v1}
      eagle3-cohere: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen''] models', runner: v1}
      eagle3-deepseek-v2: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen''] models', runner: v1}
      eagle3-deepseek-v3: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen''] models', runner: v1}
      eagle3-gemma2: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen''] models', runner: v1}
      eagle3-gemma3: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen''] models', runner: v1}
      eagle3-glm4-moe: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen''] models', runner: v1}
      eagle3-internlm2: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen''] models', runner: v1}
      eagle3-kimi-k2: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen''] models', runner: v1}
      eagle3-mistral: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen''] models', runner: v1}
      eagle3-mixtral: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen''] models', runner: v1}
      eagle3-multimodal: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen''] models', runner: v1}
      eagle3-phi3: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen''] models', runner: v1}
      eagle3-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      eagle3-qwen2: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      eagle3-qwen3-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      eagle3-qwen3: {result: native, runner: v1}
      edge-ids-deepseek-v3: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen''] models', runner: v1}
      edge-ids-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      edge-ids-qwen2: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      every-head-option: {result: patched, stock: 'AssertionError: Attempted to load weight (torch.Size([128, 256])) into parameter (torch.Size([128, 384]))', runner: v1}
      fc-norm: {result: patched, stock: 'KeyError: ''fc_norm.0.weight''', runner: v1}
      four-aux-layers: {result: patched, stock: 'AssertionError: Attempted to load weight (torch.Size([128, 512])) into parameter (torch.Size([128, 384]))', runner: v1}
      graphs-eagle1-qwen2: {result: patched, stock: 'ValueError: Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v1}
      graphs-eagle3-deepseek-v3: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen''] models', runner: v1}
      graphs-eagle3-mixtral: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen''] models', runner: v1}
      graphs-eagle3-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      graphs-eagle3-qwen2: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      graphs-layout-specforge: {result: patched, stock: 'Model architectures [''LlamaForCausalLMEagle3''] are not supported for now', runner: v1}
      graphs-pipeline-deepseek: {result: patched, stock: 'NotImplementedError: Pipeline parallelism is not supported for this model', runner: v1}
      in-process-engine: {result: native, runner: v1}
      layout-angelslim: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      layout-deepspec: {result: patched, stock: 'Model architectures [''Qwen3Eagle3Model''] are not supported for now', runner: v1}
      layout-eagle-authors: {result: native, runner: v1}
      layout-modelopt-no-aux: {result: patched, stock: 'Model architectures [''LlamaForCausalLMEagle3''] are not supported for now', runner: v1}
      layout-modelopt: {result: patched, stock: 'Model architectures [''LlamaForCausalLMEagle3''] are not supported for now', runner: v1}
      layout-specforge: {result: patched, stock: 'Model architectures [''LlamaForCausalLMEagle3''] are not supported for now', runner: v1}
      layout-speculators-qwen3: {result: patched, stock: 'KeyError: ''layers.0.self_attn.k_norm.weight''', runner: v1}
      layout-speculators: {result: patched, stock: 'AssertionError: Attempted to load weight (torch.Size([128, 512])) into parameter (torch.Size([128, 384]))', runner: v1}
      layout-torchspec-mla: {result: patched, stock: The checkpoint you are trying to load has model type `kimi_k2` but Transformers does not recognize this architecture, runner: v1}
      layout-torchspec: {result: patched, stock: 'Model architectures [''LlamaForCausalLMEagle3''] are not supported for now', runner: v1}
      mla-forced-backend: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen''] models', runner: v1}
      mla-packed-cache: {result: not applicable, reason: vLLM has the option from 0.11.1.}
      mla-sliding-window-draft: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen''] models', runner: v1}
      narrow-head: {result: native, runner: v1}
      norm-before-fc: {result: patched, stock: 'KeyError: ''input_norm.weight''', runner: v1}
      norm-before-residual: {result: native, runner: v1}
      norm-output: {result: patched, stock: AssertionError, runner: v1}
      own-embedding-and-head: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      own-kv-heads: {result: patched, stock: 'ValueError: Hybrid KV cache manager is disabled but failed to convert the KV cache specs to one unified type', runner: v1}
      pipeline-deepseek: {result: patched, stock: 'NotImplementedError: Pipeline parallelism is not supported for this model', runner: v1}
      quantised-target: {result: native, runner: v1}
      short-rotary-table: {result: patched, stock: 'IndexError: index out of range in self', runner: v1}
      sliding-window-target: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen''] models', runner: v1}
      three-draft-tokens: {result: patched, stock: AssertionError, runner: v1}
      two-layer-head: {result: patched, stock: 'KeyError: ''layers.1.input_layernorm.weight''', runner: v1}
      v1-runner-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      v2-runner-deepseek: {result: not applicable, reason: vLLM has the option from 0.12.0.}
      v2-runner-qwen2-eagle1: {result: not applicable, reason: vLLM has the option from 0.12.0.}
      v2-runner-qwen2-moe: {result: not applicable, reason: vLLM has the option from 0.12.0.}
    requests_measured_at: 3643dbf
    requests:
      v1-sync:
        works: [crowded, length-limit, prompt-at-length-limit, lora, max-tokens, stop-tokens, stop-strings, top-k, top-p, sampled, n, min-tokens, prompt-logprobs, structured-output, truncated-prompt, text-options, picture, soak, switch]
        works without drafts: [min-p, seed, repetition-penalty, frequency-penalty, presence-penalty, logit-bias, allowed-tokens, bad-words, logprobs, zero-logprobs, mix]
    code_digest: fcade9f590a4
    stock_digests: 157cefa7 85b2de93 61bf637e 94ee84da c3165aba 768f0d8a 7053c316 5c11d35c 8672be9c 9dee16b2 a4facf97 684e6af5 e625b60f 436e158c 208b048f 09d39db6 92c57f13 c11aa35e fef7af29 fbd3f00d 8307b47f 2a8ed573 739941c2 4463b669 adf248a8 07b6af0d 2fb19273 dc569fdb dcc02d6d 5c058234 f3f83738 602018d2 a8502010 4c0716f6 ab793948 6f836818 7eab155d 7cccb8d6 65849ed4 b49ed32b d498aa57 1a894166 ae5a8574 50a3c92f a0b909a4 57471bea 86b3d31c 2884253f d3dafc03 210ea41a 7d0abd2c 41f8924d 099b9197 367fd934 43ebebaa 17f81a45 555306cc cc1c71a0 b28f5cbd f7f55bff 2f89c510 34a3de1a b1955dbf 75847558 874c849d ffb50d3a b70a6996
    requests_code_digest: fcade9f590a4
  0.10.2:
    install: {torch: 2.8.0, exclude_newer: '2025-09-23'}
    measured_at: 3643dbf
    capabilities:
      attention-bias: {result: patched, stock: 'KeyError: ''layers.0.self_attn.qkv_proj.bias''', runner: v1}
      aux-layers-override: {result: patched, stock: 'AssertionError: Attempted to load weight (torch.Size([128, 256])) into parameter (torch.Size([128, 384]))', runner: v1}
      backend-metadata: {result: patched, stock: AssertionError, runner: v1}
      config-with-bom: {result: patched, stock: 'JSONDecodeError: Unexpected UTF-8 BOM (decode using utf-8-sig): line 1 column 1 (char 0)', runner: v1}
      deepseek-float16: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen''] models', runner: v1}
      deepseek-v32-cuda-classes: {result: not applicable, reason: vLLM has the option from 0.29.0.}
      deepseek-v32-sparse-attention: {result: not applicable, reason: vLLM has the option from 0.11.0.}
      dflash-deepseek: {result: patched, stock: 'ValidationError: 1 validation error for SpeculativeConfig', runner: v1}
      dflash: {result: patched, stock: 'ValidationError: 1 validation error for SpeculativeConfig', runner: v1}
      dflash2: {result: patched, stock: 'ValidationError: 1 validation error for SpeculativeConfig', runner: v1}
      dspark: {result: patched, stock: 'ValidationError: 1 validation error for SpeculativeConfig', runner: v1}
      eagle1-qwen2-home-made: {result: patched, stock: 'Model architectures [''Qwen2ForCausalLMEagle''] are not supported for now', runner: v1}
      eagle1-qwen2-official: {result: patched, stock: 'ValueError: Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v1}
      eagle1-qwen2: {result: patched, stock: 'ValueError: Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v1}
      eagle3-cohere: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen''] models', runner: v1}
      eagle3-deepseek-v2: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen''] models', runner: v1}
      eagle3-deepseek-v3: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen''] models', runner: v1}
      eagle3-gemma2: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen''] models', runner: v1}
      eagle3-gemma3: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen''] models', runner: v1}
      eagle3-glm4-moe: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen''] models', runner: v1}
      eagle3-internlm2: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen''] models', runner: v1}
      eagle3-kimi-k2: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen''] models', runner: v1}
      eagle3-mistral: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen''] models', runner: v1}
      eagle3-mixtral: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen''] models', runner: v1}
      eagle3-multimodal: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen''] models', runner: v1}
      eagle3-phi3: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen''] models', runner: v1}
      eagle3-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      eagle3-qwen2: {result: native, runner: v1}
      eagle3-qwen3-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      eagle3-qwen3: {result: native, runner: v1}
      edge-ids-deepseek-v3: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen''] models', runner: v1}
      edge-ids-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      edge-ids-qwen2: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      every-head-option: {result: patched, stock: 'AssertionError: Attempted to load weight (torch.Size([128, 256])) into parameter (torch.Size([128, 384]))', runner: v1}
      fc-norm: {result: patched, stock: 'KeyError: ''fc_norm.0.weight''', runner: v1}
      four-aux-layers: {result: patched, stock: 'AssertionError: Attempted to load weight (torch.Size([128, 512])) into parameter (torch.Size([128, 384]))', runner: v1}
      graphs-eagle1-qwen2: {result: patched, stock: 'ValueError: Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v1}
      graphs-eagle3-deepseek-v3: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen''] models', runner: v1}
      graphs-eagle3-mixtral: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen''] models', runner: v1}
      graphs-eagle3-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      graphs-eagle3-qwen2: {result: patched, stock: AssertionError, runner: v1}
      graphs-layout-specforge: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      graphs-pipeline-deepseek: {result: patched, stock: 'NotImplementedError: Pipeline parallelism is not supported for this model', runner: v1}
      in-process-engine: {result: patched, stock: 'no drafts, silently', runner: v1}
      layout-angelslim: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      layout-deepspec: {result: patched, stock: 'Model architectures [''Qwen3Eagle3Model''] are not supported for now', runner: v1}
      layout-eagle-authors: {result: native, runner: v1}
      layout-modelopt-no-aux: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      layout-modelopt: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      layout-specforge: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      layout-speculators-qwen3: {result: patched, stock: 'KeyError: ''layers.0.self_attn.k_norm.weight''', runner: v1}
      layout-speculators: {result: patched, stock: 'AssertionError: Attempted to load weight (torch.Size([128, 512])) into parameter (torch.Size([128, 384]))', runner: v1}
      layout-torchspec-mla: {result: patched, stock: The checkpoint you are trying to load has model type `kimi_k2` but Transformers does not recognize this architecture, runner: v1}
      layout-torchspec: {result: patched, stock: 'AttributeError: ''EAGLEConfig'' object has no attribute ''draft_vocab_size''', runner: v1}
      mla-forced-backend: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen''] models', runner: v1}
      mla-packed-cache: {result: not applicable, reason: vLLM has the option from 0.11.1.}
      mla-sliding-window-draft: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen''] models', runner: v1}
      narrow-head: {result: native, runner: v1}
      norm-before-fc: {result: patched, stock: 'KeyError: ''input_norm.weight''', runner: v1}
      norm-before-residual: {result: native, runner: v1}
      norm-output: {result: patched, stock: AssertionError, runner: v1}
      own-embedding-and-head: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      own-kv-heads: {result: patched, stock: NotImplementedError, runner: v1}
      pipeline-deepseek: {result: patched, stock: 'NotImplementedError: Pipeline parallelism is not supported for this model', runner: v1}
      quantised-target: {result: native, runner: v1}
      short-rotary-table: {result: patched, stock: 'IndexError: index out of range in self', runner: v1}
      sliding-window-target: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen''] models', runner: v1}
      three-draft-tokens: {result: patched, stock: AssertionError, runner: v1}
      two-layer-head: {result: patched, stock: 'KeyError: ''layers.1.input_layernorm.weight''', runner: v1}
      v1-runner-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      v2-runner-deepseek: {result: not applicable, reason: vLLM has the option from 0.12.0.}
      v2-runner-qwen2-eagle1: {result: not applicable, reason: vLLM has the option from 0.12.0.}
      v2-runner-qwen2-moe: {result: not applicable, reason: vLLM has the option from 0.12.0.}
    code_digest: fcade9f590a4
    stock_digests: 8b5e63dd d66fc58f ff9a8ce6 04eeec39 19bc8771 a0a959bd 6036ed8a 8ce3ba6f a93fefad 02e43086 6bef370d c7dc9be3 9ee72fb9 228ee20d 1f1d76b4 6404f37b 90f9fe95 5090ec46 26da0707 5411f4e4 4f145947 9c472532 671d3bb6 b98401d9 a00e5fb5 f355b83c 1509250e 235934cb c47b9a09 408060aa 33df9887 298bb8fe 8df89d35 5519dba0 e27d345d 31504ec8 a1baca68 b691fc92 8b1e373d 9f073d57 1731a956 c1fba3cc f709b42b e279498f 6844b3ec fc68804b b93439dd ebc9f7b0 7d8ce6e4 efb3426d 00e81579 9ae9a9f7 1df2936f 65027001 1131a856 aea2e3d0 b52a56a2 6af747eb 2a13b39d 63165b05 b2d2b3c5 17e4faf2 19001d80 51e8be5f 9bac2bdf e9bf1ef2 2236fb72
    requests_measured_at: 3643dbf
    requests_code_digest: fcade9f590a4
    requests:
      v1-sync:
        works: [crowded, length-limit, prompt-at-length-limit, lora, max-tokens, stop-tokens, stop-strings, top-k, top-p, sampled, n, min-tokens, prompt-logprobs, structured-output, truncated-prompt, text-options, picture, soak, switch]
        works without drafts: [min-p, seed, repetition-penalty, frequency-penalty, presence-penalty, logit-bias, allowed-tokens, bad-words, logprobs, zero-logprobs, mix]
  0.11.0:
    install: {torch: 2.8.0, exclude_newer: '2025-10-20'}
    measured_at: 3643dbf
    capabilities:
      attention-bias: {result: patched, stock: 'KeyError: ''layers.0.self_attn.qkv_proj.bias''', runner: v1}
      aux-layers-override: {result: patched, stock: 'AssertionError: Attempted to load weight (torch.Size([128, 256])) into parameter (torch.Size([128, 384]))', runner: v1}
      backend-metadata: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      config-with-bom: {result: patched, stock: 'JSONDecodeError: Unexpected UTF-8 BOM (decode using utf-8-sig): line 1 column 1 (char 0)', runner: v1}
      deepseek-float16: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      deepseek-v32-cuda-classes: {result: not applicable, reason: vLLM has the option from 0.29.0.}
      deepseek-v32-sparse-attention: {result: not run, reason: 'Its indexer and sparse attention, and ROCm''s classes, need a GPU.'}
      dflash-deepseek: {result: patched, stock: 'ValidationError: 1 validation error for SpeculativeConfig', runner: v1}
      dflash: {result: patched, stock: 'ValidationError: 1 validation error for SpeculativeConfig', runner: v1}
      dflash2: {result: patched, stock: 'ValidationError: 1 validation error for SpeculativeConfig', runner: v1}
      dspark: {result: patched, stock: 'ValidationError: 1 validation error for SpeculativeConfig', runner: v1}
      eagle1-qwen2-home-made: {result: patched, stock: 'Model architectures [''Qwen2ForCausalLMEagle''] are not supported for now', runner: v1}
      eagle1-qwen2-official: {result: patched, stock: 'ValueError: Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v1}
      eagle1-qwen2: {result: patched, stock: 'ValueError: Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v1}
      eagle3-cohere: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      eagle3-deepseek-v2: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      eagle3-deepseek-v3: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      eagle3-gemma2: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      eagle3-gemma3: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      eagle3-glm4-moe: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      eagle3-internlm2: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      eagle3-kimi-k2: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      eagle3-mistral: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      eagle3-mixtral: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      eagle3-multimodal: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      eagle3-phi3: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      eagle3-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      eagle3-qwen2: {result: native, runner: v1}
      eagle3-qwen3-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      eagle3-qwen3: {result: native, runner: v1}
      edge-ids-deepseek-v3: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      edge-ids-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      edge-ids-qwen2: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      every-head-option: {result: patched, stock: 'AssertionError: Attempted to load weight (torch.Size([128, 256])) into parameter (torch.Size([128, 384]))', runner: v1}
      fc-norm: {result: patched, stock: 'KeyError: ''fc_norm.0.weight''', runner: v1}
      four-aux-layers: {result: patched, stock: 'AssertionError: Attempted to load weight (torch.Size([128, 512])) into parameter (torch.Size([128, 384]))', runner: v1}
      graphs-eagle1-qwen2: {result: patched, stock: 'ValueError: Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v1}
      graphs-eagle3-deepseek-v3: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      graphs-eagle3-mixtral: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      graphs-eagle3-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      graphs-eagle3-qwen2: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      graphs-layout-specforge: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      graphs-pipeline-deepseek: {result: patched, stock: 'NotImplementedError: Pipeline parallelism is not supported for this model', runner: v1}
      in-process-engine: {result: patched, stock: 'no drafts, silently', runner: v1}
      layout-angelslim: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      layout-deepspec: {result: patched, stock: 'Model architectures [''Qwen3Eagle3Model''] are not supported for now', runner: v1}
      layout-eagle-authors: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      layout-modelopt-no-aux: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      layout-modelopt: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      layout-specforge: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      layout-speculators-qwen3: {result: patched, stock: 'KeyError: ''layers.0.self_attn.k_norm.weight''', runner: v1}
      layout-speculators: {result: patched, stock: 'AssertionError: Attempted to load weight (torch.Size([128, 512])) into parameter (torch.Size([128, 384]))', runner: v1}
      layout-torchspec-mla: {result: patched, stock: The checkpoint you are trying to load has model type `kimi_k2` but Transformers does not recognize this architecture, runner: v1}
      layout-torchspec: {result: patched, stock: 'KeyError: ''fc_norm.0.weight''', runner: v1}
      mla-forced-backend: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      mla-packed-cache: {result: not applicable, reason: vLLM has the option from 0.11.1.}
      mla-sliding-window-draft: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      narrow-head: {result: native, runner: v1}
      norm-before-fc: {result: patched, stock: 'KeyError: ''input_norm.weight''', runner: v1}
      norm-before-residual: {result: native, runner: v1}
      norm-output: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      own-embedding-and-head: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      own-kv-heads: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      pipeline-deepseek: {result: patched, stock: 'NotImplementedError: Pipeline parallelism is not supported for this model', runner: v1}
      quantised-target: {result: patched, stock: 'KeyError: ''layers.0.mlp.down_proj.weight''', runner: v1}
      short-rotary-table: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      sliding-window-target: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      three-draft-tokens: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      two-layer-head: {result: patched, stock: 'KeyError: ''layers.1.input_layernorm.weight''', runner: v1}
      v1-runner-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      v2-runner-deepseek: {result: not applicable, reason: vLLM has the option from 0.12.0.}
      v2-runner-qwen2-eagle1: {result: not applicable, reason: vLLM has the option from 0.12.0.}
      v2-runner-qwen2-moe: {result: not applicable, reason: vLLM has the option from 0.12.0.}
    requests_measured_at: 3643dbf
    requests:
      v1-sync:
        works: [crowded, length-limit, prompt-at-length-limit, lora, max-tokens, stop-tokens, stop-strings, top-k, top-p, sampled, n, min-tokens, prompt-logprobs, structured-output, truncated-prompt, text-options, picture, soak, switch]
        works without drafts: [beyond-the-drafts-limit, min-p, seed, repetition-penalty, frequency-penalty, presence-penalty, logit-bias, allowed-tokens, bad-words, logprobs, zero-logprobs, mix]
    code_digest: fcade9f590a4
    stock_digests: 4c2c00c6 1f98a1af 3bf58f92 1dba0f74 6d2e25ff 196b0159 6bab142e 75d9fcf3 0ae1c9ce 5d12eadf bd9d9a4f f76fd8d5 44b0ba45 712ac399 ed2b1f94 8757e406 cb5bf197 4df8df3b 5c99028e 510923cc 20f5c107 8837b03c 78510b6b e0edb5a0 d1624806 527d5b6a 420e99ba d3097b95 b885196b ef644095 3ee5cdd0 66df3ab4 d620ee4b ec3fec95 78606741 acfaa8e6 d6db428c 0b8356ae a5608533 4aafbae1 bd1a1228 93d717ad f116584f a3ae6b51 ef99205d 07f7bcfc bc465213 31af9460 c15a193f f5cb9e25 f9cdc522 0e43f093 e5f4c27d cbc0aecd 13a2d103 4890269c 9ccf803b 7847871f d99b76e3 61d57d30 f4271bef a90ff444 41a8f2ef 84e4544a 65d2e988 65b95798 50016dc4
    requests_code_digest: fcade9f590a4
  0.11.2:
    install: {torch: 2.9.0, exclude_newer: '2025-11-27'}
    measured_at: 3643dbf
    capabilities:
      attention-bias: {result: patched, stock: 'KeyError: ''layers.0.self_attn.qkv_proj.bias''', runner: v1}
      aux-layers-override: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 256])to a parameter of size torch.Size([128, 384])', runner: v1}
      backend-metadata: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      config-with-bom: {result: patched, stock: 'JSONDecodeError: Unexpected UTF-8 BOM (decode using utf-8-sig): line 1 column 1 (char 0)', runner: v1}
      deepseek-float16: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      deepseek-v32-cuda-classes: {result: not applicable, reason: vLLM has the option from 0.29.0.}
      deepseek-v32-sparse-attention: {result: not run, reason: 'Its indexer and sparse attention, and ROCm''s classes, need a GPU.'}
      dflash-deepseek: {result: patched, stock: 'ValidationError: 1 validation error for SpeculativeConfig', runner: v1}
      dflash: {result: patched, stock: 'ValidationError: 1 validation error for SpeculativeConfig', runner: v1}
      dflash2: {result: patched, stock: 'ValidationError: 1 validation error for SpeculativeConfig', runner: v1}
      dspark: {result: patched, stock: 'ValidationError: 1 validation error for SpeculativeConfig', runner: v1}
      eagle1-qwen2-home-made: {result: patched, stock: 'Model architectures [''Qwen2ForCausalLMEagle''] are not supported for now', runner: v1}
      eagle1-qwen2-official: {result: patched, stock: 'ValueError: Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v1}
      eagle1-qwen2: {result: patched, stock: 'ValueError: Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v1}
      eagle3-cohere: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      eagle3-deepseek-v2: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      eagle3-deepseek-v3: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      eagle3-gemma2: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      eagle3-gemma3: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      eagle3-glm4-moe: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      eagle3-internlm2: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      eagle3-kimi-k2: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      eagle3-mistral: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      eagle3-mixtral: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      eagle3-multimodal: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      eagle3-phi3: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      eagle3-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      eagle3-qwen2: {result: native, runner: v1}
      eagle3-qwen3-moe: {result: native, runner: v1}
      eagle3-qwen3: {result: native, runner: v1}
      edge-ids-deepseek-v3: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      edge-ids-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      edge-ids-qwen2: {result: patched, stock: 'TypeError: unsupported operand type(s) for +: ''Tensor'' and ''NoneType''', runner: v1}
      every-head-option: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 256])to a parameter of size torch.Size([128, 384])', runner: v1}
      fc-norm: {result: patched, stock: 'KeyError: ''fc_norm.0.weight''', runner: v1}
      four-aux-layers: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 512])to a parameter of size torch.Size([128, 384])', runner: v1}
      graphs-eagle1-qwen2: {result: patched, stock: 'ValueError: Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v1}
      graphs-eagle3-deepseek-v3: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      graphs-eagle3-mixtral: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      graphs-eagle3-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      graphs-eagle3-qwen2: {result: patched, stock: 'TorchRuntimeError: Dynamo failed to run FX node with fake tensors: call_function <built-in function add>(*(FakeTensor(..., size=(s72, 128)),', runner: v1}
      graphs-layout-specforge: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      graphs-pipeline-deepseek: {result: patched, stock: 'NotImplementedError: Pipeline parallelism is not supported for this model', runner: v1}
      in-process-engine: {result: patched, stock: 'no drafts, silently', runner: v1}
      layout-angelslim: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      layout-deepspec: {result: patched, stock: 'Model architectures [''Qwen3Eagle3Model''] are not supported for now', runner: v1}
      layout-eagle-authors: {result: native, runner: v1}
      layout-modelopt-no-aux: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      layout-modelopt: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      layout-specforge: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      layout-speculators-qwen3: {result: patched, stock: 'KeyError: ''layers.0.self_attn.k_norm.weight''', runner: v1}
      layout-speculators: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 512])to a parameter of size torch.Size([128, 384])', runner: v1}
      layout-torchspec-mla: {result: patched, stock: The checkpoint you are trying to load has model type `kimi_k2` but Transformers does not recognize this architecture, runner: v1}
      layout-torchspec: {result: patched, stock: 'KeyError: ''fc_norm.0.weight''', runner: v1}
      mla-forced-backend: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      mla-packed-cache: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      mla-sliding-window-draft: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      narrow-head: {result: native, runner: v1}
      norm-before-fc: {result: patched, stock: 'KeyError: ''input_norm.weight''', runner: v1}
      norm-before-residual: {result: native, runner: v1}
      norm-output: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      own-embedding-and-head: {result: native, runner: v1}
      own-kv-heads: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      pipeline-deepseek: {result: patched, stock: 'NotImplementedError: Pipeline parallelism is not supported for this model', runner: v1}
      quantised-target: {result: native, runner: v1}
      short-rotary-table: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      sliding-window-target: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      three-draft-tokens: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      two-layer-head: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      v1-runner-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      v2-runner-deepseek: {result: not applicable, reason: vLLM has the option from 0.12.0.}
      v2-runner-qwen2-eagle1: {result: not applicable, reason: vLLM has the option from 0.12.0.}
      v2-runner-qwen2-moe: {result: not applicable, reason: vLLM has the option from 0.12.0.}
    requests_measured_at: 3643dbf
    requests:
      v1-async:
        works: [crowded, length-limit, prompt-at-length-limit, lora, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, min-tokens, logit-bias, allowed-tokens, prompt-logprobs, truncated-prompt, text-options, uncached-prompt, picture, soak, switch]
        works without drafts: [beyond-the-drafts-limit, repetition-penalty, frequency-penalty, presence-penalty, bad-words, structured-output]
        stops all drafts: [logprobs, zero-logprobs, mix]
      v1-sync:
        works: [crowded, length-limit, prompt-at-length-limit, lora, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, repetition-penalty, frequency-penalty, presence-penalty, min-tokens, logit-bias, allowed-tokens, bad-words, prompt-logprobs, structured-output, truncated-prompt, text-options, uncached-prompt, picture]
        works without drafts: [beyond-the-drafts-limit]
        stops all drafts: [logprobs, zero-logprobs, mix]
    code_digest: fcade9f590a4
    stock_digests: 5a5364ff 219a38a1 3a1866a7 68a1a713 aff00d8e 14c93e0f 3be60fb0 6a13e4ef 34edc733 4dbee95f 04960c07 5a578ec2 c45a126d bd37faf6 2b37862b b4eeead6 1eca724a 79581596 2ca22f21 998f214c ea61afae 8787a582 2cbf60d2 daa15d93 83cfdd0b 7364e250 dab863f1 c4fc5744 bf96685f 1e036b90 8a6a384c b2187863 bfbd36d5 3f4d6621 1c808c34 6b1fc9f8 e46c1dbf e25136a6 21541114 84687365 1d86792c ff9920b8 f5fcc463 f069d205 3befdaee 6548579f fde25c81 d91ce235 4cb09722 2822d637 73f7b4c6 cb49fd16 e69f1ab8 360a3003 a7fea607 0579127c 70f96c45 90d12737 8540e400 517a3d80 bec94fc6 f31910bb 41adcd26 8647c7e1 fda25204 13208341 2fb09c8d 9533b8e0
    requests_code_digest: fcade9f590a4
  0.12.0:
    install: {torch: 2.9.0, exclude_newer: '2025-12-10'}
    measured_at: 3643dbf
    capabilities:
      attention-bias: {result: patched, stock: 'KeyError: ''layers.0.self_attn.qkv_proj.bias''', runner: v1}
      aux-layers-override: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 256])to a parameter of size torch.Size([128, 384])', runner: v1}
      backend-metadata: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      config-with-bom: {result: patched, stock: 'JSONDecodeError: Unexpected UTF-8 BOM (decode using utf-8-sig): line 1 column 1 (char 0)', runner: v1}
      deepseek-float16: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      deepseek-v32-cuda-classes: {result: not applicable, reason: vLLM has the option from 0.29.0.}
      deepseek-v32-sparse-attention: {result: not run, reason: 'Its indexer and sparse attention, and ROCm''s classes, need a GPU.'}
      dflash-deepseek: {result: patched, stock: 'ValidationError: 1 validation error for SpeculativeConfig', runner: v1}
      dflash: {result: patched, stock: 'ValidationError: 1 validation error for SpeculativeConfig', runner: v1}
      dflash2: {result: patched, stock: 'ValidationError: 1 validation error for SpeculativeConfig', runner: v1}
      dspark: {result: patched, stock: 'ValidationError: 1 validation error for SpeculativeConfig', runner: v1}
      eagle1-qwen2-home-made: {result: patched, stock: 'Model architectures [''Qwen2ForCausalLMEagle''] are not supported for now', runner: v1}
      eagle1-qwen2-official: {result: patched, stock: 'ValueError: Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v1}
      eagle1-qwen2: {result: patched, stock: 'ValueError: Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v1}
      eagle3-cohere: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      eagle3-deepseek-v2: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      eagle3-deepseek-v3: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      eagle3-gemma2: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      eagle3-gemma3: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      eagle3-glm4-moe: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      eagle3-internlm2: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      eagle3-kimi-k2: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      eagle3-mistral: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      eagle3-mixtral: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      eagle3-multimodal: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      eagle3-phi3: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      eagle3-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      eagle3-qwen2: {result: native, runner: v1}
      eagle3-qwen3-moe: {result: native, runner: v1}
      eagle3-qwen3: {result: native, runner: v1}
      edge-ids-deepseek-v3: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      edge-ids-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      edge-ids-qwen2: {result: patched, stock: 'TypeError: unsupported operand type(s) for +: ''Tensor'' and ''NoneType''', runner: v1}
      every-head-option: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 256])to a parameter of size torch.Size([128, 384])', runner: v1}
      fc-norm: {result: patched, stock: 'KeyError: ''fc_norm.0.weight''', runner: v1}
      four-aux-layers: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 512])to a parameter of size torch.Size([128, 384])', runner: v1}
      graphs-eagle1-qwen2: {result: patched, stock: 'ValueError: Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v1}
      graphs-eagle3-deepseek-v3: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      graphs-eagle3-mixtral: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      graphs-eagle3-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      graphs-eagle3-qwen2: {result: patched, stock: 'TorchRuntimeError: Dynamo failed to run FX node with fake tensors: call_function <built-in function add>(*(FakeTensor(..., size=(s72, 128)),', runner: v1}
      graphs-layout-specforge: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      graphs-pipeline-deepseek: {result: patched, stock: 'NotImplementedError: Pipeline parallelism is not supported for this model', runner: v1}
      in-process-engine: {result: patched, stock: 'no drafts, silently', runner: v1}
      layout-angelslim: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      layout-deepspec: {result: patched, stock: 'Model architectures [''Qwen3Eagle3Model''] are not supported for now', runner: v1}
      layout-eagle-authors: {result: native, runner: v1}
      layout-modelopt-no-aux: {result: native, runner: v1}
      layout-modelopt: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      layout-specforge: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      layout-speculators-qwen3: {result: patched, stock: 'KeyError: ''layers.0.self_attn.k_norm.weight''', runner: v1}
      layout-speculators: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 512])to a parameter of size torch.Size([128, 384])', runner: v1}
      layout-torchspec-mla: {result: patched, stock: The checkpoint you are trying to load has model type `kimi_k2` but Transformers does not recognize this architecture, runner: v1}
      layout-torchspec: {result: patched, stock: 'KeyError: ''fc_norm.0.weight''', runner: v1}
      mla-forced-backend: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      mla-packed-cache: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      mla-sliding-window-draft: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      narrow-head: {result: native, runner: v1}
      norm-before-fc: {result: patched, stock: 'KeyError: ''input_norm.weight''', runner: v1}
      norm-before-residual: {result: native, runner: v1}
      norm-output: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      own-embedding-and-head: {result: native, runner: v1}
      own-kv-heads: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      pipeline-deepseek: {result: patched, stock: 'NotImplementedError: Pipeline parallelism is not supported for this model', runner: v1}
      quantised-target: {result: native, runner: v1}
      short-rotary-table: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      sliding-window-target: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      three-draft-tokens: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      two-layer-head: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      v1-runner-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      v2-runner-deepseek: {result: refused, reason: 'EAGLE-3 on the V2 model runner needs vLLM 0.17.0 or later, and this is vLLM 0.12.0. Upgrade, or unset VLLM_USE_V2_MODEL_RUNNER. On the V2 model runner, a draft whose KV cache is shaped unlike its target''s needs vLLM 0.19.0 or later, and this is vLLM 0.12.0. Upgrade, or unset VLLM_USE_V2_MODEL_RUNNER.'}
      v2-runner-qwen2-eagle1: {result: patched, stock: 'ValueError: Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v2}
      v2-runner-qwen2-moe: {result: refused, reason: 'EAGLE-3 on the V2 model runner needs vLLM 0.17.0 or later, and this is vLLM 0.12.0. Upgrade, or unset VLLM_USE_V2_MODEL_RUNNER.'}
    code_digest: fcade9f590a4
    stock_digests: e0b12a9b 79cbc062 66115166 b2807669 15cb74dc bc40e58c 08086363 fa5049f4 716cd837 a385571e aa2bfeb0 cd5137c9 b0c59d6a 526f94ea c03e17a2 bbdfc232 bc111f76 0b2b61dd b948d254 e8660d87 fa605c03 2dbe8431 b43e0856 b737f73c 9cf8bfb4 6333e0a8 9a827f41 3247e483 f541bca3 ca297ba6 46bb8a10 beec379e 90920e55 80a7449b 20fc73c0 01a2eb88 ab17336a 3c728c68 a6362ed2 c49d7b19 6b0db45b b79c7026 e922c3cd 417ad1ce 8fcabc76 7bc5b729 e4e28cd5 99bea898 c0b84a58 fb93b9cb 5135c8cc be9be024 ecd450a7 cd7b3bce fb5b8bd5 ab4d6fb9 3e910e79 36ef532d b70891e1 98f55ebd 1852407a 494d8044 0c9d1e31 56b3d86b 86630988 058a57c7 1bd67c28 6602d4b8 973c7f42 0f15663c d3269bdc
    requests_measured_at: 3643dbf
    requests_code_digest: fcade9f590a4
    requests:
      v1-async:
        works: [crowded, length-limit, prompt-at-length-limit, lora, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, min-tokens, logit-bias, allowed-tokens, logprobs, zero-logprobs, flat-logprobs, prompt-logprobs, truncated-prompt, text-options, uncached-prompt, mix, picture, soak, switch]
        works without drafts: [beyond-the-drafts-limit, repetition-penalty, frequency-penalty, presence-penalty, bad-words, structured-output]
      v1-sync:
        works: [crowded, length-limit, prompt-at-length-limit, lora, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, repetition-penalty, frequency-penalty, presence-penalty, min-tokens, logit-bias, allowed-tokens, bad-words, logprobs, zero-logprobs, flat-logprobs, prompt-logprobs, structured-output, truncated-prompt, text-options, uncached-prompt, mix, picture]
        works without drafts: [beyond-the-drafts-limit]
      v2-async:
        works: [crowded, length-limit, prompt-at-length-limit, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, logit-bias, allowed-tokens, prompt-logprobs, truncated-prompt, text-options, uncached-prompt]
        stops all drafts: [repetition-penalty, frequency-penalty, presence-penalty, bad-words, logprobs, zero-logprobs, flat-logprobs, structured-output, mix]
        works without drafts: [min-tokens]
  0.13.0:
    install: {torch: 2.9.0, exclude_newer: '2026-01-10'}
    measured_at: 3643dbf
    capabilities:
      attention-bias: {result: patched, stock: 'KeyError: ''layers.0.self_attn.qkv_proj.bias''', runner: v1}
      aux-layers-override: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 256])to a parameter of size torch.Size([128, 384])', runner: v1}
      backend-metadata: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      config-with-bom: {result: patched, stock: 'JSONDecodeError: Unexpected UTF-8 BOM (decode using utf-8-sig): line 1 column 1 (char 0)', runner: v1}
      deepseek-float16: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      deepseek-v32-cuda-classes: {result: not applicable, reason: vLLM has the option from 0.29.0.}
      deepseek-v32-sparse-attention: {result: not run, reason: 'Its indexer and sparse attention, and ROCm''s classes, need a GPU.'}
      dflash-deepseek: {result: patched, stock: 'ValidationError: 1 validation error for SpeculativeConfig', runner: v1}
      dflash: {result: patched, stock: 'ValidationError: 1 validation error for SpeculativeConfig', runner: v1}
      dflash2: {result: patched, stock: 'ValidationError: 1 validation error for SpeculativeConfig', runner: v1}
      dspark: {result: patched, stock: 'ValidationError: 1 validation error for SpeculativeConfig', runner: v1}
      eagle1-qwen2-home-made: {result: patched, stock: 'Model architectures [''Qwen2ForCausalLMEagle''] are not supported for now', runner: v1}
      eagle1-qwen2-official: {result: patched, stock: 'ValueError: Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v1}
      eagle1-qwen2: {result: patched, stock: 'ValueError: Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v1}
      eagle3-cohere: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      eagle3-deepseek-v2: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      eagle3-deepseek-v3: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      eagle3-gemma2: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      eagle3-gemma3: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      eagle3-glm4-moe: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      eagle3-internlm2: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      eagle3-kimi-k2: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      eagle3-mistral: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      eagle3-mixtral: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      eagle3-multimodal: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      eagle3-phi3: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      eagle3-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      eagle3-qwen2: {result: native, runner: v1}
      eagle3-qwen3-moe: {result: native, runner: v1}
      eagle3-qwen3: {result: native, runner: v1}
      edge-ids-deepseek-v3: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      edge-ids-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      edge-ids-qwen2: {result: patched, stock: 'TypeError: unsupported operand type(s) for +: ''Tensor'' and ''NoneType''', runner: v1}
      every-head-option: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 256])to a parameter of size torch.Size([128, 384])', runner: v1}
      fc-norm: {result: patched, stock: 'KeyError: ''fc_norm.0.weight''', runner: v1}
      four-aux-layers: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 512])to a parameter of size torch.Size([128, 384])', runner: v1}
      graphs-eagle1-qwen2: {result: patched, stock: 'ValueError: Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v1}
      graphs-eagle3-deepseek-v3: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      graphs-eagle3-mixtral: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      graphs-eagle3-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      graphs-eagle3-qwen2: {result: patched, stock: 'TorchRuntimeError: Dynamo failed to run FX node with fake tensors: call_function <built-in function add>(*(FakeTensor(..., size=(s72, 128)),', runner: v1}
      graphs-layout-specforge: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      graphs-pipeline-deepseek: {result: patched, stock: 'NotImplementedError: Pipeline parallelism is not supported for this model', runner: v1}
      in-process-engine: {result: patched, stock: 'no drafts, silently', runner: v1}
      layout-angelslim: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      layout-deepspec: {result: patched, stock: 'Model architectures [''Qwen3Eagle3Model''] are not supported for now', runner: v1}
      layout-eagle-authors: {result: native, runner: v1}
      layout-modelopt-no-aux: {result: native, runner: v1}
      layout-modelopt: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      layout-specforge: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      layout-speculators-qwen3: {result: patched, stock: 'KeyError: ''layers.0.self_attn.k_norm.weight''', runner: v1}
      layout-speculators: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 512])to a parameter of size torch.Size([128, 384])', runner: v1}
      layout-torchspec-mla: {result: patched, stock: The checkpoint you are trying to load has model type `kimi_k2` but Transformers does not recognize this architecture, runner: v1}
      layout-torchspec: {result: patched, stock: 'KeyError: ''fc_norm.0.weight''', runner: v1}
      mla-forced-backend: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      mla-packed-cache: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      mla-sliding-window-draft: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      narrow-head: {result: native, runner: v1}
      norm-before-fc: {result: patched, stock: 'KeyError: ''input_norm.weight''', runner: v1}
      norm-before-residual: {result: native, runner: v1}
      norm-output: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      own-embedding-and-head: {result: native, runner: v1}
      own-kv-heads: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      pipeline-deepseek: {result: patched, stock: 'NotImplementedError: Pipeline parallelism is not supported for this model', runner: v1}
      quantised-target: {result: native, runner: v1}
      short-rotary-table: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      sliding-window-target: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      three-draft-tokens: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      two-layer-head: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      v1-runner-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      v2-runner-deepseek: {result: refused, reason: 'EAGLE-3 on the V2 model runner needs vLLM 0.17.0 or later, and this is vLLM 0.13.0. Upgrade, or unset VLLM_USE_V2_MODEL_RUNNER. On the V2 model runner, a draft whose KV cache is shaped unlike its target''s needs vLLM 0.19.0 or later, and this is vLLM 0.13.0. Upgrade, or unset VLLM_USE_V2_MODEL_RUNNER.'}
      v2-runner-qwen2-eagle1: {result: patched, stock: 'ValueError: Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v2}
      v2-runner-qwen2-moe: {result: refused, reason: 'EAGLE-3 on the V2 model runner needs vLLM 0.17.0 or later, and this is vLLM 0.13.0. Upgrade, or unset VLLM_USE_V2_MODEL_RUNNER.'}
    requests_measured_at: 3643dbf
    requests:
      v1-async:
        works: [crowded, length-limit, prompt-at-length-limit, lora, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, min-tokens, logit-bias, allowed-tokens, logprobs, zero-logprobs, flat-logprobs, prompt-logprobs, truncated-prompt, text-options, uncached-prompt, mix, picture, soak, switch]
        works without drafts: [beyond-the-drafts-limit, repetition-penalty, frequency-penalty, presence-penalty, bad-words, structured-output]
      v1-sync:
        works: [crowded, length-limit, prompt-at-length-limit, lora, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, repetition-penalty, frequency-penalty, presence-penalty, min-tokens, logit-bias, allowed-tokens, bad-words, logprobs, zero-logprobs, flat-logprobs, prompt-logprobs, structured-output, truncated-prompt, text-options, uncached-prompt, mix, picture]
        works without drafts: [beyond-the-drafts-limit]
      v2-async:
        works: [crowded, length-limit, prompt-at-length-limit, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, logit-bias, allowed-tokens, prompt-logprobs, truncated-prompt, text-options, uncached-prompt]
        stops all drafts: [repetition-penalty, frequency-penalty, presence-penalty, bad-words, logprobs, zero-logprobs, flat-logprobs, structured-output, mix]
        works without drafts: [min-tokens]
    architectures_measured_at: 3643dbf
    architectures:
      ApertusForCausalLM: {result: right}
      ArceeForCausalLM: {result: right}
      BambaForCausalLM: {result: not run, reason: 'Without a draft: its logits are not Transformers'''}
      BloomForCausalLM: {result: not run, reason: 'Without a draft: its logits are not Transformers'''}
      Cohere2ForCausalLM: {result: right}
      CohereForCausalLM: {result: right}
      DbrxForCausalLM: {result: right}
      DeepseekV2ForCausalLM: {result: right}
      DeepseekV3ForCausalLM: {result: right}
      Dots1ForCausalLM: {result: right}
      Ernie4_5ForCausalLM: {result: right}
      Ernie4_5_MoeForCausalLM: {result: right}
      Exaone4ForCausalLM: {result: right}
      FalconForCausalLM: {result: right}
      FalconH1ForCausalLM: {result: refused, reason: 'NotImplementedError: Mamba with speculative decoding is not supported yet'}
      FalconMambaForCausalLM: {result: not run, reason: 'Without a draft: AttributeError: ''_OpNamespace'' ''_C'' object has no attribute ''selective_scan_fwd'''}
      FlexOlmoForCausalLM: {result: right}
      GPT2LMHeadModel: {result: right}
      GPTBigCodeForCausalLM: {result: right}
      GPTJForCausalLM: {result: right}
      GPTNeoXForCausalLM: {result: right}
      Gemma2ForCausalLM: {result: right}
      Gemma3ForCausalLM: {result: right}
      Gemma3nForCausalLM: {result: not built, reason: 'ValueError: ''sliding_attention'' is not in list'}
      GemmaForCausalLM: {result: right}
      Glm4ForCausalLM: {result: right}
      Glm4MoeForCausalLM: {result: right}
      GlmForCausalLM: {result: right}
      GptOssForCausalLM: {result: right}
      GraniteForCausalLM: {result: right}
      GraniteMoeForCausalLM: {result: right}
      GraniteMoeHybridForCausalLM: {result: refused, reason: 'NotImplementedError: Mamba with speculative decoding is not supported yet'}
      GraniteMoeSharedForCausalLM: {result: right}
      HunYuanDenseV1ForCausalLM: {result: right}
      HunYuanMoEV1ForCausalLM: {result: right}
      JambaForCausalLM: {result: not run, reason: 'Without a draft: AttributeError: ''_OpNamespace'' ''_C'' object has no attribute ''selective_scan_fwd'''}
      Lfm2ForCausalLM: {result: refused, reason: 'NotImplementedError: Mamba with speculative decoding is not supported yet'}
      Llama4ForCausalLM: {result: right}
      LlamaForCausalLM: {result: right}
      LongcatFlashForCausalLM: {result: not run, reason: 'Without a draft: ValueError: Following weights were not initialized from checkpoint: {''model.layers.5.mlps.0.down_proj.weight'', ''model.layers.7.mlps.0.gate_u'}
      Mamba2ForCausalLM: {result: refused, reason: 'NotImplementedError: Mamba with speculative decoding is not supported yet'}
      MambaForCausalLM: {result: not run, reason: 'Without a draft: AttributeError: ''_OpNamespace'' ''_C'' object has no attribute ''selective_scan_fwd'''}
      MiniMaxForCausalLM: {result: not run, reason: 'Without a draft: KeyError: ''model.layers.1.self_attn.diagonal_decay'''}
      MistralForCausalLM: {result: right}
      MixtralForCausalLM: {result: right}
      MptForCausalLM: {result: not run, reason: 'Without a draft: its logits are not Transformers'''}
      NemotronForCausalLM: {result: right}
      OPTForCausalLM: {result: right}
      Olmo2ForCausalLM: {result: right}
      Olmo3ForCausalLM: {result: right}
      OlmoForCausalLM: {result: right}
      OlmoeForCausalLM: {result: right}
      PersimmonForCausalLM: {result: right}
      Phi3ForCausalLM: {result: right}
      PhiForCausalLM: {result: right}
      Qwen2ForCausalLM: {result: right}
      Qwen2MoeForCausalLM: {result: right}
      Qwen3ForCausalLM: {result: right}
      Qwen3MoeForCausalLM: {result: right}
      Qwen3NextForCausalLM: {result: right}
      SeedOssForCausalLM: {result: right}
      SmolLM3ForCausalLM: {result: refused, reason: 'ImportError: Transformers modeling backend requires transformers>=5.0.0.dev0 for Eagle3 support, but got 4.57.3'}
      StableLmForCausalLM: {result: right}
      Starcoder2ForCausalLM: {result: right}
      Zamba2ForCausalLM: {result: not run, reason: 'Without a draft: RuntimeError: start (0) + length (256) exceeds dimension size (128)'}
    code_digest: fcade9f590a4
    stock_digests: 0133ed84 e3dd6dca d6e32dd3 2b54c026 47e9c1fa 9c7b11df 4f959fbd bf680e56 f4df1c11 b2427690 cbc69b8c d744c7f6 427fec4c 557c3418 4e6208ea 02e0d6ed 2cdaf9e4 d8054dfa 90562f63 9ccfddb4 f632552f 0afa9023 0023fec8 60b94a09 8ac83fd6 66a24fb2 536af3c2 c5869c4a cd6345c1 67f697fc 76567f94 bcd168f8 1df16399 8a0c49c0 0b0c0370 d9a7ed26 a140d463 8dc16bc4 da220c43 b9a614aa 141d9bd3 5c03c3ad 926a23dc 37edf0a4 d7da7cf1 31bf01be 52dcfafc c693f760 d82a16d8 6f2f32ab af5df850 1ed4197a 9655b24b ae2f6e38 fa1fd0d2 d745a49d 9b0c01dc 373557a8 208d92e4 878fb22d 70aeb577 b67f6607 33d3430a 4034b76f 7814c291 f5ec9a57 c0cd5987 2ca69209 1ef4612a c585e1ac e9a2d846
    architectures_code_digest: fcade9f590a4
    requests_code_digest: fcade9f590a4
  0.14.1:
    install: {torch: 2.9.1, exclude_newer: '2026-01-31'}
    measured_at: 3643dbf
    capabilities:
      attention-bias: {result: patched, stock: 'KeyError: ''layers.0.self_attn.qkv_proj.bias''', runner: v1}
      aux-layers-override: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 256])to a parameter of size torch.Size([128, 384])', runner: v1}
      backend-metadata: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      config-with-bom: {result: patched, stock: 'JSONDecodeError: Unexpected UTF-8 BOM (decode using utf-8-sig): line 1 column 1 (char 0)', runner: v1}
      deepseek-float16: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      deepseek-v32-cuda-classes: {result: not applicable, reason: vLLM has the option from 0.29.0.}
      deepseek-v32-sparse-attention: {result: not run, reason: 'Its indexer and sparse attention, and ROCm''s classes, need a GPU.'}
      dflash-deepseek: {result: patched, stock: 'ValidationError: 1 validation error for SpeculativeConfig', runner: v1}
      dflash: {result: patched, stock: 'ValidationError: 1 validation error for SpeculativeConfig', runner: v1}
      dflash2: {result: patched, stock: 'ValidationError: 1 validation error for SpeculativeConfig', runner: v1}
      dspark: {result: patched, stock: 'ValidationError: 1 validation error for SpeculativeConfig', runner: v1}
      eagle1-qwen2-home-made: {result: patched, stock: 'Model architectures [''Qwen2ForCausalLMEagle''] are not supported for now', runner: v1}
      eagle1-qwen2-official: {result: patched, stock: 'ValueError: Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v1}
      eagle1-qwen2: {result: patched, stock: 'ValueError: Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v1}
      eagle3-cohere: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      eagle3-deepseek-v2: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      eagle3-deepseek-v3: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      eagle3-gemma2: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      eagle3-gemma3: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      eagle3-glm4-moe: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      eagle3-internlm2: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      eagle3-kimi-k2: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      eagle3-mistral: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      eagle3-mixtral: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      eagle3-multimodal: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      eagle3-phi3: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      eagle3-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      eagle3-qwen2: {result: native, runner: v1}
      eagle3-qwen3-moe: {result: native, runner: v1}
      eagle3-qwen3: {result: native, runner: v1}
      edge-ids-deepseek-v3: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      edge-ids-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      edge-ids-qwen2: {result: patched, stock: 'TypeError: unsupported operand type(s) for +: ''Tensor'' and ''NoneType''', runner: v1}
      every-head-option: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 256])to a parameter of size torch.Size([128, 384])', runner: v1}
      fc-norm: {result: patched, stock: 'KeyError: ''fc_norm.0.weight''', runner: v1}
      four-aux-layers: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 512])to a parameter of size torch.Size([128, 384])', runner: v1}
      graphs-eagle1-qwen2: {result: patched, stock: 'ValueError: Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v1}
      graphs-eagle3-deepseek-v3: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      graphs-eagle3-mixtral: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      graphs-eagle3-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      graphs-eagle3-qwen2: {result: patched, stock: 'TorchRuntimeError: Dynamo failed to run FX node with fake tensors: call_function <built-in function add>(*(FakeTensor(..., size=(s72, 128)),', runner: v1}
      graphs-layout-specforge: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      graphs-pipeline-deepseek: {result: patched, stock: 'NotImplementedError: Pipeline parallelism is not supported for this model', runner: v1}
      in-process-engine: {result: native, runner: v1}
      layout-angelslim: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      layout-deepspec: {result: patched, stock: 'Model architectures [''Qwen3Eagle3Model''] are not supported for now', runner: v1}
      layout-eagle-authors: {result: native, runner: v1}
      layout-modelopt-no-aux: {result: native, runner: v1}
      layout-modelopt: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      layout-specforge: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      layout-speculators-qwen3: {result: patched, stock: 'KeyError: ''layers.0.self_attn.k_norm.weight''', runner: v1}
      layout-speculators: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 512])to a parameter of size torch.Size([128, 384])', runner: v1}
      layout-torchspec-mla: {result: patched, stock: The checkpoint you are trying to load has model type `kimi_k2` but Transformers does not recognize this architecture, runner: v1}
      layout-torchspec: {result: patched, stock: 'KeyError: ''fc_norm.0.weight''', runner: v1}
      mla-forced-backend: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      mla-packed-cache: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      mla-sliding-window-draft: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      narrow-head: {result: native, runner: v1}
      norm-before-fc: {result: patched, stock: 'KeyError: ''input_norm.weight''', runner: v1}
      norm-before-residual: {result: native, runner: v1}
      norm-output: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      own-embedding-and-head: {result: native, runner: v1}
      own-kv-heads: {result: native, runner: v1}
      pipeline-deepseek: {result: patched, stock: 'NotImplementedError: Pipeline parallelism is not supported for this model', runner: v1}
      quantised-target: {result: native, runner: v1}
      short-rotary-table: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      sliding-window-target: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      three-draft-tokens: {result: native, runner: v1}
      two-layer-head: {result: native, runner: v1}
      v1-runner-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      v2-runner-deepseek: {result: refused, reason: 'EAGLE-3 on the V2 model runner needs vLLM 0.17.0 or later, and this is vLLM 0.14.1. Upgrade, or unset VLLM_USE_V2_MODEL_RUNNER. On the V2 model runner, a draft whose KV cache is shaped unlike its target''s needs vLLM 0.19.0 or later, and this is vLLM 0.14.1. Upgrade, or unset VLLM_USE_V2_MODEL_RUNNER.'}
      v2-runner-qwen2-eagle1: {result: patched, stock: 'ValueError: Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v2}
      v2-runner-qwen2-moe: {result: refused, reason: 'EAGLE-3 on the V2 model runner needs vLLM 0.17.0 or later, and this is vLLM 0.14.1. Upgrade, or unset VLLM_USE_V2_MODEL_RUNNER.'}
    code_digest: fcade9f590a4
    stock_digests: ac3b0a7c 92d73066 ea4825b6 0b768a3d 696ff5a0 2b3324dc 63e63372 d655b2a9 4d150736 9171cdcc 8416d867 3fda4d6f 02cd1678 3e50ca5b 712acfc3 3cfde16c e84e97ff 6412bcbe 30da0d5f afe7258f 7431c8ec f703df63 7d70224f 75cfab8a 1f3f5d48 4220226d 3393de45 28c1ebb8 24bcd4be 432c7ae2 d1018c41 e26b96c8 93d2060d 9a8151d6 e86068ef b95f5592 b871001f 8535f3e1 3fa94183 57a5fed6 cebd0bed 526e32c4 920776cb ecb14706 836690d0 3eda8205 50b4e104 d1374e13 ea71396c 7250ff3b 77d39433 9e362146 840ef7bb 53fcf6c7 f95dc2ae 5a24f117 9c6fe3aa 72c37ee0 7f54a65a c757e6ff a461a286 d3be64df b79d3ab2 8b1f96a4 d661edea b9b7f975 f6340611 e7a1412a a71c2aee 1272e2ed 72c5e7b4
    requests_measured_at: 3643dbf
    requests_code_digest: fcade9f590a4
    requests:
      v1-async:
        works: [crowded, length-limit, prompt-at-length-limit, lora, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, repetition-penalty, frequency-penalty, presence-penalty, min-tokens, logit-bias, allowed-tokens, bad-words, logprobs, zero-logprobs, flat-logprobs, prompt-logprobs, structured-output, truncated-prompt, text-options, uncached-prompt, mix, picture, soak, switch]
        works without drafts: [beyond-the-drafts-limit]
      v1-sync:
        works: [crowded, length-limit, prompt-at-length-limit, lora, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, repetition-penalty, frequency-penalty, presence-penalty, min-tokens, logit-bias, allowed-tokens, bad-words, logprobs, zero-logprobs, flat-logprobs, prompt-logprobs, structured-output, truncated-prompt, text-options, uncached-prompt, mix, picture]
        works without drafts: [beyond-the-drafts-limit]
      v2-async:
        works: [crowded, length-limit, prompt-at-length-limit, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, logit-bias, allowed-tokens, prompt-logprobs, truncated-prompt, text-options, uncached-prompt]
        stops all drafts: [repetition-penalty, frequency-penalty, presence-penalty, bad-words, logprobs, zero-logprobs, flat-logprobs, structured-output, mix]
        works without drafts: [min-tokens]
  0.15.1:
    install: {torch: 2.9.1, exclude_newer: '2026-02-12'}
    measured_at: 3643dbf
    capabilities:
      attention-bias: {result: patched, stock: 'KeyError: ''layers.0.self_attn.qkv_proj.bias''', runner: v1}
      aux-layers-override: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 256])to a parameter of size torch.Size([128, 384])', runner: v1}
      backend-metadata: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      config-with-bom: {result: patched, stock: 'JSONDecodeError: Unexpected UTF-8 BOM (decode using utf-8-sig): line 1 column 1 (char 0)', runner: v1}
      deepseek-float16: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      deepseek-v32-cuda-classes: {result: not applicable, reason: vLLM has the option from 0.29.0.}
      deepseek-v32-sparse-attention: {result: not run, reason: 'Its indexer and sparse attention, and ROCm''s classes, need a GPU.'}
      dflash-deepseek: {result: patched, stock: 'ValidationError: 1 validation error for SpeculativeConfig', runner: v1}
      dflash: {result: patched, stock: 'ValidationError: 1 validation error for SpeculativeConfig', runner: v1}
      dflash2: {result: patched, stock: 'ValidationError: 1 validation error for SpeculativeConfig', runner: v1}
      dspark: {result: patched, stock: 'ValidationError: 1 validation error for SpeculativeConfig', runner: v1}
      eagle1-qwen2-home-made: {result: patched, stock: 'Model architectures [''Qwen2ForCausalLMEagle''] are not supported for now', runner: v1}
      eagle1-qwen2-official: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v1}
      eagle1-qwen2: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v1}
      eagle3-cohere: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      eagle3-deepseek-v2: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      eagle3-deepseek-v3: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      eagle3-gemma2: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      eagle3-gemma3: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      eagle3-glm4-moe: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      eagle3-internlm2: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      eagle3-kimi-k2: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      eagle3-mistral: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      eagle3-mixtral: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      eagle3-multimodal: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      eagle3-phi3: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      eagle3-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      eagle3-qwen2: {result: native, runner: v1}
      eagle3-qwen3-moe: {result: native, runner: v1}
      eagle3-qwen3: {result: native, runner: v1}
      edge-ids-deepseek-v3: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      edge-ids-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      edge-ids-qwen2: {result: patched, stock: 'TypeError: unsupported operand type(s) for +: ''Tensor'' and ''NoneType''', runner: v1}
      every-head-option: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 256])to a parameter of size torch.Size([128, 384])', runner: v1}
      fc-norm: {result: patched, stock: 'KeyError: ''fc_norm.0.weight''', runner: v1}
      four-aux-layers: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 512])to a parameter of size torch.Size([128, 384])', runner: v1}
      graphs-eagle1-qwen2: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v1}
      graphs-eagle3-deepseek-v3: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      graphs-eagle3-mixtral: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      graphs-eagle3-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      graphs-eagle3-qwen2: {result: patched, stock: 'TorchRuntimeError: Dynamo failed to run FX node with fake tensors: call_function <built-in function add>(*(FakeTensor(..., size=(s72, 128)),', runner: v1}
      graphs-layout-specforge: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      graphs-pipeline-deepseek: {result: patched, stock: 'NotImplementedError: Pipeline parallelism is not supported for this model', runner: v1}
      in-process-engine: {result: native, runner: v1}
      layout-angelslim: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      layout-deepspec: {result: patched, stock: 'Model architectures [''Qwen3Eagle3Model''] are not supported for now', runner: v1}
      layout-eagle-authors: {result: native, runner: v1}
      layout-modelopt-no-aux: {result: native, runner: v1}
      layout-modelopt: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      layout-specforge: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      layout-speculators-qwen3: {result: patched, stock: 'KeyError: ''layers.0.self_attn.k_norm.weight''', runner: v1}
      layout-speculators: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 512])to a parameter of size torch.Size([128, 384])', runner: v1}
      layout-torchspec-mla: {result: patched, stock: The checkpoint you are trying to load has model type `kimi_k2` but Transformers does not recognize this architecture, runner: v1}
      layout-torchspec: {result: patched, stock: 'KeyError: ''fc_norm.0.weight''', runner: v1}
      mla-forced-backend: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      mla-packed-cache: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      mla-sliding-window-draft: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      narrow-head: {result: native, runner: v1}
      norm-before-fc: {result: patched, stock: 'KeyError: ''input_norm.weight''', runner: v1}
      norm-before-residual: {result: native, runner: v1}
      norm-output: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      own-embedding-and-head: {result: native, runner: v1}
      own-kv-heads: {result: native, runner: v1}
      pipeline-deepseek: {result: patched, stock: 'NotImplementedError: Pipeline parallelism is not supported for this model', runner: v1}
      quantised-target: {result: native, runner: v1}
      short-rotary-table: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      sliding-window-target: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models', runner: v1}
      three-draft-tokens: {result: native, runner: v1}
      two-layer-head: {result: native, runner: v1}
      v1-runner-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      v2-runner-deepseek: {result: refused, reason: 'EAGLE-3 on the V2 model runner needs vLLM 0.17.0 or later, and this is vLLM 0.15.1. Upgrade, or unset VLLM_USE_V2_MODEL_RUNNER. On the V2 model runner, a draft whose KV cache is shaped unlike its target''s needs vLLM 0.19.0 or later, and this is vLLM 0.15.1. Upgrade, or unset VLLM_USE_V2_MODEL_RUNNER.'}
      v2-runner-qwen2-eagle1: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v2}
      v2-runner-qwen2-moe: {result: refused, reason: 'EAGLE-3 on the V2 model runner needs vLLM 0.17.0 or later, and this is vLLM 0.15.1. Upgrade, or unset VLLM_USE_V2_MODEL_RUNNER.'}
    code_digest: fcade9f590a4
    stock_digests: 9a071e82 3e353da5 608290f5 008ce17c 46af7bd3 8b920a07 99c24306 e66008f2 fa6e4058 270b0e47 16256dec 6ca28936 6c7a4a2f 6cdbf829 51fa08f6 9f3f3160 fc84a7fc c602839e 4270185f 66c1c166 1a5f835c 4febba2b b6230a9c 788ded20 6f6a5222 f7f34e3c d0195759 36a32218 b32c4174 7b6e3f25 d80a1088 7c5942f8 be498794 cf7a08ad bb9449cd 98a09f5d f0486751 d7bf6447 f27065b0 0f0da381 8df15f61 98b7fad5 8eb87a4d 6bcf1956 a122eb65 dec4b0b2 d77cf91d 8d1d86f2 1cfc30e5 68a66fed 7d96d3da 2a3976ed 86fef0f0 4e65a066 33d5efb6 8cfe9ac8 fefbaaa3 74c9a2c3 8e5faba3 e692c63f 9971daf1 b6c87ad1 3bd1aa2a 813cc9d6 1ca9c94a f8c67477 1ee1990e 669a7fc2 1c107173 9ed7eb06 bbfd7d03
    requests_measured_at: 3643dbf
    requests_code_digest: fcade9f590a4
    requests:
      v1-async:
        works: [crowded, length-limit, prompt-at-length-limit, lora, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, repetition-penalty, frequency-penalty, presence-penalty, min-tokens, logit-bias, allowed-tokens, bad-words, logprobs, zero-logprobs, flat-logprobs, prompt-logprobs, structured-output, truncated-prompt, text-options, uncached-prompt, mix, picture, soak, switch]
        works without drafts: [beyond-the-drafts-limit]
      v1-sync:
        works: [crowded, length-limit, prompt-at-length-limit, lora, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, repetition-penalty, frequency-penalty, presence-penalty, min-tokens, logit-bias, allowed-tokens, bad-words, logprobs, zero-logprobs, flat-logprobs, prompt-logprobs, structured-output, truncated-prompt, text-options, uncached-prompt, mix, picture]
        works without drafts: [beyond-the-drafts-limit]
      v2-async:
        works: [crowded, length-limit, prompt-at-length-limit, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, min-tokens, logit-bias, allowed-tokens, prompt-logprobs, truncated-prompt, text-options, uncached-prompt]
        stops all drafts: [repetition-penalty, frequency-penalty, presence-penalty, bad-words, logprobs, zero-logprobs, flat-logprobs, structured-output, mix]
  0.16.0:
    install: {torch: 2.9.1, exclude_newer: '2026-03-05'}
    measured_at: 3643dbf
    capabilities:
      attention-bias: {result: native, runner: v1}
      aux-layers-override: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 256])to a parameter of size torch.Size([128, 384])', runner: v1}
      backend-metadata: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      config-with-bom: {result: patched, stock: 'JSONDecodeError: Unexpected UTF-8 BOM (decode using utf-8-sig): line 1 column 1 (char 0)', runner: v1}
      deepseek-float16: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss'', ''hunyuan_vl'', ''hunyuan_v1_dense'', ''afmoe''] models', runner: v1}
      deepseek-v32-cuda-classes: {result: not applicable, reason: vLLM has the option from 0.29.0.}
      deepseek-v32-sparse-attention: {result: not run, reason: 'Its indexer and sparse attention, and ROCm''s classes, need a GPU.'}
      dflash-deepseek: {result: patched, stock: 'ValidationError: 1 validation error for SpeculativeConfig', runner: v1}
      dflash: {result: patched, stock: 'ValidationError: 1 validation error for SpeculativeConfig', runner: v1}
      dflash2: {result: patched, stock: 'ValidationError: 1 validation error for SpeculativeConfig', runner: v1}
      dspark: {result: patched, stock: 'ValidationError: 1 validation error for SpeculativeConfig', runner: v1}
      eagle1-qwen2-home-made: {result: patched, stock: 'Model architectures [''Qwen2ForCausalLMEagle''] are not supported for now', runner: v1}
      eagle1-qwen2-official: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v1}
      eagle1-qwen2: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v1}
      eagle3-cohere: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss'', ''hunyuan_vl'', ''hunyuan_v1_dense'', ''afmoe''] models', runner: v1}
      eagle3-deepseek-v2: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss'', ''hunyuan_vl'', ''hunyuan_v1_dense'', ''afmoe''] models', runner: v1}
      eagle3-deepseek-v3: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss'', ''hunyuan_vl'', ''hunyuan_v1_dense'', ''afmoe''] models', runner: v1}
      eagle3-gemma2: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss'', ''hunyuan_vl'', ''hunyuan_v1_dense'', ''afmoe''] models', runner: v1}
      eagle3-gemma3: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss'', ''hunyuan_vl'', ''hunyuan_v1_dense'', ''afmoe''] models', runner: v1}
      eagle3-glm4-moe: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss'', ''hunyuan_vl'', ''hunyuan_v1_dense'', ''afmoe''] models', runner: v1}
      eagle3-internlm2: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss'', ''hunyuan_vl'', ''hunyuan_v1_dense'', ''afmoe''] models', runner: v1}
      eagle3-kimi-k2: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss'', ''hunyuan_vl'', ''hunyuan_v1_dense'', ''afmoe''] models', runner: v1}
      eagle3-mistral: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss'', ''hunyuan_vl'', ''hunyuan_v1_dense'', ''afmoe''] models', runner: v1}
      eagle3-mixtral: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss'', ''hunyuan_vl'', ''hunyuan_v1_dense'', ''afmoe''] models', runner: v1}
      eagle3-multimodal: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss'', ''hunyuan_vl'', ''hunyuan_v1_dense'', ''afmoe''] models', runner: v1}
      eagle3-phi3: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss'', ''hunyuan_vl'', ''hunyuan_v1_dense'', ''afmoe''] models', runner: v1}
      eagle3-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      eagle3-qwen2: {result: native, runner: v1}
      eagle3-qwen3-moe: {result: native, runner: v1}
      eagle3-qwen3: {result: native, runner: v1}
      edge-ids-deepseek-v3: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss'', ''hunyuan_vl'', ''hunyuan_v1_dense'', ''afmoe''] models', runner: v1}
      edge-ids-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      edge-ids-qwen2: {result: patched, stock: 'TypeError: unsupported operand type(s) for +: ''Tensor'' and ''NoneType''', runner: v1}
      every-head-option: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 256])to a parameter of size torch.Size([128, 384])', runner: v1}
      fc-norm: {result: patched, stock: 'KeyError: ''fc_norm.0.weight''', runner: v1}
      four-aux-layers: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 512])to a parameter of size torch.Size([128, 384])', runner: v1}
      graphs-eagle1-qwen2: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v1}
      graphs-eagle3-deepseek-v3: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss'', ''hunyuan_vl'', ''hunyuan_v1_dense'', ''afmoe''] models', runner: v1}
      graphs-eagle3-mixtral: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss'', ''hunyuan_vl'', ''hunyuan_v1_dense'', ''afmoe''] models', runner: v1}
      graphs-eagle3-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      graphs-eagle3-qwen2: {result: patched, stock: 'TorchRuntimeError: Dynamo failed to run FX node with fake tensors: call_function <built-in function add>(*(FakeTensor(..., size=(s72, 128)),', runner: v1}
      graphs-layout-specforge: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      graphs-pipeline-deepseek: {result: patched, stock: 'NotImplementedError: Pipeline parallelism is not supported for this model', runner: v1}
      in-process-engine: {result: native, runner: v1}
      layout-angelslim: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      layout-deepspec: {result: patched, stock: 'Model architectures [''Qwen3Eagle3Model''] are not supported for now', runner: v1}
      layout-eagle-authors: {result: native, runner: v1}
      layout-modelopt-no-aux: {result: native, runner: v1}
      layout-modelopt: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      layout-specforge: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      layout-speculators-qwen3: {result: patched, stock: 'KeyError: ''layers.0.self_attn.k_norm.weight''', runner: v1}
      layout-speculators: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 512])to a parameter of size torch.Size([128, 384])', runner: v1}
      layout-torchspec-mla: {result: patched, stock: The checkpoint you are trying to load has model type `kimi_k2` but Transformers does not recognize this architecture, runner: v1}
      layout-torchspec: {result: patched, stock: 'KeyError: ''fc_norm.0.weight''', runner: v1}
      mla-forced-backend: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss'', ''hunyuan_vl'', ''hunyuan_v1_dense'', ''afmoe''] models', runner: v1}
      mla-packed-cache: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss'', ''hunyuan_vl'', ''hunyuan_v1_dense'', ''afmoe''] models', runner: v1}
      mla-sliding-window-draft: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss'', ''hunyuan_vl'', ''hunyuan_v1_dense'', ''afmoe''] models', runner: v1}
      narrow-head: {result: native, runner: v1}
      norm-before-fc: {result: patched, stock: 'KeyError: ''input_norm.weight''', runner: v1}
      norm-before-residual: {result: native, runner: v1}
      norm-output: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      own-embedding-and-head: {result: native, runner: v1}
      own-kv-heads: {result: native, runner: v1}
      pipeline-deepseek: {result: patched, stock: 'NotImplementedError: Pipeline parallelism is not supported for this model', runner: v1}
      quantised-target: {result: native, runner: v1}
      short-rotary-table: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      sliding-window-target: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss'', ''hunyuan_vl'', ''hunyuan_v1_dense'', ''afmoe''] models', runner: v1}
      three-draft-tokens: {result: native, runner: v1}
      two-layer-head: {result: native, runner: v1}
      v1-runner-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      v2-runner-deepseek: {result: refused, reason: 'EAGLE-3 on the V2 model runner needs vLLM 0.17.0 or later, and this is vLLM 0.16.0. Upgrade, or unset VLLM_USE_V2_MODEL_RUNNER. On the V2 model runner, a draft whose KV cache is shaped unlike its target''s needs vLLM 0.19.0 or later, and this is vLLM 0.16.0. Upgrade, or unset VLLM_USE_V2_MODEL_RUNNER.'}
      v2-runner-qwen2-eagle1: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v2}
      v2-runner-qwen2-moe: {result: refused, reason: 'EAGLE-3 on the V2 model runner needs vLLM 0.17.0 or later, and this is vLLM 0.16.0. Upgrade, or unset VLLM_USE_V2_MODEL_RUNNER.'}
    code_digest: fcade9f590a4
    stock_digests: 5b3507aa 5a4e971d 3da9b8fd 9562bdcf 11f6cfb0 7fc7e2f3 862b1959 9b00697e 3fc5804e d50dc3e7 37577740 19d41e4c 43b20f8e 394c3efc 43a8f446 3c81d327 05a9ac11 d4a0538f 637a0abb 075634b8 b7026eb7 9fa382d1 cf825866 1971413d cb9ddb2d 5d064086 70314067 611304c2 41ef4af3 fd629222 7b784345 2aaad0ec 8d3762cb 1f2b464e f30ffaf3 da7876df 1f2bd42d 9b36d630 6ddd3c05 b5f94d74 8c581b4a 26321044 3b414898 15b65b51 9ccd2f88 9e7fb5d5 f3810f0e 48b180a0 959b21dc eeb8e996 ac1a94c4 bf510e06 7f749748 74785238 491e7b21 223400f4 f3c35bc2 9c2fd5f1 42a9ddd8 cb37ca33 977f96c2 4456f3d1 779234f8 42a0ee0d 85078cc9 f2cd3bae ce682de9 93fa310b e56c4602 a154432f 35375a26
    requests_measured_at: 3643dbf
    requests_code_digest: fcade9f590a4
    requests:
      v1-async:
        works: [crowded, length-limit, prompt-at-length-limit, lora, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, repetition-penalty, frequency-penalty, presence-penalty, min-tokens, logit-bias, allowed-tokens, bad-words, logprobs, zero-logprobs, flat-logprobs, prompt-logprobs, structured-output, truncated-prompt, text-options, uncached-prompt, mix, picture, soak, switch]
        works without drafts: [beyond-the-drafts-limit]
      v1-sync:
        works: [crowded, length-limit, prompt-at-length-limit, lora, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, repetition-penalty, frequency-penalty, presence-penalty, min-tokens, logit-bias, allowed-tokens, bad-words, logprobs, zero-logprobs, flat-logprobs, prompt-logprobs, structured-output, truncated-prompt, text-options, uncached-prompt, mix, picture]
        works without drafts: [beyond-the-drafts-limit]
      v2-async:
        works: [crowded, length-limit, prompt-at-length-limit, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, repetition-penalty, frequency-penalty, presence-penalty, min-tokens, logit-bias, allowed-tokens, bad-words, logprobs, zero-logprobs, flat-logprobs, prompt-logprobs, structured-output, truncated-prompt, text-options, uncached-prompt, mix]
      v2-sync:
        works: [crowded, length-limit, prompt-at-length-limit, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, repetition-penalty, frequency-penalty, presence-penalty, min-tokens, logit-bias, allowed-tokens, bad-words, logprobs, zero-logprobs, flat-logprobs, prompt-logprobs, structured-output, truncated-prompt, text-options, uncached-prompt, mix]
  0.17.1:
    install: {torch: 2.10.0, exclude_newer: '2026-03-18'}
    measured_at: 3643dbf
    capabilities:
      attention-bias: {result: native, runner: v1}
      aux-layers-override: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 256])to a parameter of size torch.Size([128, 384])', runner: v1}
      backend-metadata: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      config-with-bom: {result: patched, stock: 'JSONDecodeError: Unexpected UTF-8 BOM (decode using utf-8-sig): line 1 column 1 (char 0)', runner: v1}
      deepseek-float16: {result: patched, stock: 'eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss'', ''hunyuan_vl'', ''hunyuan_v1_dense'', ''afmoe'', ''nemotron_h''] models', runner: v1}
      deepseek-v32-cuda-classes: {result: not applicable, reason: vLLM has the option from 0.29.0.}
      deepseek-v32-sparse-attention: {result: not run, reason: 'Its indexer and sparse attention, and ROCm''s classes, need a GPU.'}
      dflash-deepseek: {result: patched, stock: 'ValidationError: 1 validation error for SpeculativeConfig', runner: v1}
      dflash: {result: patched, stock: 'ValidationError: 1 validation error for SpeculativeConfig', runner: v1}
      dflash2: {result: patched, stock: 'ValidationError: 1 validation error for SpeculativeConfig', runner: v1}
      dspark: {result: patched, stock: 'ValidationError: 1 validation error for SpeculativeConfig', runner: v1}
      eagle1-qwen2-home-made: {result: patched, stock: 'Model architectures [''Qwen2ForCausalLMEagle''] are not supported for now', runner: v1}
      eagle1-qwen2-official: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v1}
      eagle1-qwen2: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v1}
      eagle3-cohere: {result: patched, stock: 'eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss'', ''hunyuan_vl'', ''hunyuan_v1_dense'', ''afmoe'', ''nemotron_h''] models', runner: v1}
      eagle3-deepseek-v2: {result: patched, stock: 'eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss'', ''hunyuan_vl'', ''hunyuan_v1_dense'', ''afmoe'', ''nemotron_h''] models', runner: v1}
      eagle3-deepseek-v3: {result: patched, stock: 'eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss'', ''hunyuan_vl'', ''hunyuan_v1_dense'', ''afmoe'', ''nemotron_h''] models', runner: v1}
      eagle3-gemma2: {result: patched, stock: 'eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss'', ''hunyuan_vl'', ''hunyuan_v1_dense'', ''afmoe'', ''nemotron_h''] models', runner: v1}
      eagle3-gemma3: {result: patched, stock: 'eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss'', ''hunyuan_vl'', ''hunyuan_v1_dense'', ''afmoe'', ''nemotron_h''] models', runner: v1}
      eagle3-glm4-moe: {result: patched, stock: 'eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss'', ''hunyuan_vl'', ''hunyuan_v1_dense'', ''afmoe'', ''nemotron_h''] models', runner: v1}
      eagle3-internlm2: {result: patched, stock: 'eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss'', ''hunyuan_vl'', ''hunyuan_v1_dense'', ''afmoe'', ''nemotron_h''] models', runner: v1}
      eagle3-kimi-k2: {result: patched, stock: 'eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss'', ''hunyuan_vl'', ''hunyuan_v1_dense'', ''afmoe'', ''nemotron_h''] models', runner: v1}
      eagle3-mistral: {result: patched, stock: 'eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss'', ''hunyuan_vl'', ''hunyuan_v1_dense'', ''afmoe'', ''nemotron_h''] models', runner: v1}
      eagle3-mixtral: {result: patched, stock: 'eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss'', ''hunyuan_vl'', ''hunyuan_v1_dense'', ''afmoe'', ''nemotron_h''] models', runner: v1}
      eagle3-multimodal: {result: patched, stock: 'eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss'', ''hunyuan_vl'', ''hunyuan_v1_dense'', ''afmoe'', ''nemotron_h''] models', runner: v1}
      eagle3-phi3: {result: patched, stock: 'eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss'', ''hunyuan_vl'', ''hunyuan_v1_dense'', ''afmoe'', ''nemotron_h''] models', runner: v1}
      eagle3-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      eagle3-qwen2: {result: native, runner: v1}
      eagle3-qwen3-moe: {result: native, runner: v1}
      eagle3-qwen3: {result: native, runner: v1}
      edge-ids-deepseek-v3: {result: patched, stock: 'eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss'', ''hunyuan_vl'', ''hunyuan_v1_dense'', ''afmoe'', ''nemotron_h''] models', runner: v1}
      edge-ids-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      edge-ids-qwen2: {result: patched, stock: 'TypeError: unsupported operand type(s) for +: ''Tensor'' and ''NoneType''', runner: v1}
      every-head-option: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 256])to a parameter of size torch.Size([128, 384])', runner: v1}
      fc-norm: {result: patched, stock: 'KeyError: ''fc_norm.0.weight''', runner: v1}
      four-aux-layers: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 512])to a parameter of size torch.Size([128, 384])', runner: v1}
      graphs-eagle1-qwen2: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v1}
      graphs-eagle3-deepseek-v3: {result: patched, stock: 'eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss'', ''hunyuan_vl'', ''hunyuan_v1_dense'', ''afmoe'', ''nemotron_h''] models', runner: v1}
      graphs-eagle3-mixtral: {result: patched, stock: 'eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss'', ''hunyuan_vl'', ''hunyuan_v1_dense'', ''afmoe'', ''nemotron_h''] models', runner: v1}
      graphs-eagle3-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      graphs-eagle3-qwen2: {result: patched, stock: 'TorchRuntimeError: Dynamo failed to run FX node with fake tensors: call_function <built-in function add>(*(FakeTensor(..., size=(s72, 128)),', runner: v1}
      graphs-layout-specforge: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      graphs-pipeline-deepseek: {result: patched, stock: 'NotImplementedError: Pipeline parallelism is not supported for this model', runner: v1}
      in-process-engine: {result: native, runner: v1}
      layout-angelslim: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      layout-deepspec: {result: patched, stock: 'Model architectures [''Qwen3Eagle3Model''] are not supported for now', runner: v1}
      layout-eagle-authors: {result: native, runner: v1}
      layout-modelopt-no-aux: {result: native, runner: v1}
      layout-modelopt: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      layout-specforge: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      layout-speculators-qwen3: {result: patched, stock: 'KeyError: ''layers.0.self_attn.k_norm.weight''', runner: v1}
      layout-speculators: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 512])to a parameter of size torch.Size([128, 384])', runner: v1}
      layout-torchspec-mla: {result: patched, stock: The checkpoint you are trying to load has model type `kimi_k2` but Transformers does not recognize this architecture, runner: v1}
      layout-torchspec: {result: patched, stock: 'KeyError: ''fc_norm.0.weight''', runner: v1}
      mla-forced-backend: {result: patched, stock: 'eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss'', ''hunyuan_vl'', ''hunyuan_v1_dense'', ''afmoe'', ''nemotron_h''] models', runner: v1}
      mla-packed-cache: {result: patched, stock: 'eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss'', ''hunyuan_vl'', ''hunyuan_v1_dense'', ''afmoe'', ''nemotron_h''] models', runner: v1}
      mla-sliding-window-draft: {result: patched, stock: 'eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss'', ''hunyuan_vl'', ''hunyuan_v1_dense'', ''afmoe'', ''nemotron_h''] models', runner: v1}
      narrow-head: {result: native, runner: v1}
      norm-before-fc: {result: patched, stock: 'KeyError: ''input_norm.weight''', runner: v1}
      norm-before-residual: {result: native, runner: v1}
      norm-output: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      own-embedding-and-head: {result: native, runner: v1}
      own-kv-heads: {result: native, runner: v1}
      pipeline-deepseek: {result: patched, stock: 'NotImplementedError: Pipeline parallelism is not supported for this model', runner: v1}
      quantised-target: {result: native, runner: v1}
      short-rotary-table: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      sliding-window-target: {result: patched, stock: 'eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss'', ''hunyuan_vl'', ''hunyuan_v1_dense'', ''afmoe'', ''nemotron_h''] models', runner: v1}
      three-draft-tokens: {result: native, runner: v1}
      two-layer-head: {result: native, runner: v1}
      v1-runner-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      v2-runner-deepseek: {result: refused, reason: 'On the V2 model runner, a draft whose KV cache is shaped unlike its target''s needs vLLM 0.19.0 or later, and this is vLLM 0.17.1. Upgrade, or unset VLLM_USE_V2_MODEL_RUNNER.'}
      v2-runner-qwen2-eagle1: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v2}
      v2-runner-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
    requests_measured_at: 3643dbf
    requests:
      v1-async:
        works: [crowded, length-limit, prompt-at-length-limit, lora, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, repetition-penalty, frequency-penalty, presence-penalty, min-tokens, logit-bias, allowed-tokens, bad-words, logprobs, zero-logprobs, flat-logprobs, prompt-logprobs, structured-output, repetition-detection, text-options, uncached-prompt, mix, picture, soak, switch]
        works without drafts: [beyond-the-drafts-limit]
      v1-sync:
        works: [crowded, length-limit, prompt-at-length-limit, lora, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, repetition-penalty, frequency-penalty, presence-penalty, min-tokens, logit-bias, allowed-tokens, bad-words, logprobs, zero-logprobs, flat-logprobs, prompt-logprobs, structured-output, repetition-detection, text-options, uncached-prompt, mix, picture]
        works without drafts: [beyond-the-drafts-limit]
      v2-async:
        works: [crowded, length-limit, prompt-at-length-limit, lora, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, repetition-penalty, frequency-penalty, presence-penalty, min-tokens, logit-bias, allowed-tokens, bad-words, logprobs, zero-logprobs, flat-logprobs, prompt-logprobs, structured-output, repetition-detection, text-options, uncached-prompt, mix, picture, soak, switch]
      v2-sync:
        works: [crowded, length-limit, prompt-at-length-limit, lora, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, repetition-penalty, frequency-penalty, presence-penalty, min-tokens, logit-bias, allowed-tokens, bad-words, logprobs, zero-logprobs, flat-logprobs, prompt-logprobs, structured-output, repetition-detection, text-options, uncached-prompt, mix, picture]
    code_digest: fcade9f590a4
    stock_digests: fae09b4d 68ecf2be df749084 b94b3367 d0c92f98 61edf769 3324c839 632d5822 2b126527 22cdfd42 3401e16f fd106e99 8de394d2 9f7ffe85 48ad9077 bc6c6e42 154c5f34 d0bfd94e 05d59a23 454e2b21 109ddd5b db37b60a 40e10a99 7ad21520 75d661c3 522e928d 507ff82d 623a6cc8 56597294 4f30916a 1c284070 2a4a6d2e 951da7eb 62bf83c3 9b9323c9 4398ca4f a3636d5f 13821251 aaa9e5d8 8f9a7fa3 601afb74 3329d3b6 43e3f552 2afff347 8c942110 fd892fe7 6805adc2 e27e35c9 6117593c 743a278c 4e25a9d9 a5f3cc50 9ac89a63 685e3cf7 bcca135b bdaa6fb1 86912b48 a52c966f c9448449 a0c7c6a7 7b543a6f 3a596b5f dfbebf11 d47b6b56 5fcc4459 95a8b6b7 b2c04f14 a6f2bbdc 3b7ad416 c1c37823 64d99712
    requests_code_digest: fcade9f590a4
  0.18.1:
    install: {torch: 2.10.0, exclude_newer: '2026-04-07'}
    measured_at: 3643dbf
    capabilities:
      attention-bias: {result: native, runner: v1}
      aux-layers-override: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 256])to a parameter of size torch.Size([128, 384])', runner: v1}
      backend-metadata: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      config-with-bom: {result: patched, stock: 'JSONDecodeError: Unexpected UTF-8 BOM (decode using utf-8-sig): line 1 column 1 (char 0)', runner: v1}
      deepseek-float16: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      deepseek-v32-cuda-classes: {result: not applicable, reason: vLLM has the option from 0.29.0.}
      deepseek-v32-sparse-attention: {result: not run, reason: 'Its indexer and sparse attention, and ROCm''s classes, need a GPU.'}
      dflash-deepseek: {result: patched, stock: 'ValidationError: 1 validation error for SpeculativeConfig', runner: v1}
      dflash: {result: patched, stock: 'ValidationError: 1 validation error for SpeculativeConfig', runner: v1}
      dflash2: {result: patched, stock: 'ValidationError: 1 validation error for SpeculativeConfig', runner: v1}
      dspark: {result: patched, stock: 'ValidationError: 1 validation error for SpeculativeConfig', runner: v1}
      eagle1-qwen2-home-made: {result: patched, stock: 'Model architectures [''Qwen2ForCausalLMEagle''] are not supported for now', runner: v1}
      eagle1-qwen2-official: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v1}
      eagle1-qwen2: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v1}
      eagle3-cohere: {result: patched, stock: 'eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss'', ''hunyuan_vl'', ''hunyuan_v1_dense'', ''afmoe'', ''nemotron_h'', ''deepseek_v2'',', runner: v1}
      eagle3-deepseek-v2: {result: native, runner: v1}
      eagle3-deepseek-v3: {result: native, runner: v1}
      eagle3-gemma2: {result: patched, stock: 'eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss'', ''hunyuan_vl'', ''hunyuan_v1_dense'', ''afmoe'', ''nemotron_h'', ''deepseek_v2'',', runner: v1}
      eagle3-gemma3: {result: patched, stock: 'eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss'', ''hunyuan_vl'', ''hunyuan_v1_dense'', ''afmoe'', ''nemotron_h'', ''deepseek_v2'',', runner: v1}
      eagle3-glm4-moe: {result: patched, stock: 'eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss'', ''hunyuan_vl'', ''hunyuan_v1_dense'', ''afmoe'', ''nemotron_h'', ''deepseek_v2'',', runner: v1}
      eagle3-internlm2: {result: patched, stock: 'eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss'', ''hunyuan_vl'', ''hunyuan_v1_dense'', ''afmoe'', ''nemotron_h'', ''deepseek_v2'',', runner: v1}
      eagle3-kimi-k2: {result: native, runner: v1}
      eagle3-mistral: {result: patched, stock: 'eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss'', ''hunyuan_vl'', ''hunyuan_v1_dense'', ''afmoe'', ''nemotron_h'', ''deepseek_v2'',', runner: v1}
      eagle3-mixtral: {result: patched, stock: 'eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss'', ''hunyuan_vl'', ''hunyuan_v1_dense'', ''afmoe'', ''nemotron_h'', ''deepseek_v2'',', runner: v1}
      eagle3-multimodal: {result: patched, stock: 'eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss'', ''hunyuan_vl'', ''hunyuan_v1_dense'', ''afmoe'', ''nemotron_h'', ''deepseek_v2'',', runner: v1}
      eagle3-phi3: {result: patched, stock: 'eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss'', ''hunyuan_vl'', ''hunyuan_v1_dense'', ''afmoe'', ''nemotron_h'', ''deepseek_v2'',', runner: v1}
      eagle3-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      eagle3-qwen2: {result: native, runner: v1}
      eagle3-qwen3-moe: {result: native, runner: v1}
      eagle3-qwen3: {result: native, runner: v1}
      edge-ids-deepseek-v3: {result: patched, stock: 'TypeError: unsupported operand type(s) for +: ''Tensor'' and ''NoneType''', runner: v1}
      edge-ids-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      edge-ids-qwen2: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      every-head-option: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 256])to a parameter of size torch.Size([128, 384])', runner: v1}
      fc-norm: {result: patched, stock: 'KeyError: ''fc_norm.0.weight''', runner: v1}
      four-aux-layers: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 512])to a parameter of size torch.Size([128, 384])', runner: v1}
      graphs-eagle1-qwen2: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v1}
      graphs-eagle3-deepseek-v3: {result: patched, stock: 'TorchRuntimeError: Dynamo failed to run FX node with fake tensors: call_function <built-in function add>(*(FakeTensor(..., size=(s72, 128)),', runner: v1}
      graphs-eagle3-mixtral: {result: patched, stock: 'eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss'', ''hunyuan_vl'', ''hunyuan_v1_dense'', ''afmoe'', ''nemotron_h'', ''deepseek_v2'',', runner: v1}
      graphs-eagle3-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      graphs-eagle3-qwen2: {result: native, runner: v1}
      graphs-layout-specforge: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      graphs-pipeline-deepseek: {result: patched, stock: 'NotImplementedError: Pipeline parallelism is not supported for this model', runner: v1}
      in-process-engine: {result: native, runner: v1}
      layout-angelslim: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      layout-deepspec: {result: patched, stock: 'Model architectures [''Qwen3Eagle3Model''] are not supported for now', runner: v1}
      layout-eagle-authors: {result: native, runner: v1}
      layout-modelopt-no-aux: {result: native, runner: v1}
      layout-modelopt: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      layout-specforge: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      layout-speculators-qwen3: {result: patched, stock: 'KeyError: ''layers.0.self_attn.k_norm.weight''', runner: v1}
      layout-speculators: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 512])to a parameter of size torch.Size([128, 384])', runner: v1}
      layout-torchspec-mla: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      layout-torchspec: {result: patched, stock: 'KeyError: ''fc_norm.0.weight''', runner: v1}
      mla-forced-backend: {result: patched, stock: 'ValueError: TRITON_MLA was selected, but the layer''s attention is dense', runner: v1}
      mla-packed-cache: {result: patched, stock: 'ValueError: dense attention has no fp8_ds_mla cache', runner: v1}
      mla-sliding-window-draft: {result: patched, stock: 'AssertionError: MLA is not supported for slidingwindow', runner: v1}
      narrow-head: {result: native, runner: v1}
      norm-before-fc: {result: native, runner: v1}
      norm-before-residual: {result: native, runner: v1}
      norm-output: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      own-embedding-and-head: {result: native, runner: v1}
      own-kv-heads: {result: native, runner: v1}
      pipeline-deepseek: {result: patched, stock: 'NotImplementedError: Pipeline parallelism is not supported for this model', runner: v1}
      quantised-target: {result: native, runner: v1}
      short-rotary-table: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      sliding-window-target: {result: patched, stock: 'eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss'', ''hunyuan_vl'', ''hunyuan_v1_dense'', ''afmoe'', ''nemotron_h'', ''deepseek_v2'',', runner: v1}
      three-draft-tokens: {result: native, runner: v1}
      two-layer-head: {result: native, runner: v1}
      v1-runner-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      v2-runner-deepseek: {result: refused, reason: 'On the V2 model runner, a draft whose KV cache is shaped unlike its target''s needs vLLM 0.19.0 or later, and this is vLLM 0.18.1. Upgrade, or unset VLLM_USE_V2_MODEL_RUNNER.'}
      v2-runner-qwen2-eagle1: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v2}
      v2-runner-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
    code_digest: fcade9f590a4
    stock_digests: 459aec8a c4f8cffb ef6f85c5 afe2a953 d2551f79 2d8099ef 9465c5ed cca44dfd 17c27ca7 ef00f09f bb26c890 0f2db631 aa9e760d 9a3b99e7 eb8715c8 dea077f6 12f985a4 902e3a63 7e91fc69 432f54db 3c23d568 4763a8c2 2d08078d 38d01c90 8c5de03c c44432dd 754d9790 b644b7a8 86a95a7d b8ad1a6d f37a0d6e 7e9a35cd 9c7fcdad 34ae8da2 68820383 e96993a8 d8b3738a cfbece63 e210f1f4 8fc9055f 70fb6134 5db1d9a1 1c31420b 02a5cb35 c23bc620 9671459a 01122884 0bb83473 62ac0249 414d89ff 13550297 bd3b7def 22c6280c 60f58efe a9bbec48 e347eac4 318e803d a9470a6c fa91c57d bbb5eddb 0f518e74 8ebb06c8 21edf05c 28b29b38 fc889f21 d0a732d7 8ff05377 3ec2c47d 1c4b5028 bd3b22a3 438c6da1
    requests_measured_at: 3643dbf
    requests_code_digest: fcade9f590a4
    requests:
      v1-async:
        works: [crowded, length-limit, prompt-at-length-limit, lora, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, repetition-penalty, frequency-penalty, presence-penalty, min-tokens, logit-bias, allowed-tokens, bad-words, logprobs, zero-logprobs, flat-logprobs, prompt-logprobs, structured-output, repetition-detection, text-options, uncached-prompt, mix, picture, soak, switch]
        works without drafts: [beyond-the-drafts-limit]
      v1-sync:
        works: [crowded, length-limit, prompt-at-length-limit, lora, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, repetition-penalty, frequency-penalty, presence-penalty, min-tokens, logit-bias, allowed-tokens, bad-words, logprobs, zero-logprobs, flat-logprobs, prompt-logprobs, structured-output, repetition-detection, text-options, uncached-prompt, mix, picture]
        works without drafts: [beyond-the-drafts-limit]
      v2-async:
        works: [crowded, length-limit, prompt-at-length-limit, lora, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, repetition-penalty, frequency-penalty, presence-penalty, min-tokens, logit-bias, allowed-tokens, bad-words, logprobs, zero-logprobs, flat-logprobs, prompt-logprobs, structured-output, repetition-detection, text-options, uncached-prompt, mix, picture, soak, switch]
      v2-sync:
        works: [crowded, length-limit, prompt-at-length-limit, lora, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, repetition-penalty, frequency-penalty, presence-penalty, min-tokens, logit-bias, allowed-tokens, bad-words, logprobs, zero-logprobs, flat-logprobs, prompt-logprobs, structured-output, repetition-detection, text-options, uncached-prompt, mix, picture]
  0.19.1:
    install: {torch: 2.10.0, exclude_newer: '2026-04-25'}
    measured_at: 3643dbf
    capabilities:
      attention-bias: {result: native, runner: v1}
      aux-layers-override: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 256])to a parameter of size torch.Size([128, 384])', runner: v1}
      backend-metadata: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      config-with-bom: {result: patched, stock: 'JSONDecodeError: Unexpected UTF-8 BOM (decode using utf-8-sig): line 1 column 1 (char 0)', runner: v1}
      deepseek-float16: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      deepseek-v32-cuda-classes: {result: not applicable, reason: vLLM has the option from 0.29.0.}
      deepseek-v32-sparse-attention: {result: not run, reason: 'Its indexer and sparse attention, and ROCm''s classes, need a GPU.'}
      dflash-deepseek: {result: patched, stock: 'ValidationError: 1 validation error for SpeculativeConfig', runner: v1}
      dflash: {result: patched, stock: 'ValidationError: 1 validation error for SpeculativeConfig', runner: v1}
      dflash2: {result: patched, stock: 'ValidationError: 1 validation error for SpeculativeConfig', runner: v1}
      dspark: {result: patched, stock: 'ValidationError: 1 validation error for SpeculativeConfig', runner: v1}
      eagle1-qwen2-home-made: {result: patched, stock: 'Model architectures [''Qwen2ForCausalLMEagle''] are not supported for now', runner: v1}
      eagle1-qwen2-official: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v1}
      eagle1-qwen2: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v1}
      eagle3-cohere: {result: patched, stock: 'eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss'', ''hunyuan_vl'', ''hunyuan_v1_dense'', ''afmoe'', ''nemotron_h'', ''deepseek_v2'',', runner: v1}
      eagle3-deepseek-v2: {result: native, runner: v1}
      eagle3-deepseek-v3: {result: native, runner: v1}
      eagle3-gemma2: {result: patched, stock: 'eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss'', ''hunyuan_vl'', ''hunyuan_v1_dense'', ''afmoe'', ''nemotron_h'', ''deepseek_v2'',', runner: v1}
      eagle3-gemma3: {result: patched, stock: 'eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss'', ''hunyuan_vl'', ''hunyuan_v1_dense'', ''afmoe'', ''nemotron_h'', ''deepseek_v2'',', runner: v1}
      eagle3-glm4-moe: {result: patched, stock: 'eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss'', ''hunyuan_vl'', ''hunyuan_v1_dense'', ''afmoe'', ''nemotron_h'', ''deepseek_v2'',', runner: v1}
      eagle3-internlm2: {result: patched, stock: 'eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss'', ''hunyuan_vl'', ''hunyuan_v1_dense'', ''afmoe'', ''nemotron_h'', ''deepseek_v2'',', runner: v1}
      eagle3-kimi-k2: {result: native, runner: v1}
      eagle3-mistral: {result: patched, stock: 'eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss'', ''hunyuan_vl'', ''hunyuan_v1_dense'', ''afmoe'', ''nemotron_h'', ''deepseek_v2'',', runner: v1}
      eagle3-mixtral: {result: patched, stock: 'eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss'', ''hunyuan_vl'', ''hunyuan_v1_dense'', ''afmoe'', ''nemotron_h'', ''deepseek_v2'',', runner: v1}
      eagle3-multimodal: {result: patched, stock: 'eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss'', ''hunyuan_vl'', ''hunyuan_v1_dense'', ''afmoe'', ''nemotron_h'', ''deepseek_v2'',', runner: v1}
      eagle3-phi3: {result: patched, stock: 'eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss'', ''hunyuan_vl'', ''hunyuan_v1_dense'', ''afmoe'', ''nemotron_h'', ''deepseek_v2'',', runner: v1}
      eagle3-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      eagle3-qwen2: {result: native, runner: v1}
      eagle3-qwen3-moe: {result: native, runner: v1}
      eagle3-qwen3: {result: native, runner: v1}
      edge-ids-deepseek-v3: {result: patched, stock: 'TypeError: unsupported operand type(s) for +: ''Tensor'' and ''NoneType''', runner: v1}
      edge-ids-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      edge-ids-qwen2: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      every-head-option: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 256])to a parameter of size torch.Size([128, 384])', runner: v1}
      fc-norm: {result: patched, stock: 'KeyError: ''fc_norm.0.weight''', runner: v1}
      four-aux-layers: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 512])to a parameter of size torch.Size([128, 384])', runner: v1}
      graphs-eagle1-qwen2: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v1}
      graphs-eagle3-deepseek-v3: {result: patched, stock: 'TorchRuntimeError: Dynamo failed to run FX node with fake tensors: call_function <built-in function add>(*(FakeTensor(..., size=(s72, 128)),', runner: v1}
      graphs-eagle3-mixtral: {result: patched, stock: 'eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss'', ''hunyuan_vl'', ''hunyuan_v1_dense'', ''afmoe'', ''nemotron_h'', ''deepseek_v2'',', runner: v1}
      graphs-eagle3-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      graphs-eagle3-qwen2: {result: native, runner: v1}
      graphs-layout-specforge: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      graphs-pipeline-deepseek: {result: patched, stock: 'NotImplementedError: Pipeline parallelism is not supported for this model', runner: v1}
      in-process-engine: {result: native, runner: v1}
      layout-angelslim: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      layout-deepspec: {result: patched, stock: 'Model architectures [''Qwen3Eagle3Model''] are not supported for now', runner: v1}
      layout-eagle-authors: {result: native, runner: v1}
      layout-modelopt-no-aux: {result: native, runner: v1}
      layout-modelopt: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      layout-specforge: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      layout-speculators-qwen3: {result: patched, stock: 'KeyError: ''layers.0.self_attn.k_norm.weight''', runner: v1}
      layout-speculators: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 512])to a parameter of size torch.Size([128, 384])', runner: v1}
      layout-torchspec-mla: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      layout-torchspec: {result: patched, stock: 'KeyError: ''fc_norm.0.weight''', runner: v1}
      mla-forced-backend: {result: patched, stock: 'ValueError: TRITON_MLA was selected, but the layer''s attention is dense', runner: v1}
      mla-packed-cache: {result: patched, stock: 'ValueError: dense attention has no fp8_ds_mla cache', runner: v1}
      mla-sliding-window-draft: {result: patched, stock: 'AssertionError: MLA is not supported for slidingwindow', runner: v1}
      narrow-head: {result: native, runner: v1}
      norm-before-fc: {result: native, runner: v1}
      norm-before-residual: {result: native, runner: v1}
      norm-output: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      own-embedding-and-head: {result: native, runner: v1}
      own-kv-heads: {result: native, runner: v1}
      pipeline-deepseek: {result: patched, stock: 'NotImplementedError: Pipeline parallelism is not supported for this model', runner: v1}
      quantised-target: {result: native, runner: v1}
      short-rotary-table: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      sliding-window-target: {result: patched, stock: 'eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss'', ''hunyuan_vl'', ''hunyuan_v1_dense'', ''afmoe'', ''nemotron_h'', ''deepseek_v2'',', runner: v1}
      three-draft-tokens: {result: native, runner: v1}
      two-layer-head: {result: native, runner: v1}
      v1-runner-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      v2-runner-deepseek: {result: native, runner: v2}
      v2-runner-qwen2-eagle1: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v2}
      v2-runner-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
    code_digest: fcade9f590a4
    stock_digests: 19f5c7c9 32329cc7 1461dcf9 a135e402 8ddf00af 9b3c8b5a 9905df3c 15120f21 c2d8813e 17f12d03 7221e81d e56605f4 8207226a 80e79412 fe39880c 1dec4720 345aa5ad 0e371642 3ae3ea22 83cb8935 f3b3cf94 5ca72130 6adf5b87 f990087a d52e1836 61674c4b fccdd34b 4900090b 9c36ff69 81570391 e6828444 8b3ec9ea 4e16ed04 53e91de1 b7c3b873 1f643623 d371ab69 f7d86709 45eed42b 713e1ea1 287fb5ed 864bcb18 5e4be563 9456f214 6d1270ad bc5eaf1d cd55254c b7a95b2e 5138769c dd8c321a 4ad1e4af 1942f5df a3bb9eda b65ef54f 9aff4ae7 f1fd03a6 c98ca5d1 02b1f30a d89eabef 061c9570 a3e18f87 8399ac49 cfe55b5d 2033eda1 688bbe08 e4260545 9705bd83 5f6ebd69 e0422eb6 bc6b222e 92847f96
    requests_measured_at: 3643dbf
    requests_code_digest: fcade9f590a4
    requests:
      v1-async:
        works: [crowded, length-limit, prompt-at-length-limit, lora, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, repetition-penalty, frequency-penalty, presence-penalty, min-tokens, logit-bias, allowed-tokens, bad-words, logprobs, zero-logprobs, flat-logprobs, prompt-logprobs, structured-output, repetition-detection, text-options, uncached-prompt, mix, picture, soak, switch]
        works without drafts: [beyond-the-drafts-limit, thinking-budget]
      v1-sync:
        works: [crowded, length-limit, prompt-at-length-limit, lora, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, repetition-penalty, frequency-penalty, presence-penalty, min-tokens, logit-bias, allowed-tokens, bad-words, logprobs, zero-logprobs, flat-logprobs, prompt-logprobs, structured-output, repetition-detection, text-options, uncached-prompt, mix, picture]
        works without drafts: [beyond-the-drafts-limit, thinking-budget]
      v2-async:
        works: [crowded, length-limit, prompt-at-length-limit, lora, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, repetition-penalty, frequency-penalty, presence-penalty, min-tokens, logit-bias, allowed-tokens, bad-words, logprobs, zero-logprobs, flat-logprobs, prompt-logprobs, structured-output, repetition-detection, thinking-budget, text-options, uncached-prompt, mix, picture, soak, switch]
      v2-sync:
        works: [crowded, length-limit, prompt-at-length-limit, lora, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, repetition-penalty, frequency-penalty, presence-penalty, min-tokens, logit-bias, allowed-tokens, bad-words, logprobs, zero-logprobs, flat-logprobs, prompt-logprobs, structured-output, repetition-detection, thinking-budget, text-options, uncached-prompt, mix, picture]
  0.20.2:
    install: {torch: 2.11.0, exclude_newer: '2026-05-17'}
    measured_at: 3643dbf
    capabilities:
      attention-bias: {result: native, runner: v1}
      aux-layers-override: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 256])to a parameter of size torch.Size([128, 384])', runner: v1}
      backend-metadata: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      config-with-bom: {result: patched, stock: 'JSONDecodeError: Unexpected UTF-8 BOM (decode using utf-8-sig): line 1 column 1 (char 0)', runner: v1}
      deepseek-float16: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      deepseek-v32-cuda-classes: {result: not applicable, reason: vLLM has the option from 0.29.0.}
      deepseek-v32-sparse-attention: {result: not run, reason: 'Its indexer and sparse attention, and ROCm''s classes, need a GPU.'}
      dflash-deepseek: {result: patched, stock: 'TypeError: unsupported operand type(s) for +: ''Tensor'' and ''NoneType''', runner: v1}
      dflash: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      dflash2: {result: patched, stock: 'Model architectures [''DFlash2DraftModel''] are not supported for now', runner: v1}
      dspark: {result: patched, stock: 'ValidationError: 1 validation error for SpeculativeConfig', runner: v1}
      eagle1-qwen2-home-made: {result: patched, stock: 'Model architectures [''Qwen2ForCausalLMEagle''] are not supported for now', runner: v1}
      eagle1-qwen2-official: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v1}
      eagle1-qwen2: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v1}
      eagle3-cohere: {result: patched, stock: 'eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss'', ''hunyuan_vl'', ''hunyuan_v1_dense'', ''afmoe'', ''nemotron_h'', ''deepseek_v2'',', runner: v1}
      eagle3-deepseek-v2: {result: native, runner: v1}
      eagle3-deepseek-v3: {result: native, runner: v1}
      eagle3-gemma2: {result: patched, stock: 'eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss'', ''hunyuan_vl'', ''hunyuan_v1_dense'', ''afmoe'', ''nemotron_h'', ''deepseek_v2'',', runner: v1}
      eagle3-gemma3: {result: patched, stock: 'eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss'', ''hunyuan_vl'', ''hunyuan_v1_dense'', ''afmoe'', ''nemotron_h'', ''deepseek_v2'',', runner: v1}
      eagle3-glm4-moe: {result: patched, stock: 'eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss'', ''hunyuan_vl'', ''hunyuan_v1_dense'', ''afmoe'', ''nemotron_h'', ''deepseek_v2'',', runner: v1}
      eagle3-internlm2: {result: patched, stock: 'eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss'', ''hunyuan_vl'', ''hunyuan_v1_dense'', ''afmoe'', ''nemotron_h'', ''deepseek_v2'',', runner: v1}
      eagle3-kimi-k2: {result: native, runner: v1}
      eagle3-mistral: {result: patched, stock: 'eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss'', ''hunyuan_vl'', ''hunyuan_v1_dense'', ''afmoe'', ''nemotron_h'', ''deepseek_v2'',', runner: v1}
      eagle3-mixtral: {result: patched, stock: 'eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss'', ''hunyuan_vl'', ''hunyuan_v1_dense'', ''afmoe'', ''nemotron_h'', ''deepseek_v2'',', runner: v1}
      eagle3-multimodal: {result: patched, stock: 'eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss'', ''hunyuan_vl'', ''hunyuan_v1_dense'', ''afmoe'', ''nemotron_h'', ''deepseek_v2'',', runner: v1}
      eagle3-phi3: {result: patched, stock: 'eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss'', ''hunyuan_vl'', ''hunyuan_v1_dense'', ''afmoe'', ''nemotron_h'', ''deepseek_v2'',', runner: v1}
      eagle3-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      eagle3-qwen2: {result: native, runner: v1}
      eagle3-qwen3-moe: {result: native, runner: v1}
      eagle3-qwen3: {result: native, runner: v1}
      edge-ids-deepseek-v3: {result: patched, stock: 'TypeError: unsupported operand type(s) for +: ''Tensor'' and ''NoneType''', runner: v1}
      edge-ids-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      edge-ids-qwen2: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      every-head-option: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 256])to a parameter of size torch.Size([128, 384])', runner: v1}
      fc-norm: {result: patched, stock: 'KeyError: ''fc_norm.0.weight''', runner: v1}
      four-aux-layers: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 512])to a parameter of size torch.Size([128, 384])', runner: v1}
      graphs-eagle1-qwen2: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v1}
      graphs-eagle3-deepseek-v3: {result: patched, stock: 'TorchRuntimeError: RuntimeError when making fake tensor call', runner: v1}
      graphs-eagle3-mixtral: {result: patched, stock: 'eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss'', ''hunyuan_vl'', ''hunyuan_v1_dense'', ''afmoe'', ''nemotron_h'', ''deepseek_v2'',', runner: v1}
      graphs-eagle3-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      graphs-eagle3-qwen2: {result: native, runner: v1}
      graphs-layout-specforge: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      graphs-pipeline-deepseek: {result: patched, stock: 'NotImplementedError: Pipeline parallelism is not supported for this model', runner: v1}
      in-process-engine: {result: native, runner: v1}
      layout-angelslim: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      layout-deepspec: {result: patched, stock: 'Model architectures [''Qwen3Eagle3Model''] are not supported for now', runner: v1}
      layout-eagle-authors: {result: native, runner: v1}
      layout-modelopt-no-aux: {result: native, runner: v1}
      layout-modelopt: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      layout-specforge: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      layout-speculators-qwen3: {result: patched, stock: 'KeyError: ''layers.0.self_attn.k_norm.weight''', runner: v1}
      layout-speculators: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 512])to a parameter of size torch.Size([128, 384])', runner: v1}
      layout-torchspec-mla: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      layout-torchspec: {result: patched, stock: 'KeyError: ''fc_norm.0.weight''', runner: v1}
      mla-forced-backend: {result: patched, stock: 'ValueError: TRITON_MLA was selected, but the layer''s attention is dense', runner: v1}
      mla-packed-cache: {result: patched, stock: 'ValueError: dense attention has no fp8_ds_mla cache', runner: v1}
      mla-sliding-window-draft: {result: patched, stock: 'AssertionError: MLA is not supported for slidingwindow', runner: v1}
      narrow-head: {result: native, runner: v1}
      norm-before-fc: {result: native, runner: v1}
      norm-before-residual: {result: native, runner: v1}
      norm-output: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      own-embedding-and-head: {result: native, runner: v1}
      own-kv-heads: {result: native, runner: v1}
      pipeline-deepseek: {result: patched, stock: 'NotImplementedError: Pipeline parallelism is not supported for this model', runner: v1}
      quantised-target: {result: native, runner: v1}
      short-rotary-table: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      sliding-window-target: {result: patched, stock: 'eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss'', ''hunyuan_vl'', ''hunyuan_v1_dense'', ''afmoe'', ''nemotron_h'', ''deepseek_v2'',', runner: v1}
      three-draft-tokens: {result: native, runner: v1}
      two-layer-head: {result: native, runner: v1}
      v1-runner-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      v2-runner-deepseek: {result: native, runner: v2}
      v2-runner-qwen2-eagle1: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v2}
      v2-runner-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
    requests_measured_at: 3643dbf
    requests:
      v1-async:
        works: [crowded, length-limit, prompt-at-length-limit, lora, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, repetition-penalty, frequency-penalty, presence-penalty, min-tokens, logit-bias, allowed-tokens, bad-words, logprobs, zero-logprobs, flat-logprobs, chosen-logprobs, prompt-logprobs, structured-output, repetition-detection, text-options, uncached-prompt, mix, picture, soak, switch]
        works without drafts: [beyond-the-drafts-limit, thinking-budget]
      v1-sync:
        works: [crowded, length-limit, prompt-at-length-limit, lora, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, repetition-penalty, frequency-penalty, presence-penalty, min-tokens, logit-bias, allowed-tokens, bad-words, logprobs, zero-logprobs, flat-logprobs, chosen-logprobs, prompt-logprobs, structured-output, repetition-detection, text-options, uncached-prompt, mix, picture]
        works without drafts: [beyond-the-drafts-limit, thinking-budget]
      v2-async:
        works: [crowded, length-limit, prompt-at-length-limit, lora, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, repetition-penalty, frequency-penalty, presence-penalty, min-tokens, logit-bias, allowed-tokens, bad-words, logprobs, zero-logprobs, flat-logprobs, prompt-logprobs, structured-output, repetition-detection, thinking-budget, text-options, uncached-prompt, mix, picture, soak, switch]
        stops all drafts: [chosen-logprobs]
      v2-sync:
        works: [crowded, length-limit, prompt-at-length-limit, lora, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, repetition-penalty, frequency-penalty, presence-penalty, min-tokens, logit-bias, allowed-tokens, bad-words, logprobs, zero-logprobs, flat-logprobs, prompt-logprobs, structured-output, repetition-detection, thinking-budget, text-options, uncached-prompt, mix, picture]
        stops all drafts: [chosen-logprobs]
    code_digest: fcade9f590a4
    stock_digests: ace75672 6cdf77ac ddedd45d 02195afc 7e95a608 97563edf 45cd773d cea66f36 38668089 f26ce740 5fe80d5b 71394dd6 fe426121 208735ec 0ea15eb3 ce9566a7 df502ba2 8a07b539 30068997 d48dd3d7 cc8907f1 96805e26 0ab460a5 b6444338 2264ef1b cdb34199 492225ba fdca60ab 217fb112 983f63ce 4044182c 647a838b 39a7f8c1 4b5edd83 0be30b71 4963869e 8169de9c 8a49e8fa 811f18cc 423b1566 28490395 388ab0f4 2553650b f0af44e5 d9a0895e 2b65c114 e69b4b71 c4658ffc b1181ee2 793517eb be850d77 bd587273 2dd2ff0c 0c99dd09 c3847d81 b5bc83f0 a1aabd32 63f4a95d 656a5464 e3cc1dab 677e4da5 93e18326 b1a6e443 fcdf3779 e21d6792 9e5a952c 9ff279fa dc6f1dfe d223cc8a ee0cd365 fef51fac
    requests_code_digest: fcade9f590a4
  0.21.0:
    install: {torch: 2.11.0, exclude_newer: '2026-05-22'}
    measured_at: f8d7396
    capabilities:
      attention-bias: {result: native, runner: v1}
      aux-layers-override: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 256])to a parameter of size torch.Size([128, 384])', runner: v1}
      backend-metadata: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      config-with-bom: {result: patched, stock: 'JSONDecodeError: Unexpected UTF-8 BOM (decode using utf-8-sig): line 1 column 1 (char 0)', runner: v1}
      deepseek-float16: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      deepseek-v32-cuda-classes: {result: not applicable, reason: vLLM has the option from 0.29.0.}
      deepseek-v32-sparse-attention: {result: not run, reason: 'Its indexer and sparse attention, and ROCm''s classes, need a GPU.'}
      dflash-deepseek: {result: patched, stock: 'TypeError: unsupported operand type(s) for +: ''Tensor'' and ''NoneType''', runner: v1}
      dflash: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      dflash2: {result: patched, stock: 'Model architectures [''DFlash2DraftModel''] are not supported for now', runner: v1}
      dspark: {result: patched, stock: 'ValidationError: 1 validation error for SpeculativeConfig', runner: v1}
      eagle1-qwen2-home-made: {result: patched, stock: 'Model architectures [''Qwen2ForCausalLMEagle''] are not supported for now', runner: v1}
      eagle1-qwen2-official: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v1}
      eagle1-qwen2: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v1}
      eagle3-cohere: {result: patched, stock: 'eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss'', ''hunyuan_vl'', ''hunyuan_v1_dense'', ''afmoe'', ''nemotron_h'', ''deepseek_v2'',', runner: v1}
      eagle3-deepseek-v2: {result: native, runner: v1}
      eagle3-deepseek-v3: {result: native, runner: v1}
      eagle3-gemma2: {result: patched, stock: 'eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss'', ''hunyuan_vl'', ''hunyuan_v1_dense'', ''afmoe'', ''nemotron_h'', ''deepseek_v2'',', runner: v1}
      eagle3-gemma3: {result: patched, stock: 'eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss'', ''hunyuan_vl'', ''hunyuan_v1_dense'', ''afmoe'', ''nemotron_h'', ''deepseek_v2'',', runner: v1}
      eagle3-glm4-moe: {result: patched, stock: 'eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss'', ''hunyuan_vl'', ''hunyuan_v1_dense'', ''afmoe'', ''nemotron_h'', ''deepseek_v2'',', runner: v1}
      eagle3-internlm2: {result: patched, stock: 'eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss'', ''hunyuan_vl'', ''hunyuan_v1_dense'', ''afmoe'', ''nemotron_h'', ''deepseek_v2'',', runner: v1}
      eagle3-kimi-k2: {result: native, runner: v1}
      eagle3-mistral: {result: patched, stock: 'eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss'', ''hunyuan_vl'', ''hunyuan_v1_dense'', ''afmoe'', ''nemotron_h'', ''deepseek_v2'',', runner: v1}
      eagle3-mixtral: {result: patched, stock: 'eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss'', ''hunyuan_vl'', ''hunyuan_v1_dense'', ''afmoe'', ''nemotron_h'', ''deepseek_v2'',', runner: v1}
      eagle3-multimodal: {result: patched, stock: 'eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss'', ''hunyuan_vl'', ''hunyuan_v1_dense'', ''afmoe'', ''nemotron_h'', ''deepseek_v2'',', runner: v1}
      eagle3-phi3: {result: patched, stock: 'eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss'', ''hunyuan_vl'', ''hunyuan_v1_dense'', ''afmoe'', ''nemotron_h'', ''deepseek_v2'',', runner: v1}
      eagle3-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      eagle3-qwen2: {result: native, runner: v1}
      eagle3-qwen3-moe: {result: native, runner: v1}
      eagle3-qwen3: {result: native, runner: v1}
      edge-ids-deepseek-v3: {result: patched, stock: 'TypeError: unsupported operand type(s) for +: ''Tensor'' and ''NoneType''', runner: v1}
      edge-ids-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      edge-ids-qwen2: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      every-head-option: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 256])to a parameter of size torch.Size([128, 384])', runner: v1}
      fc-norm: {result: patched, stock: 'KeyError: ''fc_norm.0.weight''', runner: v1}
      four-aux-layers: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 512])to a parameter of size torch.Size([128, 384])', runner: v1}
      graphs-eagle1-qwen2: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v1}
      graphs-eagle3-deepseek-v3: {result: patched, stock: 'TorchRuntimeError: RuntimeError when making fake tensor call', runner: v1}
      graphs-eagle3-mixtral: {result: patched, stock: 'eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss'', ''hunyuan_vl'', ''hunyuan_v1_dense'', ''afmoe'', ''nemotron_h'', ''deepseek_v2'',', runner: v1}
      graphs-eagle3-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      graphs-eagle3-qwen2: {result: native, runner: v1}
      graphs-layout-specforge: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      graphs-pipeline-deepseek: {result: patched, stock: 'NotImplementedError: Pipeline parallelism is not supported for this model', runner: v1}
      in-process-engine: {result: native, runner: v1}
      layout-angelslim: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      layout-deepspec: {result: patched, stock: 'Model architectures [''Qwen3Eagle3Model''] are not supported for now', runner: v1}
      layout-eagle-authors: {result: native, runner: v1}
      layout-modelopt-no-aux: {result: native, runner: v1}
      layout-modelopt: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      layout-specforge: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      layout-speculators-qwen3: {result: patched, stock: 'KeyError: ''layers.0.self_attn.k_norm.weight''', runner: v1}
      layout-speculators: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 512])to a parameter of size torch.Size([128, 384])', runner: v1}
      layout-torchspec-mla: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      layout-torchspec: {result: patched, stock: 'KeyError: ''fc_norm.0.weight''', runner: v1}
      mla-forced-backend: {result: native, runner: v1}
      mla-packed-cache: {result: patched, stock: 'ValueError: dense attention has no fp8_ds_mla cache', runner: v1}
      mla-sliding-window-draft: {result: patched, stock: 'AssertionError: MLA is not supported for slidingwindow', runner: v1}
      narrow-head: {result: native, runner: v1}
      norm-before-fc: {result: native, runner: v1}
      norm-before-residual: {result: native, runner: v1}
      norm-output: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      own-embedding-and-head: {result: native, runner: v1}
      own-kv-heads: {result: native, runner: v1}
      pipeline-deepseek: {result: patched, stock: 'NotImplementedError: Pipeline parallelism is not supported for this model', runner: v1}
      quantised-target: {result: native, runner: v1}
      short-rotary-table: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      sliding-window-target: {result: patched, stock: 'eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss'', ''hunyuan_vl'', ''hunyuan_v1_dense'', ''afmoe'', ''nemotron_h'', ''deepseek_v2'',', runner: v1}
      three-draft-tokens: {result: native, runner: v1}
      two-layer-head: {result: native, runner: v1}
      v1-runner-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      v2-runner-deepseek: {result: native, runner: v2}
      v2-runner-qwen2-eagle1: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v2}
      v2-runner-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
    requests_measured_at: 3643dbf
    requests:
      v1-async:
        works: [crowded, length-limit, prompt-at-length-limit, lora, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, repetition-penalty, frequency-penalty, presence-penalty, min-tokens, logit-bias, allowed-tokens, bad-words, logprobs, zero-logprobs, flat-logprobs, chosen-logprobs, prompt-logprobs, structured-output, repetition-detection, thinking-budget, text-options, uncached-prompt, mix, picture, soak, switch]
        works without drafts: [beyond-the-drafts-limit]
      v1-sync:
        works: [crowded, length-limit, prompt-at-length-limit, lora, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, repetition-penalty, frequency-penalty, presence-penalty, min-tokens, logit-bias, allowed-tokens, bad-words, logprobs, zero-logprobs, flat-logprobs, chosen-logprobs, prompt-logprobs, structured-output, repetition-detection, thinking-budget, text-options, uncached-prompt, mix, picture]
        works without drafts: [beyond-the-drafts-limit]
      v2-async:
        works: [crowded, length-limit, prompt-at-length-limit, lora, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, repetition-penalty, frequency-penalty, presence-penalty, min-tokens, logit-bias, allowed-tokens, bad-words, logprobs, zero-logprobs, flat-logprobs, prompt-logprobs, structured-output, repetition-detection, thinking-budget, text-options, uncached-prompt, mix, picture, soak, switch]
        stops all drafts: [chosen-logprobs]
      v2-sync:
        works: [crowded, length-limit, prompt-at-length-limit, lora, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, repetition-penalty, frequency-penalty, presence-penalty, min-tokens, logit-bias, allowed-tokens, bad-words, logprobs, zero-logprobs, flat-logprobs, prompt-logprobs, structured-output, repetition-detection, thinking-budget, text-options, uncached-prompt, mix, picture]
        stops all drafts: [chosen-logprobs]
    code_digest: fcade9f590a4
    stock_digests: 1902b389 55b62472 1e4c23a2 7e27dec6 4c0c9626 eab65bea 98cd3178 026a5353 38555fd6 8c9c590a 6e8093f7 a81b7d78 ca284e7a 9c713e3c b572e8a9 fe49569c 2098e9ac ee38d559 dd0615f9 1a7137ce 946824a1 b49517a3 5a653284 ec25c1f6 2c0492f4 f9c7c189 fbb58086 58254a31 54eb1cbf 0240c47e edaaf481 5ae14963 53abdbe5 84d3b7e4 f2f89055 89cceb6f 62a18c96 55f30492 25d40964 46c4cf0c a676850c 00180c2d fb0c189c 018314de 26f97ffd e1f4c2d2 358d89a5 86775965 ed9811f9 66ad3a7f 7ea4eb5b e2017317 82c7274f 0b05c0cb 0c0d89f9 1b7923fe 661139fd e86fc04e 609267e2 c226a815 1e1dc659 7af852cb 8e11caa2 feb0b04a 0e080551 fdebd007 2cfb193d 5b74c5ea ab9d0204 00beaaed 77230ddf
    requests_code_digest: fcade9f590a4
  0.22.1:
    install: {torch: 2.11.0, exclude_newer: '2026-06-12'}
    measured_at: 3643dbf
    capabilities:
      attention-bias: {result: native, runner: v1}
      aux-layers-override: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 256])to a parameter of size torch.Size([128, 384])', runner: v1}
      backend-metadata: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      config-with-bom: {result: patched, stock: 'JSONDecodeError: Unexpected UTF-8 BOM (decode using utf-8-sig): line 1 column 1 (char 0)', runner: v1}
      deepseek-float16: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      deepseek-v32-cuda-classes: {result: not applicable, reason: vLLM has the option from 0.29.0.}
      deepseek-v32-sparse-attention: {result: not run, reason: 'Its indexer and sparse attention, and ROCm''s classes, need a GPU.'}
      dflash-deepseek: {result: native, runner: v1}
      dflash: {result: native, runner: v1}
      dflash2: {result: patched, stock: 'Model architectures [''DFlash2DraftModel''] are not supported for now', runner: v1}
      dspark: {result: patched, stock: 'ValidationError: 1 validation error for SpeculativeConfig', runner: v1}
      eagle1-qwen2-home-made: {result: patched, stock: 'Model architectures [''Qwen2ForCausalLMEagle''] are not supported for now', runner: v1}
      eagle1-qwen2-official: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v1}
      eagle1-qwen2: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v1}
      eagle3-cohere: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      eagle3-deepseek-v2: {result: native, runner: v1}
      eagle3-deepseek-v3: {result: native, runner: v1}
      eagle3-gemma2: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      eagle3-gemma3: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      eagle3-glm4-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      eagle3-internlm2: {result: patched, stock: 'AttributeError: Target model does not have ''embed_tokens'' or ''embedding'' attribute', runner: v1}
      eagle3-kimi-k2: {result: native, runner: v1}
      eagle3-mistral: {result: native, runner: v1}
      eagle3-mixtral: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      eagle3-multimodal: {result: patched, stock: 'AssertionError: Model instance must inherit from EagleModelMixin to set auxiliary layers', runner: v1}
      eagle3-phi3: {result: native, runner: v1}
      eagle3-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      eagle3-qwen2: {result: native, runner: v1}
      eagle3-qwen3-moe: {result: native, runner: v1}
      eagle3-qwen3: {result: native, runner: v2}
      edge-ids-deepseek-v3: {result: patched, stock: 'TypeError: unsupported operand type(s) for +: ''Tensor'' and ''NoneType''', runner: v1}
      edge-ids-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      edge-ids-qwen2: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      every-head-option: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 256])to a parameter of size torch.Size([128, 384])', runner: v1}
      fc-norm: {result: native, runner: v1}
      four-aux-layers: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 512])to a parameter of size torch.Size([128, 384])', runner: v1}
      graphs-eagle1-qwen2: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v1}
      graphs-eagle3-deepseek-v3: {result: patched, stock: 'TorchRuntimeError: RuntimeError when making fake tensor call', runner: v1}
      graphs-eagle3-mixtral: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      graphs-eagle3-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      graphs-eagle3-qwen2: {result: native, runner: v1}
      graphs-layout-specforge: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      graphs-pipeline-deepseek: {result: patched, stock: 'NotImplementedError: Pipeline parallelism is not supported for this model', runner: v1}
      in-process-engine: {result: native, runner: v1}
      layout-angelslim: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      layout-deepspec: {result: patched, stock: 'Model architectures [''Qwen3Eagle3Model''] are not supported for now', runner: v1}
      layout-eagle-authors: {result: native, runner: v1}
      layout-modelopt-no-aux: {result: native, runner: v1}
      layout-modelopt: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      layout-specforge: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      layout-speculators-qwen3: {result: patched, stock: 'KeyError: ''layers.0.self_attn.k_norm.weight''', runner: v1}
      layout-speculators: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 512])to a parameter of size torch.Size([128, 384])', runner: v1}
      layout-torchspec-mla: {result: native, runner: v1}
      layout-torchspec: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      mla-forced-backend: {result: native, runner: v1}
      mla-packed-cache: {result: patched, stock: 'ValueError: dense attention has no fp8_ds_mla cache', runner: v1}
      mla-sliding-window-draft: {result: patched, stock: 'AssertionError: MLA is not supported for slidingwindow', runner: v1}
      narrow-head: {result: native, runner: v1}
      norm-before-fc: {result: native, runner: v1}
      norm-before-residual: {result: native, runner: v1}
      norm-output: {result: native, runner: v1}
      own-embedding-and-head: {result: native, runner: v1}
      own-kv-heads: {result: native, runner: v1}
      pipeline-deepseek: {result: patched, stock: 'NotImplementedError: Pipeline parallelism is not supported for this model', runner: v1}
      quantised-target: {result: native, runner: v1}
      short-rotary-table: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      sliding-window-target: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      three-draft-tokens: {result: native, runner: v1}
      two-layer-head: {result: native, runner: v1}
      v1-runner-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      v2-runner-deepseek: {result: native, runner: v2}
      v2-runner-qwen2-eagle1: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v2}
      v2-runner-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
    code_digest: fcade9f590a4
    stock_digests: a2859fa8 3d455470 0a1e2404 228aa1e7 99c8b99f 8441e461 0ff11767 8420a78f 1f22bd0b 49726a92 f46904dd 28d1c9ed 7644562c f5743de5 2ee192b4 9dbef339 01033d88 c2df6f21 22f7d249 098d6c6d 3674b6c4 810aec5c ee0c7c6b 5f3dc1e6 c2650713 db1863fd b7606571 caae62e4 3bfff520 94607eb4 30b3dbb8 0dce4466 b21047d8 e448a8d6 4c42b047 a22a2171 cd67f659 2c980e4f f6974dbb 76c0100a 2221c80b f02c140a cf7f8bd2 6b5a5cf2 4e66b818 10453dbd cf429932 3ff2e68c 0b51e4d8 64d18285 f3a6239c d8189c0a 6fcb4ec5 8f7c35f6 0a0b5f77 d26d290d b4f638f2 4a3d7abb 38705b6c 8e9cfbd1 8285deee aa64999c 606c2f8d 7e7682dc f9b778d4 102ee574 5177bebe a2d14f87 95a191c3 4f9088e8 12421c98
    requests_measured_at: 3643dbf
    requests_code_digest: fcade9f590a4
    requests:
      v1-async:
        works: [crowded, length-limit, prompt-at-length-limit, lora, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, repetition-penalty, frequency-penalty, presence-penalty, min-tokens, logit-bias, allowed-tokens, bad-words, logprobs, zero-logprobs, flat-logprobs, chosen-logprobs, prompt-logprobs, structured-output, repetition-detection, thinking-budget, text-options, uncached-prompt, mix, picture, soak, switch]
        works without drafts: [beyond-the-drafts-limit]
      v1-sync:
        works: [crowded, length-limit, prompt-at-length-limit, lora, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, repetition-penalty, frequency-penalty, presence-penalty, min-tokens, logit-bias, allowed-tokens, bad-words, logprobs, zero-logprobs, flat-logprobs, chosen-logprobs, prompt-logprobs, structured-output, repetition-detection, thinking-budget, text-options, uncached-prompt, mix, picture]
        works without drafts: [beyond-the-drafts-limit]
      v2-async:
        works: [crowded, length-limit, prompt-at-length-limit, lora, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, repetition-penalty, frequency-penalty, presence-penalty, min-tokens, logit-bias, allowed-tokens, bad-words, logprobs, zero-logprobs, flat-logprobs, prompt-logprobs, structured-output, repetition-detection, text-options, uncached-prompt, mix, picture, soak, switch]
        stops all drafts: [chosen-logprobs]
        not applicable: [thinking-budget]
      v2-sync:
        works: [crowded, length-limit, prompt-at-length-limit, lora, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, repetition-penalty, frequency-penalty, presence-penalty, min-tokens, logit-bias, allowed-tokens, bad-words, logprobs, zero-logprobs, flat-logprobs, prompt-logprobs, structured-output, repetition-detection, text-options, uncached-prompt, mix, picture]
        stops all drafts: [chosen-logprobs]
        not applicable: [thinking-budget]
  0.23.0:
    install: {torch: 2.11.0, exclude_newer: '2026-06-25'}
    measured_at: 3643dbf
    capabilities:
      attention-bias: {result: native, runner: v2}
      aux-layers-override: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 256])to a parameter of size torch.Size([128, 384])', runner: v2}
      backend-metadata: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      config-with-bom: {result: patched, stock: 'JSONDecodeError: Unexpected UTF-8 BOM (decode using utf-8-sig): line 1 column 1 (char 0)', runner: v2}
      deepseek-float16: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      deepseek-v32-cuda-classes: {result: not applicable, reason: vLLM has the option from 0.29.0.}
      deepseek-v32-sparse-attention: {result: not run, reason: 'Its indexer and sparse attention, and ROCm''s classes, need a GPU.'}
      dflash-deepseek: {result: native, runner: v1}
      dflash: {result: native, runner: v1}
      dflash2: {result: patched, stock: 'Model architectures [''DFlash2DraftModel''] are not supported for now', runner: v1}
      dspark: {result: patched, stock: 'ValidationError: 1 validation error for SpeculativeConfig', runner: v1}
      eagle1-qwen2-home-made: {result: patched, stock: 'Model architectures [''Qwen2ForCausalLMEagle''] are not supported for now', runner: v1}
      eagle1-qwen2-official: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v1}
      eagle1-qwen2: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v1}
      eagle3-cohere: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      eagle3-deepseek-v2: {result: native, runner: v1}
      eagle3-deepseek-v3: {result: native, runner: v1}
      eagle3-gemma2: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      eagle3-gemma3: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      eagle3-glm4-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      eagle3-internlm2: {result: patched, stock: 'AttributeError: Target model does not have ''embed_tokens'' or ''embedding'' attribute', runner: v1}
      eagle3-kimi-k2: {result: native, runner: v1}
      eagle3-mistral: {result: native, runner: v2}
      eagle3-mixtral: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      eagle3-multimodal: {result: patched, stock: 'AssertionError: Model instance must inherit from EagleModelMixin to set auxiliary layers', runner: v1}
      eagle3-phi3: {result: native, runner: v1}
      eagle3-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      eagle3-qwen2: {result: native, runner: v1}
      eagle3-qwen3-moe: {result: native, runner: v1}
      eagle3-qwen3: {result: native, runner: v2}
      edge-ids-deepseek-v3: {result: patched, stock: 'TypeError: unsupported operand type(s) for +: ''Tensor'' and ''NoneType''', runner: v1}
      edge-ids-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      edge-ids-qwen2: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      every-head-option: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 256])to a parameter of size torch.Size([128, 384])', runner: v2}
      fc-norm: {result: native, runner: v2}
      four-aux-layers: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 512])to a parameter of size torch.Size([128, 384])', runner: v2}
      graphs-eagle1-qwen2: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v1}
      graphs-eagle3-deepseek-v3: {result: patched, stock: 'TorchRuntimeError: RuntimeError when making fake tensor call', runner: v1}
      graphs-eagle3-mixtral: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      graphs-eagle3-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      graphs-eagle3-qwen2: {result: native, runner: v1}
      graphs-layout-specforge: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      graphs-pipeline-deepseek: {result: patched, stock: 'NotImplementedError: Pipeline parallelism is not supported for this model', runner: v1}
      in-process-engine: {result: native, runner: v2}
      layout-angelslim: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      layout-deepspec: {result: patched, stock: 'Model architectures [''Qwen3Eagle3Model''] are not supported for now', runner: v2}
      layout-eagle-authors: {result: native, runner: v2}
      layout-modelopt-no-aux: {result: patched, stock: 'RuntimeError: The size of tensor a (128) must match the size of tensor b (384) at non-singleton dimension 1', runner: v2}
      layout-modelopt: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      layout-specforge: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      layout-speculators-qwen3: {result: patched, stock: 'KeyError: ''layers.0.self_attn.k_norm.weight''', runner: v2}
      layout-speculators: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 512])to a parameter of size torch.Size([128, 384])', runner: v2}
      layout-torchspec-mla: {result: native, runner: v1}
      layout-torchspec: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      mla-forced-backend: {result: native, runner: v1}
      mla-packed-cache: {result: patched, stock: 'ValueError: dense attention has no fp8_ds_mla cache', runner: v1}
      mla-sliding-window-draft: {result: patched, stock: 'AssertionError: MLA is not supported for slidingwindow', runner: v1}
      narrow-head: {result: native, runner: v2}
      norm-before-fc: {result: native, runner: v2}
      norm-before-residual: {result: native, runner: v2}
      norm-output: {result: native, runner: v2}
      own-embedding-and-head: {result: native, runner: v2}
      own-kv-heads: {result: native, runner: v2}
      pipeline-deepseek: {result: patched, stock: 'NotImplementedError: Pipeline parallelism is not supported for this model', runner: v1}
      quantised-target: {result: native, runner: v1}
      short-rotary-table: {result: patched, stock: 'IndexError: index out of range in self', runner: v2}
      sliding-window-target: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      three-draft-tokens: {result: native, runner: v2}
      two-layer-head: {result: native, runner: v2}
      v1-runner-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      v2-runner-deepseek: {result: native, runner: v2}
      v2-runner-qwen2-eagle1: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v2}
      v2-runner-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
    requests_measured_at: 4b308bc
    requests:
      v1-async:
        works: [crowded, length-limit, prompt-at-length-limit, lora, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, repetition-penalty, frequency-penalty, presence-penalty, min-tokens, logit-bias, allowed-tokens, bad-words, logprobs, zero-logprobs, flat-logprobs, chosen-logprobs, prompt-logprobs, structured-output, repetition-detection, thinking-budget, text-options, uncached-prompt, mix, picture, soak, switch]
        works without drafts: [beyond-the-drafts-limit]
      v1-sync:
        works: [crowded, length-limit, prompt-at-length-limit, lora, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, repetition-penalty, frequency-penalty, presence-penalty, min-tokens, logit-bias, allowed-tokens, bad-words, logprobs, zero-logprobs, flat-logprobs, chosen-logprobs, prompt-logprobs, structured-output, repetition-detection, thinking-budget, text-options, uncached-prompt, mix, picture]
        works without drafts: [beyond-the-drafts-limit]
      v2-async:
        works: [crowded, length-limit, prompt-at-length-limit, lora, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, repetition-penalty, frequency-penalty, presence-penalty, min-tokens, logit-bias, allowed-tokens, bad-words, logprobs, zero-logprobs, flat-logprobs, prompt-logprobs, structured-output, repetition-detection, text-options, uncached-prompt, mix, picture, soak, switch]
        stops all drafts: [chosen-logprobs]
        not applicable: [thinking-budget]
      v2-sync:
        works: [crowded, length-limit, prompt-at-length-limit, lora, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, repetition-penalty, frequency-penalty, presence-penalty, min-tokens, logit-bias, allowed-tokens, bad-words, logprobs, zero-logprobs, flat-logprobs, prompt-logprobs, structured-output, repetition-detection, text-options, uncached-prompt, mix, picture]
        stops all drafts: [chosen-logprobs]
        not applicable: [thinking-budget]
    code_digest: fcade9f590a4
    stock_digests: c7da92dd 479d8961 734f2f23 2daf5345 a01e2c59 6c9ecb18 6dd30c0f 6d7c7340 cb2ece5c 4563cdb8 bde3375a 8d3c9e70 d3ad009a cbd2edad 89952406 7c41d09a f229495b e74ad203 c0c6b430 94a95da8 dca603ac c8216840 3e9434af b6fc455d b1cd4560 ea3774f4 5651e21e 53c7c8a8 edeafa1f 320323d0 7ba2926e 1d8aa72e 1aa05b23 e8dc0724 2f6356a9 05f166c4 c788b123 0a34087d f2618e56 549f7210 70cba162 1a3275e4 b526f6fd 0a931364 0f4e2fed e8796262 59c32e8e 3c403242 fc5c6cfa b4b2e50c c960cf98 2465b9af f1e2df26 f3d797ab 687c8a40 ee4444cc 357c0753 f0e9ebd1 4ce65c34 0686db63 16b830a6 ebaea46c f4b613f2 afe9e1d5 7a4ac882 de6e8d4b 402ccf71 2a51893d 7a7f7511 f605d3ce 281666ee
    requests_code_digest: fcade9f590a4
  0.24.0:
    install: {torch: 2.11.0, exclude_newer: '2026-07-07'}
    measured_at: 3643dbf
    capabilities:
      attention-bias: {result: native, runner: v2}
      aux-layers-override: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 256])to a parameter of size torch.Size([128, 384])', runner: v2}
      backend-metadata: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      config-with-bom: {result: patched, stock: 'JSONDecodeError: Unexpected UTF-8 BOM (decode using utf-8-sig): line 1 column 1 (char 0)', runner: v2}
      deepseek-float16: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      deepseek-v32-cuda-classes: {result: not applicable, reason: vLLM has the option from 0.29.0.}
      deepseek-v32-sparse-attention: {result: not run, reason: 'Its indexer and sparse attention, and ROCm''s classes, need a GPU.'}
      dflash-deepseek: {result: native, runner: v1}
      dflash: {result: native, runner: v2}
      dflash2: {result: patched, stock: 'Model architectures [''DFlash2DraftModel''] are not supported for now', runner: v1}
      dspark: {result: patched, stock: 'ValidationError: 1 validation error for SpeculativeConfig', runner: v1}
      eagle1-qwen2-home-made: {result: patched, stock: 'Model architectures [''Qwen2ForCausalLMEagle''] are not supported for now', runner: v1}
      eagle1-qwen2-official: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v1}
      eagle1-qwen2: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v1}
      eagle3-cohere: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      eagle3-deepseek-v2: {result: native, runner: v2}
      eagle3-deepseek-v3: {result: native, runner: v1}
      eagle3-gemma2: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      eagle3-gemma3: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      eagle3-glm4-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      eagle3-internlm2: {result: patched, stock: 'AttributeError: Target model does not have ''embed_tokens'' or ''embedding'' attribute', runner: v1}
      eagle3-kimi-k2: {result: native, runner: v1}
      eagle3-mistral: {result: native, runner: v2}
      eagle3-mixtral: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      eagle3-multimodal: {result: patched, stock: 'AssertionError: Model instance must inherit from EagleModelMixin to set auxiliary layers', runner: v1}
      eagle3-phi3: {result: native, runner: v1}
      eagle3-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      eagle3-qwen2: {result: native, runner: v1}
      eagle3-qwen3-moe: {result: native, runner: v1}
      eagle3-qwen3: {result: native, runner: v2}
      edge-ids-deepseek-v3: {result: patched, stock: 'TypeError: unsupported operand type(s) for +: ''Tensor'' and ''NoneType''', runner: v1}
      edge-ids-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      edge-ids-qwen2: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      every-head-option: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 256])to a parameter of size torch.Size([128, 384])', runner: v2}
      fc-norm: {result: native, runner: v2}
      four-aux-layers: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 512])to a parameter of size torch.Size([128, 384])', runner: v2}
      graphs-eagle1-qwen2: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v1}
      graphs-eagle3-deepseek-v3: {result: patched, stock: 'TorchRuntimeError: RuntimeError when making fake tensor call', runner: v1}
      graphs-eagle3-mixtral: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      graphs-eagle3-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      graphs-eagle3-qwen2: {result: native, runner: v1}
      graphs-layout-specforge: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      graphs-pipeline-deepseek: {result: patched, stock: 'NotImplementedError: Pipeline parallelism is not supported for this model', runner: v1}
      in-process-engine: {result: native, runner: v2}
      layout-angelslim: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      layout-deepspec: {result: patched, stock: 'Model architectures [''Qwen3Eagle3Model''] are not supported for now', runner: v2}
      layout-eagle-authors: {result: native, runner: v2}
      layout-modelopt-no-aux: {result: patched, stock: 'RuntimeError: The size of tensor a (128) must match the size of tensor b (384) at non-singleton dimension 1', runner: v2}
      layout-modelopt: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      layout-specforge: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      layout-speculators-qwen3: {result: native, runner: v2}
      layout-speculators: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 512])to a parameter of size torch.Size([128, 384])', runner: v2}
      layout-torchspec-mla: {result: native, runner: v1}
      layout-torchspec: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      mla-forced-backend: {result: native, runner: v1}
      mla-packed-cache: {result: patched, stock: 'ValueError: dense attention has no fp8_ds_mla cache', runner: v1}
      mla-sliding-window-draft: {result: patched, stock: 'AssertionError: MLA is not supported for slidingwindow', runner: v1}
      narrow-head: {result: native, runner: v2}
      norm-before-fc: {result: native, runner: v2}
      norm-before-residual: {result: native, runner: v2}
      norm-output: {result: native, runner: v2}
      own-embedding-and-head: {result: native, runner: v2}
      own-kv-heads: {result: native, runner: v2}
      pipeline-deepseek: {result: patched, stock: 'NotImplementedError: Pipeline parallelism is not supported for this model', runner: v1}
      quantised-target: {result: native, runner: v2}
      short-rotary-table: {result: patched, stock: 'IndexError: index out of range in self', runner: v2}
      sliding-window-target: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      three-draft-tokens: {result: native, runner: v2}
      two-layer-head: {result: native, runner: v2}
      v1-runner-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      v2-runner-deepseek: {result: native, runner: v2}
      v2-runner-qwen2-eagle1: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v2}
      v2-runner-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
    code_digest: fcade9f590a4
    stock_digests: 81601895 228c5672 a1a3c894 a2030072 e7a3612c edeaeeb4 b6865240 7e28bfe4 96dcb121 459d696b d0589bf2 308f25c7 8f533e62 8dc3368b 1793702f 81452453 9b3c92ee ded5fe5d f9e17ce6 9a546d02 a996511a 5d2644d5 dfbba355 f0229726 ae92da07 be2dc83e e1c0071c db0d0688 b80d8b5a 9b694a1f bef52505 04b7a014 88a29e6a 6733bf43 2acff703 27002045 d8d99332 c3f85028 3d3af18c 108258b8 e3154f43 777b12fc 8b2711e9 bb5e8c56 644b7471 f5739527 436b41ca 9a9b6856 1723ca92 142be452 0042498f e16d5ae4 7babc106 151c8871 06c566fc 76ba3014 70ed018d 7565b335 f15ef19c f77eeb71 d80683ea b875b84d 395d59e2 1556d0f8 a59a3576 f4c0629a 3afcf930 3df09764 3902cfdd 9c0f4997 e443c8d9
    requests_measured_at: 3643dbf
    requests_code_digest: fcade9f590a4
    requests:
      v1-async:
        works: [crowded, length-limit, prompt-at-length-limit, lora, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, repetition-penalty, frequency-penalty, presence-penalty, min-tokens, logit-bias, allowed-tokens, bad-words, logprobs, zero-logprobs, flat-logprobs, chosen-logprobs, prompt-logprobs, structured-output, repetition-detection, thinking-budget, text-options, uncached-prompt, mix, picture, soak, switch]
        works without drafts: [beyond-the-drafts-limit]
      v1-sync:
        works: [crowded, length-limit, prompt-at-length-limit, lora, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, repetition-penalty, frequency-penalty, presence-penalty, min-tokens, logit-bias, allowed-tokens, bad-words, logprobs, zero-logprobs, flat-logprobs, chosen-logprobs, prompt-logprobs, structured-output, repetition-detection, thinking-budget, text-options, uncached-prompt, mix, picture]
        works without drafts: [beyond-the-drafts-limit]
      v2-async:
        works: [crowded, length-limit, prompt-at-length-limit, lora, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, repetition-penalty, frequency-penalty, presence-penalty, min-tokens, logit-bias, allowed-tokens, bad-words, logprobs, zero-logprobs, flat-logprobs, prompt-logprobs, structured-output, repetition-detection, text-options, uncached-prompt, mix, picture, soak, switch]
        stops all drafts: [chosen-logprobs]
        not applicable: [thinking-budget]
      v2-sync:
        works: [crowded, length-limit, prompt-at-length-limit, lora, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, repetition-penalty, frequency-penalty, presence-penalty, min-tokens, logit-bias, allowed-tokens, bad-words, logprobs, zero-logprobs, flat-logprobs, prompt-logprobs, structured-output, repetition-detection, text-options, uncached-prompt, mix, picture]
        stops all drafts: [chosen-logprobs]
        not applicable: [thinking-budget]
  0.25.1:
    install: {torch: 2.11.0, exclude_newer: '2026-07-21'}
    measured_at: f8d7396
    capabilities:
      attention-bias: {result: native, runner: v2}
      aux-layers-override: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 256])to a parameter of size torch.Size([128, 384])', runner: v2}
      backend-metadata: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      config-with-bom: {result: patched, stock: 'JSONDecodeError: Unexpected UTF-8 BOM (decode using utf-8-sig): line 1 column 1 (char 0)', runner: v2}
      deepseek-float16: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      deepseek-v32-cuda-classes: {result: not applicable, reason: vLLM has the option from 0.29.0.}
      deepseek-v32-sparse-attention: {result: not run, reason: 'Its indexer and sparse attention, and ROCm''s classes, need a GPU.'}
      dflash-deepseek: {result: native, runner: v1}
      dflash: {result: native, runner: v2}
      dflash2: {result: patched, stock: 'Model architectures [''DFlash2DraftModel''] are not supported for now', runner: v1}
      dspark: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 512])to a parameter of size torch.Size([128, 256])', runner: v2}
      eagle1-qwen2-home-made: {result: patched, stock: 'Model architectures [''Qwen2ForCausalLMEagle''] are not supported for now', runner: v2}
      eagle1-qwen2-official: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v2}
      eagle1-qwen2: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v2}
      eagle3-cohere: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      eagle3-deepseek-v2: {result: native, runner: v2}
      eagle3-deepseek-v3: {result: native, runner: v1}
      eagle3-gemma2: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      eagle3-gemma3: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      eagle3-glm4-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      eagle3-internlm2: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      eagle3-kimi-k2: {result: native, runner: v1}
      eagle3-mistral: {result: native, runner: v2}
      eagle3-mixtral: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      eagle3-multimodal: {result: patched, stock: 'AssertionError: Model instance must inherit from EagleModelMixin to set auxiliary layers', runner: v1}
      eagle3-phi3: {result: native, runner: v2}
      eagle3-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      eagle3-qwen2: {result: native, runner: v2}
      eagle3-qwen3-moe: {result: native, runner: v1}
      eagle3-qwen3: {result: native, runner: v2}
      edge-ids-deepseek-v3: {result: patched, stock: 'TypeError: unsupported operand type(s) for +: ''Tensor'' and ''NoneType''', runner: v1}
      edge-ids-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      edge-ids-qwen2: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      every-head-option: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 256])to a parameter of size torch.Size([128, 384])', runner: v2}
      fc-norm: {result: native, runner: v2}
      four-aux-layers: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 512])to a parameter of size torch.Size([128, 384])', runner: v2}
      graphs-eagle1-qwen2: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v2}
      graphs-eagle3-deepseek-v3: {result: patched, stock: 'TorchRuntimeError: RuntimeError when making fake tensor call', runner: v1}
      graphs-eagle3-mixtral: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      graphs-eagle3-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      graphs-eagle3-qwen2: {result: native, runner: v2}
      graphs-layout-specforge: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      graphs-pipeline-deepseek: {result: patched, stock: 'NotImplementedError: Pipeline parallelism is not supported for this model', runner: v1}
      in-process-engine: {result: native, runner: v2}
      layout-angelslim: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      layout-deepspec: {result: patched, stock: 'Model architectures [''Qwen3Eagle3Model''] are not supported for now', runner: v2}
      layout-eagle-authors: {result: native, runner: v2}
      layout-modelopt-no-aux: {result: patched, stock: 'RuntimeError: The size of tensor a (128) must match the size of tensor b (384) at non-singleton dimension 1', runner: v2}
      layout-modelopt: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      layout-specforge: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      layout-speculators-qwen3: {result: native, runner: v2}
      layout-speculators: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 512])to a parameter of size torch.Size([128, 384])', runner: v2}
      layout-torchspec-mla: {result: native, runner: v1}
      layout-torchspec: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      mla-forced-backend: {result: native, runner: v1}
      mla-packed-cache: {result: not applicable, reason: 'vLLM fails even without a draft: RuntimeError: shape ''[1598, 16, 48]'' is invalid for input of size 16772608.'}
      mla-sliding-window-draft: {result: patched, stock: 'AssertionError: MLA is not supported for slidingwindow', runner: v1}
      narrow-head: {result: native, runner: v2}
      norm-before-fc: {result: native, runner: v2}
      norm-before-residual: {result: native, runner: v2}
      norm-output: {result: native, runner: v2}
      own-embedding-and-head: {result: native, runner: v2}
      own-kv-heads: {result: native, runner: v2}
      pipeline-deepseek: {result: patched, stock: 'NotImplementedError: Pipeline parallelism is not supported for this model', runner: v1}
      quantised-target: {result: native, runner: v2}
      short-rotary-table: {result: patched, stock: 'IndexError: index out of range in self', runner: v2}
      sliding-window-target: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      three-draft-tokens: {result: native, runner: v2}
      two-layer-head: {result: native, runner: v2}
      v1-runner-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      v2-runner-deepseek: {result: native, runner: v2}
      v2-runner-qwen2-eagle1: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v2}
      v2-runner-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
    code_digest: fcade9f590a4
    stock_digests: 12d8dfab 53aca132 e1816d0f 54d706ab 29faee87 0d404760 f5bf4249 5bd2af59 aefee5c0 81004f3f a4e407a5 736ee0ee 7a052b5e c1e96188 8eecb6c2 437a01a4 56887e97 13c4d979 44137a09 040fa66a c758b02c aec260b6 ba52f0fe 46462176 3c660342 00a5d224 7084bf6b 8410da29 bef1bd23 d4e81daa d57d3902 54f81912 200cf449 e4ab8b42 6e1803d7 a508ab9d 9aa0a2f7 49b4f8c3 1ea53d7a fd1931c1 342feb4d 136e6d8f 3136fcc9 d43140be 38d2b73a 0279877a 8fc1597d a1ff26e6 90a17f10 c509eff8 7f8b2c2c d7be650e 7a5b4234 f8de2983 b80117eb fb875e0c 96763004 e1633a14 7743e993 6c1f9551 8f418cec 9f3c9165 0e480681 52aa14ae 0bcd7e86 55374eec 28569cd2 eaf994a5 cc4425cc 875e192d
    requests_measured_at: f8d7396
    requests_code_digest: fcade9f590a4
    requests:
      v1-async:
        works: [crowded, length-limit, prompt-at-length-limit, lora, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, repetition-penalty, frequency-penalty, presence-penalty, min-tokens, logit-bias, allowed-tokens, bad-words, logprobs, zero-logprobs, flat-logprobs, chosen-logprobs, prompt-logprobs, structured-output, repetition-detection, thinking-budget, text-options, uncached-prompt, mix, picture, soak, switch]
        works without drafts: [beyond-the-drafts-limit]
      v1-sync:
        works: [crowded, length-limit, prompt-at-length-limit, lora, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, repetition-penalty, frequency-penalty, presence-penalty, min-tokens, logit-bias, allowed-tokens, bad-words, logprobs, zero-logprobs, flat-logprobs, chosen-logprobs, prompt-logprobs, structured-output, repetition-detection, thinking-budget, text-options, uncached-prompt, mix, picture]
        works without drafts: [beyond-the-drafts-limit]
      v2-async:
        works: [crowded, length-limit, prompt-at-length-limit, lora, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, repetition-penalty, frequency-penalty, presence-penalty, min-tokens, logit-bias, allowed-tokens, bad-words, logprobs, zero-logprobs, flat-logprobs, prompt-logprobs, structured-output, repetition-detection, text-options, uncached-prompt, mix, picture, soak, switch]
        stops all drafts: [chosen-logprobs]
        not applicable: [thinking-budget]
      v2-sync:
        works: [crowded, length-limit, prompt-at-length-limit, lora, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, repetition-penalty, frequency-penalty, presence-penalty, min-tokens, logit-bias, allowed-tokens, bad-words, logprobs, zero-logprobs, flat-logprobs, prompt-logprobs, structured-output, repetition-detection, text-options, uncached-prompt, mix, picture]
        stops all drafts: [chosen-logprobs]
        not applicable: [thinking-budget]
  0.26.0:
    install: {torch: 2.11.0, exclude_newer: '2026-08-01'}
    measured_at: 3643dbf
    capabilities:
      attention-bias: {result: native, runner: v2}
      aux-layers-override: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 256])to a parameter of size torch.Size([128, 384])', runner: v2}
      backend-metadata: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      config-with-bom: {result: patched, stock: 'JSONDecodeError: Unexpected UTF-8 BOM (decode using utf-8-sig): line 1 column 1 (char 0)', runner: v2}
      deepseek-float16: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      deepseek-v32-cuda-classes: {result: not applicable, reason: vLLM has the option from 0.29.0.}
      deepseek-v32-sparse-attention: {result: not run, reason: 'Its indexer and sparse attention, and ROCm''s classes, need a GPU.'}
      dflash-deepseek: {result: native, runner: v1}
      dflash: {result: native, runner: v2}
      dflash2: {result: patched, stock: 'Model architectures [''DFlash2DraftModel''] are not supported for now', runner: v1}
      dspark: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 512])to a parameter of size torch.Size([128, 256])', runner: v2}
      eagle1-qwen2-home-made: {result: patched, stock: 'Model architectures [''Qwen2ForCausalLMEagle''] are not supported for now', runner: v2}
      eagle1-qwen2-official: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v2}
      eagle1-qwen2: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v2}
      eagle3-cohere: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      eagle3-deepseek-v2: {result: native, runner: v2}
      eagle3-deepseek-v3: {result: native, runner: v1}
      eagle3-gemma2: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      eagle3-gemma3: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      eagle3-glm4-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      eagle3-internlm2: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      eagle3-kimi-k2: {result: native, runner: v1}
      eagle3-mistral: {result: native, runner: v2}
      eagle3-mixtral: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      eagle3-multimodal: {result: patched, stock: 'AssertionError: Model instance must inherit from EagleModelMixin to set auxiliary layers', runner: v1}
      eagle3-phi3: {result: native, runner: v2}
      eagle3-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      eagle3-qwen2: {result: native, runner: v2}
      eagle3-qwen3-moe: {result: native, runner: v1}
      eagle3-qwen3: {result: native, runner: v2}
      edge-ids-deepseek-v3: {result: patched, stock: 'TypeError: unsupported operand type(s) for +: ''Tensor'' and ''NoneType''', runner: v1}
      edge-ids-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      edge-ids-qwen2: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      every-head-option: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 256])to a parameter of size torch.Size([128, 384])', runner: v2}
      fc-norm: {result: native, runner: v2}
      four-aux-layers: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 512])to a parameter of size torch.Size([128, 384])', runner: v2}
      graphs-eagle1-qwen2: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v2}
      graphs-eagle3-deepseek-v3: {result: patched, stock: 'TorchRuntimeError: RuntimeError when making fake tensor call', runner: v1}
      graphs-eagle3-mixtral: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      graphs-eagle3-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      graphs-eagle3-qwen2: {result: native, runner: v2}
      graphs-layout-specforge: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      graphs-pipeline-deepseek: {result: patched, stock: 'NotImplementedError: Pipeline parallelism is not supported for this model', runner: v1}
      in-process-engine: {result: native, runner: v2}
      layout-angelslim: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      layout-deepspec: {result: patched, stock: 'Model architectures [''Qwen3Eagle3Model''] are not supported for now', runner: v2}
      layout-eagle-authors: {result: native, runner: v2}
      layout-modelopt-no-aux: {result: patched, stock: 'RuntimeError: The size of tensor a (128) must match the size of tensor b (384) at non-singleton dimension 1', runner: v2}
      layout-modelopt: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      layout-specforge: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      layout-speculators-qwen3: {result: native, runner: v2}
      layout-speculators: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 512])to a parameter of size torch.Size([128, 384])', runner: v2}
      layout-torchspec-mla: {result: native, runner: v1}
      layout-torchspec: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      mla-forced-backend: {result: native, runner: v1}
      mla-packed-cache: {result: patched, stock: 'ValueError: dense attention has no fp8_ds_mla cache', runner: v1}
      mla-sliding-window-draft: {result: native, runner: v1}
      narrow-head: {result: native, runner: v2}
      norm-before-fc: {result: native, runner: v2}
      norm-before-residual: {result: native, runner: v2}
      norm-output: {result: native, runner: v2}
      own-embedding-and-head: {result: native, runner: v2}
      own-kv-heads: {result: native, runner: v2}
      pipeline-deepseek: {result: patched, stock: 'NotImplementedError: Pipeline parallelism is not supported for this model', runner: v1}
      quantised-target: {result: native, runner: v2}
      short-rotary-table: {result: patched, stock: 'IndexError: index out of range in self', runner: v2}
      sliding-window-target: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      three-draft-tokens: {result: native, runner: v2}
      two-layer-head: {result: native, runner: v2}
      v1-runner-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      v2-runner-deepseek: {result: native, runner: v2}
      v2-runner-qwen2-eagle1: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v2}
      v2-runner-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
    code_digest: fcade9f590a4
    stock_digests: 5f8cc181 fa5dc66e 14ee7a55 eef0bdf5 a3eb8c0e 6de821de f83530a5 eceaf0d2 748ca1a6 73d976cf bf62bfa6 c6571e40 a6898304 6c9ad040 7527911b 12b68333 fc60c735 6bf3bb73 7a19d7ea 38a689e6 c6365df9 90413f82 2da1d91f ea9f663e 704f8cb1 ab41771f f8f064e4 59642430 a931693f 6eeed75d dbd93263 1ba65f78 4fdfed2c 4ce37f9a 7da2751a 7e86ecff 95281c06 b007c21e d05031b4 edcd944b 3be347ad 7526e411 eee81997 cf114e28 50f1f397 eab4a0d6 042b6799 46149e86 641043e3 24ad65dc 0cc6a458 2e43634d f0d2587e a874a266 d3c89d7d 32a1e788 d752dace c5861e71 94baeae2 bfe687ef 178fcdfa a612df37 81aa62d4 c7b25cb6 32ff5316 fa53d3ac 908033f0 8a60c394 3b07f2c9 de8c1f7d bd0f28ab
    requests_measured_at: 4b308bc
    requests_code_digest: fcade9f590a4
    requests:
      v1-async:
        works: [crowded, length-limit, prompt-at-length-limit, lora, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, repetition-penalty, frequency-penalty, presence-penalty, min-tokens, logit-bias, allowed-tokens, bad-words, logprobs, zero-logprobs, flat-logprobs, chosen-logprobs, prompt-logprobs, structured-output, repetition-detection, thinking-budget, text-options, uncached-prompt, mix, picture, soak, switch]
        works without drafts: [beyond-the-drafts-limit]
      v1-sync:
        works: [crowded, length-limit, prompt-at-length-limit, lora, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, repetition-penalty, frequency-penalty, presence-penalty, min-tokens, logit-bias, allowed-tokens, bad-words, logprobs, zero-logprobs, flat-logprobs, chosen-logprobs, prompt-logprobs, structured-output, repetition-detection, thinking-budget, text-options, uncached-prompt, mix, picture]
        works without drafts: [beyond-the-drafts-limit]
      v2-async:
        works: [crowded, length-limit, prompt-at-length-limit, lora, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, repetition-penalty, frequency-penalty, presence-penalty, min-tokens, logit-bias, allowed-tokens, bad-words, logprobs, zero-logprobs, flat-logprobs, prompt-logprobs, structured-output, repetition-detection, text-options, uncached-prompt, mix, picture, soak, switch]
        stops all drafts: [chosen-logprobs]
        not applicable: [thinking-budget]
      v2-sync:
        works: [crowded, length-limit, prompt-at-length-limit, lora, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, repetition-penalty, frequency-penalty, presence-penalty, min-tokens, logit-bias, allowed-tokens, bad-words, logprobs, zero-logprobs, flat-logprobs, prompt-logprobs, structured-output, repetition-detection, text-options, uncached-prompt, mix, picture]
        stops all drafts: [chosen-logprobs]
        not applicable: [thinking-budget]
  0.27.1:
    install: {torch: 2.13.0, exclude_newer: '2026-08-18'}
    measured_at: 3643dbf
    capabilities:
      attention-bias: {result: native, runner: v2}
      aux-layers-override: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 256])to a parameter of size torch.Size([128, 384])', runner: v2}
      backend-metadata: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      config-with-bom: {result: patched, stock: 'JSONDecodeError: Unexpected UTF-8 BOM (decode using utf-8-sig): line 1 column 1 (char 0)', runner: v2}
      deepseek-float16: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      deepseek-v32-cuda-classes: {result: not applicable, reason: vLLM has the option from 0.29.0.}
      deepseek-v32-sparse-attention: {result: not run, reason: 'Its indexer and sparse attention, and ROCm''s classes, need a GPU.'}
      dflash-deepseek: {result: native, runner: v1}
      dflash: {result: native, runner: v2}
      dflash2: {result: patched, stock: 'Model architectures [''DFlash2DraftModel''] are not supported for now', runner: v1}
      dspark: {result: native, runner: v2}
      eagle1-qwen2-home-made: {result: patched, stock: 'Model architectures [''Qwen2ForCausalLMEagle''] are not supported for now', runner: v2}
      eagle1-qwen2-official: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v2}
      eagle1-qwen2: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v2}
      eagle3-cohere: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      eagle3-deepseek-v2: {result: native, runner: v2}
      eagle3-deepseek-v3: {result: native, runner: v1}
      eagle3-gemma2: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      eagle3-gemma3: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      eagle3-glm4-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      eagle3-internlm2: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      eagle3-kimi-k2: {result: native, runner: v1}
      eagle3-mistral: {result: native, runner: v2}
      eagle3-mixtral: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      eagle3-multimodal: {result: patched, stock: 'AssertionError: Model instance must inherit from EagleModelMixin to set auxiliary layers', runner: v1}
      eagle3-phi3: {result: native, runner: v2}
      eagle3-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      eagle3-qwen2: {result: native, runner: v2}
      eagle3-qwen3-moe: {result: native, runner: v1}
      eagle3-qwen3: {result: native, runner: v2}
      edge-ids-deepseek-v3: {result: patched, stock: 'TypeError: unsupported operand type(s) for +: ''Tensor'' and ''NoneType''', runner: v1}
      edge-ids-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      edge-ids-qwen2: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      every-head-option: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 256])to a parameter of size torch.Size([128, 384])', runner: v2}
      fc-norm: {result: native, runner: v2}
      four-aux-layers: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 512])to a parameter of size torch.Size([128, 384])', runner: v2}
      graphs-eagle1-qwen2: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v2}
      graphs-eagle3-deepseek-v3: {result: patched, stock: 'TorchRuntimeError: RuntimeError when making fake tensor call', runner: v1}
      graphs-eagle3-mixtral: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      graphs-eagle3-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      graphs-eagle3-qwen2: {result: native, runner: v2}
      graphs-layout-specforge: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      graphs-pipeline-deepseek: {result: patched, stock: 'NotImplementedError: Pipeline parallelism is not supported for this model', runner: v1}
      in-process-engine: {result: native, runner: v2}
      layout-angelslim: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      layout-deepspec: {result: patched, stock: 'Model architectures [''Qwen3Eagle3Model''] are not supported for now', runner: v2}
      layout-eagle-authors: {result: native, runner: v2}
      layout-modelopt-no-aux: {result: patched, stock: 'RuntimeError: The size of tensor a (128) must match the size of tensor b (384) at non-singleton dimension 1', runner: v2}
      layout-modelopt: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      layout-specforge: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      layout-speculators-qwen3: {result: native, runner: v2}
      layout-speculators: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 512])to a parameter of size torch.Size([128, 384])', runner: v2}
      layout-torchspec-mla: {result: native, runner: v1}
      layout-torchspec: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      mla-forced-backend: {result: native, runner: v1}
      mla-packed-cache: {result: patched, stock: 'ValueError: dense attention has no fp8_ds_mla cache', runner: v1}
      mla-sliding-window-draft: {result: native, runner: v1}
      narrow-head: {result: native, runner: v2}
      norm-before-fc: {result: native, runner: v2}
      norm-before-residual: {result: native, runner: v2}
      norm-output: {result: native, runner: v2}
      own-embedding-and-head: {result: native, runner: v2}
      own-kv-heads: {result: native, runner: v2}
      pipeline-deepseek: {result: patched, stock: 'NotImplementedError: Pipeline parallelism is not supported for this model', runner: v1}
      quantised-target: {result: native, runner: v2}
      short-rotary-table: {result: native, runner: v2}
      sliding-window-target: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      three-draft-tokens: {result: native, runner: v2}
      two-layer-head: {result: native, runner: v2}
      v1-runner-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      v2-runner-deepseek: {result: native, runner: v2}
      v2-runner-qwen2-eagle1: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v2}
      v2-runner-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
    code_digest: fcade9f590a4
    stock_digests: a1280a0d e226f4e6 7f10841c 53b79f8e dac23980 86ab0643 6ec69b67 cdeb0018 74a39b03 b4dd00a6 a45bd97c defa12ea 1db734e0 6d4a6238 bfac964b adcf5c7d 0ce6dabd 5a9904ed 459444b8 d8efde38 686573e3 9008ec05 5cc85df1 6e779fc1 9380afba cdd48d65 f5468c04 07c4051c adf2c053 8eaca0dd 838878d1 38f774a2 744d857c cfc37a70 501c93af e21435a0 8c057dac dae650fd e717ff2c d7d4f1e4 b2a2aa66 c20be3e6 76874e36 405328c6 1394c6a1 6fbee3ad aa8ab6c8 af5b2cc0 1576c470 8117b66c e78cb3b7 a5a1ee32 a5c2f7a8 f544475c 60ba881f 628098c1 759f6752 02ceddbc 1b6350a8 bf9a94e8 aea2b489 a7f880b8 704da075 418d0c1d 218abb09 7f5859cf bbffbd84 28a271ce 0b5e3415 9bcdb8ed c77d4422
    requests_measured_at: 4b308bc
    requests_code_digest: fcade9f590a4
    requests:
      v1-async:
        works: [crowded, length-limit, prompt-at-length-limit, lora, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, repetition-penalty, frequency-penalty, presence-penalty, min-tokens, logit-bias, allowed-tokens, bad-words, logprobs, zero-logprobs, flat-logprobs, chosen-logprobs, prompt-logprobs, structured-output, repetition-detection, thinking-budget, text-options, uncached-prompt, mix, picture, soak, switch]
        works without drafts: [beyond-the-drafts-limit]
      v1-sync:
        works: [crowded, length-limit, prompt-at-length-limit, lora, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, repetition-penalty, frequency-penalty, presence-penalty, min-tokens, logit-bias, allowed-tokens, bad-words, logprobs, zero-logprobs, flat-logprobs, chosen-logprobs, prompt-logprobs, structured-output, repetition-detection, thinking-budget, text-options, uncached-prompt, mix, picture]
        works without drafts: [beyond-the-drafts-limit]
      v2-async:
        works: [crowded, length-limit, prompt-at-length-limit, lora, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, repetition-penalty, frequency-penalty, presence-penalty, min-tokens, logit-bias, allowed-tokens, bad-words, logprobs, zero-logprobs, flat-logprobs, prompt-logprobs, structured-output, repetition-detection, text-options, uncached-prompt, mix, picture, soak, switch]
        stops all drafts: [chosen-logprobs]
        not applicable: [thinking-budget]
      v2-sync:
        works: [crowded, length-limit, prompt-at-length-limit, lora, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, repetition-penalty, frequency-penalty, presence-penalty, min-tokens, logit-bias, allowed-tokens, bad-words, logprobs, zero-logprobs, flat-logprobs, prompt-logprobs, structured-output, repetition-detection, text-options, uncached-prompt, mix, picture]
        stops all drafts: [chosen-logprobs]
        not applicable: [thinking-budget]
  0.28.0:
    install: {torch: 2.13.0, exclude_newer: '2026-09-02'}
    measured_at: 8d6ef86
    capabilities:
      attention-bias: {result: native, runner: v2}
      aux-layers-override: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 256])to a parameter of size torch.Size([128, 384])', runner: v2}
      backend-metadata: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      config-with-bom: {result: patched, stock: 'JSONDecodeError: Unexpected UTF-8 BOM (decode using utf-8-sig): line 1 column 1 (char 0)', runner: v2}
      deepseek-float16: {result: patched, stock: 'wrong drafts, silently', runner: v1}
      deepseek-v32-cuda-classes: {result: not applicable, reason: vLLM has the option from 0.29.0.}
      deepseek-v32-sparse-attention: {result: not run, reason: 'Its indexer and sparse attention, and ROCm''s classes, need a GPU.'}
      dflash-deepseek: {result: not run, reason: 'This release gives the head DeepSeek''s rotary layout, which spoils its drafts. That is not patched, and the stand-in kernel lacks the layout.'}
      dflash: {result: native, runner: v2}
      dflash2: {result: native, runner: v2}
      dspark: {result: native, runner: v2}
      eagle1-qwen2-home-made: {result: patched, stock: 'Model architectures [''Qwen2ForCausalLMEagle''] are not supported for now', runner: v2}
      eagle1-qwen2-official: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v2}
      eagle1-qwen2: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v2}
      eagle3-cohere: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      eagle3-deepseek-v2: {result: native, runner: v2}
      eagle3-deepseek-v3: {result: native, runner: v1}
      eagle3-gemma2: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      eagle3-gemma3: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      eagle3-glm4-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      eagle3-internlm2: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      eagle3-kimi-k2: {result: native, runner: v1}
      eagle3-mistral: {result: native, runner: v2}
      eagle3-mixtral: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      eagle3-multimodal: {result: patched, stock: 'AssertionError: Model instance must inherit from EagleModelMixin to set auxiliary layers', runner: v1}
      eagle3-phi3: {result: native, runner: v2}
      eagle3-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      eagle3-qwen2: {result: native, runner: v2}
      eagle3-qwen3-moe: {result: native, runner: v1}
      eagle3-qwen3: {result: native, runner: v2}
      edge-ids-deepseek-v3: {result: patched, stock: 'TypeError: unsupported operand type(s) for +: ''Tensor'' and ''NoneType''', runner: v1}
      edge-ids-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      edge-ids-qwen2: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      every-head-option: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 256])to a parameter of size torch.Size([128, 384])', runner: v2}
      fc-norm: {result: native, runner: v2}
      four-aux-layers: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 512])to a parameter of size torch.Size([128, 384])', runner: v2}
      graphs-eagle1-qwen2: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v2}
      graphs-eagle3-deepseek-v3: {result: patched, stock: 'TorchRuntimeError: RuntimeError when making fake tensor call', runner: v1}
      graphs-eagle3-mixtral: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      graphs-eagle3-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      graphs-eagle3-qwen2: {result: native, runner: v2}
      graphs-layout-specforge: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      graphs-pipeline-deepseek: {result: patched, stock: 'NotImplementedError: Pipeline parallelism is not supported for this model', runner: v1}
      in-process-engine: {result: native, runner: v2}
      layout-angelslim: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      layout-deepspec: {result: patched, stock: 'Model architectures [''Qwen3Eagle3Model''] are not supported for now', runner: v2}
      layout-eagle-authors: {result: native, runner: v2}
      layout-modelopt-no-aux: {result: patched, stock: 'RuntimeError: The size of tensor a (128) must match the size of tensor b (384) at non-singleton dimension 1', runner: v2}
      layout-modelopt: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      layout-specforge: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      layout-speculators-qwen3: {result: native, runner: v2}
      layout-speculators: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 512])to a parameter of size torch.Size([128, 384])', runner: v2}
      layout-torchspec-mla: {result: native, runner: v1}
      layout-torchspec: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      mla-forced-backend: {result: native, runner: v1}
      mla-packed-cache: {result: patched, stock: 'ValueError: dense attention has no fp8_ds_mla cache', runner: v1}
      mla-sliding-window-draft: {result: native, runner: v1}
      narrow-head: {result: native, runner: v2}
      norm-before-fc: {result: native, runner: v2}
      norm-before-residual: {result: native, runner: v2}
      norm-output: {result: native, runner: v2}
      own-embedding-and-head: {result: native, runner: v2}
      own-kv-heads: {result: native, runner: v2}
      pipeline-deepseek: {result: patched, stock: 'NotImplementedError: Pipeline parallelism is not supported for this model', runner: v1}
      quantised-target: {result: native, runner: v2}
      short-rotary-table: {result: native, runner: v2}
      sliding-window-target: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      three-draft-tokens: {result: native, runner: v2}
      two-layer-head: {result: native, runner: v2}
      v1-runner-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      v2-runner-deepseek: {result: native, runner: v2}
      v2-runner-qwen2-eagle1: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v2}
      v2-runner-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
    code_digest: fcade9f590a4
    stock_digests: 6275f5eb 7c6b9fbe 12fbe47b a8773075 904fae9d c012da3a 6f8b7a0b 68668903 0371ffb9 8af9befa 58898385 7f0bda87 12f7f29e 8d7def4d 6c476a4d 8f4fb976 00f14815 e9bfffc3 401de919 4598da11 ebdf099c f9d83afe b84e0167 85b9e355 9d5dce21 80feb522 f20eefb3 f005508a a6956abe a156f50b d1181cc6 bd4fe96e 5d80f693 bf581fe0 6ac85bc7 de26febd 1d2be968 0e9e7947 e102a16a f044e622 a9e39253 a9b37a39 6616d902 1bf42a75 94306bdf 42ea2d7f 70b3a062 019c7a30 a6ebad2e 031789dd b4377952 618d6670 97c03556 a9c38222 f9faa044 b38dec6c 270d0901 6a92a347 37d1eec9 7db6d9e6 ea4a87c5 9c632154 6da41e7e 5b62ca17 fbd63bc6 7f63eba3 f04a7082 f873f2ac 870f4a30 ed32c9cf
    requests_measured_at: 4b308bc
    requests_code_digest: fcade9f590a4
    requests:
      v1-async:
        works: [crowded, length-limit, prompt-at-length-limit, lora, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, repetition-penalty, frequency-penalty, presence-penalty, min-tokens, logit-bias, allowed-tokens, bad-words, logprobs, zero-logprobs, flat-logprobs, chosen-logprobs, prompt-logprobs, structured-output, repetition-detection, thinking-budget, text-options, uncached-prompt, mix, picture, soak, switch]
        works without drafts: [beyond-the-drafts-limit]
      v1-sync:
        works: [crowded, length-limit, prompt-at-length-limit, lora, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, repetition-penalty, frequency-penalty, presence-penalty, min-tokens, logit-bias, allowed-tokens, bad-words, logprobs, zero-logprobs, flat-logprobs, chosen-logprobs, prompt-logprobs, structured-output, repetition-detection, thinking-budget, text-options, uncached-prompt, mix, picture]
        works without drafts: [beyond-the-drafts-limit]
      v2-async:
        works: [crowded, length-limit, prompt-at-length-limit, lora, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, repetition-penalty, frequency-penalty, presence-penalty, min-tokens, logit-bias, allowed-tokens, bad-words, logprobs, zero-logprobs, flat-logprobs, prompt-logprobs, structured-output, repetition-detection, thinking-budget, text-options, uncached-prompt, mix, picture, soak, switch]
        stops all drafts: [chosen-logprobs]
      v2-sync:
        works: [crowded, length-limit, prompt-at-length-limit, lora, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, repetition-penalty, frequency-penalty, presence-penalty, min-tokens, logit-bias, allowed-tokens, bad-words, logprobs, zero-logprobs, flat-logprobs, prompt-logprobs, structured-output, repetition-detection, thinking-budget, text-options, uncached-prompt, mix, picture]
        stops all drafts: [chosen-logprobs]
  0.29.0:
    install:
      torch: 2.13.0
      exclude_newer: '2026-09-16'
      with: [transformers==5.15.0]
    measured_at: 4b308bc
    capabilities:
      attention-bias: {result: native, runner: v2}
      aux-layers-override: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 256])to a parameter of size torch.Size([128, 384])', runner: v2}
      backend-metadata: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      config-with-bom: {result: patched, stock: 'JSONDecodeError: Unexpected UTF-8 BOM (decode using utf-8-sig): line 1 column 1 (char 0)', runner: v2}
      deepseek-float16: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      deepseek-v32-cuda-classes: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      deepseek-v32-sparse-attention: {result: not run, reason: 'Its indexer and sparse attention, and ROCm''s classes, need a GPU.'}
      dflash-deepseek: {result: native, runner: v2}
      dflash: {result: native, runner: v2}
      dflash2: {result: native, runner: v2}
      dspark: {result: native, runner: v2}
      eagle1-qwen2-home-made: {result: patched, stock: 'Model architectures [''Qwen2ForCausalLMEagle''] are not supported for now', runner: v2}
      eagle1-qwen2-official: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v2}
      eagle1-qwen2: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v2}
      eagle3-cohere: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      eagle3-deepseek-v2: {result: native, runner: v2}
      eagle3-deepseek-v3: {result: native, runner: v2}
      eagle3-gemma2: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      eagle3-gemma3: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      eagle3-glm4-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      eagle3-internlm2: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      eagle3-kimi-k2: {result: native, runner: v2}
      eagle3-mistral: {result: native, runner: v2}
      eagle3-mixtral: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      eagle3-multimodal: {result: patched, stock: 'AssertionError: Model instance must inherit from EagleModelMixin to set auxiliary layers', runner: v2}
      eagle3-phi3: {result: native, runner: v2}
      eagle3-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      eagle3-qwen2: {result: native, runner: v2}
      eagle3-qwen3-moe: {result: native, runner: v2}
      eagle3-qwen3: {result: native, runner: v2}
      edge-ids-deepseek-v3: {result: patched, stock: 'TypeError: unsupported operand type(s) for +: ''Tensor'' and ''NoneType''', runner: v2}
      edge-ids-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      edge-ids-qwen2: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      every-head-option: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 256])to a parameter of size torch.Size([128, 384])', runner: v2}
      fc-norm: {result: native, runner: v2}
      four-aux-layers: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 512])to a parameter of size torch.Size([128, 384])', runner: v2}
      graphs-eagle1-qwen2: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v2}
      graphs-eagle3-deepseek-v3: {result: patched, stock: 'TorchRuntimeError: RuntimeError when making fake tensor call', runner: v2}
      graphs-eagle3-mixtral: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      graphs-eagle3-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      graphs-eagle3-qwen2: {result: native, runner: v2}
      graphs-layout-specforge: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      graphs-pipeline-deepseek: {result: patched, stock: 'NotImplementedError: Pipeline parallelism is not supported for this model', runner: v1}
      in-process-engine: {result: native, runner: v2}
      layout-angelslim: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      layout-deepspec: {result: patched, stock: 'Model architectures [''Qwen3Eagle3Model''] are not supported for now', runner: v2}
      layout-eagle-authors: {result: native, runner: v2}
      layout-modelopt-no-aux: {result: patched, stock: 'RuntimeError: The size of tensor a (128) must match the size of tensor b (384) at non-singleton dimension 1', runner: v2}
      layout-modelopt: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      layout-specforge: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      layout-speculators-qwen3: {result: native, runner: v2}
      layout-speculators: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 512])to a parameter of size torch.Size([128, 384])', runner: v2}
      layout-torchspec-mla: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      layout-torchspec: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      mla-forced-backend: {result: patched, stock: 'ValueError: TRITON_MLA was selected, but the layer''s attention is dense', runner: v2}
      mla-packed-cache: {result: patched, stock: 'ValueError: dense attention has no fp8_ds_mla cache', runner: v2}
      mla-sliding-window-draft: {result: native, runner: v2}
      narrow-head: {result: native, runner: v2}
      norm-before-fc: {result: native, runner: v2}
      norm-before-residual: {result: native, runner: v2}
      norm-output: {result: native, runner: v2}
      own-embedding-and-head: {result: native, runner: v2}
      own-kv-heads: {result: native, runner: v2}
      pipeline-deepseek: {result: patched, stock: 'NotImplementedError: Pipeline parallelism is not supported for this model', runner: v1}
      quantised-target: {result: native, runner: v2}
      short-rotary-table: {result: native, runner: v2}
      sliding-window-target: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      three-draft-tokens: {result: native, runner: v2}
      two-layer-head: {result: native, runner: v2}
      v1-runner-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      v2-runner-deepseek: {result: native, runner: v2}
      v2-runner-qwen2-eagle1: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v2}
      v2-runner-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
    code_digest: fcade9f590a4
    stock_digests: df0c1bb5 d104c1aa a8f5bf07 23990d55 03b5ce5b 3f923286 c4f47059 2cfaad34 29efef31 88e6aeaa 4c4af342 b642c1b7 02d19c8a fae60e1d 80fceb73 ffa1f9f7 76ceb2ab 7002c798 6037381e 1473a50b d8767bb8 aa3b1d28 d3cce0ff 61585607 4c50ccfc b170aabf cdb65e18 013f320b d57e6bee 85f1fc01 3496c563 867e6307 a4fe1caf dfdf8187 bac1316e 922f68f9 fa6f05ef eee0e781 96e5049e a97f2571 c4a141dd c0096a75 f1d4b573 063d57c5 dbd30329 cf647ff6 1ebb234c b768604f b3197dbd f774efbe 13e9b941 363cd2c4 1e1144bd ef2642c7 156a40bf 26856518 1dede78b da448d76 65c6e7de f8daa357 f852aa72 906b7ee5 427d1633 2a418144 04149036 41ec6635 6fbb864f a6c79bc8 eaa6407c 695cd676 cfa0f222 c8bbda87
    requests_measured_at: 4b308bc
    requests_code_digest: fcade9f590a4
    requests:
      v1-async:
        works: [crowded, length-limit, prompt-at-length-limit, lora, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, repetition-penalty, frequency-penalty, presence-penalty, min-tokens, logit-bias, allowed-tokens, bad-words, logprobs, zero-logprobs, flat-logprobs, chosen-logprobs, prompt-logprobs, structured-output, repetition-detection, thinking-budget, text-options, uncached-prompt, mix, picture, soak, switch]
        works without drafts: [beyond-the-drafts-limit]
        not applicable: [traced-tokens]
      v1-sync:
        works: [crowded, length-limit, prompt-at-length-limit, lora, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, repetition-penalty, frequency-penalty, presence-penalty, min-tokens, logit-bias, allowed-tokens, bad-words, logprobs, zero-logprobs, flat-logprobs, chosen-logprobs, prompt-logprobs, structured-output, repetition-detection, thinking-budget, text-options, uncached-prompt, mix, picture]
        works without drafts: [beyond-the-drafts-limit]
        not applicable: [traced-tokens]
      v2-async:
        works: [crowded, length-limit, prompt-at-length-limit, lora, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, repetition-penalty, frequency-penalty, presence-penalty, min-tokens, logit-bias, allowed-tokens, bad-words, logprobs, zero-logprobs, flat-logprobs, prompt-logprobs, structured-output, repetition-detection, thinking-budget, text-options, uncached-prompt, mix, picture, soak, switch]
        stops all drafts: [chosen-logprobs]
        rejected: [traced-tokens]
      v2-sync:
        works: [crowded, length-limit, prompt-at-length-limit, lora, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, repetition-penalty, frequency-penalty, presence-penalty, min-tokens, logit-bias, allowed-tokens, bad-words, logprobs, zero-logprobs, flat-logprobs, prompt-logprobs, structured-output, repetition-detection, thinking-budget, text-options, uncached-prompt, mix, picture]
        stops all drafts: [chosen-logprobs]
        rejected: [traced-tokens]
  0.30.0:
    install:
      torch: 2.13.0
      exclude_newer: '2026-09-29'
      with: [transformers==5.16.1]
    measured_at: 4b308bc
    capabilities:
      attention-bias: {result: native, runner: v2}
      aux-layers-override: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 256])to a parameter of size torch.Size([128, 384])', runner: v2}
      backend-metadata: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      config-with-bom: {result: patched, stock: 'JSONDecodeError: Unexpected UTF-8 BOM (decode using utf-8-sig): line 1 column 1 (char 0)', runner: v2}
      deepseek-float16: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      deepseek-v32-cuda-classes: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      deepseek-v32-sparse-attention: {result: not run, reason: 'Its indexer and sparse attention, and ROCm''s classes, need a GPU.'}
      dflash-deepseek: {result: native, runner: v2}
      dflash: {result: native, runner: v2}
      dflash2: {result: native, runner: v2}
      dspark: {result: native, runner: v2}
      eagle1-qwen2-home-made: {result: patched, stock: 'Model architectures [''Qwen2ForCausalLMEagle''] are not supported for now', runner: v2}
      eagle1-qwen2-official: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v2}
      eagle1-qwen2: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v2}
      eagle3-cohere: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      eagle3-deepseek-v2: {result: native, runner: v2}
      eagle3-deepseek-v3: {result: native, runner: v2}
      eagle3-gemma2: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      eagle3-gemma3: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      eagle3-glm4-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      eagle3-internlm2: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      eagle3-kimi-k2: {result: native, runner: v2}
      eagle3-mistral: {result: native, runner: v2}
      eagle3-mixtral: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      eagle3-multimodal: {result: patched, stock: 'AssertionError: Model instance must inherit from EagleModelMixin to set auxiliary layers', runner: v2}
      eagle3-phi3: {result: native, runner: v2}
      eagle3-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      eagle3-qwen2: {result: native, runner: v2}
      eagle3-qwen3-moe: {result: native, runner: v2}
      eagle3-qwen3: {result: native, runner: v2}
      edge-ids-deepseek-v3: {result: patched, stock: 'TypeError: unsupported operand type(s) for +: ''Tensor'' and ''NoneType''', runner: v2}
      edge-ids-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      edge-ids-qwen2: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      every-head-option: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 256])to a parameter of size torch.Size([128, 384])', runner: v2}
      fc-norm: {result: native, runner: v2}
      four-aux-layers: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 512])to a parameter of size torch.Size([128, 384])', runner: v2}
      graphs-eagle1-qwen2: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v2}
      graphs-eagle3-deepseek-v3: {result: patched, stock: 'TorchRuntimeError: RuntimeError when making fake tensor call', runner: v2}
      graphs-eagle3-mixtral: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      graphs-eagle3-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      graphs-eagle3-qwen2: {result: native, runner: v2}
      graphs-layout-specforge: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      graphs-pipeline-deepseek: {result: patched, stock: 'ValueError: DeepseekV3ForCausalLM does not support eagle3 with pipeline parallelism', runner: v2}
      in-process-engine: {result: native, runner: v2}
      layout-angelslim: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      layout-deepspec: {result: patched, stock: 'Model architectures [''Qwen3Eagle3Model''] are not supported for now', runner: v2}
      layout-eagle-authors: {result: patched, stock: 'ValueError: There is no module or parameter named ''draft_id_to_target_id'' in Eagle3LlamaForCausalLM', runner: v2}
      layout-modelopt-no-aux: {result: patched, stock: 'RuntimeError: The size of tensor a (128) must match the size of tensor b (384) at non-singleton dimension 1', runner: v2}
      layout-modelopt: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      layout-specforge: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      layout-speculators-qwen3: {result: native, runner: v2}
      layout-speculators: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 512])to a parameter of size torch.Size([128, 384])', runner: v2}
      layout-torchspec-mla: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      layout-torchspec: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      mla-forced-backend: {result: patched, stock: 'ValueError: TRITON_MLA was selected, but the layer''s attention is dense', runner: v2}
      mla-packed-cache: {result: patched, stock: 'ValueError: dense attention has no fp8_ds_mla cache', runner: v2}
      mla-sliding-window-draft: {result: native, runner: v2}
      narrow-head: {result: native, runner: v2}
      norm-before-fc: {result: native, runner: v2}
      norm-before-residual: {result: native, runner: v2}
      norm-output: {result: native, runner: v2}
      own-embedding-and-head: {result: native, runner: v2}
      own-kv-heads: {result: native, runner: v2}
      pipeline-deepseek: {result: patched, stock: 'ValueError: DeepseekV3ForCausalLM does not support eagle3 with pipeline parallelism', runner: v2}
      quantised-target: {result: native, runner: v2}
      short-rotary-table: {result: native, runner: v2}
      sliding-window-target: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      three-draft-tokens: {result: native, runner: v2}
      two-layer-head: {result: native, runner: v2}
      v1-runner-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      v2-runner-deepseek: {result: native, runner: v2}
      v2-runner-qwen2-eagle1: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v2}
      v2-runner-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
    code_digest: fcade9f590a4
    stock_digests: 73544115 9c02637a aa67c1ef 950cfbe2 ac29e724 b10ade84 0b8bcd85 69ce88a4 bd53e265 4bc97eb8 eabd02e3 25e93dcd 1e4c4058 53587708 927c1e18 b7a43d62 af5c2cb0 d4d517fd 0c3bdf96 67e0d44b 8957d658 f14a9f41 a0dd0850 828926bb 25f017bd 98b4a38e e0378053 b66065b9 2d836698 6ce08777 47054b75 00ca8c54 bb824c8c e4031a31 bea5b43c 2ac6aa61 7e7eb4bb aa365786 c0aad160 abc315e5 b127fe04 640bf861 f8dc9e78 c5ee27c1 232c189b 413a6d83 7dee504c bb6f91a6 7fa7c313 259439d0 e1ed68c3 3bd661d9 64100569 72efd86f 78918aeb 090f6b44 3395282c d801d2b1 58378fb9 e9190562 9c0928c9 8075ba0d 3a01e95f 254c4d96 7b4949c9 189372b4 6b597411 067e5504 ac1ab470 5f45ecb5 6667f0b3 34fadeb0
    requests_measured_at: 4b308bc
    requests_code_digest: fcade9f590a4
    requests:
      v1-async:
        works: [crowded, length-limit, prompt-at-length-limit, lora, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, repetition-penalty, frequency-penalty, presence-penalty, min-tokens, logit-bias, allowed-tokens, bad-words, logprobs, zero-logprobs, flat-logprobs, chosen-logprobs, prompt-logprobs, structured-output, repetition-detection, thinking-budget, text-options, uncached-prompt, mix, picture, soak, switch]
        works without drafts: [beyond-the-drafts-limit]
        not applicable: [traced-tokens]
      v1-sync:
        works: [crowded, length-limit, prompt-at-length-limit, lora, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, repetition-penalty, frequency-penalty, presence-penalty, min-tokens, logit-bias, allowed-tokens, bad-words, logprobs, zero-logprobs, flat-logprobs, chosen-logprobs, prompt-logprobs, structured-output, repetition-detection, thinking-budget, text-options, uncached-prompt, mix, picture]
        works without drafts: [beyond-the-drafts-limit]
        not applicable: [traced-tokens]
      v2-async:
        works: [crowded, length-limit, prompt-at-length-limit, lora, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, repetition-penalty, frequency-penalty, presence-penalty, min-tokens, logit-bias, allowed-tokens, bad-words, logprobs, zero-logprobs, flat-logprobs, prompt-logprobs, structured-output, repetition-detection, thinking-budget, text-options, uncached-prompt, mix, picture, soak, switch]
        stops all drafts: [chosen-logprobs]
        rejected: [traced-tokens]
      v2-sync:
        works: [crowded, length-limit, prompt-at-length-limit, lora, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, repetition-penalty, frequency-penalty, presence-penalty, min-tokens, logit-bias, allowed-tokens, bad-words, logprobs, zero-logprobs, flat-logprobs, prompt-logprobs, structured-output, repetition-detection, thinking-budget, text-options, uncached-prompt, mix, picture]
        stops all drafts: [chosen-logprobs]
        rejected: [traced-tokens]
  0.31.0:
    install: {torch: 2.13.0, exclude_newer: '2026-10-12'}
    measured_at: 3643dbf
    capabilities:
      attention-bias: {result: native, runner: v2}
      aux-layers-override: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 256])to a parameter of size torch.Size([128, 384])', runner: v2}
      backend-metadata: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      config-with-bom: {result: patched, stock: 'JSONDecodeError: Unexpected UTF-8 BOM (decode using utf-8-sig): line 1 column 1 (char 0)', runner: v2}
      deepseek-float16: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      deepseek-v32-cuda-classes: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      deepseek-v32-sparse-attention: {result: not run, reason: 'Its indexer and sparse attention, and ROCm''s classes, need a GPU.'}
      dflash-deepseek: {result: native, runner: v2}
      dflash: {result: native, runner: v2}
      dflash2: {result: native, runner: v2}
      dspark: {result: native, runner: v2}
      eagle1-qwen2-home-made: {result: patched, stock: 'Model architectures [''Qwen2ForCausalLMEagle''] are not supported for now', runner: v2}
      eagle1-qwen2-official: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v2}
      eagle1-qwen2: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v2}
      eagle3-cohere: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      eagle3-deepseek-v2: {result: native, runner: v2}
      eagle3-deepseek-v3: {result: native, runner: v2}
      eagle3-gemma2: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      eagle3-gemma3: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      eagle3-glm4-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      eagle3-internlm2: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      eagle3-kimi-k2: {result: native, runner: v2}
      eagle3-mistral: {result: native, runner: v2}
      eagle3-mixtral: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      eagle3-multimodal: {result: patched, stock: 'AssertionError: Model instance must inherit from EagleModelMixin to set auxiliary layers', runner: v2}
      eagle3-phi3: {result: native, runner: v2}
      eagle3-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      eagle3-qwen2: {result: native, runner: v2}
      eagle3-qwen3-moe: {result: native, runner: v2}
      eagle3-qwen3: {result: native, runner: v2}
      edge-ids-deepseek-v3: {result: patched, stock: 'TypeError: unsupported operand type(s) for +: ''Tensor'' and ''NoneType''', runner: v2}
      edge-ids-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      edge-ids-qwen2: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      every-head-option: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 256])to a parameter of size torch.Size([128, 384])', runner: v2}
      fc-norm: {result: native, runner: v2}
      four-aux-layers: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 512])to a parameter of size torch.Size([128, 384])', runner: v2}
      graphs-eagle1-qwen2: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v2}
      graphs-eagle3-deepseek-v3: {result: patched, stock: 'TorchRuntimeError: RuntimeError when making fake tensor call', runner: v2}
      graphs-eagle3-mixtral: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      graphs-eagle3-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      graphs-eagle3-qwen2: {result: native, runner: v2}
      graphs-layout-specforge: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      graphs-pipeline-deepseek: {result: patched, stock: 'ValueError: DeepseekV3ForCausalLM does not support eagle3 with pipeline parallelism', runner: v2}
      in-process-engine: {result: native, runner: v2}
      layout-angelslim: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      layout-deepspec: {result: patched, stock: 'Model architectures [''Qwen3Eagle3Model''] are not supported for now', runner: v2}
      layout-eagle-authors: {result: patched, stock: 'ValueError: There is no module or parameter named ''draft_id_to_target_id'' in Eagle3LlamaForCausalLM', runner: v2}
      layout-modelopt-no-aux: {result: patched, stock: 'RuntimeError: The size of tensor a (128) must match the size of tensor b (384) at non-singleton dimension 1', runner: v2}
      layout-modelopt: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      layout-specforge: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      layout-speculators-qwen3: {result: native, runner: v2}
      layout-speculators: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 512])to a parameter of size torch.Size([128, 384])', runner: v2}
      layout-torchspec-mla: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      layout-torchspec: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      mla-forced-backend: {result: patched, stock: 'ValueError: TRITON_MLA was selected, but the layer''s attention is dense', runner: v2}
      mla-packed-cache: {result: patched, stock: 'ValueError: dense attention has no fp8_ds_mla cache', runner: v2}
      mla-sliding-window-draft: {result: native, runner: v2}
      narrow-head: {result: native, runner: v2}
      norm-before-fc: {result: native, runner: v2}
      norm-before-residual: {result: native, runner: v2}
      norm-output: {result: native, runner: v2}
      own-embedding-and-head: {result: native, runner: v2}
      own-kv-heads: {result: native, runner: v2}
      pipeline-deepseek: {result: patched, stock: 'ValueError: DeepseekV3ForCausalLM does not support eagle3 with pipeline parallelism', runner: v2}
      quantised-target: {result: native, runner: v2}
      short-rotary-table: {result: native, runner: v2}
      sliding-window-target: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      three-draft-tokens: {result: native, runner: v2}
      two-layer-head: {result: native, runner: v2}
      v1-runner-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      v2-runner-deepseek: {result: native, runner: v2}
      v2-runner-qwen2-eagle1: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v2}
      v2-runner-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
    code_digest: fcade9f590a4
    stock_digests: bdfa41c5 f3a8ce3c df8703a0 7661586a cb698972 36940e1d 10f3f6b5 0c720495 b4797157 46a6f705 4cbc318b 9b1d75c9 9d52e2ea 562bb0d5 e1264826 ede5712a 8d2d921f 65dd4e00 1baa3af4 2bd27c33 f750cc7c 2c5b58f3 39e01612 061192df 109064b1 7bc697c2 cb8f726e f98906f2 c97b9fc4 0626cd09 15730bfa b620364f f91f7225 0478abe7 1d572fc8 4ffc5af4 2f3046df b35ffbb6 b8a088cf 376f9357 d4c58dc0 b9b06376 628ad804 4f623c8b 744dca5e 6b6389eb a90166b6 78de9b96 a7534c08 a270d7e6 be27eef8 588e446c aa51c32d 0a87e0df f51c938b 5d31b320 19d653e8 92e7ad8a c1653999 7105a3b8 51623a8d 112f697e 9ed64482 17c96c84 01eba981 75aaa5b3 29339758 21c4165b 4e2afa3f 39fc2732 8c7d273e 7e8cc9c0
    requests_measured_at: 4b308bc
    requests_code_digest: fcade9f590a4
    requests:
      v1-async:
        works: [crowded, length-limit, prompt-at-length-limit, lora, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, repetition-penalty, frequency-penalty, presence-penalty, min-tokens, logit-bias, allowed-tokens, bad-words, logprobs, zero-logprobs, flat-logprobs, chosen-logprobs, prompt-logprobs, structured-output, repetition-detection, thinking-budget, text-options, uncached-prompt, mix, picture, soak, switch]
        works without drafts: [beyond-the-drafts-limit]
        not applicable: [traced-tokens]
      v1-sync:
        works: [crowded, length-limit, prompt-at-length-limit, lora, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, repetition-penalty, frequency-penalty, presence-penalty, min-tokens, logit-bias, allowed-tokens, bad-words, logprobs, zero-logprobs, flat-logprobs, chosen-logprobs, prompt-logprobs, structured-output, repetition-detection, thinking-budget, text-options, uncached-prompt, mix, picture]
        works without drafts: [beyond-the-drafts-limit]
        not applicable: [traced-tokens]
      v2-async:
        works: [crowded, length-limit, prompt-at-length-limit, lora, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, repetition-penalty, frequency-penalty, presence-penalty, min-tokens, logit-bias, allowed-tokens, bad-words, logprobs, zero-logprobs, flat-logprobs, prompt-logprobs, structured-output, repetition-detection, thinking-budget, text-options, uncached-prompt, mix, picture, soak, switch]
        stops all drafts: [chosen-logprobs]
        rejected: [traced-tokens]
      v2-sync:
        works: [crowded, length-limit, prompt-at-length-limit, lora, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, repetition-penalty, frequency-penalty, presence-penalty, min-tokens, logit-bias, allowed-tokens, bad-words, logprobs, zero-logprobs, flat-logprobs, prompt-logprobs, structured-output, repetition-detection, thinking-budget, text-options, uncached-prompt, mix, picture]
        stops all drafts: [chosen-logprobs]
        rejected: [traced-tokens]
  0.32.0:
    install: {torch: 2.13.0, exclude_newer: '2026-10-25'}
    measured_at: 4b308bc
    capabilities:
      attention-bias: {result: native, runner: v2}
      aux-layers-override: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 256])to a parameter of size torch.Size([128, 384])', runner: v2}
      backend-metadata: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      config-with-bom: {result: patched, stock: 'JSONDecodeError: Unexpected UTF-8 BOM (decode using utf-8-sig): line 1 column 1 (char 0)', runner: v2}
      deepseek-float16: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      deepseek-v32-cuda-classes: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      deepseek-v32-sparse-attention: {result: not run, reason: 'Its indexer and sparse attention, and ROCm''s classes, need a GPU.'}
      dflash-deepseek: {result: native, runner: v2}
      dflash: {result: native, runner: v2}
      dflash2: {result: native, runner: v2}
      dspark: {result: native, runner: v2}
      eagle1-qwen2-home-made: {result: patched, stock: 'Model architectures [''Qwen2ForCausalLMEagle''] are not supported for now', runner: v2}
      eagle1-qwen2-official: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v2}
      eagle1-qwen2: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v2}
      eagle3-cohere: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      eagle3-deepseek-v2: {result: native, runner: v2}
      eagle3-deepseek-v3: {result: native, runner: v2}
      eagle3-gemma2: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      eagle3-gemma3: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      eagle3-glm4-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      eagle3-internlm2: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      eagle3-kimi-k2: {result: native, runner: v2}
      eagle3-mistral: {result: native, runner: v2}
      eagle3-mixtral: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      eagle3-multimodal: {result: patched, stock: 'AssertionError: Model instance must inherit from EagleModelMixin to set auxiliary layers', runner: v2}
      eagle3-phi3: {result: native, runner: v2}
      eagle3-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      eagle3-qwen2: {result: native, runner: v2}
      eagle3-qwen3-moe: {result: native, runner: v2}
      eagle3-qwen3: {result: native, runner: v2}
      edge-ids-deepseek-v3: {result: patched, stock: 'TypeError: unsupported operand type(s) for +: ''Tensor'' and ''NoneType''', runner: v2}
      edge-ids-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      edge-ids-qwen2: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      every-head-option: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 256])to a parameter of size torch.Size([128, 384])', runner: v2}
      fc-norm: {result: native, runner: v2}
      four-aux-layers: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 512])to a parameter of size torch.Size([128, 384])', runner: v2}
      graphs-eagle1-qwen2: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v2}
      graphs-eagle3-deepseek-v3: {result: patched, stock: 'TorchRuntimeError: RuntimeError when making fake tensor call', runner: v2}
      graphs-eagle3-mixtral: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      graphs-eagle3-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      graphs-eagle3-qwen2: {result: native, runner: v2}
      graphs-layout-specforge: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      graphs-pipeline-deepseek: {result: patched, stock: 'ValueError: DeepseekV3ForCausalLM does not support eagle3 with pipeline parallelism', runner: v2}
      in-process-engine: {result: native, runner: v2}
      layout-angelslim: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      layout-deepspec: {result: patched, stock: 'Model architectures [''Qwen3Eagle3Model''] are not supported for now', runner: v2}
      layout-eagle-authors: {result: patched, stock: 'ValueError: There is no module or parameter named ''draft_id_to_target_id'' in Eagle3LlamaForCausalLM', runner: v2}
      layout-modelopt-no-aux: {result: patched, stock: 'RuntimeError: The size of tensor a (128) must match the size of tensor b (384) at non-singleton dimension 1', runner: v2}
      layout-modelopt: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      layout-specforge: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      layout-speculators-qwen3: {result: native, runner: v2}
      layout-speculators: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 512])to a parameter of size torch.Size([128, 384])', runner: v2}
      layout-torchspec-mla: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      layout-torchspec: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      mla-forced-backend: {result: patched, stock: 'ValueError: TRITON_MLA was selected, but the layer''s attention is dense', runner: v2}
      mla-packed-cache: {result: patched, stock: 'ValueError: dense attention has no fp8_ds_mla cache', runner: v2}
      mla-sliding-window-draft: {result: native, runner: v2}
      narrow-head: {result: native, runner: v2}
      norm-before-fc: {result: native, runner: v2}
      norm-before-residual: {result: native, runner: v2}
      norm-output: {result: native, runner: v2}
      own-embedding-and-head: {result: native, runner: v2}
      own-kv-heads: {result: native, runner: v2}
      pipeline-deepseek: {result: patched, stock: 'ValueError: DeepseekV3ForCausalLM does not support eagle3 with pipeline parallelism', runner: v2}
      quantised-target: {result: native, runner: v2}
      short-rotary-table: {result: native, runner: v2}
      sliding-window-target: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      three-draft-tokens: {result: native, runner: v2}
      two-layer-head: {result: native, runner: v2}
      v1-runner-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      v2-runner-deepseek: {result: native, runner: v2}
      v2-runner-qwen2-eagle1: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v2}
      v2-runner-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
    code_digest: fcade9f590a4
    stock_digests: a493ad06 ac4f41c4 4c81da5f 229f5c83 dce8fff1 369817da cfe83974 2622e37d b8607e89 74fe0aa4 b957f081 3800b92a 69a9b493 f390d4b4 76e1399b 7af06ae7 754ae6ae 76c1137e eb089a3c 32123a67 004d2f09 17ea5207 6e4b008a 03d62f63 bdd6ef19 013c8cfa 2d3cfc88 c1bda93c 9cffbdec 4cedade5 dd73456a 5638f8d7 4b7be461 4ab9e4a2 3a7b3397 5a6e3892 332d55c3 fe036ac4 ea81320b 1db4e71b ea796993 d1a1c7af 7a4fe255 9a390e68 1112eb1a 732cf8f6 a059790c e6cbd232 a520a361 8a55541e 1240326a 279018ae fe3777af 842438b7 61a4f50e 44972130 cc1646f4 fdffd8a7 aea84d2d a04c5535 fcce607e da926f6c da80f384 ccbab09f eaa79768 fd1ff9cc aa4c795a a981212e 49ec76c3 6feec4e2 3d86ba3c 7a4ebe18
    requests_measured_at: 4b308bc
    requests_code_digest: fcade9f590a4
    requests:
      v1-async:
        works: [crowded, length-limit, prompt-at-length-limit, lora, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, repetition-penalty, frequency-penalty, presence-penalty, min-tokens, logit-bias, allowed-tokens, bad-words, logprobs, zero-logprobs, flat-logprobs, chosen-logprobs, prompt-logprobs, structured-output, repetition-detection, thinking-budget, text-options, uncached-prompt, mix, picture, soak, switch]
        works without drafts: [beyond-the-drafts-limit]
        not applicable: [traced-tokens]
      v1-sync:
        works: [crowded, length-limit, prompt-at-length-limit, lora, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, repetition-penalty, frequency-penalty, presence-penalty, min-tokens, logit-bias, allowed-tokens, bad-words, logprobs, zero-logprobs, flat-logprobs, chosen-logprobs, prompt-logprobs, structured-output, repetition-detection, thinking-budget, text-options, uncached-prompt, mix, picture]
        works without drafts: [beyond-the-drafts-limit]
        not applicable: [traced-tokens]
      v2-async:
        works: [crowded, length-limit, prompt-at-length-limit, lora, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, repetition-penalty, frequency-penalty, presence-penalty, min-tokens, logit-bias, allowed-tokens, bad-words, logprobs, zero-logprobs, flat-logprobs, prompt-logprobs, structured-output, repetition-detection, thinking-budget, text-options, uncached-prompt, mix, picture, soak, switch]
        stops all drafts: [chosen-logprobs]
        rejected: [traced-tokens]
      v2-sync:
        works: [crowded, length-limit, prompt-at-length-limit, lora, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, repetition-penalty, frequency-penalty, presence-penalty, min-tokens, logit-bias, allowed-tokens, bad-words, logprobs, zero-logprobs, flat-logprobs, prompt-logprobs, structured-output, repetition-detection, thinking-budget, text-options, uncached-prompt, mix, picture]
        stops all drafts: [chosen-logprobs]
        rejected: [traced-tokens]
  0.33.0:
    install: {torch: 2.14.0, exclude_newer: '2026-11-09'}
    measured_at: f8d7396
    capabilities:
      attention-bias: {result: native, runner: v2}
      aux-layers-override: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 256])to a parameter of size torch.Size([128, 384])', runner: v2}
      backend-metadata: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      config-with-bom: {result: patched, stock: 'JSONDecodeError: Unexpected UTF-8 BOM (decode using utf-8-sig): line 1 column 1 (char 0)', runner: v2}
      deepseek-float16: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      deepseek-v32-cuda-classes: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      deepseek-v32-sparse-attention: {result: not run, reason: 'Its indexer and sparse attention, and ROCm''s classes, need a GPU.'}
      dflash-deepseek: {result: native, runner: v2}
      dflash: {result: native, runner: v2}
      dflash2: {result: native, runner: v2}
      dspark: {result: native, runner: v2}
      eagle1-qwen2-home-made: {result: patched, stock: 'Model architectures [''Qwen2ForCausalLMEagle''] are not supported for now', runner: v2}
      eagle1-qwen2-official: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v2}
      eagle1-qwen2: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v2}
      eagle3-cohere: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      eagle3-deepseek-v2: {result: native, runner: v2}
      eagle3-deepseek-v3: {result: native, runner: v2}
      eagle3-gemma2: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      eagle3-gemma3: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      eagle3-glm4-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      eagle3-internlm2: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      eagle3-kimi-k2: {result: native, runner: v2}
      eagle3-mistral: {result: native, runner: v2}
      eagle3-mixtral: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      eagle3-multimodal: {result: patched, stock: 'AssertionError: Model instance must inherit from EagleModelMixin to set auxiliary layers', runner: v2}
      eagle3-phi3: {result: native, runner: v2}
      eagle3-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      eagle3-qwen2: {result: native, runner: v2}
      eagle3-qwen3-moe: {result: native, runner: v2}
      eagle3-qwen3: {result: native, runner: v2}
      edge-ids-deepseek-v3: {result: patched, stock: 'TypeError: unsupported operand type(s) for +: ''Tensor'' and ''NoneType''', runner: v2}
      edge-ids-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      edge-ids-qwen2: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      every-head-option: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 256])to a parameter of size torch.Size([128, 384])', runner: v2}
      fc-norm: {result: native, runner: v2}
      four-aux-layers: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 512])to a parameter of size torch.Size([128, 384])', runner: v2}
      graphs-eagle1-qwen2: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v2}
      graphs-eagle3-deepseek-v3: {result: patched, stock: 'TorchRuntimeError: RuntimeError when making fake tensor call', runner: v2}
      graphs-eagle3-mixtral: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      graphs-eagle3-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      graphs-eagle3-qwen2: {result: native, runner: v2}
      graphs-layout-specforge: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      graphs-pipeline-deepseek: {result: patched, stock: 'ValueError: DeepseekV3ForCausalLM does not support eagle3 with pipeline parallelism', runner: v2}
      in-process-engine: {result: native, runner: v2}
      layout-angelslim: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      layout-deepspec: {result: patched, stock: 'Model architectures [''Qwen3Eagle3Model''] are not supported for now', runner: v2}
      layout-eagle-authors: {result: patched, stock: 'ValueError: There is no module or parameter named ''draft_id_to_target_id'' in Eagle3LlamaForCausalLM', runner: v2}
      layout-modelopt-no-aux: {result: native, runner: v2}
      layout-modelopt: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      layout-specforge: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      layout-speculators-qwen3: {result: native, runner: v2}
      layout-speculators: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 512])to a parameter of size torch.Size([128, 384])', runner: v2}
      layout-torchspec-mla: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      layout-torchspec: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      mla-forced-backend: {result: patched, stock: 'ValueError: TRITON_MLA was selected, but the layer''s attention is dense', runner: v2}
      mla-packed-cache: {result: patched, stock: 'ValueError: dense attention has no fp8_ds_mla cache', runner: v2}
      mla-sliding-window-draft: {result: native, runner: v2}
      narrow-head: {result: native, runner: v2}
      norm-before-fc: {result: native, runner: v2}
      norm-before-residual: {result: native, runner: v2}
      norm-output: {result: native, runner: v2}
      own-embedding-and-head: {result: native, runner: v2}
      own-kv-heads: {result: native, runner: v2}
      pipeline-deepseek: {result: patched, stock: 'ValueError: DeepseekV3ForCausalLM does not support eagle3 with pipeline parallelism', runner: v2}
      quantised-target: {result: native, runner: v2}
      short-rotary-table: {result: native, runner: v2}
      sliding-window-target: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      three-draft-tokens: {result: native, runner: v2}
      two-layer-head: {result: native, runner: v2}
      v1-runner-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested', runner: v1}
      v2-runner-deepseek: {result: native, runner: v2}
      v2-runner-qwen2-eagle1: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v2}
      v2-runner-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
    code_digest: fcade9f590a4
    stock_digests: fe05089c 30a00920 21da1eb5 e6ce8750 f1db7742 3c6fc680 c8335b24 4114dcdd aec606b6 d7110380 882c7de3 e3072a68 64227182 e0b45cf5 9994462f a290bb34 157402f0 3201b0c1 8b616a5e c8c87d4b 8da541c9 18e86bb4 55909c34 5907a70a 252b9e76 f498b61b 2895cd63 f2c7563a 024f7f47 1998b9b2 4c0c506f 6bb052a1 062ecab9 c90abcf6 db33e60f 06946cf5 a862eeab fecbcfd0 b606aa2d fec4985c fa3830bd 0d480362 da5c0c9f bdb65144 58690382 d96ee3f5 3ef0dec4 2500de46 f91a6982 02f8d2be 9e956657 9de168e6 52a1e506 fa638f1b eac269b3 d2b27fa6 74f952e9 5ed071a2 5bc0b3dd e80347b8 0e2df109 681edc50 1d6ab594 6f8ca7d3 1406dbbb c7e21bb5 a6aa501c 3741fef7 e7a74cc9 de9b0358 5286d8d6 02e1197c
    requests_measured_at: f8d7396
    requests_code_digest: fcade9f590a4
    requests:
      v1-async:
        works: [crowded, length-limit, prompt-at-length-limit, lora, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, repetition-penalty, frequency-penalty, presence-penalty, min-tokens, logit-bias, allowed-tokens, bad-words, logprobs, zero-logprobs, flat-logprobs, chosen-logprobs, prompt-logprobs, structured-output, repetition-detection, thinking-budget, text-options, uncached-prompt, mix, picture, soak, switch]
        works without drafts: [beyond-the-drafts-limit]
        not applicable: [traced-tokens]
      v1-sync:
        works: [crowded, length-limit, prompt-at-length-limit, lora, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, repetition-penalty, frequency-penalty, presence-penalty, min-tokens, logit-bias, allowed-tokens, bad-words, logprobs, zero-logprobs, flat-logprobs, chosen-logprobs, prompt-logprobs, structured-output, repetition-detection, thinking-budget, text-options, uncached-prompt, mix, picture]
        works without drafts: [beyond-the-drafts-limit]
        not applicable: [traced-tokens]
      v2-async:
        works: [crowded, length-limit, prompt-at-length-limit, lora, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, repetition-penalty, frequency-penalty, presence-penalty, min-tokens, logit-bias, allowed-tokens, bad-words, logprobs, zero-logprobs, flat-logprobs, prompt-logprobs, structured-output, repetition-detection, thinking-budget, text-options, uncached-prompt, mix, picture, soak, switch]
        stops all drafts: [chosen-logprobs]
        rejected: [traced-tokens]
      v2-sync:
        works: [crowded, length-limit, prompt-at-length-limit, lora, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, repetition-penalty, frequency-penalty, presence-penalty, min-tokens, logit-bias, allowed-tokens, bad-words, logprobs, zero-logprobs, flat-logprobs, prompt-logprobs, structured-output, repetition-detection, thinking-budget, text-options, uncached-prompt, mix, picture]
        stops all drafts: [chosen-logprobs]
        rejected: [traced-tokens]
  0.34.0:
    install: {torch: 2.14.0, exclude_newer: '2026-11-23'}
    measured_at: f8d7396
    capabilities:
      attention-bias: {result: native, runner: v2}
      aux-layers-override: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 256])to a parameter of size torch.Size([128, 384])', runner: v2}
      backend-metadata: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      config-with-bom: {result: patched, stock: 'JSONDecodeError: Unexpected UTF-8 BOM (decode using utf-8-sig): line 1 column 1 (char 0)', runner: v2}
      deepseek-float16: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      deepseek-v32-cuda-classes: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      deepseek-v32-sparse-attention: {result: not run, reason: 'Its indexer and sparse attention, and ROCm''s classes, need a GPU.'}
      dflash-deepseek: {result: native, runner: v2}
      dflash: {result: native, runner: v2}
      dflash2: {result: native, runner: v2}
      dspark: {result: native, runner: v2}
      eagle1-qwen2-home-made: {result: patched, stock: 'Model architectures [''Qwen2ForCausalLMEagle''] are not supported for now', runner: v2}
      eagle1-qwen2-official: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v2}
      eagle1-qwen2: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v2}
      eagle3-cohere: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      eagle3-deepseek-v2: {result: native, runner: v2}
      eagle3-deepseek-v3: {result: native, runner: v2}
      eagle3-gemma2: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      eagle3-gemma3: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      eagle3-glm4-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      eagle3-internlm2: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      eagle3-kimi-k2: {result: native, runner: v2}
      eagle3-mistral: {result: native, runner: v2}
      eagle3-mixtral: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      eagle3-multimodal: {result: patched, stock: 'AssertionError: Model instance must inherit from EagleModelMixin to set auxiliary layers', runner: v2}
      eagle3-phi3: {result: native, runner: v2}
      eagle3-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      eagle3-qwen2: {result: native, runner: v2}
      eagle3-qwen3-moe: {result: native, runner: v2}
      eagle3-qwen3: {result: native, runner: v2}
      edge-ids-deepseek-v3: {result: patched, stock: 'TypeError: unsupported operand type(s) for +: ''Tensor'' and ''NoneType''', runner: v2}
      edge-ids-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      edge-ids-qwen2: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      every-head-option: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 256])to a parameter of size torch.Size([128, 384])', runner: v2}
      fc-norm: {result: native, runner: v2}
      four-aux-layers: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 512])to a parameter of size torch.Size([128, 384])', runner: v2}
      graphs-eagle1-qwen2: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v2}
      graphs-eagle3-deepseek-v3: {result: patched, stock: 'TorchRuntimeError: RuntimeError when making fake tensor call', runner: v2}
      graphs-eagle3-mixtral: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      graphs-eagle3-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      graphs-eagle3-qwen2: {result: native, runner: v2}
      graphs-layout-specforge: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      graphs-pipeline-deepseek: {result: patched, stock: 'ValueError: DeepseekV3ForCausalLM does not support eagle3 with pipeline parallelism', runner: v2}
      in-process-engine: {result: native, runner: v2}
      layout-angelslim: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      layout-deepspec: {result: patched, stock: 'Model architectures [''Qwen3Eagle3Model''] are not supported for now', runner: v2}
      layout-eagle-authors: {result: patched, stock: 'ValueError: There is no module or parameter named ''draft_id_to_target_id'' in Eagle3LlamaForCausalLM', runner: v2}
      layout-modelopt-no-aux: {result: native, runner: v2}
      layout-modelopt: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      layout-specforge: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      layout-speculators-qwen3: {result: native, runner: v2}
      layout-speculators: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 512])to a parameter of size torch.Size([128, 384])', runner: v2}
      layout-torchspec-mla: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      layout-torchspec: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      mla-forced-backend: {result: patched, stock: 'ValueError: TRITON_MLA was selected, but the layer''s attention is dense', runner: v2}
      mla-packed-cache: {result: patched, stock: 'ValueError: dense attention has no fp8_ds_mla cache', runner: v2}
      mla-sliding-window-draft: {result: native, runner: v2}
      narrow-head: {result: native, runner: v2}
      norm-before-fc: {result: native, runner: v2}
      norm-before-residual: {result: native, runner: v2}
      norm-output: {result: native, runner: v2}
      own-embedding-and-head: {result: native, runner: v2}
      own-kv-heads: {result: native, runner: v2}
      pipeline-deepseek: {result: patched, stock: 'ValueError: DeepseekV3ForCausalLM does not support eagle3 with pipeline parallelism', runner: v2}
      quantised-target: {result: native, runner: v2}
      short-rotary-table: {result: native, runner: v2}
      sliding-window-target: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      three-draft-tokens: {result: native, runner: v2}
      two-layer-head: {result: native, runner: v2}
      v1-runner-qwen2-moe: {result: not applicable, reason: vLLM dropped the option in 0.34.0.}
      v2-runner-deepseek: {result: native, runner: v2}
      v2-runner-qwen2-eagle1: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v2}
      v2-runner-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
    code_digest: fcade9f590a4
    stock_digests: 9481e04e 05186a52 328eac68 3c9407ab f9696ef5 53492b5b 2d774a94 dd560803 b0aefd3a bbe240a1 4e5e9c30 80d79598 9f1af351 3caab7c2 b226f5a3 8c36baa8 3aab1004 7ad63ad6 e1299d06 837f44a6 57a93bf2 d3bc8bbd 818a959f b26c8846 3c6a6c78 c01fbc3d 0505b197 cc837b07 d2553148 176a821e 74e29314 8c5d2a25 c0195857 a7231eac 70d5befd 6ab5bdd1 c0744025 b9732509 58e5ca73 a4b5f1f0 1a22e204 0b5a1cd6 3496fed1 15122891 a817766b dac33f77 4fb8162d 918de742 ab2390cd 94a66b3b 48e39049 bcdfb052 b54ffad3 c9b8614b c867a803 b7ca1032 6f67ca09 baafc5e1 3aa5cdfb ad6962b5 5f7f4265 ae7bd0c8 9cada395 735f3f80 110c509c e3815bdc aca9edf0 ab550de1 2e2c1f88 39b09a9c 4005ff77
    requests_measured_at: f8d7396
    requests_code_digest: fcade9f590a4
    requests:
      v2-async:
        works: [crowded, length-limit, prompt-at-length-limit, lora, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, repetition-penalty, frequency-penalty, presence-penalty, min-tokens, logit-bias, allowed-tokens, bad-words, logprobs, zero-logprobs, flat-logprobs, chosen-logprobs, prompt-logprobs, structured-output, repetition-detection, thinking-budget, traced-tokens, text-options, uncached-prompt, mix, picture, soak, switch]
      v2-sync:
        works: [crowded, length-limit, prompt-at-length-limit, lora, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, repetition-penalty, frequency-penalty, presence-penalty, min-tokens, logit-bias, allowed-tokens, bad-words, logprobs, zero-logprobs, flat-logprobs, chosen-logprobs, prompt-logprobs, structured-output, repetition-detection, thinking-budget, traced-tokens, text-options, uncached-prompt, mix, picture]
  0.35.0:
    install:
      torch: 2.14.0
      exclude_newer: '2026-12-24'
      with: [ray]
    measured_at: f8d7396
    capabilities:
      attention-bias: {result: native, runner: v2}
      aux-layers-override: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 256])to a parameter of size torch.Size([128, 384])', runner: v2}
      backend-metadata: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      config-with-bom: {result: patched, stock: 'JSONDecodeError: Unexpected UTF-8 BOM (decode using utf-8-sig): line 1 column 1 (char 0)', runner: v2}
      deepseek-float16: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      deepseek-v32-cuda-classes: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      deepseek-v32-sparse-attention: {result: not run, reason: 'Its indexer and sparse attention, and ROCm''s classes, need a GPU.'}
      dflash-deepseek: {result: native, runner: v2}
      dflash: {result: native, runner: v2}
      dflash2: {result: native, runner: v2}
      dspark: {result: native, runner: v2}
      eagle1-qwen2-home-made: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLMEagle''] are not supported for now', runner: v2}
      eagle1-qwen2-official: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v2}
      eagle1-qwen2: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v2}
      eagle3-cohere: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      eagle3-deepseek-v2: {result: native, runner: v2}
      eagle3-deepseek-v3: {result: native, runner: v2}
      eagle3-gemma2: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      eagle3-gemma3: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      eagle3-glm4-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      eagle3-internlm2: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      eagle3-kimi-k2: {result: native, runner: v2}
      eagle3-mistral: {result: native, runner: v2}
      eagle3-mixtral: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      eagle3-multimodal: {result: patched, stock: 'AssertionError: Model instance must inherit from EagleModelMixin to set auxiliary layers', runner: v2}
      eagle3-phi3: {result: native, runner: v2}
      eagle3-qwen2-moe: {result: native, runner: v2}
      eagle3-qwen2: {result: native, runner: v2}
      eagle3-qwen3-moe: {result: native, runner: v2}
      eagle3-qwen3: {result: native, runner: v2}
      edge-ids-deepseek-v3: {result: patched, stock: 'TypeError: unsupported operand type(s) for +: ''Tensor'' and ''NoneType''', runner: v2}
      edge-ids-qwen2-moe: {result: native, runner: v2}
      edge-ids-qwen2: {result: native, runner: v2}
      every-head-option: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 256])to a parameter of size torch.Size([128, 384])', runner: v2}
      fc-norm: {result: native, runner: v2}
      four-aux-layers: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 512])to a parameter of size torch.Size([128, 384])', runner: v2}
      graphs-eagle1-qwen2: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v2}
      graphs-eagle3-deepseek-v3: {result: patched, stock: 'TorchRuntimeError: RuntimeError when making fake tensor call', runner: v2}
      graphs-eagle3-mixtral: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      graphs-eagle3-qwen2-moe: {result: native, runner: v2}
      graphs-eagle3-qwen2: {result: native, runner: v2}
      graphs-layout-specforge: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      graphs-pipeline-deepseek: {result: patched, stock: 'ValueError: DeepseekV3ForCausalLM does not support eagle3 with pipeline parallelism', runner: v2}
      in-process-engine: {result: native, runner: v2}
      layout-angelslim: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      layout-deepspec: {result: patched, stock: 'Model architectures [''Eagle3Qwen3Eagle3Model''] are not supported for now', runner: v2}
      layout-eagle-authors: {result: patched, stock: 'ValueError: There is no module or parameter named ''draft_id_to_target_id'' in Eagle3LlamaForCausalLM', runner: v2}
      layout-modelopt-no-aux: {result: native, runner: v2}
      layout-modelopt: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      layout-specforge: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      layout-speculators-qwen3: {result: native, runner: v2}
      layout-speculators: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 512])to a parameter of size torch.Size([128, 384])', runner: v2}
      layout-torchspec-mla: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      layout-torchspec: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      mla-forced-backend: {result: patched, stock: 'ValueError: TRITON_MLA was selected, but the layer''s attention is dense', runner: v2}
      mla-packed-cache: {result: patched, stock: 'ValueError: dense attention has no fp8_ds_mla cache', runner: v2}
      mla-sliding-window-draft: {result: native, runner: v2}
      narrow-head: {result: native, runner: v2}
      norm-before-fc: {result: native, runner: v2}
      norm-before-residual: {result: native, runner: v2}
      norm-output: {result: native, runner: v2}
      own-embedding-and-head: {result: native, runner: v2}
      own-kv-heads: {result: native, runner: v2}
      pipeline-deepseek: {result: patched, stock: 'ValueError: DeepseekV3ForCausalLM does not support eagle3 with pipeline parallelism', runner: v2}
      quantised-target: {result: native, runner: v2}
      short-rotary-table: {result: native, runner: v2}
      sliding-window-target: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      three-draft-tokens: {result: native, runner: v2}
      two-layer-head: {result: native, runner: v2}
      v1-runner-qwen2-moe: {result: not applicable, reason: vLLM dropped the option in 0.34.0.}
      v2-runner-deepseek: {result: native, runner: v2}
      v2-runner-qwen2-eagle1: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v2}
      v2-runner-qwen2-moe: {result: native, runner: v2}
    architectures_measured_at: f8d7396
    architectures:
      AXK1ForCausalLM: {result: right}
      AfmoeForCausalLM: {result: right}
      ApertusForCausalLM: {result: right}
      ArceeForCausalLM: {result: right}
      BeamForCausalLM: {result: not run, reason: 'Without a draft: TypeError: unsupported operand type(s) for +: ''float'' and ''NoneType'''}
      BloomForCausalLM: {result: not run, reason: 'Without a draft: its logits are not Transformers'''}
      Cohere2ForCausalLM: {result: right}
      Cohere2MoeForCausalLM: {result: right}
      CohereForCausalLM: {result: right}
      CwmForCausalLM: {result: right}
      DeepseekV2ForCausalLM: {result: right}
      DeepseekV32ForCausalLM: {result: not run, reason: 'Without a draft: RuntimeError: model.layers.0.self_attn.attn: sparse (DSA) attention layer requires a sparse attention backend, but got CUSTOM'}
      DeepseekV3ForCausalLM: {result: right}
      DeepseekV4ForCausalLM: {result: not run, reason: 'Without a draft: ValueError: Unsupported head_dim for fused quant+cache: 32'}
      DoryForCausalLM: {result: not run, reason: 'Without a draft: ValueError: Dory input, recurrent, and output layers must sum to num_hidden_layers, retrying 1 of 2'}
      Ernie4_5ForCausalLM: {result: right}
      Ernie4_5_MoeForCausalLM: {result: right}
      Exaone4ForCausalLM: {result: right}
      ExaoneMoeForCausalLM: {result: right}
      FalconForCausalLM: {result: right}
      FalconH1ForCausalLM: {result: right}
      FlexOlmoForCausalLM: {result: right}
      FlintForCausalLM: {result: not run, reason: 'Without a draft: ModuleNotFoundError: No module named ''flashinfer'''}
      GPT2LMHeadModel: {result: right}
      GPTBigCodeForCausalLM: {result: right}
      GPTJForCausalLM: {result: right}
      GPTNeoXForCausalLM: {result: right}
      Gemma2ForCausalLM: {result: right}
      Gemma3ForCausalLM: {result: right}
      Gemma3nForCausalLM: {result: not built, reason: 'ValueError: The set of layer types producing a cache is different than the set of layer types using them'}
      Gemma4ForCausalLM: {result: right}
      GemmaForCausalLM: {result: right}
      Glm4ForCausalLM: {result: right}
      Glm4MoeForCausalLM: {result: right}
      Glm4MoeLiteForCausalLM: {result: right}
      GlmForCausalLM: {result: right}
      GlmMoeDsaForCausalLM: {result: not run, reason: 'Without a draft: RuntimeError: model.layers.0.self_attn.attn: sparse (DSA) attention layer requires a sparse attention backend, but got CUSTOM'}
      GptOssForCausalLM: {result: right}
      GraniteForCausalLM: {result: right}
      GraniteMoeForCausalLM: {result: right}
      GraniteMoeHybridForCausalLM: {result: right}
      GraniteMoeSWAForCausalLM: {result: right}
      GraniteMoeSharedForCausalLM: {result: right}
      GraniteSWAForCausalLM: {result: right}
      HYV3ForCausalLM: {result: right}
      HYV4ForCausalLM: {result: not run, reason: 'Without a draft: RuntimeError: model.layers.0.self_attn.attn: sparse (DSA) attention layer requires a sparse attention backend, but got CUSTOM'}
      HrmTextForCausalLM: {result: not run, reason: 'Without a draft: its logits are not Transformers'''}
      HunYuanDenseV1ForCausalLM: {result: right}
      HunYuanMoEV1ForCausalLM: {result: not run, reason: 'Without a draft: RuntimeError: einsum(): subscript e has size 8 for operand 1 which does not broadcast with previously seen size 128'}
      HyperCLOVAXForCausalLM: {result: right}
      InklingForCausalLM: {result: not run, reason: 'Without a draft: ValueError: Tokenizer not available when `skip_tokenizer_init=True`'}
      Jais2ForCausalLM: {result: right}
      KimiLinearForCausalLM: {result: not run, reason: 'Without a draft: ModuleNotFoundError: No module named ''cutlass'''}
      Kolibri1ForCausalLM: {result: not run, reason: 'Without a draft: RuntimeError: einsum(): subscript e has size 8 for operand 1 which does not broadcast with previously seen size 128'}
      LagunaForCausalLM: {result: not run, reason: 'Without a draft: ValueError: Following weights were not initialized from checkpoint: {''model.layers.2.mlp.experts.router.e_score_correction_bias'', ''model.lay'}
      Lfm2ForCausalLM: {result: right}
      Lfm2MoeForCausalLM: {result: not built, reason: 'TypeError: ''NoneType'' object is not subscriptable'}
      Lfm3ForCausalLM: {result: right}
      Llama4ForCausalLM: {result: right}
      LlamaForCausalLM: {result: right}
      LongcatFlashForCausalLM: {result: not run, reason: 'Without a draft: AttributeError: ''LongcatFlashConfig'' object has no attribute ''mla_scale_q_lora'''}
      Mamba2ForCausalLM: {result: right}
      MellumForCausalLM: {result: right}
      MiMoV2FlashForCausalLM: {result: not run, reason: 'Without a draft: AttributeError: ''MiMoV2FlashConfig'' object has no attribute ''hybrid_layer_pattern'''}
      MiniCPM3ForCausalLM: {result: right}
      MiniMaxM2ForCausalLM: {result: right}
      Ministral3ForCausalLM: {result: right}
      MistralForCausalLM: {result: right}
      MixtralForCausalLM: {result: right}
      ModernBertDecoderForCausalLM: {result: not built, reason: 'TypeError: Field ''pad_token_id'' expected int, got NoneType (value: None)'}
      NemotronForCausalLM: {result: right}
      NemotronHForCausalLM: {result: not run, reason: 'Without a draft: NotImplementedError: is_act_and_mul=False is supported only for CUDA, XPU and ROCm for now'}
      OPTForCausalLM: {result: right}
      Olmo2ForCausalLM: {result: right}
      Olmo3ForCausalLM: {result: right}
      OlmoForCausalLM: {result: right}
      OlmoHybridForCausalLM: {result: not run, reason: 'Without a draft: ValueError: There is no module or parameter named ''layers.0.attention_layer_norm'' in OlmoHybridModel'}
      OlmoeForCausalLM: {result: right}
      Phi3ForCausalLM: {result: right}
      PhiForCausalLM: {result: right}
      Qwen2ForCausalLM: {result: right}
      Qwen2MoeForCausalLM: {result: right}
      Qwen3ForCausalLM: {result: right}
      Qwen3MoeForCausalLM: {result: right}
      Qwen3NextForCausalLM: {result: right}
      Qwen3_5ForCausalLM: {result: right}
      Qwen3_5MoeForCausalLM: {result: right}
      Qwen4ExpForCausalLM: {result: not built, reason: 'TypeError: unsupported operand type(s) for ..'}
      SeedOssForCausalLM: {result: right}
      SmolLM3ForCausalLM: {result: right}
      StableLmForCausalLM: {result: right}
      Starcoder2ForCausalLM: {result: right}
      VaultGemmaForCausalLM: {result: right}
      YoutuForCausalLM: {result: right}
      Zamba2ForCausalLM: {result: not run, reason: 'Without a draft: ValueError: attention_hidden_size must be divisible by num_attention_heads (got `attention_hidden_size`: 256 and `num_heads`: 4)'}
      ZayaForCausalLM: {result: not built, reason: 'ValueError: ZAYA currently supports `num_experts_per_tok=1` only'}
    requests_measured_at: f8d7396
    requests:
      v2-async:
        works: [crowded, length-limit, prompt-at-length-limit, lora, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, repetition-penalty, frequency-penalty, presence-penalty, min-tokens, logit-bias, allowed-tokens, bad-words, logprobs, zero-logprobs, flat-logprobs, chosen-logprobs, prompt-logprobs, structured-output, repetition-detection, thinking-budget, traced-tokens, text-options, uncached-prompt, mix, picture, soak, switch]
      v2-sync:
        works: [crowded, length-limit, prompt-at-length-limit, lora, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, repetition-penalty, frequency-penalty, presence-penalty, min-tokens, logit-bias, allowed-tokens, bad-words, logprobs, zero-logprobs, flat-logprobs, chosen-logprobs, prompt-logprobs, structured-output, repetition-detection, thinking-budget, traced-tokens, text-options, uncached-prompt, mix, picture]
    code_digest: fcade9f590a4
    stock_digests: 3b72456e 3906387d 1ab4f6de 7fa7a02a 9eb14352 eeeebb21 ec382283 9cd0fb95 a461fa89 0752e5f5 c3a0c9b9 d26a1582 e4a05b8d 116efaf2 8d8576a7 456a9907 ed81c3ad eba403ac 914c35d8 16a343d9 f646f195 a1cba920 75d6da10 e7984c91 f006f870 1b96da9a 5d3c6400 3b0fc037 f885a94a 4bea15e5 a5722a10 1652a4b4 e0105459 96c8469d e4f4df19 cc3e3dd2 291e0dbe e519f4a9 3f1fc897 1204ca2a d9ad8e8d c382cd68 da364cbd e7ff3116 11ec3b7e 0d38f7dd d04bcfde 7fcae10a 7dc94954 5c19dd4a eaa3ecf3 396e860b 76897af6 26356ca0 94ac03f4 3d952f3d 244fa072 0332a3fd 1b4b908b d8f92c9b 7a40c792 4ce69544 ccadfd9e 25b5519d 63360f82 6289f8a8 6ae6aa08 9fa3cf66 d5cf18be 228cbc16 9d3a791e
    architectures_code_digest: fcade9f590a4
    requests_code_digest: fcade9f590a4
  0.36.0:
    install: {torch: 2.14.0, exclude_newer: '2026-12-28'}
    measured_at: f8d7396
    code_digest: fcade9f590a4
    capabilities:
      attention-bias: {result: native, runner: v2}
      aux-layers-override: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 256])to a parameter of size torch.Size([128, 384])', runner: v2}
      backend-metadata: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      config-with-bom: {result: patched, stock: 'JSONDecodeError: Unexpected UTF-8 BOM (decode using utf-8-sig): line 1 column 1 (char 0)', runner: v2}
      deepseek-float16: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      deepseek-v32-cuda-classes: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      deepseek-v32-sparse-attention: {result: not run, reason: 'Its indexer and sparse attention, and ROCm''s classes, need a GPU.'}
      dflash-deepseek: {result: native, runner: v2}
      dflash: {result: native, runner: v2}
      dflash2: {result: native, runner: v2}
      dspark: {result: native, runner: v2}
      eagle1-qwen2-home-made: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLMEagle''] are not supported for now', runner: v2}
      eagle1-qwen2-official: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v2}
      eagle1-qwen2: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v2}
      eagle3-cohere: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      eagle3-deepseek-v2: {result: native, runner: v2}
      eagle3-deepseek-v3: {result: native, runner: v2}
      eagle3-gemma2: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      eagle3-gemma3: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      eagle3-glm4-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      eagle3-internlm2: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      eagle3-kimi-k2: {result: native, runner: v2}
      eagle3-mistral: {result: native, runner: v2}
      eagle3-mixtral: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      eagle3-multimodal: {result: patched, stock: 'AssertionError: Model instance must inherit from EagleModelMixin to set auxiliary layers', runner: v2}
      eagle3-phi3: {result: native, runner: v2}
      eagle3-qwen2-moe: {result: native, runner: v2}
      eagle3-qwen2: {result: native, runner: v2}
      eagle3-qwen3-moe: {result: native, runner: v2}
      eagle3-qwen3: {result: native, runner: v2}
      edge-ids-deepseek-v3: {result: patched, stock: 'TypeError: unsupported operand type(s) for +: ''Tensor'' and ''NoneType''', runner: v2}
      edge-ids-qwen2-moe: {result: native, runner: v2}
      edge-ids-qwen2: {result: native, runner: v2}
      every-head-option: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 256])to a parameter of size torch.Size([128, 384])', runner: v2}
      fc-norm: {result: native, runner: v2}
      four-aux-layers: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 512])to a parameter of size torch.Size([128, 384])', runner: v2}
      graphs-eagle1-qwen2: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v2}
      graphs-eagle3-deepseek-v3: {result: patched, stock: 'TorchRuntimeError: RuntimeError when making fake tensor call', runner: v2}
      graphs-eagle3-mixtral: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      graphs-eagle3-qwen2-moe: {result: native, runner: v2}
      graphs-eagle3-qwen2: {result: native, runner: v2}
      graphs-layout-specforge: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      graphs-pipeline-deepseek: {result: patched, stock: 'ValueError: DeepseekV3ForCausalLM does not support eagle3 with pipeline parallelism', runner: v2}
      in-process-engine: {result: native, runner: v2}
      layout-angelslim: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      layout-deepspec: {result: patched, stock: 'Model architectures [''Eagle3Qwen3Eagle3Model''] are not supported for now', runner: v2}
      layout-eagle-authors: {result: patched, stock: 'ValueError: There is no module or parameter named ''draft_id_to_target_id'' in Eagle3LlamaForCausalLM', runner: v2}
      layout-modelopt-no-aux: {result: native, runner: v2}
      layout-modelopt: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      layout-specforge: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      layout-speculators-qwen3: {result: native, runner: v2}
      layout-speculators: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 512])to a parameter of size torch.Size([128, 384])', runner: v2}
      layout-torchspec-mla: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      layout-torchspec: {result: patched, stock: 'wrong drafts, silently', runner: v2}
      mla-forced-backend: {result: patched, stock: 'ValueError: TRITON_MLA was selected, but the layer''s attention is dense', runner: v2}
      mla-packed-cache: {result: patched, stock: 'ValueError: dense attention has no fp8_ds_mla cache', runner: v2}
      mla-sliding-window-draft: {result: native, runner: v2}
      narrow-head: {result: native, runner: v2}
      norm-before-fc: {result: native, runner: v2}
      norm-before-residual: {result: native, runner: v2}
      norm-output: {result: native, runner: v2}
      own-embedding-and-head: {result: native, runner: v2}
      own-kv-heads: {result: native, runner: v2}
      pipeline-deepseek: {result: patched, stock: 'ValueError: DeepseekV3ForCausalLM does not support eagle3 with pipeline parallelism', runner: v2}
      quantised-target: {result: native, runner: v2}
      short-rotary-table: {result: native, runner: v2}
      sliding-window-target: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface', runner: v2}
      three-draft-tokens: {result: native, runner: v2}
      two-layer-head: {result: native, runner: v2}
      v1-runner-qwen2-moe: {result: not applicable, reason: vLLM dropped the option in 0.34.0.}
      v2-runner-deepseek: {result: native, runner: v2}
      v2-runner-qwen2-eagle1: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now', runner: v2}
      v2-runner-qwen2-moe: {result: native, runner: v2}
    stock_digests: f797bbac b3d84637 66281c31 ead4097d d1e26e7b b5c35e49 c7b08046 de63e1a9 b1861dac 60438129 cc1e27f3 3f7da7ee 737c8d91 09ed9b2d e20d84ec 1748e9c5 b41253e5 ab72aefc fbf2acaa 774b5e3e 38af4a5b d77db9da dd516887 5633faa7 b93f412a 943f10e6 a60e9d76 50ee529e b9170982 f35e72ef 272e811e 4b673211 783fc1e3 58617c2c abc96a35 7726f97e b5c4a362 9af06201 d2eda78a 93d0d3b7 968f074a fcfebd13 ffc3db66 37f0136d c2510f11 26b00232 94e87564 d8a64490 3e1983c3 23bf3e60 4726f0fe 1f8ec597 a18899c6 1387e386 700d3419 8fabce73 a5fe74f8 0871b3e1 441d4bab c1c8cc88 e628cacd e96dc3a7 6dbfd526 7406268b a81877c1 92f9dd81 eec1b939 a5016087 23bc7da0 086a6213 6ac29703
    requests_measured_at: f8d7396
    requests_code_digest: fcade9f590a4
    requests:
      v2-async:
        works: [crowded, length-limit, prompt-at-length-limit, lora, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, repetition-penalty, frequency-penalty, presence-penalty, min-tokens, logit-bias, allowed-tokens, bad-words, logprobs, zero-logprobs, flat-logprobs, chosen-logprobs, prompt-logprobs, structured-output, repetition-detection, thinking-budget, traced-tokens, text-options, uncached-prompt, mix, picture, soak, switch]
      v2-sync:
        works: [crowded, length-limit, prompt-at-length-limit, lora, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, repetition-penalty, frequency-penalty, presence-penalty, min-tokens, logit-bias, allowed-tokens, bad-words, logprobs, zero-logprobs, flat-logprobs, chosen-logprobs, prompt-logprobs, structured-output, repetition-detection, thinking-budget, traced-tokens, text-options, uncached-prompt, mix, picture]
cpu_builds:
  cpu-0.10.0:
    install:
      release: 0.10.0
      kernels: real
      with: [intel-extension-for-pytorch==2.7.0]
    measured_at: 3643dbf
    code_digest: 07ee8d78b67b
    capabilities:
      compiled: {result: patched, stock: Eagle3 is only supported for Llama models}
      eagle1-three-tokens: {result: patched, stock: 'AssertionError: spec decode is not supported'}
      eagle3-deepseek-v3: {result: not applicable, reason: 'It fails even without a head: NotImplementedError: MLA is not supported on CPU.'}
      eagle3-phi3: {result: patched, stock: Eagle3 is only supported for Llama models}
      eagle3-qwen2-moe: {result: patched, stock: Eagle3 is only supported for Llama models}
      eagle3-qwen2: {result: patched, stock: Eagle3 is only supported for Llama models}
      layout-specforge: {result: patched, stock: 'AssertionError: spec decode is not supported'}
      own-kv-heads: {result: patched, stock: 'AssertionError: spec decode is not supported'}
      three-draft-tokens: {result: patched, stock: 'AssertionError: spec decode is not supported'}
      two-ranks: {result: patched, stock: Eagle3 is only supported for Llama models}
    stock_digests: cd650e2c 215c2bd7 b6542903 173e7845 9889c54b 5d3963c9 35ec382e e900725f c69361b0
    requests_measured_at: 3643dbf
    requests_code_digest: 07ee8d78b67b
    requests:
      v1-sync:
        works: [crowded, length-limit, prompt-at-length-limit, lora, max-tokens, stop-tokens, stop-strings, top-k, top-p, sampled, n, min-tokens, prompt-logprobs, structured-output, truncated-prompt, text-options, mix, soak, switch]
        works without drafts: [min-p, seed, repetition-penalty, frequency-penalty, presence-penalty, logit-bias, allowed-tokens, bad-words, logprobs, zero-logprobs]
        not applicable: [picture]
  cpu-0.10.1.1:
    install:
      release: 0.10.1.1
      kernels: real
      with: [intel-extension-for-pytorch==2.7.0]
    measured_at: 3643dbf
    code_digest: 07ee8d78b67b
    capabilities:
      compiled: {result: patched, stock: 'AssertionError: spec decode is not supported'}
      eagle1-three-tokens: {result: patched, stock: 'AssertionError: spec decode is not supported'}
      eagle3-deepseek-v3: {result: not applicable, reason: 'It fails even without a head: NotImplementedError: MLA is not supported on CPU.'}
      eagle3-phi3: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen''] models'}
      eagle3-qwen2-moe: {result: patched, stock: 'AssertionError: spec decode is not supported'}
      eagle3-qwen2: {result: patched, stock: 'AssertionError: spec decode is not supported'}
      layout-specforge: {result: patched, stock: 'Model architectures [''LlamaForCausalLMEagle3''] are not supported for now'}
      own-kv-heads: {result: patched, stock: 'AssertionError: spec decode is not supported'}
      three-draft-tokens: {result: patched, stock: 'AssertionError: spec decode is not supported'}
      two-ranks: {result: patched, stock: 'AssertionError: spec decode is not supported'}
    stock_digests: 56a9e3ca daacb826 0b60a573 382fb35c 32c000a5 e39fda87 9225fc76 2f87b028 96637484
    requests_measured_at: 3643dbf
    requests_code_digest: 07ee8d78b67b
    requests:
      v1-sync:
        works: [crowded, length-limit, prompt-at-length-limit, lora, max-tokens, stop-tokens, stop-strings, top-k, top-p, sampled, n, min-tokens, prompt-logprobs, structured-output, truncated-prompt, text-options, mix, soak, switch]
        works without drafts: [min-p, seed, repetition-penalty, frequency-penalty, presence-penalty, logit-bias, allowed-tokens, bad-words, logprobs, zero-logprobs]
        not applicable: [picture]
  cpu-0.10.2:
    install:
      release: 0.10.2
      kernels: real
      with: [intel-extension-for-pytorch==2.8.0]
    measured_at: 3643dbf
    code_digest: 07ee8d78b67b
    capabilities:
      compiled: {result: patched, stock: 'AssertionError: spec decode is not supported'}
      eagle1-three-tokens: {result: patched, stock: 'AssertionError: spec decode is not supported'}
      eagle3-deepseek-v3: {result: not applicable, reason: 'It fails even without a head: NotImplementedError: MLA is not supported on CPU.'}
      eagle3-phi3: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen''] models'}
      eagle3-qwen2-moe: {result: patched, stock: 'AssertionError: spec decode is not supported'}
      eagle3-qwen2: {result: patched, stock: 'AssertionError: spec decode is not supported'}
      layout-specforge: {result: patched, stock: 'AssertionError: spec decode is not supported'}
      own-kv-heads: {result: patched, stock: 'AssertionError: spec decode is not supported'}
      three-draft-tokens: {result: patched, stock: 'AssertionError: spec decode is not supported'}
      two-ranks: {result: patched, stock: 'AssertionError: spec decode is not supported'}
    stock_digests: 68424c07 e6f78338 c81c1fd9 3d4534a8 f0e467a5 f19d4b4a 1d3f8e86 0119dfeb f5050137
    requests_measured_at: 3643dbf
    requests_code_digest: 07ee8d78b67b
    requests:
      v1-sync:
        works: [crowded, length-limit, prompt-at-length-limit, lora, max-tokens, stop-tokens, stop-strings, top-k, top-p, sampled, n, min-tokens, prompt-logprobs, structured-output, truncated-prompt, text-options, mix, picture, soak, switch]
        works without drafts: [min-p, seed, repetition-penalty, frequency-penalty, presence-penalty, logit-bias, allowed-tokens, bad-words, logprobs, zero-logprobs]
  cpu-0.11.0:
    install:
      release: 0.11.0
      kernels: real
      with: [intel-extension-for-pytorch==2.8.0]
    requests_measured_at: 3643dbf
    requests_code_digest: 07ee8d78b67b
    requests:
      v1-sync:
        works: [crowded, length-limit, prompt-at-length-limit, lora, max-tokens, stop-tokens, stop-strings, top-k, top-p, sampled, n, min-tokens, prompt-logprobs, structured-output, truncated-prompt, text-options, mix, picture, soak, switch]
        works without drafts: [beyond-the-drafts-limit, min-p, seed, repetition-penalty, frequency-penalty, presence-penalty, logit-bias, allowed-tokens, bad-words, logprobs, zero-logprobs]
    measured_at: 3643dbf
    code_digest: 07ee8d78b67b
    capabilities:
      compiled: {result: patched, stock: 'AssertionError: spec decode is not supported'}
      eagle1-three-tokens: {result: patched, stock: 'AssertionError: spec decode is not supported'}
      eagle3-deepseek-v3: {result: not applicable, reason: 'It fails even without a head: NotImplementedError: MLA is not supported on CPU.'}
      eagle3-phi3: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models'}
      eagle3-qwen2-moe: {result: patched, stock: 'AssertionError: spec decode is not supported'}
      eagle3-qwen2: {result: patched, stock: 'AssertionError: spec decode is not supported'}
      layout-specforge: {result: patched, stock: 'AssertionError: spec decode is not supported'}
      own-kv-heads: {result: patched, stock: 'AssertionError: spec decode is not supported'}
      three-draft-tokens: {result: patched, stock: 'AssertionError: spec decode is not supported'}
      two-ranks: {result: patched, stock: 'AssertionError: spec decode is not supported'}
    stock_digests: 10b20c6d 0918f4f7 8603256d c7f81098 67de4c40 f94ca524 4a9dee89 563e2604 6fc5ae94
  cpu-0.11.2:
    install: {release: 0.11.2, kernels: real}
    measured_at: 3643dbf
    code_digest: 07ee8d78b67b
    capabilities:
      compiled: {result: not applicable, reason: 'It fails even without a head: InductorError: AssertionError: type(self)=<class ''torch._inductor.scheduler.Scheduler''>.'}
      eagle1-three-tokens: {result: patched, stock: 'AssertionError: spec decode is not supported'}
      eagle3-deepseek-v3: {result: not applicable, reason: 'It fails even without a head: NotImplementedError: MLA is not supported on CPU.'}
      eagle3-phi3: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models'}
      eagle3-qwen2-moe: {result: not applicable, reason: 'It fails even without a head: ModuleNotFoundError: No module named ''intel_extension_for_pytorch''.'}
      eagle3-qwen2: {result: patched, stock: 'AssertionError: spec decode is not supported'}
      layout-specforge: {result: patched, stock: 'AssertionError: spec decode is not supported'}
      own-kv-heads: {result: patched, stock: 'AssertionError: spec decode is not supported'}
      three-draft-tokens: {result: patched, stock: 'AssertionError: spec decode is not supported'}
      two-ranks: {result: patched, stock: 'AssertionError: spec decode is not supported'}
    stock_digests: cb67a7b1 8236dd08 978795f7 fef9813d 3aa180c9 08842221 9025b4c0
    requests_measured_at: 3643dbf
    requests_code_digest: 07ee8d78b67b
    requests:
      v1-sync:
        works: [crowded, length-limit, prompt-at-length-limit, lora, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, repetition-penalty, frequency-penalty, presence-penalty, min-tokens, logit-bias, allowed-tokens, bad-words, prompt-logprobs, truncated-prompt, text-options, uncached-prompt, picture, soak, switch]
        works without drafts: [beyond-the-drafts-limit]
        stops all drafts: [logprobs, zero-logprobs, mix]
        not applicable: [structured-output]
  cpu-0.12.0:
    install: {release: 0.12.0, kernels: real}
    measured_at: 3643dbf
    code_digest: 07ee8d78b67b
    capabilities:
      compiled: {result: patched, stock: 'AssertionError: spec decode is not supported'}
      eagle1-three-tokens: {result: patched, stock: 'AssertionError: spec decode is not supported'}
      eagle3-deepseek-v3: {result: not applicable, reason: 'It fails even without a head: NotImplementedError: MLA is not supported on CPU.'}
      eagle3-phi3: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models'}
      eagle3-qwen2-moe: {result: patched, stock: 'AssertionError: spec decode is not supported'}
      eagle3-qwen2: {result: patched, stock: 'AssertionError: spec decode is not supported'}
      layout-specforge: {result: patched, stock: 'AssertionError: spec decode is not supported'}
      own-kv-heads: {result: patched, stock: 'AssertionError: spec decode is not supported'}
      three-draft-tokens: {result: patched, stock: 'AssertionError: spec decode is not supported'}
      two-ranks: {result: patched, stock: 'AssertionError: spec decode is not supported'}
    stock_digests: 94d64d40 60f6be70 877b6d70 f401ef88 2fd42ebf 63076377 cc00fb27 47e65a1b 3af05497
    requests_measured_at: 3643dbf
    requests_code_digest: 07ee8d78b67b
    requests:
      v1-sync:
        works: [crowded, length-limit, prompt-at-length-limit, lora, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, repetition-penalty, frequency-penalty, presence-penalty, min-tokens, logit-bias, allowed-tokens, bad-words, logprobs, zero-logprobs, flat-logprobs, prompt-logprobs, truncated-prompt, text-options, uncached-prompt, mix, picture, soak, switch]
        works without drafts: [beyond-the-drafts-limit]
        not applicable: [structured-output]
  cpu-0.13.0:
    install: {release: 0.13.0, kernels: real}
    requests_measured_at: 3643dbf
    requests_code_digest: 07ee8d78b67b
    requests:
      v1-sync:
        works: [crowded, length-limit, prompt-at-length-limit, lora, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, repetition-penalty, frequency-penalty, presence-penalty, min-tokens, logit-bias, allowed-tokens, bad-words, logprobs, zero-logprobs, flat-logprobs, prompt-logprobs, truncated-prompt, text-options, uncached-prompt, mix, picture, soak, switch]
        works without drafts: [beyond-the-drafts-limit]
        not applicable: [structured-output]
    measured_at: 3643dbf
    code_digest: 07ee8d78b67b
    capabilities:
      compiled: {result: patched, stock: 'AssertionError: spec decode is not supported'}
      eagle1-three-tokens: {result: patched, stock: 'AssertionError: spec decode is not supported'}
      eagle3-deepseek-v3: {result: not applicable, reason: 'It fails even without a head: NotImplementedError: MLA is not supported on CPU.'}
      eagle3-phi3: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models'}
      eagle3-qwen2-moe: {result: patched, stock: 'AssertionError: spec decode is not supported'}
      eagle3-qwen2: {result: patched, stock: 'AssertionError: spec decode is not supported'}
      layout-specforge: {result: patched, stock: 'AssertionError: spec decode is not supported'}
      own-kv-heads: {result: patched, stock: 'AssertionError: spec decode is not supported'}
      three-draft-tokens: {result: patched, stock: 'AssertionError: spec decode is not supported'}
      two-ranks: {result: patched, stock: 'AssertionError: spec decode is not supported'}
    stock_digests: 33b4e40b 74c8374c fbc1db4c 651cd9b2 ecd36b93 77831178 e7b3c1a1 bf553df5 dbf5b9c5
  cpu-0.14.1:
    install: {release: 0.14.1, kernels: real}
    measured_at: 3643dbf
    code_digest: 07ee8d78b67b
    capabilities:
      compiled: {result: patched, stock: 'AssertionError: spec decode is not supported'}
      eagle1-three-tokens: {result: patched, stock: 'AssertionError: spec decode is not supported'}
      eagle3-deepseek-v3: {result: not applicable, reason: 'It fails even without a head: NotImplementedError: MLA is not supported on CPU.'}
      eagle3-phi3: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models'}
      eagle3-qwen2-moe: {result: not applicable, reason: 'It fails even without a head: AssertionError: Current vLLM config is not set.'}
      eagle3-qwen2: {result: patched, stock: 'AssertionError: spec decode is not supported'}
      layout-specforge: {result: patched, stock: 'AssertionError: spec decode is not supported'}
      own-kv-heads: {result: patched, stock: 'AssertionError: spec decode is not supported'}
      three-draft-tokens: {result: patched, stock: 'AssertionError: spec decode is not supported'}
      two-ranks: {result: patched, stock: 'AssertionError: spec decode is not supported'}
    stock_digests: 8911761a 09919989 ee30786c 9f133353 de5e4e75 551802d3 961bf1bb 8d9f11d6
    requests_measured_at: 3643dbf
    requests_code_digest: 07ee8d78b67b
    requests:
      v1-sync:
        works: [crowded, length-limit, prompt-at-length-limit, lora, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, repetition-penalty, frequency-penalty, presence-penalty, min-tokens, logit-bias, allowed-tokens, bad-words, logprobs, zero-logprobs, flat-logprobs, prompt-logprobs, truncated-prompt, text-options, uncached-prompt, mix, picture, soak, switch]
        works without drafts: [beyond-the-drafts-limit]
        not applicable: [structured-output]
  cpu-0.15.1:
    install: {release: 0.15.1, kernels: stand-in}
    measured_at: 3643dbf
    code_digest: 07ee8d78b67b
    capabilities:
      compiled: {result: patched, stock: 'AssertionError: spec decode is not supported'}
      eagle1-three-tokens: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now'}
      eagle3-deepseek-v3: {result: not applicable, reason: 'It fails even without a head: NotImplementedError: MLA is not supported on CPU.'}
      eagle3-phi3: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models'}
      eagle3-qwen2-moe: {result: not run, reason: The stand-in has no kernels for experts.}
      eagle3-qwen2: {result: patched, stock: 'AssertionError: spec decode is not supported'}
      layout-specforge: {result: patched, stock: 'AssertionError: spec decode is not supported'}
      own-kv-heads: {result: patched, stock: 'AssertionError: spec decode is not supported'}
      three-draft-tokens: {result: patched, stock: 'AssertionError: spec decode is not supported'}
      two-ranks: {result: patched, stock: 'AssertionError: spec decode is not supported'}
    stock_digests: c106a668 b63d14d3 1cebab39 c605ab6b bd9178ce cb85dc74 2e63e31e ae2218a9
    requests_measured_at: 3643dbf
    requests_code_digest: 07ee8d78b67b
    requests:
      v1-sync:
        works: [crowded, length-limit, prompt-at-length-limit, lora, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, repetition-penalty, frequency-penalty, presence-penalty, min-tokens, logit-bias, allowed-tokens, bad-words, logprobs, zero-logprobs, flat-logprobs, prompt-logprobs, truncated-prompt, text-options, uncached-prompt, mix, picture, soak, switch]
        works without drafts: [beyond-the-drafts-limit]
        not applicable: [structured-output]
  cpu-0.16.0:
    install: {release: 0.16.0, kernels: real}
    measured_at: 3643dbf
    code_digest: 07ee8d78b67b
    capabilities:
      compiled: {result: patched, stock: 'AssertionError: spec decode is not supported'}
      eagle1-three-tokens: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now'}
      eagle3-deepseek-v3: {result: not applicable, reason: 'It fails even without a head: NotImplementedError: MLA is not supported on CPU.'}
      eagle3-phi3: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss'', ''hunyuan_vl'', ''hunyuan_v1_dense'', ''afmoe''] models'}
      eagle3-qwen2-moe: {result: patched, stock: 'AssertionError: spec decode is not supported'}
      eagle3-qwen2: {result: patched, stock: 'AssertionError: spec decode is not supported'}
      layout-specforge: {result: patched, stock: 'AssertionError: spec decode is not supported'}
      own-kv-heads: {result: patched, stock: 'AssertionError: spec decode is not supported'}
      three-draft-tokens: {result: patched, stock: 'AssertionError: spec decode is not supported'}
      two-ranks: {result: patched, stock: 'AssertionError: spec decode is not supported'}
    stock_digests: 2e603f48 d0ca9e31 c94d196c d4cded78 f961836e 7b03b5d0 15945521 ed56d03e b44ebd71
    requests_measured_at: 3643dbf
    requests_code_digest: 07ee8d78b67b
    requests:
      v1-sync:
        works: [crowded, length-limit, prompt-at-length-limit, lora, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, repetition-penalty, frequency-penalty, presence-penalty, min-tokens, logit-bias, allowed-tokens, bad-words, logprobs, zero-logprobs, flat-logprobs, prompt-logprobs, truncated-prompt, text-options, uncached-prompt, mix, picture, soak, switch]
        works without drafts: [beyond-the-drafts-limit]
        not applicable: [structured-output]
  cpu-0.17.1:
    install: {release: 0.17.1, kernels: stand-in}
    measured_at: 3643dbf
    code_digest: 07ee8d78b67b
    capabilities:
      compiled: {result: patched, stock: 'AssertionError: spec decode is not supported'}
      eagle1-three-tokens: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now'}
      eagle3-deepseek-v3: {result: not applicable, reason: 'It fails even without a head: NotImplementedError: MLA is not supported on CPU.'}
      eagle3-phi3: {result: patched, stock: 'eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss'', ''hunyuan_vl'', ''hunyuan_v1_dense'', ''afmoe'', ''nemotron_h''] models'}
      eagle3-qwen2-moe: {result: not run, reason: The stand-in has no kernels for experts.}
      eagle3-qwen2: {result: patched, stock: 'AssertionError: spec decode is not supported'}
      layout-specforge: {result: patched, stock: 'AssertionError: spec decode is not supported'}
      own-kv-heads: {result: patched, stock: 'AssertionError: spec decode is not supported'}
      three-draft-tokens: {result: patched, stock: 'AssertionError: spec decode is not supported'}
      two-ranks: {result: patched, stock: 'AssertionError: spec decode is not supported'}
    stock_digests: 07d08b2e 2a1674bb ab6a951c c3a6897e 8e44838f f7e3bac7 c544420f 53ac837f
    requests_measured_at: 3643dbf
    requests_code_digest: 07ee8d78b67b
    requests:
      v1-sync:
        works: [crowded, length-limit, prompt-at-length-limit, lora, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, repetition-penalty, frequency-penalty, presence-penalty, min-tokens, logit-bias, allowed-tokens, bad-words, logprobs, zero-logprobs, flat-logprobs, prompt-logprobs, repetition-detection, text-options, uncached-prompt, mix, picture, soak, switch]
        works without drafts: [beyond-the-drafts-limit]
        not applicable: [structured-output]
  cpu-0.18.1:
    install: {release: 0.18.1, kernels: stand-in}
    measured_at: 3643dbf
    code_digest: 07ee8d78b67b
    capabilities:
      compiled: {result: patched, stock: 'AssertionError: spec decode is not supported'}
      eagle1-three-tokens: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now'}
      eagle3-deepseek-v3: {result: not applicable, reason: 'It fails even without a head: NotImplementedError: MLA is not supported on CPU.'}
      eagle3-phi3: {result: patched, stock: 'eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss'', ''hunyuan_vl'', ''hunyuan_v1_dense'', ''afmoe'', ''nemotron_h'', ''deepseek_v2'','}
      eagle3-qwen2-moe: {result: not run, reason: The stand-in has no kernels for experts.}
      eagle3-qwen2: {result: patched, stock: 'AssertionError: spec decode is not supported'}
      layout-specforge: {result: patched, stock: 'AssertionError: spec decode is not supported'}
      own-kv-heads: {result: patched, stock: 'AssertionError: spec decode is not supported'}
      three-draft-tokens: {result: patched, stock: 'AssertionError: spec decode is not supported'}
      two-ranks: {result: patched, stock: 'AssertionError: spec decode is not supported'}
    stock_digests: 2b5e5d2d af6ff9db 688c3b33 9cf19446 d502020b 233bacaf b67c45b9 231b2fb1
    requests_measured_at: 3643dbf
    requests_code_digest: 07ee8d78b67b
    requests:
      v1-sync:
        works: [crowded, length-limit, prompt-at-length-limit, lora, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, repetition-penalty, frequency-penalty, presence-penalty, min-tokens, logit-bias, allowed-tokens, bad-words, logprobs, zero-logprobs, flat-logprobs, prompt-logprobs, repetition-detection, text-options, uncached-prompt, mix, picture, soak, switch]
        works without drafts: [beyond-the-drafts-limit]
        not applicable: [structured-output]
  cpu-0.19.1:
    install: {release: 0.19.1, kernels: stand-in}
    measured_at: 3643dbf
    code_digest: 07ee8d78b67b
    capabilities:
      compiled: {result: patched, stock: 'AssertionError: spec decode is not supported'}
      eagle1-three-tokens: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now'}
      eagle3-deepseek-v3: {result: not applicable, reason: 'It fails even without a head: NotImplementedError: MLA is not supported on CPU.'}
      eagle3-phi3: {result: patched, stock: 'eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss'', ''hunyuan_vl'', ''hunyuan_v1_dense'', ''afmoe'', ''nemotron_h'', ''deepseek_v2'','}
      eagle3-qwen2-moe: {result: not run, reason: The stand-in has no kernels for experts.}
      eagle3-qwen2: {result: patched, stock: 'AssertionError: spec decode is not supported'}
      layout-specforge: {result: patched, stock: 'AssertionError: spec decode is not supported'}
      own-kv-heads: {result: patched, stock: 'AssertionError: spec decode is not supported'}
      three-draft-tokens: {result: patched, stock: 'AssertionError: spec decode is not supported'}
      two-ranks: {result: patched, stock: 'AssertionError: spec decode is not supported'}
    stock_digests: 04710685 4fa14674 f6b9e452 2c3cdaf7 857f8de9 1e6e6684 bb1ee7d2 dd9e3ab8
    requests_measured_at: 4b308bc
    requests_code_digest: 07ee8d78b67b
    requests:
      v1-sync:
        works: [crowded, length-limit, prompt-at-length-limit, lora, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, repetition-penalty, frequency-penalty, presence-penalty, min-tokens, logit-bias, allowed-tokens, bad-words, logprobs, zero-logprobs, flat-logprobs, prompt-logprobs, structured-output, repetition-detection, text-options, uncached-prompt, mix, picture, soak, switch]
        works without drafts: [beyond-the-drafts-limit, thinking-budget]
  cpu-0.20.2:
    install: {release: 0.20.2, kernels: stand-in}
    measured_at: f8d7396
    code_digest: 07ee8d78b67b
    capabilities:
      compiled: {result: patched, stock: 'ValueError: too many values to unpack (expected 2)'}
      eagle1-three-tokens: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now'}
      eagle3-deepseek-v3: {result: not applicable, reason: 'It fails even without a head: NotImplementedError: MLA is not supported on CPU.'}
      eagle3-phi3: {result: patched, stock: 'eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss'', ''hunyuan_vl'', ''hunyuan_v1_dense'', ''afmoe'', ''nemotron_h'', ''deepseek_v2'','}
      eagle3-qwen2-moe: {result: not run, reason: The stand-in has no kernels for experts.}
      eagle3-qwen2: {result: patched, stock: 'ValueError: too many values to unpack (expected 2)'}
      layout-specforge: {result: patched, stock: 'ValueError: too many values to unpack (expected 2)'}
      own-kv-heads: {result: patched, stock: 'ValueError: too many values to unpack (expected 2)'}
      three-draft-tokens: {result: patched, stock: 'ValueError: too many values to unpack (expected 2)'}
      two-ranks: {result: patched, stock: 'ValueError: too many values to unpack (expected 2)'}
    stock_digests: 1adc707a 85e16aa7 aa5aeda7 e1b51ff4 fbdbbcd5 a0ebaed4 55a7a828 21f8d733
    requests_measured_at: 4b308bc
    requests_code_digest: 07ee8d78b67b
    requests:
      v1-sync:
        works: [crowded, length-limit, prompt-at-length-limit, lora, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, repetition-penalty, frequency-penalty, presence-penalty, min-tokens, logit-bias, allowed-tokens, bad-words, logprobs, zero-logprobs, flat-logprobs, chosen-logprobs, prompt-logprobs, structured-output, repetition-detection, text-options, uncached-prompt, mix, picture, soak, switch]
        works without drafts: [beyond-the-drafts-limit, thinking-budget]
  cpu-0.23.0:
    install: {release: 0.23.0, kernels: stand-in}
    measured_at: f8d7396
    code_digest: 07ee8d78b67b
    capabilities:
      compiled: {result: native}
      eagle1-three-tokens: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now'}
      eagle3-deepseek-v3: {result: not applicable, reason: 'It fails even without a head: NotImplementedError: MLA is not supported on CPU.'}
      eagle3-phi3: {result: native}
      eagle3-qwen2-moe: {result: not run, reason: The stand-in has no kernels for experts.}
      eagle3-qwen2: {result: native}
      layout-specforge: {result: patched, stock: 'wrong drafts, silently'}
      own-kv-heads: {result: patched, stock: 'AssertionError: planned for other heads'}
      three-draft-tokens: {result: native}
      two-ranks: {result: native}
    stock_digests: b5279c36 2539c859 4e44ce7d 55656611 1a7c1f19 0626f0d6 17b99d4e aa167bf9
    requests_measured_at: 4b308bc
    requests_code_digest: 07ee8d78b67b
    requests:
      v1-sync:
        works: [crowded, length-limit, prompt-at-length-limit, lora, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, repetition-penalty, frequency-penalty, presence-penalty, min-tokens, logit-bias, allowed-tokens, bad-words, logprobs, zero-logprobs, flat-logprobs, chosen-logprobs, prompt-logprobs, structured-output, repetition-detection, text-options, uncached-prompt, mix, picture, soak, switch]
        works without drafts: [beyond-the-drafts-limit]
        not applicable: [thinking-budget]
  cpu-0.36.0:
    install: {release: 0.36.0, kernels: stand-in}
    measured_at: f8d7396
    code_digest: 07ee8d78b67b
    capabilities:
      compiled: {result: native}
      eagle1-three-tokens: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now'}
      eagle3-deepseek-v3: {result: not run, reason: The stand-in has no kernels for experts.}
      eagle3-phi3: {result: native}
      eagle3-qwen2-moe: {result: not run, reason: The stand-in has no kernels for experts.}
      eagle3-qwen2: {result: native}
      layout-specforge: {result: patched, stock: 'wrong drafts, silently'}
      own-kv-heads: {result: native}
      three-draft-tokens: {result: native}
      two-ranks: {result: native}
    stock_digests: ade52647 c43f2369 216157d5 e2d0af27 c022c917 50f31b2f df008941 9c52aefa
    requests_measured_at: f8d7396
    requests_code_digest: 07ee8d78b67b
    requests:
      v2-sync:
        works: [crowded, length-limit, prompt-at-length-limit, lora, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, repetition-penalty, frequency-penalty, presence-penalty, min-tokens, logit-bias, allowed-tokens, bad-words, logprobs, zero-logprobs, flat-logprobs, chosen-logprobs, prompt-logprobs, structured-output, repetition-detection, thinking-budget, traced-tokens, text-options, uncached-prompt, mix, picture, soak, switch]
vendors:
  ascend-0.11.0:
    install: {release: 0.11.0, device: npu}
    measured_at: 3643dbf
    capabilities:
      attention-bias: {result: patched, stock: 'KeyError: ''layers.0.self_attn.qkv_proj.bias'''}
      aux-layers-override: {result: patched, stock: 'AssertionError: Attempted to load weight (torch.Size([128, 256])) into parameter (torch.Size([128, 384]))'}
      config-with-bom: {result: patched, stock: 'JSONDecodeError: Unexpected UTF-8 BOM (decode using utf-8-sig): line 1 column 1 (char 0)'}
      deepseek-float16: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models'}
      dflash: {result: refused, reason: This vllm-ascend's proposer cannot run a block head. Use 0.13.0rc2 or later.}
      dflash2: {result: refused, reason: This vllm-ascend's proposer cannot run a block head. Use 0.13.0rc2 or later.}
      dspark: {result: refused, reason: This vllm-ascend's proposer cannot run a block head. Use 0.13.0rc2 or later.}
      eagle1-qwen2-home-made: {result: patched, stock: 'Model architectures [''Qwen2ForCausalLMEagle''] are not supported for now'}
      eagle1-qwen2-official: {result: patched, stock: 'ValueError: Model architectures [''EagleQwen2ForCausalLM''] are not supported for now'}
      eagle1-qwen2: {result: patched, stock: 'ValueError: Model architectures [''EagleQwen2ForCausalLM''] are not supported for now'}
      eagle3-cohere: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models'}
      eagle3-deepseek-v2: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models'}
      eagle3-deepseek-v3: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models'}
      eagle3-gemma2: {result: not applicable, reason: 'It fails even without a draft: wrong tokens.'}
      eagle3-gemma3: {result: not applicable, reason: 'It fails even without a draft: wrong tokens.'}
      eagle3-glm4-moe: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models'}
      eagle3-internlm2: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models'}
      eagle3-kimi-k2: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models'}
      eagle3-mistral: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models'}
      eagle3-mixtral: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models'}
      eagle3-multimodal: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models'}
      eagle3-phi3: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models'}
      eagle3-qwen2-moe: {result: patched, stock: 'AttributeError: ''Qwen2MoeForCausalLM'' object has no attribute ''set_aux_hidden_state_layers'''}
      eagle3-qwen2: {result: native}
      eagle3-qwen3-moe: {result: patched, stock: 'AttributeError: ''Qwen3MoeForCausalLM'' object has no attribute ''set_aux_hidden_state_layers'''}
      eagle3-qwen3: {result: native}
      edge-ids-deepseek-v3: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models'}
      edge-ids-qwen2-moe: {result: patched, stock: 'AttributeError: ''Qwen2MoeForCausalLM'' object has no attribute ''set_aux_hidden_state_layers'''}
      edge-ids-qwen2: {result: patched, stock: 'wrong drafts, silently'}
      every-head-option: {result: patched, stock: 'AssertionError: Attempted to load weight (torch.Size([128, 256])) into parameter (torch.Size([128, 384]))'}
      fc-norm: {result: patched, stock: 'KeyError: ''fc_norm.0.weight'''}
      four-aux-layers: {result: patched, stock: 'AssertionError: Attempted to load weight (torch.Size([128, 512])) into parameter (torch.Size([128, 384]))'}
      full-graphs-eagle1-qwen2: {result: patched, stock: 'ValueError: Model architectures [''EagleQwen2ForCausalLM''] are not supported for now'}
      full-graphs-eagle3-deepseek-v3: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models'}
      graphs-eagle1-qwen2: {result: patched, stock: 'ValueError: Model architectures [''EagleQwen2ForCausalLM''] are not supported for now'}
      graphs-eagle3-deepseek-v3: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models'}
      in-process-engine: {result: patched, stock: 'no drafts, silently'}
      layout-angelslim: {result: patched, stock: 'wrong drafts, silently'}
      layout-deepspec: {result: patched, stock: 'Model architectures [''Qwen3Eagle3Model''] are not supported for now'}
      layout-eagle-authors: {result: native}
      layout-modelopt-no-aux: {result: patched, stock: 'wrong drafts, silently'}
      layout-modelopt: {result: patched, stock: 'wrong drafts, silently'}
      layout-specforge: {result: patched, stock: 'wrong drafts, silently'}
      layout-speculators-qwen3: {result: patched, stock: 'KeyError: ''layers.0.self_attn.k_norm.weight'''}
      layout-speculators: {result: patched, stock: 'AssertionError: Attempted to load weight (torch.Size([128, 512])) into parameter (torch.Size([128, 384]))'}
      layout-torchspec-mla: {result: refused, reason: This vllm-ascend takes no EAGLE-3 head with latent attention. Use a dense one.}
      layout-torchspec: {result: patched, stock: 'KeyError: ''fc_norm.0.weight'''}
      mla-sliding-window-draft: {result: not applicable, reason: Their attention ignores a head's window.}
      narrow-head: {result: patched, stock: AssertionError}
      norm-before-fc: {result: patched, stock: 'KeyError: ''input_norm.weight'''}
      norm-before-residual: {result: native}
      norm-output: {result: patched, stock: 'wrong drafts, silently'}
      own-embedding-and-head: {result: patched, stock: 'wrong drafts, silently'}
      own-kv-heads: {result: patched, stock: wrong tokens}
      pipeline-deepseek: {result: refused, reason: This vllm-ascend cannot run EAGLE with pipeline stages. Use one stage.}
      short-rotary-table: {result: patched, stock: 'IndexError: index 32 is out of bounds for dimension 0 with size 32'}
      sliding-window-target: {result: not applicable, reason: 'It fails even without a draft: wrong tokens.'}
      three-draft-tokens: {result: native}
      two-layer-head: {result: refused, reason: This vllm-ascend takes only heads of one layer. Use another head.}
    code_digest: 07ee8d78b67b
    stock_digests: 14d80489 ba66be52 7ad9913e e48422de e2b18a62 5cfc4eb7 581b29f7 ae611c50 5d6a95ea cc8841b1 7d4e7195 4bc91807 6567f54d 07c20a92 b815556d 2b2e38a7 451f0edd b707f77a 8d8ddee7 edd80303 2cb5bb00 fc9f4e46 3001fbd1 4e0b641a 8aa9e0b0 a7bfd030 31c5d752 0fef91fa c3d82a05 1d57aa42 02d051a4 505749fe a19190ba 2411f0cd b023a303 ac9c2b77 d5686b94 291d58e0 8f46bc4e b16825da 6b3c2716 02899a12 fa00b7db b8aebf3b df8cdee5 f8384973 bf3e0fb5 9971097c e2fe5947 c9008ea9 bf8fea13 5b4d8a07 bc5240c2 9e45333f a77fb41c
    requests_measured_at: 3643dbf
    requests_code_digest: 07ee8d78b67b
    requests:
      v1-sync:
        works: [crowded, length-limit, prompt-at-length-limit, max-tokens, stop-tokens, stop-strings, top-k, top-p, sampled, n, min-tokens, prompt-logprobs, structured-output, truncated-prompt, text-options, picture, soak, switch]
        works without drafts: [beyond-the-drafts-limit, min-p, seed, repetition-penalty, frequency-penalty, presence-penalty, logit-bias, allowed-tokens, bad-words, logprobs, zero-logprobs, mix]
  ascend-0.13.0rc1:
    install:
      release: 0.13.0
      device: npu
      with: [pandas<3, python-dateutil, pytz, six, tzdata]
    measured_at: 3643dbf
    code_digest: 07ee8d78b67b
    capabilities:
      attention-bias: {result: patched, stock: 'KeyError: ''layers.0.self_attn.qkv_proj.bias'''}
      aux-layers-override: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 256])to a parameter of size torch.Size([128, 384])'}
      config-with-bom: {result: patched, stock: 'JSONDecodeError: Unexpected UTF-8 BOM (decode using utf-8-sig): line 1 column 1 (char 0)'}
      deepseek-float16: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models'}
      dflash: {result: refused, reason: This vllm-ascend's proposer cannot run a block head. Use 0.13.0rc2 or later.}
      dflash2: {result: refused, reason: This vllm-ascend's proposer cannot run a block head. Use 0.13.0rc2 or later.}
      dspark: {result: refused, reason: This vllm-ascend's proposer cannot run a block head. Use 0.13.0rc2 or later.}
      eagle1-qwen2-home-made: {result: patched, stock: 'Model architectures [''Qwen2ForCausalLMEagle''] are not supported for now'}
      eagle1-qwen2-official: {result: patched, stock: 'ValueError: Model architectures [''EagleQwen2ForCausalLM''] are not supported for now'}
      eagle1-qwen2: {result: patched, stock: 'ValueError: Model architectures [''EagleQwen2ForCausalLM''] are not supported for now'}
      eagle3-cohere: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models'}
      eagle3-deepseek-v2: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models'}
      eagle3-deepseek-v3: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models'}
      eagle3-gemma2: {result: not applicable, reason: 'It fails even without a draft: wrong tokens.'}
      eagle3-gemma3: {result: not applicable, reason: 'It fails even without a draft: wrong tokens.'}
      eagle3-glm4-moe: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models'}
      eagle3-internlm2: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models'}
      eagle3-kimi-k2: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models'}
      eagle3-mistral: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models'}
      eagle3-mixtral: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models'}
      eagle3-multimodal: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models'}
      eagle3-phi3: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models'}
      eagle3-qwen2-moe: {result: patched, stock: 'AttributeError: ''Qwen2MoeForCausalLM'' object has no attribute ''set_aux_hidden_state_layers'''}
      eagle3-qwen2: {result: native}
      eagle3-qwen3-moe: {result: native}
      eagle3-qwen3: {result: native}
      edge-ids-deepseek-v3: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models'}
      edge-ids-qwen2-moe: {result: patched, stock: 'AttributeError: ''Qwen2MoeForCausalLM'' object has no attribute ''set_aux_hidden_state_layers'''}
      edge-ids-qwen2: {result: patched, stock: 'wrong drafts, silently'}
      every-head-option: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 256])to a parameter of size torch.Size([128, 384])'}
      fc-norm: {result: patched, stock: 'KeyError: ''fc_norm.0.weight'''}
      four-aux-layers: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 512])to a parameter of size torch.Size([128, 384])'}
      full-graphs-eagle1-qwen2: {result: patched, stock: 'ValueError: Model architectures [''EagleQwen2ForCausalLM''] are not supported for now'}
      full-graphs-eagle3-deepseek-v3: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models'}
      graphs-eagle1-qwen2: {result: patched, stock: 'ValueError: Model architectures [''EagleQwen2ForCausalLM''] are not supported for now'}
      graphs-eagle3-deepseek-v3: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models'}
      in-process-engine: {result: patched, stock: 'no drafts, silently'}
      layout-angelslim: {result: patched, stock: 'wrong drafts, silently'}
      layout-deepspec: {result: patched, stock: 'Model architectures [''Qwen3Eagle3Model''] are not supported for now'}
      layout-eagle-authors: {result: native}
      layout-modelopt-no-aux: {result: patched, stock: 'TypeError: ''NoneType'' object is not iterable'}
      layout-modelopt: {result: patched, stock: 'wrong drafts, silently'}
      layout-specforge: {result: patched, stock: 'wrong drafts, silently'}
      layout-speculators-qwen3: {result: patched, stock: 'KeyError: ''layers.0.self_attn.k_norm.weight'''}
      layout-speculators: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 512])to a parameter of size torch.Size([128, 384])'}
      layout-torchspec-mla: {result: refused, reason: 'This vllm-ascend takes no EAGLE-3 head with latent attention. Use a dense one. This vllm-ascend would give the target the head''s rotary settings, which differ, so the output would be wrong. Use a head with dense attention, or one that was trained with the target''s rope_theta and rope_scaling.'}
      layout-torchspec: {result: patched, stock: 'KeyError: ''fc_norm.0.weight'''}
      mla-sliding-window-draft: {result: not applicable, reason: Their attention ignores a head's window.}
      narrow-head: {result: patched, stock: AssertionError}
      norm-before-fc: {result: patched, stock: 'KeyError: ''input_norm.weight'''}
      norm-before-residual: {result: native}
      norm-output: {result: patched, stock: 'wrong drafts, silently'}
      own-embedding-and-head: {result: patched, stock: 'wrong drafts, silently'}
      own-kv-heads: {result: patched, stock: wrong tokens}
      pipeline-deepseek: {result: refused, reason: This vllm-ascend cannot run EAGLE with pipeline stages. Use one stage.}
      short-rotary-table: {result: patched, stock: 'IndexError: index 32 is out of bounds for dimension 0 with size 32'}
      sliding-window-target: {result: not applicable, reason: 'It fails even without a draft: wrong tokens.'}
      three-draft-tokens: {result: patched, stock: 'wrong drafts, silently'}
      two-layer-head: {result: refused, reason: This vllm-ascend takes only heads of one layer. Use another head.}
    stock_digests: 80d4ec6a eaa7e021 19db5b9a ed421650 45024293 deadef25 15939d6f bfa46d0a b1cac77c 676479cb f2e70004 f4f997a8 4da7a37e 8df44ea8 7554aaf8 d2b4edc4 d9ea4780 5dd9fbc7 e274eabe d34402ec 058bdb04 f8425632 1697997d c6014aa2 e123ea2a 650c44d6 e5b46584 57590823 18a5d6b7 44c12da4 0b889cba 25a8c7c5 4375faba 6c981eab b18a4746 b59e24ba 79d81d72 d1f86670 5590e6e0 1c0c0a30 94714c13 6440ba1b 949d57b0 c615f945 8d04e6cd e6c943b5 e1856edb a438156b f6c06406 ea32d698 9bec697d 12f7c06f 802e43db daa1634a 42e2eb4d
    requests_measured_at: 3643dbf
    requests_code_digest: 07ee8d78b67b
    requests:
      v1-async:
        works: [crowded, length-limit, prompt-at-length-limit, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, min-tokens, logit-bias, allowed-tokens, logprobs, zero-logprobs, flat-logprobs, prompt-logprobs, truncated-prompt, text-options, uncached-prompt, mix, picture, soak, switch]
        works without drafts: [beyond-the-drafts-limit, repetition-penalty, frequency-penalty, presence-penalty, bad-words]
        not applicable: [structured-output]
      v1-sync:
        works: [crowded, length-limit, prompt-at-length-limit, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, repetition-penalty, frequency-penalty, presence-penalty, min-tokens, logit-bias, allowed-tokens, bad-words, logprobs, zero-logprobs, flat-logprobs, prompt-logprobs, truncated-prompt, text-options, uncached-prompt, mix, picture]
        works without drafts: [beyond-the-drafts-limit]
        not applicable: [structured-output]
  ascend-0.13.0:
    install:
      release: 0.13.0
      device: npu
      with: [pandas<3, python-dateutil, pytz, six, tzdata]
    measured_at: 3643dbf
    capabilities:
      attention-bias: {result: patched, stock: 'KeyError: ''layers.0.self_attn.qkv_proj.bias'''}
      aux-layers-override: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 256])to a parameter of size torch.Size([128, 384])'}
      config-with-bom: {result: patched, stock: 'JSONDecodeError: Unexpected UTF-8 BOM (decode using utf-8-sig): line 1 column 1 (char 0)'}
      deepseek-float16: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models'}
      dflash: {result: patched, stock: 'ValidationError: 1 validation error for SpeculativeConfig'}
      dflash2: {result: patched, stock: 'ValidationError: 1 validation error for SpeculativeConfig'}
      dspark: {result: patched, stock: 'ValidationError: 1 validation error for SpeculativeConfig'}
      eagle1-qwen2-home-made: {result: patched, stock: 'Model architectures [''Qwen2ForCausalLMEagle''] are not supported for now'}
      eagle1-qwen2-official: {result: patched, stock: 'ValueError: Model architectures [''EagleQwen2ForCausalLM''] are not supported for now'}
      eagle1-qwen2: {result: patched, stock: 'ValueError: Model architectures [''EagleQwen2ForCausalLM''] are not supported for now'}
      eagle3-cohere: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models'}
      eagle3-deepseek-v2: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models'}
      eagle3-deepseek-v3: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models'}
      eagle3-gemma2: {result: not applicable, reason: 'It fails even without a draft: wrong tokens.'}
      eagle3-gemma3: {result: not applicable, reason: 'It fails even without a draft: wrong tokens.'}
      eagle3-glm4-moe: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models'}
      eagle3-internlm2: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models'}
      eagle3-kimi-k2: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models'}
      eagle3-mistral: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models'}
      eagle3-mixtral: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models'}
      eagle3-multimodal: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models'}
      eagle3-phi3: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models'}
      eagle3-qwen2-moe: {result: patched, stock: 'AttributeError: ''Qwen2MoeForCausalLM'' object has no attribute ''set_aux_hidden_state_layers'''}
      eagle3-qwen2: {result: native}
      eagle3-qwen3-moe: {result: native}
      eagle3-qwen3: {result: native}
      edge-ids-deepseek-v3: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models'}
      edge-ids-qwen2-moe: {result: patched, stock: 'AttributeError: ''Qwen2MoeForCausalLM'' object has no attribute ''set_aux_hidden_state_layers'''}
      edge-ids-qwen2: {result: patched, stock: 'wrong drafts, silently'}
      every-head-option: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 256])to a parameter of size torch.Size([128, 384])'}
      fc-norm: {result: patched, stock: 'KeyError: ''fc_norm.0.weight'''}
      four-aux-layers: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 512])to a parameter of size torch.Size([128, 384])'}
      full-graphs-eagle1-qwen2: {result: patched, stock: 'ValueError: Model architectures [''EagleQwen2ForCausalLM''] are not supported for now'}
      full-graphs-eagle3-deepseek-v3: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models'}
      graphs-eagle1-qwen2: {result: patched, stock: 'ValueError: Model architectures [''EagleQwen2ForCausalLM''] are not supported for now'}
      graphs-eagle3-deepseek-v3: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models'}
      in-process-engine: {result: patched, stock: 'no drafts, silently'}
      layout-angelslim: {result: patched, stock: 'wrong drafts, silently'}
      layout-deepspec: {result: patched, stock: 'Model architectures [''Qwen3Eagle3Model''] are not supported for now'}
      layout-eagle-authors: {result: native}
      layout-modelopt-no-aux: {result: patched, stock: 'wrong drafts, silently'}
      layout-modelopt: {result: patched, stock: 'wrong drafts, silently'}
      layout-specforge: {result: patched, stock: 'wrong drafts, silently'}
      layout-speculators-qwen3: {result: patched, stock: 'KeyError: ''layers.0.self_attn.k_norm.weight'''}
      layout-speculators: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 512])to a parameter of size torch.Size([128, 384])'}
      layout-torchspec-mla: {result: refused, reason: 'This vllm-ascend takes no EAGLE-3 head with latent attention. Use a dense one. This vllm-ascend would give the target the head''s rotary settings, which differ, so the output would be wrong. Use a head with dense attention, or one that was trained with the target''s rope_theta and rope_scaling.'}
      layout-torchspec: {result: patched, stock: 'KeyError: ''fc_norm.0.weight'''}
      mla-sliding-window-draft: {result: not applicable, reason: Their attention ignores a head's window.}
      narrow-head: {result: native}
      norm-before-fc: {result: patched, stock: 'KeyError: ''input_norm.weight'''}
      norm-before-residual: {result: native}
      norm-output: {result: patched, stock: 'wrong drafts, silently'}
      own-embedding-and-head: {result: native}
      own-kv-heads: {result: patched, stock: 'wrong drafts, silently'}
      pipeline-deepseek: {result: refused, reason: This vllm-ascend cannot run EAGLE with pipeline stages. Use one stage.}
      short-rotary-table: {result: patched, stock: 'IndexError: index 32 is out of bounds for dimension 0 with size 32'}
      sliding-window-target: {result: not applicable, reason: 'It fails even without a draft: wrong tokens.'}
      three-draft-tokens: {result: patched, stock: 'wrong drafts, silently'}
      two-layer-head: {result: refused, reason: This vllm-ascend takes only heads of one layer. Use another head.}
    requests_measured_at: 3643dbf
    requests:
      v1-async:
        works: [crowded, length-limit, prompt-at-length-limit, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, min-tokens, logit-bias, allowed-tokens, logprobs, zero-logprobs, flat-logprobs, prompt-logprobs, truncated-prompt, text-options, uncached-prompt, mix, picture, soak, switch]
        works without drafts: [beyond-the-drafts-limit, repetition-penalty, frequency-penalty, presence-penalty, bad-words]
        not applicable: [structured-output]
      v1-sync:
        works: [crowded, length-limit, prompt-at-length-limit, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, repetition-penalty, frequency-penalty, presence-penalty, min-tokens, logit-bias, allowed-tokens, bad-words, logprobs, zero-logprobs, flat-logprobs, prompt-logprobs, truncated-prompt, text-options, uncached-prompt, mix, picture]
        works without drafts: [beyond-the-drafts-limit]
        not applicable: [structured-output]
    code_digest: 07ee8d78b67b
    stock_digests: 80d4ec6a eaa7e021 19db5b9a 53410e47 1e03a7e1 7d7e538e c134eb01 bfa46d0a b1cac77c 676479cb f2e70004 f3001054 342a8480 8df44ea8 7554aaf8 fcca24f1 d9ea4780 5dd9fbc7 3d2637b3 d34402ec 058bdb04 f8425632 1697997d c6014aa2 db5db14e 650c44d6 e5b46584 57590823 18a5d6b7 44c12da4 0b889cba d271ac5c 4375faba 8c9356d7 b18a4746 b59e24ba 79d81d72 d1f86670 5590e6e0 1c0c0a30 94714c13 6440ba1b 949d57b0 68f13055 8d04e6cd e6c943b5 e1856edb a438156b f6c06406 ea32d698 9bec697d 037d7b87 802e43db daa1634a 42e2eb4d
    requests_code_digest: 07ee8d78b67b
  ascend-0.17.0rc1:
    install:
      release: 0.17.1
      device: npu
      with: [vllm==0.17.0, pandas<3, python-dateutil, pytz, six, tzdata, scipy<1.17]
    measured_at: 3643dbf
    capabilities:
      attention-bias: {result: native}
      aux-layers-override: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 256])to a parameter of size torch.Size([128, 384])'}
      config-with-bom: {result: patched, stock: 'JSONDecodeError: Unexpected UTF-8 BOM (decode using utf-8-sig): line 1 column 1 (char 0)'}
      deepseek-float16: {result: patched, stock: 'eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss'', ''hunyuan_vl'', ''hunyuan_v1_dense'', ''afmoe'', ''nemotron_h''] models'}
      dflash: {result: patched, stock: 'ValidationError: 1 validation error for SpeculativeConfig'}
      dflash2: {result: patched, stock: 'ValidationError: 1 validation error for SpeculativeConfig'}
      dspark: {result: patched, stock: 'ValidationError: 1 validation error for SpeculativeConfig'}
      eagle1-qwen2-home-made: {result: patched, stock: 'Model architectures [''Qwen2ForCausalLMEagle''] are not supported for now'}
      eagle1-qwen2-official: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now'}
      eagle1-qwen2: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now'}
      eagle3-cohere: {result: patched, stock: 'eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss'', ''hunyuan_vl'', ''hunyuan_v1_dense'', ''afmoe'', ''nemotron_h''] models'}
      eagle3-deepseek-v2: {result: patched, stock: 'eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss'', ''hunyuan_vl'', ''hunyuan_v1_dense'', ''afmoe'', ''nemotron_h''] models'}
      eagle3-deepseek-v3: {result: patched, stock: 'eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss'', ''hunyuan_vl'', ''hunyuan_v1_dense'', ''afmoe'', ''nemotron_h''] models'}
      eagle3-gemma2: {result: not applicable, reason: 'It fails even without a draft: wrong tokens.'}
      eagle3-gemma3: {result: not applicable, reason: 'It fails even without a draft: wrong tokens.'}
      eagle3-glm4-moe: {result: patched, stock: 'eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss'', ''hunyuan_vl'', ''hunyuan_v1_dense'', ''afmoe'', ''nemotron_h''] models'}
      eagle3-internlm2: {result: patched, stock: 'eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss'', ''hunyuan_vl'', ''hunyuan_v1_dense'', ''afmoe'', ''nemotron_h''] models'}
      eagle3-kimi-k2: {result: patched, stock: 'eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss'', ''hunyuan_vl'', ''hunyuan_v1_dense'', ''afmoe'', ''nemotron_h''] models'}
      eagle3-mistral: {result: patched, stock: 'eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss'', ''hunyuan_vl'', ''hunyuan_v1_dense'', ''afmoe'', ''nemotron_h''] models'}
      eagle3-mixtral: {result: patched, stock: 'eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss'', ''hunyuan_vl'', ''hunyuan_v1_dense'', ''afmoe'', ''nemotron_h''] models'}
      eagle3-multimodal: {result: patched, stock: 'eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss'', ''hunyuan_vl'', ''hunyuan_v1_dense'', ''afmoe'', ''nemotron_h''] models'}
      eagle3-phi3: {result: patched, stock: 'eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss'', ''hunyuan_vl'', ''hunyuan_v1_dense'', ''afmoe'', ''nemotron_h''] models'}
      eagle3-qwen2-moe: {result: patched, stock: 'AttributeError: ''Qwen2MoeForCausalLM'' object has no attribute ''set_aux_hidden_state_layers'''}
      eagle3-qwen2: {result: native}
      eagle3-qwen3-moe: {result: native}
      eagle3-qwen3: {result: native}
      edge-ids-deepseek-v3: {result: patched, stock: 'eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss'', ''hunyuan_vl'', ''hunyuan_v1_dense'', ''afmoe'', ''nemotron_h''] models'}
      edge-ids-qwen2-moe: {result: patched, stock: 'AttributeError: ''Qwen2MoeForCausalLM'' object has no attribute ''set_aux_hidden_state_layers'''}
      edge-ids-qwen2: {result: patched, stock: 'wrong drafts, silently'}
      every-head-option: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 256])to a parameter of size torch.Size([128, 384])'}
      fc-norm: {result: patched, stock: 'KeyError: ''fc_norm.0.weight'''}
      four-aux-layers: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 512])to a parameter of size torch.Size([128, 384])'}
      full-graphs-eagle1-qwen2: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now'}
      full-graphs-eagle3-deepseek-v3: {result: patched, stock: 'eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss'', ''hunyuan_vl'', ''hunyuan_v1_dense'', ''afmoe'', ''nemotron_h''] models'}
      graphs-eagle1-qwen2: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now'}
      graphs-eagle3-deepseek-v3: {result: patched, stock: 'eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss'', ''hunyuan_vl'', ''hunyuan_v1_dense'', ''afmoe'', ''nemotron_h''] models'}
      in-process-engine: {result: native}
      layout-angelslim: {result: patched, stock: 'wrong drafts, silently'}
      layout-deepspec: {result: patched, stock: 'Model architectures [''Qwen3Eagle3Model''] are not supported for now'}
      layout-eagle-authors: {result: native}
      layout-modelopt-no-aux: {result: patched, stock: 'wrong drafts, silently'}
      layout-modelopt: {result: patched, stock: 'wrong drafts, silently'}
      layout-specforge: {result: patched, stock: 'wrong drafts, silently'}
      layout-speculators-qwen3: {result: patched, stock: 'KeyError: ''layers.0.self_attn.k_norm.weight'''}
      layout-speculators: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 512])to a parameter of size torch.Size([128, 384])'}
      layout-torchspec-mla: {result: refused, reason: 'This vllm-ascend takes no EAGLE-3 head with latent attention. Use a dense one. This vllm-ascend would give the target the head''s rotary settings, which differ, so the output would be wrong. Use a head with dense attention, or one that was trained with the target''s rope_theta and rope_scaling.'}
      layout-torchspec: {result: patched, stock: 'KeyError: ''fc_norm.0.weight'''}
      mla-sliding-window-draft: {result: not applicable, reason: Their attention ignores a head's window.}
      narrow-head: {result: native}
      norm-before-fc: {result: patched, stock: 'KeyError: ''input_norm.weight'''}
      norm-before-residual: {result: native}
      norm-output: {result: patched, stock: 'wrong drafts, silently'}
      own-embedding-and-head: {result: native}
      own-kv-heads: {result: patched, stock: 'wrong drafts, silently'}
      pipeline-deepseek: {result: refused, reason: This vllm-ascend cannot run EAGLE with pipeline stages. Use one stage.}
      short-rotary-table: {result: patched, stock: 'IndexError: index 32 is out of bounds for dimension 0 with size 32'}
      sliding-window-target: {result: not applicable, reason: 'It fails even without a draft: wrong tokens.'}
      three-draft-tokens: {result: patched, stock: 'wrong drafts, silently'}
      two-layer-head: {result: patched, stock: 'wrong drafts, silently'}
    code_digest: 07ee8d78b67b
    stock_digests: 8fb389a0 bc63bd8e 385602fd 410ac5e4 e5fdc127 d495ef50 41c0237b 3f1b2b7e c313a818 5f9d8e9d 67f52b20 b3d1e53b f3144f35 7cfba6f1 fc5b1e42 734cebdb 017a020a 4af22254 548591dc 9e45d303 ccf07281 debd1039 015e869c 4f8f94c9 33b71dd0 88d6830c 9fa8120b cb789e5e e2e204b0 6c00f2fd 347b4fb9 b22d04c6 9beea686 543f113e e6078636 bee09e68 543157ae 0272b1bb 7da9c4f7 6d9423ac 74994a73 513788ec 83c7ff88 ce502413 bcaa4157 371e1cb5 b90284e5 5b12dcf1 b318edbf 3cad575b 8955bfa8 d353c1af 0f06bab1 9f110e30 7b0daa7b
    requests_measured_at: 3643dbf
    requests_code_digest: 07ee8d78b67b
    requests:
      v1-async:
        not run: [crowded, top-k, top-p, sampled, seed, n, logprobs, mix]
        works without drafts: [beyond-the-drafts-limit]
        works: [length-limit, prompt-at-length-limit, max-tokens, stop-tokens, stop-strings, min-p, repetition-penalty, frequency-penalty, presence-penalty, min-tokens, logit-bias, allowed-tokens, bad-words, zero-logprobs, flat-logprobs, prompt-logprobs, repetition-detection, text-options, uncached-prompt, picture, soak, switch]
        not applicable: [structured-output]
      v1-sync:
        not run: [crowded, top-k, top-p, sampled, seed, n, logprobs, mix]
        works without drafts: [beyond-the-drafts-limit]
        works: [length-limit, prompt-at-length-limit, max-tokens, stop-tokens, stop-strings, min-p, repetition-penalty, frequency-penalty, presence-penalty, min-tokens, logit-bias, allowed-tokens, bad-words, zero-logprobs, flat-logprobs, prompt-logprobs, repetition-detection, text-options, uncached-prompt, picture]
        not applicable: [structured-output]
  ascend-0.18.0:
    install:
      release: 0.18.1
      device: npu
      with: [vllm==0.18.0, pandas<3, python-dateutil, pytz, six, tzdata, scipy<1.17]
    measured_at: 3643dbf
    capabilities:
      attention-bias: {result: native}
      aux-layers-override: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 256])to a parameter of size torch.Size([128, 384])'}
      config-with-bom: {result: patched, stock: 'JSONDecodeError: Unexpected UTF-8 BOM (decode using utf-8-sig): line 1 column 1 (char 0)'}
      deepseek-float16: {result: patched, stock: 'wrong drafts, silently'}
      dflash: {result: patched, stock: 'ValidationError: 1 validation error for SpeculativeConfig'}
      dflash2: {result: patched, stock: 'ValidationError: 1 validation error for SpeculativeConfig'}
      dspark: {result: patched, stock: 'ValidationError: 1 validation error for SpeculativeConfig'}
      eagle1-qwen2-home-made: {result: patched, stock: 'Model architectures [''Qwen2ForCausalLMEagle''] are not supported for now'}
      eagle1-qwen2-official: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now'}
      eagle1-qwen2: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now'}
      eagle3-cohere: {result: patched, stock: 'eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss'', ''hunyuan_vl'', ''hunyuan_v1_dense'', ''afmoe'', ''nemotron_h'', ''deepseek_v2'','}
      eagle3-deepseek-v2: {result: native}
      eagle3-deepseek-v3: {result: native}
      eagle3-gemma2: {result: not applicable, reason: 'It fails even without a draft: wrong tokens.'}
      eagle3-gemma3: {result: not applicable, reason: 'It fails even without a draft: wrong tokens.'}
      eagle3-glm4-moe: {result: patched, stock: 'eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss'', ''hunyuan_vl'', ''hunyuan_v1_dense'', ''afmoe'', ''nemotron_h'', ''deepseek_v2'','}
      eagle3-internlm2: {result: patched, stock: 'eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss'', ''hunyuan_vl'', ''hunyuan_v1_dense'', ''afmoe'', ''nemotron_h'', ''deepseek_v2'','}
      eagle3-kimi-k2: {result: native}
      eagle3-mistral: {result: patched, stock: 'eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss'', ''hunyuan_vl'', ''hunyuan_v1_dense'', ''afmoe'', ''nemotron_h'', ''deepseek_v2'','}
      eagle3-mixtral: {result: patched, stock: 'eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss'', ''hunyuan_vl'', ''hunyuan_v1_dense'', ''afmoe'', ''nemotron_h'', ''deepseek_v2'','}
      eagle3-multimodal: {result: patched, stock: 'eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss'', ''hunyuan_vl'', ''hunyuan_v1_dense'', ''afmoe'', ''nemotron_h'', ''deepseek_v2'','}
      eagle3-phi3: {result: patched, stock: 'eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss'', ''hunyuan_vl'', ''hunyuan_v1_dense'', ''afmoe'', ''nemotron_h'', ''deepseek_v2'','}
      eagle3-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested'}
      eagle3-qwen2: {result: native}
      eagle3-qwen3-moe: {result: native}
      eagle3-qwen3: {result: native}
      edge-ids-deepseek-v3: {result: patched, stock: 'wrong drafts, silently'}
      edge-ids-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested'}
      edge-ids-qwen2: {result: patched, stock: 'wrong drafts, silently'}
      every-head-option: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 256])to a parameter of size torch.Size([128, 384])'}
      fc-norm: {result: patched, stock: 'KeyError: ''fc_norm.0.weight'''}
      four-aux-layers: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 512])to a parameter of size torch.Size([128, 384])'}
      full-graphs-eagle1-qwen2: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now'}
      full-graphs-eagle3-deepseek-v3: {result: patched, stock: 'wrong drafts, silently'}
      graphs-eagle1-qwen2: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now'}
      graphs-eagle3-deepseek-v3: {result: patched, stock: 'wrong drafts, silently'}
      in-process-engine: {result: native}
      layout-angelslim: {result: patched, stock: 'wrong drafts, silently'}
      layout-deepspec: {result: patched, stock: 'Model architectures [''Qwen3Eagle3Model''] are not supported for now'}
      layout-eagle-authors: {result: native}
      layout-modelopt-no-aux: {result: patched, stock: 'wrong drafts, silently'}
      layout-modelopt: {result: patched, stock: 'wrong drafts, silently'}
      layout-specforge: {result: patched, stock: 'wrong drafts, silently'}
      layout-speculators-qwen3: {result: patched, stock: 'KeyError: ''layers.0.self_attn.k_norm.weight'''}
      layout-speculators: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 512])to a parameter of size torch.Size([128, 384])'}
      layout-torchspec-mla: {result: refused, reason: 'This vllm-ascend takes no EAGLE-3 head with latent attention. Use a dense one. This vllm-ascend would give the target the head''s rotary settings, which differ, so the output would be wrong. Use a head with dense attention, or one that was trained with the target''s rope_theta and rope_scaling.'}
      layout-torchspec: {result: patched, stock: 'KeyError: ''fc_norm.0.weight'''}
      mla-sliding-window-draft: {result: not applicable, reason: Their attention ignores a head's window.}
      narrow-head: {result: native}
      norm-before-fc: {result: native}
      norm-before-residual: {result: native}
      norm-output: {result: patched, stock: 'wrong drafts, silently'}
      own-embedding-and-head: {result: native}
      own-kv-heads: {result: patched, stock: 'wrong drafts, silently'}
      pipeline-deepseek: {result: refused, reason: This vllm-ascend cannot run EAGLE with pipeline stages. Use one stage.}
      short-rotary-table: {result: patched, stock: 'IndexError: index 32 is out of bounds for dimension 0 with size 32'}
      sliding-window-target: {result: not applicable, reason: 'It fails even without a draft: wrong tokens.'}
      three-draft-tokens: {result: patched, stock: 'wrong drafts, silently'}
      two-layer-head: {result: patched, stock: 'wrong drafts, silently'}
    code_digest: 07ee8d78b67b
    stock_digests: e053d755 d0e99f91 5030b583 a736c10a 44d8b449 05da72b2 548f45b3 975d7a38 5ceaa534 1945be00 65be0b81 ca674a43 0d906212 4294124e 7363511a 91a0c456 ac73cf91 53160238 dac588a7 b0563612 eda9abbb ab5e8aa1 ec8cefd0 1927b3c6 c42f40dd 22d1b14d f97b5874 c30f08c1 16917d71 db0f607b b7c194fe 474aa5aa c1defcc1 63a6e0ba 94ca5db9 9b5caa96 d7149c7e 86872bed 8d1bea5b ed892503 bc290017 e506aae2 21c71d83 d41edea0 0b9988d3 fab5144f 13cb5412 5db7af8d e5a84a5c 2ecc6138 e9c77120 ce5d78f0 888fdd9c 499696a3 35ff24dd
    requests_measured_at: 3643dbf
    requests_code_digest: 07ee8d78b67b
    requests:
      v1-async:
        not run: [crowded, top-k, top-p, sampled, seed, n, logprobs, mix]
        works without drafts: [beyond-the-drafts-limit]
        works: [length-limit, prompt-at-length-limit, max-tokens, stop-tokens, stop-strings, min-p, repetition-penalty, frequency-penalty, presence-penalty, min-tokens, logit-bias, allowed-tokens, bad-words, zero-logprobs, flat-logprobs, prompt-logprobs, structured-output, repetition-detection, text-options, uncached-prompt, picture, soak, switch]
      v1-sync:
        not run: [crowded, top-k, top-p, sampled, seed, n, logprobs, mix]
        works without drafts: [beyond-the-drafts-limit]
        works: [length-limit, prompt-at-length-limit, max-tokens, stop-tokens, stop-strings, min-p, repetition-penalty, frequency-penalty, presence-penalty, min-tokens, logit-bias, allowed-tokens, bad-words, zero-logprobs, flat-logprobs, prompt-logprobs, structured-output, repetition-detection, text-options, uncached-prompt, picture]
  ascend-0.23.0:
    install:
      release: 0.23.0
      device: npu
      with: [pandas<3, python-dateutil, pytz, six, tzdata, scipy<1.17]
    measured_at: 3643dbf
    code_digest: 07ee8d78b67b
    capabilities:
      attention-bias: {result: native}
      aux-layers-override: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 256])to a parameter of size torch.Size([128, 384])'}
      config-with-bom: {result: patched, stock: 'JSONDecodeError: Unexpected UTF-8 BOM (decode using utf-8-sig): line 1 column 1 (char 0)'}
      deepseek-float16: {result: not applicable, reason: 'It fails even without a draft: wrong tokens.'}
      dflash: {result: not run, reason: 'Their own drafter needs Triton, and these versions are tested without it.'}
      dflash2: {result: patched, stock: 'Model architectures [''DFlash2DraftModel''] are not supported for now'}
      dspark: {result: patched, stock: 'ValidationError: 1 validation error for SpeculativeConfig'}
      eagle1-qwen2-home-made: {result: patched, stock: 'Model architectures [''Qwen2ForCausalLMEagle''] are not supported for now'}
      eagle1-qwen2-official: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now'}
      eagle1-qwen2: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now'}
      eagle3-cohere: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested'}
      eagle3-deepseek-v2: {result: native}
      eagle3-deepseek-v3: {result: native}
      eagle3-gemma2: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested'}
      eagle3-gemma3: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested'}
      eagle3-glm4-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested'}
      eagle3-internlm2: {result: patched, stock: 'AttributeError: Target model does not have ''embed_tokens'' or ''embedding'' attribute'}
      eagle3-kimi-k2: {result: native}
      eagle3-mistral: {result: native}
      eagle3-mixtral: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested'}
      eagle3-multimodal: {result: patched, stock: 'AssertionError: Model instance must inherit from EagleModelMixin to set auxiliary layers'}
      eagle3-phi3: {result: native}
      eagle3-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested'}
      eagle3-qwen2: {result: native}
      eagle3-qwen3-moe: {result: native}
      eagle3-qwen3: {result: native}
      edge-ids-deepseek-v3: {result: patched, stock: 'TypeError: unsupported operand type(s) for +: ''Tensor'' and ''NoneType'''}
      edge-ids-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested'}
      edge-ids-qwen2: {result: native}
      every-head-option: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 256])to a parameter of size torch.Size([128, 384])'}
      fc-norm: {result: native}
      four-aux-layers: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 512])to a parameter of size torch.Size([128, 384])'}
      full-graphs-eagle1-qwen2: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now'}
      full-graphs-eagle3-deepseek-v3: {result: patched, stock: 'TorchRuntimeError: RuntimeError when making fake tensor call'}
      graphs-eagle1-qwen2: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now'}
      graphs-eagle3-deepseek-v3: {result: patched, stock: 'TorchRuntimeError: RuntimeError when making fake tensor call'}
      in-process-engine: {result: native}
      layout-angelslim: {result: patched, stock: 'wrong drafts, silently'}
      layout-deepspec: {result: patched, stock: 'Model architectures [''Qwen3Eagle3Model''] are not supported for now'}
      layout-eagle-authors: {result: native}
      layout-modelopt-no-aux: {result: patched, stock: 'wrong drafts, silently'}
      layout-modelopt: {result: patched, stock: 'wrong drafts, silently'}
      layout-specforge: {result: patched, stock: 'wrong drafts, silently'}
      layout-speculators-qwen3: {result: patched, stock: 'KeyError: ''layers.0.self_attn.k_norm.weight'''}
      layout-speculators: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 512])to a parameter of size torch.Size([128, 384])'}
      layout-torchspec-mla: {result: refused, reason: 'This vllm-ascend would give the target the head''s rotary settings, which differ, so the output would be wrong. Use a head with dense attention, or one that was trained with the target''s rope_theta and rope_scaling.'}
      layout-torchspec: {result: patched, stock: 'wrong drafts, silently'}
      mla-sliding-window-draft: {result: patched, stock: 'AssertionError: MLA is not supported for slidingwindow'}
      narrow-head: {result: native}
      norm-before-fc: {result: native}
      norm-before-residual: {result: native}
      norm-output: {result: native}
      own-embedding-and-head: {result: native}
      own-kv-heads: {result: patched, stock: 'wrong drafts, silently'}
      pipeline-deepseek: {result: refused, reason: This vllm-ascend cannot run EAGLE with pipeline stages. Use one stage.}
      short-rotary-table: {result: patched, stock: 'IndexError: index 1 is out of bounds for dimension 0 with size 1'}
      sliding-window-target: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested'}
      three-draft-tokens: {result: patched, stock: 'wrong drafts, silently'}
      two-layer-head: {result: patched, stock: 'wrong drafts, silently'}
    stock_digests: 0675c63f 523dfe0b 28cccad9 21e188ae 3847c4cf c37d1c35 42cf7d67 132d31b4 e7bc1f74 26b99d8d 995adaaf 09408dfc 4cfcc6d4 37a2871d 0f7c60b8 df563338 ef7d8731 197d54a6 680d20e0 3511cf21 bb00790f f82d0c10 e8c2b040 f894e95e 2630234a 9fe7e90b 3925617c 0e8bd0fa 44e2543d d6d74a5d 2024d7ec 91071a37 6ca0b79d cb47371e ef716480 c574546f 6fc8e97e 1ae81190 3ab202bc 6262f2e3 39fd8af9 1f0039e8 9609cdbe d2d94e88 b1d8cb20 f1e1f177 07461c1f 77f6d514 551cee9a 75a05e9f 5011a5d5 7e4f06be 228db217 b8a1d8a7 567c53b5 6398b84e 1fad4100
    requests_measured_at: 3643dbf
    requests_code_digest: 07ee8d78b67b
    requests:
      v1-async:
        works: [crowded, length-limit, prompt-at-length-limit, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, repetition-penalty, frequency-penalty, presence-penalty, min-tokens, logit-bias, allowed-tokens, bad-words, logprobs, zero-logprobs, flat-logprobs, chosen-logprobs, prompt-logprobs, structured-output, repetition-detection, thinking-budget, text-options, uncached-prompt, mix, picture, soak, switch]
        works without drafts: [beyond-the-drafts-limit]
      v1-sync:
        works: [crowded, length-limit, prompt-at-length-limit, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, repetition-penalty, frequency-penalty, presence-penalty, min-tokens, logit-bias, allowed-tokens, bad-words, logprobs, zero-logprobs, flat-logprobs, chosen-logprobs, prompt-logprobs, structured-output, repetition-detection, thinking-budget, text-options, uncached-prompt, mix, picture]
        works without drafts: [beyond-the-drafts-limit]
  ascend-0.35.0rc1:
    install:
      release: 0.35.0
      device: npu
      with: [pandas<3, python-dateutil, pytz, six, tzdata, scipy<1.17]
    measured_at: f8d7396
    capabilities:
      attention-bias: {result: native}
      aux-layers-override: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 256])to a parameter of size torch.Size([128, 384])'}
      config-with-bom: {result: patched, stock: 'JSONDecodeError: Unexpected UTF-8 BOM (decode using utf-8-sig): line 1 column 1 (char 0)'}
      deepseek-float16: {result: patched, stock: 'wrong drafts, silently'}
      dflash: {result: native}
      dflash2: {result: native}
      dspark: {result: native}
      eagle1-qwen2-home-made: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLMEagle''] are not supported for now'}
      eagle1-qwen2-official: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now'}
      eagle1-qwen2: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now'}
      eagle3-cohere: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface'}
      eagle3-deepseek-v2: {result: native}
      eagle3-deepseek-v3: {result: native}
      eagle3-gemma2: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface'}
      eagle3-gemma3: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface'}
      eagle3-glm4-moe: {result: not applicable, reason: 'It fails even without a draft: RuntimeError: The expanded size of the tensor (32) must match the existing size (16) at non-singleton dimension 3.'}
      eagle3-internlm2: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface'}
      eagle3-kimi-k2: {result: native}
      eagle3-mistral: {result: native}
      eagle3-mixtral: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface'}
      eagle3-multimodal: {result: patched, stock: 'AssertionError: Model instance must inherit from EagleModelMixin to set auxiliary layers'}
      eagle3-phi3: {result: native}
      eagle3-qwen2-moe: {result: not applicable, reason: 'It fails even without a draft: AttributeError: ''SharedExpertMLP'' object has no attribute ''gate_up_proj''.'}
      eagle3-qwen2: {result: native}
      eagle3-qwen3-moe: {result: native}
      eagle3-qwen3: {result: native}
      edge-ids-deepseek-v3: {result: native}
      edge-ids-qwen2-moe: {result: not applicable, reason: 'It fails even without a draft: AttributeError: ''SharedExpertMLP'' object has no attribute ''gate_up_proj''.'}
      edge-ids-qwen2: {result: native}
      every-head-option: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 256])to a parameter of size torch.Size([128, 384])'}
      fc-norm: {result: native}
      four-aux-layers: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 512])to a parameter of size torch.Size([128, 384])'}
      full-graphs-eagle1-qwen2: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now'}
      full-graphs-eagle3-deepseek-v3: {result: patched, stock: 'wrong drafts, silently'}
      graphs-eagle1-qwen2: {result: patched, stock: 'Model architectures [''EagleQwen2ForCausalLM''] are not supported for now'}
      graphs-eagle3-deepseek-v3: {result: patched, stock: 'wrong drafts, silently'}
      in-process-engine: {result: native}
      layout-angelslim: {result: patched, stock: 'wrong drafts, silently'}
      layout-deepspec: {result: patched, stock: 'Model architectures [''Eagle3Qwen3Eagle3Model''] are not supported for now'}
      layout-eagle-authors: {result: patched, stock: 'ValueError: There is no module or parameter named ''draft_id_to_target_id'' in AscendEagle3LlamaForCausalLM'}
      layout-modelopt-no-aux: {result: native}
      layout-modelopt: {result: patched, stock: 'wrong drafts, silently'}
      layout-specforge: {result: patched, stock: 'wrong drafts, silently'}
      layout-speculators-qwen3: {result: patched, stock: 'wrong drafts, silently'}
      layout-speculators: {result: patched, stock: 'AssertionError: Tried to load weights of size torch.Size([128, 512])to a parameter of size torch.Size([128, 384])'}
      layout-torchspec-mla: {result: refused, reason: 'This vllm-ascend would give the target the head''s rotary settings, which differ, so the output would be wrong. Use a head with dense attention, or one that was trained with the target''s rope_theta and rope_scaling.'}
      layout-torchspec: {result: patched, stock: 'wrong drafts, silently'}
      mla-sliding-window-draft: {result: patched, stock: 'wrong drafts, silently'}
      narrow-head: {result: native}
      norm-before-fc: {result: native}
      norm-before-residual: {result: native}
      norm-output: {result: patched, stock: 'wrong drafts, silently'}
      own-embedding-and-head: {result: native}
      own-kv-heads: {result: patched, stock: 'wrong drafts, silently'}
      pipeline-deepseek: {result: native}
      short-rotary-table: {result: native}
      sliding-window-target: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface'}
      three-draft-tokens: {result: patched, stock: 'wrong drafts, silently'}
      two-layer-head: {result: patched, stock: 'wrong drafts, silently'}
    code_digest: 07ee8d78b67b
    stock_digests: 09177940 351fa30b c5b71c2d f6e4d65a 32c1791e 9a025322 71af7d6a d0a428e6 f0afe06e ed02ccfd 83bc94e6 dcc752a8 e21a803a 161d033e fdacbd78 3e791c71 ff45c0e1 470366fc eda80ae9 754a06b7 d811f6f8 ad785f17 7ab32239 58fd4205 b1d30606 b8ce2c39 7084bc58 48228ea7 453150a9 8a8dd17f cb989a89 c9f5b7e6 3a440568 cc53905a ff39d793 e320207b 9b9fe0c7 abcd7354 d3f78043 8f0ce8ae dbb1135b 17ea56f1 e6f0e125 f2afe72a 1fbcdcae 8bca9ae0 33dc868b 68dfd683 33db5d49 e7d25b95 14219826 f3568456 8f39bee5 3ea82ed2 90a27a43 75b21fc1
    requests_measured_at: f8d7396
    requests_code_digest: 07ee8d78b67b
    requests:
      v2-async:
        works: [crowded, length-limit, prompt-at-length-limit, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, repetition-penalty, frequency-penalty, presence-penalty, min-tokens, logit-bias, allowed-tokens, bad-words, logprobs, zero-logprobs, flat-logprobs, chosen-logprobs, prompt-logprobs, structured-output, repetition-detection, thinking-budget, traced-tokens, text-options, uncached-prompt, mix, picture, soak, switch]
      v2-sync:
        works: [crowded, length-limit, prompt-at-length-limit, max-tokens, stop-tokens, stop-strings, top-k, top-p, min-p, sampled, seed, n, repetition-penalty, frequency-penalty, presence-penalty, min-tokens, logit-bias, allowed-tokens, bad-words, logprobs, zero-logprobs, flat-logprobs, chosen-logprobs, prompt-logprobs, structured-output, repetition-detection, thinking-budget, traced-tokens, text-options, uncached-prompt, mix, picture]
  kunlun-0.11.1:
    install: {release: 0.11.0, device: xpu}
    measured_at: 3643dbf
    capabilities:
      attention-bias: {result: patched, stock: 'KeyError: ''layers.0.self_attn.qkv_proj.bias'''}
      aux-layers-override: {result: patched, stock: 'AssertionError: Attempted to load weight (torch.Size([128, 256])) into parameter (torch.Size([128, 384]))'}
      config-with-bom: {result: patched, stock: 'JSONDecodeError: Unexpected UTF-8 BOM (decode using utf-8-sig): line 1 column 1 (char 0)'}
      deepseek-float16: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models'}
      dflash: {result: patched, stock: 'ValidationError: 1 validation error for SpeculativeConfig'}
      dflash2: {result: patched, stock: 'ValidationError: 1 validation error for SpeculativeConfig'}
      dspark: {result: patched, stock: 'ValidationError: 1 validation error for SpeculativeConfig'}
      eagle1-qwen2-home-made: {result: patched, stock: 'Model architectures [''Qwen2ForCausalLMEagle''] are not supported for now'}
      eagle1-qwen2-official: {result: patched, stock: 'ValueError: Model architectures [''EagleQwen2ForCausalLM''] are not supported for now'}
      eagle1-qwen2: {result: patched, stock: 'ValueError: Model architectures [''EagleQwen2ForCausalLM''] are not supported for now'}
      eagle3-cohere: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models'}
      eagle3-deepseek-v2: {result: not applicable, reason: 'It fails even without a draft: wrong tokens.'}
      eagle3-deepseek-v3: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models'}
      eagle3-gemma2: {result: not applicable, reason: 'It fails even without a draft: AttributeError: ''_OpNamespace'' ''_C'' object has no attribute ''gelu_tanh_and_mul''.'}
      eagle3-gemma3: {result: not applicable, reason: 'It fails even without a draft: AttributeError: ''_OpNamespace'' ''_C'' object has no attribute ''gelu_tanh_and_mul''.'}
      eagle3-glm4-moe: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models'}
      eagle3-internlm2: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models'}
      eagle3-kimi-k2: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models'}
      eagle3-mistral: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models'}
      eagle3-mixtral: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models'}
      eagle3-multimodal: {result: not applicable, reason: 'It fails even without a draft: AttributeError: ''_OpNamespace'' ''_C'' object has no attribute ''gelu_quick''.'}
      eagle3-phi3: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models'}
      eagle3-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested'}
      eagle3-qwen2: {result: patched, stock: wrong tokens}
      eagle3-qwen3-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested'}
      eagle3-qwen3: {result: patched, stock: wrong tokens}
      edge-ids-deepseek-v3: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models'}
      edge-ids-qwen2-moe: {result: patched, stock: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested'}
      edge-ids-qwen2: {result: patched, stock: wrong tokens}
      every-head-option: {result: patched, stock: 'AssertionError: Attempted to load weight (torch.Size([128, 256])) into parameter (torch.Size([128, 384]))'}
      fc-norm: {result: patched, stock: 'KeyError: ''fc_norm.0.weight'''}
      four-aux-layers: {result: patched, stock: 'AssertionError: Attempted to load weight (torch.Size([128, 512])) into parameter (torch.Size([128, 384]))'}
      graphs-eagle1-qwen2: {result: patched, stock: 'ValueError: Model architectures [''EagleQwen2ForCausalLM''] are not supported for now'}
      graphs-eagle3-deepseek-v3: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models'}
      in-process-engine: {result: patched, stock: wrong tokens}
      layout-angelslim: {result: patched, stock: wrong tokens}
      layout-deepspec: {result: patched, stock: 'Model architectures [''Qwen3Eagle3Model''] are not supported for now'}
      layout-eagle-authors: {result: patched, stock: wrong tokens}
      layout-modelopt-no-aux: {result: patched, stock: wrong tokens}
      layout-modelopt: {result: patched, stock: wrong tokens}
      layout-specforge: {result: patched, stock: wrong tokens}
      layout-speculators-qwen3: {result: patched, stock: 'KeyError: ''layers.0.self_attn.k_norm.weight'''}
      layout-speculators: {result: patched, stock: 'AssertionError: Attempted to load weight (torch.Size([128, 512])) into parameter (torch.Size([128, 384]))'}
      layout-torchspec-mla: {result: patched, stock: The checkpoint you are trying to load has model type `kimi_k2` but Transformers does not recognize this architecture}
      layout-torchspec: {result: patched, stock: 'KeyError: ''fc_norm.0.weight'''}
      mla-sliding-window-draft: {result: patched, stock: 'Eagle3 is only supported for [''llama'', ''qwen'', ''minicpm'', ''gpt_oss''] models'}
      narrow-head: {result: patched, stock: wrong tokens}
      norm-before-fc: {result: patched, stock: 'KeyError: ''input_norm.weight'''}
      norm-before-residual: {result: patched, stock: wrong tokens}
      norm-output: {result: patched, stock: wrong tokens}
      own-embedding-and-head: {result: patched, stock: wrong tokens}
      own-kv-heads: {result: patched, stock: wrong tokens}
      pipeline-deepseek: {result: patched, stock: 'NotImplementedError: Pipeline parallelism is not supported for this model'}
      short-rotary-table: {result: patched, stock: wrong tokens}
      sliding-window-target: {result: not applicable, reason: 'It fails even without a draft: AttributeError: ''_OpNamespace'' ''_C'' object has no attribute ''gelu_tanh_and_mul''.'}
      three-draft-tokens: {result: patched, stock: wrong tokens}
      two-layer-head: {result: patched, stock: 'KeyError: ''layers.1.input_layernorm.weight'''}
    code_digest: 07ee8d78b67b
    stock_digests: 8dcffaf4 7923d24a ddd9c592 58ea0032 71165979 9ee5ff55 c8b1745f b10b54b2 868aa102 ca718427 fe5fe2ec cd45f167 a2eea293 864c5b11 9a0fb990 752a3d30 a8ec26f5 1cdfcee2 6a1cd27a 786675ee 2c8af727 e3f50b80 bfc85edd 111139eb 8cbdc35d 66eabc18 51c0e1e1 b08d5719 032f05fe da312511 1d89d987 1d1a1a64 106c29d9 3557cb51 97f77540 55f26d52 caa30fbb 8e0def62 b0edb405 c782cd23 ddac9a2f 0b403469 ca266d10 f92d48f4 eba556af bd31859b 4c88138b fe6d518e ed73b8a4 22eff0cf 12482fd3 1b85b29e
    requests_measured_at: 3643dbf
    requests_code_digest: 07ee8d78b67b
    requests:
      v1-sync:
        not run: [crowded, top-k, top-p, min-p, sampled, seed, n, logprobs, mix]
        works without drafts: [beyond-the-drafts-limit, repetition-penalty, frequency-penalty, presence-penalty, logit-bias, allowed-tokens, bad-words, zero-logprobs]
        works: [length-limit, prompt-at-length-limit, max-tokens, stop-tokens, stop-strings, min-tokens, prompt-logprobs, structured-output, truncated-prompt, text-options, soak, switch]

# The words that the docs use for the names in compat_matrix.yaml, in the order of their tables.
capabilities:
  Targets:
    eagle3-deepseek-v2: DeepSeek-V2
    eagle3-deepseek-v3: DeepSeek-V3
    deepseek-float16: DeepSeek-V3 in float16
    deepseek-v32-cuda-classes: DeepSeek-V3.2's CUDA classes on two ranks, with V3's attention
    deepseek-v32-sparse-attention: DeepSeek-V3.2 with sparse attention
    eagle3-kimi-k2: Kimi-K2
    eagle3-qwen2: Qwen2
    eagle3-qwen2-moe: Qwen2-MoE
    eagle3-qwen3: Qwen3
    eagle3-qwen3-moe: Qwen3-MoE
    eagle3-mistral: Mistral
    eagle3-mixtral: Mixtral
    eagle3-phi3: Phi-3
    eagle3-glm4-moe: GLM-4 MoE
    eagle3-gemma2: Gemma 2
    eagle3-gemma3: Gemma 3
    sliding-window-target: Gemma 3's sliding-window layers, with three draft tokens
    eagle3-cohere: Cohere
    eagle3-internlm2: InternLM2
    eagle3-multimodal: Mixtral inside a multimodal model (LLaVA)
    quantised-target: A quantised target with an unquantised head
  Head formats:
    layout-eagle-authors: The EAGLE authors' EAGLE-3 format
    layout-specforge: SpecForge
    layout-angelslim: AngelSlim
    layout-speculators: speculators, with four aux layers
    layout-speculators-qwen3: speculators, with a Qwen3 layer
    layout-deepspec: DeepSpec
    layout-modelopt: ModelOpt
    layout-modelopt-no-aux: ModelOpt, without aux layers
    layout-torchspec: TorchSpec
    layout-torchspec-mla: TorchSpec's Kimi export, with latent attention
    eagle1-qwen2: EAGLE-1 for Qwen2
    eagle1-qwen2-official: EAGLE-1 for Qwen2, in the EAGLE authors' format
    eagle1-qwen2-home-made: EAGLE-1 for Qwen2, with its own norm, embedding and `lm_head`
    config-with-bom: A `config.json` that was saved on Windows
  Block heads:
    dflash: DFlash
    dspark: DSpark
    dflash2: DFlash2
    dflash-deepseek: DFlash for DeepSeek-V3
  Head options:
    four-aux-layers: Four aux layers
    aux-layers-override: Aux layers given in `EAGLE_PATCH_AUX_LAYERS`
    edge-ids-deepseek-v3: The embedding and the last layer as aux layers, for DeepSeek-V3
    edge-ids-qwen2: The same for Qwen2
    edge-ids-qwen2-moe: The same for Qwen2-MoE
    norm-before-residual: "`norm_before_residual`"
    norm-before-fc: "`norm_before_fc`"
    fc-norm: "`fc_norm`"
    norm-output: "`norm_output`"
    attention-bias: "`attention_bias`"
    every-head-option: Those five options together
    two-layer-head: A head with two layers
    narrow-head: A head with a smaller hidden size than its target
    own-kv-heads: A head with a different number of KV heads than its target
    own-embedding-and-head: A head with its own embedding and `lm_head`
    short-rotary-table: A head with fewer positions than `max_model_len`
  Engine options:
    three-draft-tokens: Three draft tokens, with some rejected
    in-process-engine: "`VLLM_ENABLE_V1_MULTIPROCESSING=0`"
    pipeline-deepseek: DeepSeek-V3 with pipeline parallelism, in two stages
    v1-runner-qwen2-moe: Qwen2-MoE on the V1 model runner
    v2-runner-qwen2-moe: Qwen2-MoE on the V2 model runner
    v2-runner-deepseek: DeepSeek-V3 on the V2 model runner
    v2-runner-qwen2-eagle1: EAGLE-1 for Qwen2 on the V2 model runner
    mla-forced-backend: DeepSeek-V3 with a forced MLA attention backend
    mla-packed-cache: DeepSeek-V3 with an `fp8_ds_mla` KV cache
    mla-sliding-window-draft: DeepSeek-V3 with a sliding-window head
    backend-metadata: A draft backend builds the head's attention metadata
  With CUDA graphs (emulated):
    graphs-eagle3-deepseek-v3: DeepSeek-V3
    graphs-eagle3-qwen2: Qwen2
    graphs-eagle3-qwen2-moe: Qwen2-MoE
    graphs-eagle3-mixtral: Mixtral
    graphs-eagle1-qwen2: EAGLE-1 for Qwen2
    graphs-layout-specforge: A SpecForge head
    graphs-pipeline-deepseek: DeepSeek-V3 with pipeline parallelism, in two stages

requests:
  sampled: "`temperature`"
  top-k: "`top_k`"
  top-p: "`top_p`"
  min-p: "`min_p`"
  seed: "`seed`"
  n: "`n`"
  max-tokens: "`max_tokens`"
  min-tokens: "`min_tokens`"
  stop-strings: "`stop`"
  stop-tokens: "`stop_token_ids`"
  frequency-penalty: "`frequency_penalty`"
  presence-penalty: "`presence_penalty`"
  repetition-penalty: "`repetition_penalty`"
  repetition-detection: "`repetition_detection`"
  logit-bias: "`logit_bias`"
  allowed-tokens: "`allowed_token_ids`"
  bad-words: "`bad_words`"
  logprobs: "`logprobs`"
  zero-logprobs: "`logprobs=0`"
  flat-logprobs: "`flat_logprobs`"
  chosen-logprobs: "`logprob_token_ids`"
  prompt-logprobs: "`prompt_logprobs`"
  structured-output: structured output
  thinking-budget: "`thinking_token_budget`"
  traced-tokens: "`trace_decode_token_ids`"
  truncated-prompt: "`truncate_prompt_tokens`"
  uncached-prompt: "`skip_reading_prefix_cache`"
  text-options: detokenising options
  lora: LoRA adapters
  picture: images
  length-limit: an answer that reaches `max_model_len`
  prompt-at-length-limit: a prompt that fills `max_model_len`
  beyond-the-drafts-limit: a request beyond the speculative config's own `max_model_len`
  mix: several options in one request
  crowded: several options with chunked prompts and pre-emption
  soak: random traffic with a head and lookup
  switch: random traffic with `EAGLE_PATCH=auto` and no head
cpu_builds:
  eagle3-qwen2: EAGLE-3
  eagle1-three-tokens: EAGLE-1
  eagle3-qwen2-moe: Experts
  eagle3-deepseek-v3: Latent attention
  layout-specforge: SpecForge
  compiled: Compiled
  two-ranks: Two ranks

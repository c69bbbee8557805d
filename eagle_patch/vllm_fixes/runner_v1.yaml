- fixed_in: 0.10.2
  since: 0.10.0
  where: v1/spec_decode/eagle.py
  fault: The later passes take an MTP head's one output for a pair of outputs, which ends the engine.
  open: MTP with more than one speculative token triggers it.
- fixed_in: 0.11.0
  since: 0.10.0
  where: v1/worker/gpu_model_runner.py
  fault: The head is given the pages of the first KV-cache group, and writes over the target's keys.
  patches: [one-cache-group]
- fixed_in: 0.11.0
  since: 0.10.0
  where: v1/spec_decode/eagle.py
  fault: An EAGLE head's later passes fail on most attention backends other than FlashAttention.
  patches: [later-draft-steps]
- fixed_in: 0.11.0
  since: 0.10.0
  where: v1/spec_decode/eagle.py
  fault: An MTP head's later passes fail on latent attention.
  open: DeepSeek's MTP with more than one speculative token triggers it. later-draft-steps acts only for EAGLE heads.
- fixed_in: 0.11.0
  since: 0.10.0
  where: v1/worker/gpu_model_runner.py
  fault: An EAGLE head is run at positions beyond its rotary table.
  patches: [rotary-table, yarn-table]
- fixed_in: 0.11.0
  since: 0.10.2
  where: v1/worker/gpu_model_runner.py
  fault: The last chunk of a prompt that comes with a draft is taken for a decode by gated delta layers.
  patches: [recurrent-chunks]
- fixed_in: 0.11.2
  since: 0.10.0
  where: v1/worker/gpu_model_runner.py
  fault: LoRA names one adapter for each request's logits, although a draft brings several rows.
  patches: [lora-logits]
- fixed_in: 0.11.2
  since: 0.10.0
  where: v1/spec_decode/eagle.py
  fault: The proposer cannot take the three positions that an M-RoPE target has for each token.
  patches: [mrope-positions]
- fixed_in: 0.11.2
  since: 0.10.1.1
  where: v1/spec_decode/eagle.py
  fault: A text head beside a multimodal target is called as if it took pictures.
  patches: [text-only-draft]
- fixed_in: 0.11.2
  since: 0.10.1.1
  where: v1/worker/gpu_model_runner.py
  fault: Full graphs for decoding are captured at sizes that are no multiple of a draft's width, so their last request is cut short.
  open: It needs full graphs, and a number of speculative tokens such as 2 or 4. Which attention backends fail on such a batch is not known.
- fixed_in: 0.11.2
  since: 0.11.0
  where: v1/spec_decode/eagle.py
  fault: The proposer uses the runner's first metadata builder, which may not be the head's.
  patches: [draft-attention-group]
- fixed_in: 0.11.2
  since: 0.11.0
  where: v1/spec_decode/eagle.py
  fault: Token -1 reaches the head for a request in the middle of its prompt.
  patches: [next-token]
- fixed_in: 0.11.2
  since: 0.11.0
  where: v1/worker/gpu_model_runner.py
  fault: A dense head beside an MLA target gets the cache spec of latent attention.
  patches: [dense-draft-cache]
- fixed_in: 0.12.0
  since: 0.10.0
  where: v1/spec_decode/eagle.py
  fault: An idle data-parallel rank makes one pass of the head while the others make several.
  patches: [idle-rank]
- fixed_in: 0.12.0
  since: 0.10.0
  where: v1/worker/gpu_model_runner.py
  fault: The target returns aux states for an EAGLE-3 head that takes none.
  patches: [no-aux-states]
- fixed_in: 0.12.0
  since: 0.10.0
  where: v1/worker/gpu_model_runner.py
  fault: A request's prompt logprobs are sent again after a pre-emption.
  patches: [prompt-logprobs-once]
- fixed_in: 0.12.0
  since: 0.11.2
  where: v1/worker/gpu_model_runner.py
  fault: With asynchronous scheduling, the logprobs of a step with drafts go to the wrong requests.
  patches: [undrafted-async-logprobs]
- fixed_in: 0.12.0
  since: 0.11.2
  where: v1/spec_decode/eagle.py
  fault: The proposer keeps the graph sizes from before they were rounded for drafts, and indexes past the table of padded sizes.
  patches: [drafter-graph-sizes]
- fixed_in: 0.12.0
  since: 0.11.2
  where: v1/spec_decode/eagle.py
  fault: Data-parallel ranks pad the head's batch to different graph sizes.
  open: It needs data-parallel ranks, graphs, and a head with experts. idle-rank evens out only the number of passes.
- fixed_in: 0.13.0
  since: 0.12.0
  where: v1/worker/gpu_model_runner.py
  fault: An idle data-parallel rank runs the head without a graph, and so unpadded, while a busy rank pads it.
  open: It needs data-parallel ranks, full graphs for decoding, and a head with experts.
- fixed_in: 0.14.1
  since: 0.11.2
  where: v1/worker/gpu_input_batch.py
  fault: With asynchronous scheduling, penalties and bad words see placeholders for the draft and the last tokens.
  patches: [undrafted-when-async, async-past-tokens]
- fixed_in: 0.14.1
  since: 0.11.2
  where: v1/worker/gpu_model_runner.py
  fault: With asynchronous scheduling, an earlier batch's drafts are tested after a step in which the head did not run.
  patches: [async-old-drafts]
- fixed_in: 0.14.1
  since: 0.11.2
  where: v1/spec_decode/eagle.py
  fault: >-
    The later passes work out slots from the cache's block size, although the block table counts the kernel's smaller blocks. The head's
    keys land in other requests' pages, or outside the cache.
  patches: [split-blocks]
- fixed_in: 0.14.1
  since: 0.11.2
  where: v1/worker/gpu_model_runner.py
  fault: The mask of picture tokens is rewritten for the head while its copy for the target may still be waiting.
  patches: [pending-picture-mask]
- fixed_in: 0.14.1
  since: 0.10.0
  where: v1/worker/gpu_model_runner.py
  fault: A request that rejoins the batch with a draft is tested on whatever tokens its row held, and not on the draft.
  open: >-
    With synchronous scheduling, a running request must sit a step out. The answer changes only if something else goes by the scheduler's
    draft, as a grammar's masks do.
- fixed_in: 0.15.1
  since: 0.10.2
  where: v1/worker/gpu_model_runner.py
  fault: The count of accepted tokens is not reset by a step without drafts, so gated delta layers later start from the wrong state.
  patches: [gated-delta-unmended, recurrent-states]
- fixed_in: 0.16.0
  since: 0.15.1
  where: v1/spec_decode/eagle.py
  fault: For a head with M-RoPE, the proposer reads a buffer of positions that it has not made.
  open: A head whose own config has M-RoPE triggers it, with two or more speculative tokens.
- fixed_in: 0.17.1
  since: 0.11.0
  where: v1/spec_decode/eagle.py
  fault: A sparse-attention head's indexer keeps the first pass's metadata in the later passes.
  open: DeepSeek-V3.2's MTP with two or more speculative tokens triggers it. Whether it crashes or only spoils drafts is not known.
- fixed_in: 0.17.1
  since: 0.15.1
  where: v1/worker/mamba_utils.py
  fault: A request that resumes after a forced pre-emption keeps the index of a state block that it no longer has.
  does_not_apply: It needs the align mode of the Mamba cache, which these releases refuse with speculation.
- fixed_in: 0.18.1
  since: 0.17.1
  where: v1/spec_decode/eagle.py
  fault: The later passes again work out slots from the cache's block size, and not from the kernel's.
  patches: [split-blocks]
- fixed_in: 0.18.1
  since: 0.17.1
  where: v1/worker/gpu_model_runner.py
  fault: The counts of accepted tokens are read on the host with no wait for their copy.
  does_not_apply: The runner has by then waited for a later copy, of the sampled tokens or of their counts.
- fixed_in: 0.19.1
  since: 0.11.2
  where: v1/spec_decode/eagle.py
  fault: Loading fails when the proposer compares the head's lm_head with the target's, and one has no plain weight.
  open: >-
    An EAGLE head with its own lm_head triggers it, if that or the target's is quantised. own-weights does not act on 0.11.2, 0.17.1 and
    0.18.1.
- fixed_in: 0.19.1
  since: 0.17.1
  where: v1/worker/gpu_model_runner.py
  fault: Mamba-2 layers take a chunk of a prompt that is no wider than a draft for a decode.
  patches: [mamba-unmended]
- fixed_in: 0.19.1
  since: 0.11.2
  where: v1/spec_decode/eagle.py
  fault: The head's backup token is looked up by a length that may count untested drafts, which gives -1.
  does_not_apply: Before 0.19, the runner takes the rejected tokens off its lengths before it prepares a step.
- fixed_in: 0.20.2
  since: 0.16.0
  where: v1/spec_decode/llm_base_proposer.py
  fault: With parallel drafting, an idle data-parallel rank makes several passes of the head while the others make one.
  open: It needs parallel_drafting, data-parallel ranks and two or more speculative tokens.
- fixed_in: 0.20.2
  since: 0.17.1
  where: v1/worker/gpu_model_runner.py
  fault: Near the length limit, synchronous scheduling leaves a batch without drafts, and Mamba-2 layers lose track of their state.
  patches: [mamba-unmended, mamba-states]
- fixed_in: 0.21.0
  since: 0.11.0
  where: v1/worker/gpu_input_batch.py
  fault: With enable_prompt_embeds, drafts are not marked as tokens, and so are not embedded.
  patches: [prompt-embeds]
- fixed_in: 0.21.0
  since: 0.10.0
  where: v1/spec_decode/llm_base_proposer.py
  fault: A dense head inherits the MLA backend that was forced for its target.
  patches: [dense-draft-settings]
- fixed_in: 0.22.1
  since: 0.17.1
  where: v1/worker/mamba_utils.py
  fault: In the Mamba cache's all mode, a step reads its state from the wrong block after a draft has crossed a block's end.
  patches: [recurrent-prefixes]
- fixed_in: 0.23.0
  since: 0.11.0
  where: v1/worker/gpu_model_runner.py
  fault: An EAGLE head with other numbers of attention heads shares its target's metadata builder.
  patches: [draft-builder]
- fixed_in: 0.23.0
  since: 0.20.2
  where: v1/worker/gpu_model_runner.py
  fault: DFlash runs one position past the head's length, because the check leaves out the token before the draft.
  open: A request triggers it when its length and the number of speculative tokens add up to exactly the head's max_model_len.
- fixed_in: 0.24.0
  since: 0.10.1.1
  where: v1/worker/gpu_model_runner.py
  fault: The head asks for a picture that begins after the chunk, and is not yet encoded.
  patches: [picture-at-chunk-end]
- fixed_in: 0.24.0
  since: 0.19.1
  where: v1/worker/gpu_model_runner.py
  fault: >-
    With asynchronous scheduling, counts of accepted tokens that have moved with their rows are looked up by the old rows. A recurrent layer
    then starts from the state that a neighbour's count names.
  patches: [recurrent-counts, recurrent-prefixes]
- fixed_in: 0.24.0
  since: 0.22.1
  where: v1/spec_decode/llm_base_proposer.py
  fault: The proposer rejects an EAGLE-3 or DFlash head that is wrapped for breakable graphs.
  open: VLLM_USE_BREAKABLE_CUDAGRAPH=1 triggers it, which vLLM also sets by itself for DeepSeek-V4.
- fixed_in: 0.24.0
  since: 0.22.1
  where: v1/worker/mamba_utils.py
  fault: The kernel that moves a convolution state to another block assumes the default layout.
  patches: [recurrent-prefixes]
- fixed_in: 0.25.1
  since: 0.11.2
  where: v1/worker/gpu_model_runner.py
  fault: The scheduler's placeholders for drafts reach the target's embedding as token -1.
  patches: [async-placeholders]
- fixed_in: 0.25.1
  since: 0.11.0
  where: v1/worker/gpu_model_runner.py
  fault: A data-parallel rank with a request near the length limit skips the head, and the other ranks wait for it for ever.
  open: >-
    It needs data-parallel ranks that share experts, and MTP or DFlash. long-neighbour keeps an EAGLE head running, unless the head's length
    is below the target's.
- fixed_in: 0.25.1
  since: 0.11.0
  where: v1/worker/gpu_model_runner.py
  fault: A chunk of recomputed output that comes with a draft is taken for a decode by gated delta layers.
  patches: [recurrent-chunks]
- fixed_in: 0.25.1
  since: 0.22.1
  where: v1/spec_decode/llm_base_proposer.py
  fault: A block of drafts is sampled with one temperature for each request, and the shapes do not match.
  open: It needs draft_sample_method probabilistic, DFlash or parallel_drafting, and a batch with several requests that is not all greedy.
- fixed_in: 0.27.1
  since: 0.18.1
  where: v1/spec_decode/llm_base_proposer.py
  fault: The proposer takes its block size from whichever of the head's builders comes first in a set.
  does_not_apply: In these releases each of vLLM's builders for the head is made with the kernel's block size, so all give the same.
- fixed_in: 0.28.0
  since: 0.25.1
  where: v1/worker/mamba_utils.py
  fault: >-
    On the V2 runner, one kernel both reads and resets the counts of accepted tokens, so some layers' states are copied by the reset count.
  patches: [recurrent-prefixes]
- fixed_in: 0.29.0
  since: 0.17.1
  where: v1/worker/mamba_utils.py
  fault: A convolution state is shifted within its own block by a parallel copy whose source and destination overlap.
  patches: [recurrent-prefixes]
- fixed_in: 0.30.0
  since: 0.13.0
  where: v1/spec_decode/llm_base_proposer.py
  fault: The proposer advances the host's lengths in place, while their copy for the target may still be waiting.
  patches: [pending-lengths]
- fixed_in: 0.31.0
  since: 0.10.0
  where: v1/worker/gpu_input_batch.py
  fault: A mask of allowed tokens stays behind when its request moves to another row.
  patches: [allowed-token-masks]
- fixed_in: 0.31.0
  since: 0.11.2
  where: v1/worker/gpu_model_runner.py
  fault: With enable_prompt_embeds and asynchronous scheduling, drafts that are filled in on the device are not marked as tokens.
  patches: [prompt-embeds]
- fixed_in: 0.32.0
  since: 0.10.2
  where: v1/worker/gpu_model_runner.py
  fault: Gated delta layers start a request without a draft from its first state, and not from that of its last accepted token.
  patches: [gated-delta-unmended, recurrent-states]
- fixed_in: 0.32.0
  since: 0.17.1
  where: v1/worker/gpu_model_runner.py
  fault: In a step in which no request has a draft, Mamba-2 layers are not told how many tokens the step before accepted.
  patches: [mamba-unmended, mamba-states]
- fixed_in: 0.32.0
  since: 0.17.1
  where: v1/worker/gpu_model_runner.py
  fault: A dummy run before the first request gives recurrent kernels a count of 0 accepted tokens, and they read before their table.
  patches: [mamba-unmended, mamba-states, recurrent-states]
- fixed_in: 0.32.0
  since: 0.25.1
  where: v1/worker/mamba_utils.py
  fault: On the V2 runner, state copies find a request's blocks by its row in a batch's table, which a later batch may have rewritten.
  open: It needs a hybrid target in the Mamba cache's align mode, and probably pipeline stages.
- fixed_in: 0.33.0
  since: 0.25.1
  where: v1/spec_decode/llm_base_proposer.py
  fault: Loading fails when the proposer compares the widths of the embeddings, and the head's has no weight.
  open: A head that is built without an embedding triggers it, on the V1 runner.

- fixed_in: 0.14.1
  since: 0.12.0
  where: v1/worker/gpu/structured_outputs.py
  fault: On the V2 runner, a batch with both a draft and a structured-output request ends the engine.
  patches: [undrafted-on-v2]
- fixed_in: 0.16.0
  since: 0.12.0
  where: v1/worker/gpu/model_runner.py
  fault: The V2 runner cannot hand its drafts to a synchronous scheduler, so the first request ends the engine.
  patches: [async-only-v2]
- fixed_in: 0.16.0
  since: 0.14.1
  where: v1/worker/gpu/spec_decode/utils.py
  fault: The grammar never sees the V2 runner's drafts, so the tokens after a step's first are unconstrained.
  patches: [undrafted-on-v2, grammar-drafts-v2]
- fixed_in: 0.16.0
  since: 0.12.0
  where: v1/worker/gpu/sample/penalties.py
  fault: On the V2 runner, penalties leave out the draft tokens before the one being tested.
  patches: [undrafted-on-v2]
- fixed_in: 0.16.0
  since: 0.12.0
  where: v1/worker/gpu/sample/sampler.py
  fault: On the V2 runner, drafts shift the rows of logprobs, and a request gets those of another token or request.
  patches: [undrafted-on-v2]
- fixed_in: 0.17.1
  since: 0.12.0
  where: v1/worker/gpu/spec_decode/eagle_cudagraph.py
  fault: With several draft tokens, the V2 runner captures graphs for the head that are wider than its buffers, and the launch fails.
  patches: [drafter-graph-sizes-v2]
- fixed_in: 0.17.1
  since: 0.12.0
  where: v1/worker/gpu/model_runner.py
  fault: The V2 runner gives an EAGLE-3 head no aux states, so the launch fails. We refuse it with a way out.
  patches: [launch-check]
- fixed_in: 0.17.1
  since: 0.12.0
  where: v1/worker/gpu/model_runner.py
  fault: An idle data-parallel rank on the V2 runner does not run the head, and the other ranks wait for it.
  open: It needs the V2 runner to be asked for, data-parallel ranks, and a head with experts. `idle-rank` acts only on the V1 runner.
- fixed_in: 0.18.1
  since: 0.17.1
  where: v1/worker/gpu/block_table.py
  fault: The rows that pad a step for a graph keep an earlier step's slots, and overwrite the KV cache there.
  patches: [padding-slots-v2]
- fixed_in: 0.18.1
  since: 0.17.1
  where: v1/worker/gpu/model_states/default.py
  fault: With graphs, an image in a padded step ends the V2 runner's engine.
  does_not_apply: It does so without speculation too.
- fixed_in: 0.18.1
  since: 0.17.1
  where: v1/worker/gpu/spec_decode/eagle/speculator.py
  fault: Piecewise graphs pad the tokens of the head's later passes but not the requests, so attention may read past its metadata.
  open: >-
    It needs the V2 runner to be asked for, two or more draft tokens, `cudagraph_mode: PIECEWISE`, and a backend such as FlashInfer.
- fixed_in: 0.19.1
  since: 0.12.0
  where: v1/worker/gpu/spec_decode/eagle/speculator.py
  fault: >-
    The V2 runner builds the head's attention from the target's groups, which fails if their caches differ in shape. We refuse that launch.
  patches: [launch-check]
- fixed_in: 0.19.1
  since: 0.18.1
  where: v1/worker/gpu/spec_decode/rejection_sampler.py
  fault: Probabilistic rejection tests a greedy request's draft as if it were sampled, and returns no logprobs.
  open: >-
    It needs the V2 runner to be asked for, and `rejection_sample_method: probabilistic`, which is not the default.
- fixed_in: 0.24.0
  since: 0.12.0
  where: v1/worker/gpu/attn_utils.py
  fault: On the V2 runner, a head with another number of query heads shares its target's metadata builder.
  patches: [draft-builder]
- fixed_in: 0.24.0
  since: 0.17.1
  where: v1/worker/gpu/spec_decode/eagle/utils.py
  fault: On the V2 runner, the head borrows the target's embedding with its LoRA wrapper, which then reads out of bounds.
  patches: [lora-wrappers]
- fixed_in: 0.24.0
  since: 0.19.1
  where: v1/worker/gpu/mm/encoder_runner.py
  fault: The head looks one token ahead and asks for a picture that is not yet encoded, which ends the engine.
  open: >-
    It needs the V2 runner, a multimodal head, and a picture that begins where a chunk of the prompt ends. `picture-at-chunk-end` acts only
    on the V1 runner.
- fixed_in: 0.25.1
  since: 0.24.0
  where: v1/worker/gpu/spec_decode/autoregressive/speculator.py
  fault: DeepSeek's MTP head returns two tensors where the V2 runner expects one, so the launch fails.
  open: It needs DeepSeek's MTP head on the V2 runner, which this release does not pick for DeepSeek-V3 unless asked.
- fixed_in: 0.25.1
  since: 0.12.0
  where: v1/worker/gpu/sample/gumbel.py
  fault: The V2 sampler's offsets into the logits have 32 bits, and overflow when drafts multiply the rows.
  open: It needs more than 2^31 logits in one step, which is about 14,000 tested tokens with a vocabulary of 150,000.
- fixed_in: 0.25.1
  since: 0.18.1
  where: v1/worker/gpu/spec_decode/speculator.py
  fault: The padding rows of the head's graph overwrite a live request's draft logits, which skews its sampled tokens.
  open: >-
    It needs a sampled request and `draft_sample_method: probabilistic`, or up to 0.20.2 the probabilistic rejection method. Neither is the
    default.
- fixed_in: 0.25.1
  since: 0.24.0
  where: v1/worker/gpu/spec_decode/rejection_sampler_utils.py
  fault: Rejection reads past the end of a DFlash head's logits if the target's vocabulary is larger.
  open: >-
    It needs a sampled request and `draft_sample_method: probabilistic`, which is not the default.
- fixed_in: 0.25.1
  since: 0.24.0
  where: v1/worker/gpu/spec_decode/dflash/speculator.py
  fault: DFlash's positions run past max_model_len, and so may run past the head's rotary table.
  open: It needs DFlash on the V2 runner, and a request within a draft's length of a max_model_len that fills the head's table.
- fixed_in: 0.25.1
  since: 0.15.1
  where: v1/worker/gpu/sample/logit_bias.py
  fault: The kernel for `allowed_token_ids` clears a row of logits before all its threads have read it.
  patches: [allowed-tokens-race-v2]
- fixed_in: 0.26.0
  since: 0.20.2
  where: v1/worker/gpu/model_runner.py
  fault: The V2 runner puts a narrower request before the drafts, so latent attention takes them for prefills.
  patches: [latent-prefills]
- fixed_in: 0.26.0
  since: 0.20.2
  where: v1/worker/gpu/model_runner.py
  fault: The V2 runner puts a narrower request before the drafts, so the indexer of sparse latent attention takes them for prefills.
  open: >-
    It needs a target such as DeepSeek-V3.2 on the V2 runner, and a one-token request beside drafts. `latent-prefills` does not wrap the
    indexer's builder, and we have not shown that the answer changes.
- fixed_in: 0.26.0
  since: 0.21.0
  where: v1/worker/gpu/model_states/mamba_hybrid.py
  fault: A new request inherits its slot's count of accepted tokens, and so starts from the wrong recurrent state.
  open: >-
    It needs a recurrent target on the V2 runner, and a request whose first step is a decode, as when a KV connector has loaded its prompt.
- fixed_in: 0.26.0
  since: 0.24.0
  where: v1/worker/gpu/spec_decode/dflash/speculator.py
  fault: DFlash works out its cache slots with the scheduler's block size, where the table counts the kernel's blocks.
  open: It needs DFlash on the V2 runner, and an attention backend that splits blocks, as with a hybrid target.
- fixed_in: 0.26.0
  since: 0.24.0
  where: v1/worker/gpu/spec_decode/dflash/speculator.py
  fault: DFlash captures full graphs even if the head's attention backend cannot run in them.
  open: It needs DFlash on the V2 runner, full graphs for the target, and such a backend for the head.
- fixed_in: 0.26.0
  since: 0.21.0
  where: v1/worker/gpu/spec_decode/autoregressive/cudagraph_utils.py
  fault: The head's graphs are captured with buffers that hold another size's lengths, so attention reads out of bounds.
  patches: [capture-inputs-v2]
- fixed_in: 0.27.1
  since: 0.20.2
  where: v1/worker/gpu/spec_decode/speculator.py
  fault: The metadata for the head's later passes lacks the host's lengths, and a backend that needs them ends the engine.
  open: It needs the V2 runner, two or more draft tokens or DFlash, and a head on a backend such as FlexAttention.
- fixed_in: 0.28.0
  since: 0.17.1
  where: v1/worker/gpu/sample/bad_words.py
  fault: The V2 runner matches bad words against drafts that are shifted by one token.
  patches: [bad-words-v2]
- fixed_in: 0.28.0
  since: 0.21.0
  where: v1/worker/gpu/model_runner.py
  fault: On the V2 runner, a chunk of a prompt that is as wide as a draft gets the graph for drafts, which spoils a recurrent state.
  patches: [recurrent-graphs]
- fixed_in: 0.28.0
  since: 0.19.1
  where: v1/worker/gpu/spec_decode/speculator.py
  fault: The V2 runner passes picture embeddings to a head that takes only text, so the launch fails.
  open: It needs a head whose config counts as multimodal although its class takes no such embeddings.
- fixed_in: 0.28.0
  since: 0.20.2
  where: v1/worker/gpu/spec_decode/rejection_sampler_utils.py
  fault: A row of logits that is all NaN makes rejection read out of bounds, and return a token outside the vocabulary.
  open: It needs a target that yields NaN on the V2 runner. Up to 0.20.2 it also needs the probabilistic rejection method.
- fixed_in: 0.28.0
  since: 0.25.1
  where: v1/worker/gpu/spec_decode/rejection_sampler_utils.py
  fault: Block verification and resampling take a placeholder (-1) in a draft for a token.
  does_not_apply: >-
    The V2 runner of these releases fills every draft from its own buffer of token ids, so no placeholder reaches these kernels.
- fixed_in: 0.28.0
  since: 0.24.0
  where: v1/worker/gpu/spec_decode/dflash/speculator.py
  fault: DFlash gives attention a length beyond max_model_len, which may read past the request's row of blocks.
  open: It needs DFlash on the V2 runner, and a request within a draft's length of max_model_len.
- fixed_in: 0.28.0
  since: 0.24.0
  where: v1/worker/gpu/spec_decode/dflash/speculator.py
  fault: DFlash writes keys for rejected and evicted positions into the null block, which all requests share.
  open: It needs DFlash on the V2 runner, and a head with a sliding window. We have not shown that the answer changes.
- fixed_in: 0.29.0
  since: 0.18.1
  where: v1/worker/gpu/sample/gumbel.py
  fault: A draft and the token that replaces it are drawn with the same noise, which skews the sampled tokens.
  open: >-
    It needs a sampled request and `draft_sample_method: probabilistic`, or up to 0.20.2 the probabilistic rejection method. Neither is the
    default. `seeds-v2` covers only batches with a seed.
- fixed_in: 0.29.0
  since: 0.21.0
  where: v1/worker/gpu/sample/gumbel.py
  fault: The logits of a draft's tokens overlap in their buffer if it is wider than the head's output, which skews the sampled tokens.
  open: >-
    It needs a sampled request and `draft_sample_method: probabilistic`, which is not the default.
- fixed_in: 0.30.0
  since: 0.17.1
  where: v1/worker/gpu/pp_utils.py
  fault: The V2 runner does not send drafts to the earlier pipeline stages, which then run on stale ones. We refuse that launch for EAGLE.
  patches: [pipeline-scheduling]
- fixed_in: 0.30.0
  since: 0.17.1
  where: v1/worker/gpu/pp_utils.py
  fault: The V2 runner does not send MTP's drafts to the earlier pipeline stages, which then run on stale ones.
  open: >-
    It needs pipeline stages on the V2 runner, and an MTP head that vLLM lets into them, such as Nemotron-H's. Only EAGLE gets
    `pipeline-scheduling`.
- fixed_in: 0.30.0
  since: 0.19.1
  where: v1/worker/gpu/spec_decode/eagle/utils.py
  fault: The V2 runner ignores the head's own `moe_backend`, so an unquantised head fails to load on its target's.
  open: It needs a head with unquantised experts, and a target that is forced onto a backend for quantised ones.
- fixed_in: 0.30.0
  since: 0.24.0
  where: v1/worker/gpu/spec_decode/dflash/speculator.py
  fault: FlashAttention plans its splits ahead without a DFlash head's sliding window.
  open: It needs such a head on FlashAttention 3 and the V2 runner. We have not shown that it costs more than accepted drafts.
- fixed_in: 0.31.0
  since: 0.17.1
  where: v1/worker/gpu/spec_decode/speculator.py
  fault: An idle data-parallel rank writes the head's keys into the blocks of requests that have left, which others may now own.
  open: >-
    It needs the V2 runner, data-parallel ranks, and two or more draft tokens. Answers can change only where cache groups share memory, as
    with a hybrid target.
- fixed_in: 0.31.0
  since: 0.24.0
  where: v1/worker/gpu/model_runner.py
  fault: The profiling run gives DFlash more tokens than its buffers hold, so the launch fails.
  open: >-
    It needs DFlash on the V2 runner, with max_num_seqs times one more than the draft length above max_num_batched_tokens. Up to 0.27.1 vLLM
    refuses most such launches.
- fixed_in: 0.31.0
  since: 0.25.1
  where: v1/worker/gpu/spec_decode/rejection_sampler.py
  fault: The padding behind a prompt's last token is tested as a draft, against logits that the head never gave for it.
  patches: [unpadded-arrivals]
- fixed_in: 0.32.0
  since: 0.16.0
  where: v1/worker/gpu/structured_outputs.py
  fault: The grammar is given placeholders for a request that sat a step out, but its real drafts are tested, so tokens escape the grammar.
  patches: [async-grammars]
- fixed_in: 0.32.0
  since: 0.21.0
  where: v1/worker/gpu/model_states/mamba_hybrid.py
  fault: On the V2 runner, a gated delta layer starts from the wrong state for a request that has no draft in this step.
  patches: [recurrent-states]
- fixed_in: 0.32.0
  since: 0.25.1
  where: v1/worker/gpu/model_states/mamba_hybrid.py
  fault: A request with a cached prefix looks for its recurrent state by the head's block size, where that is the smaller.
  open: >-
    It needs a recurrent target on the V2 runner, prefix caching in align mode, and a head with smaller blocks of its own, as DFlash may
    have.
- fixed_in: 0.33.0
  since: 0.25.1
  where: v1/worker/gpu/spec_decode/rejection_sampler_utils.py
  fault: Block verification uses the same random numbers again when it retests a position, which skews the sampled tokens.
  open: >-
    It needs a sampled request and `rejection_sample_method: block`, which is not the default.
- fixed_in: 0.34.0
  since: 0.15.1
  where: v1/worker/gpu/lora_utils.py
  fault: The V2 runner names one adapter for each request's logits, although a draft brings more rows.
  patches: [lora-logits]
- fixed_in: 0.34.0
  since: 0.20.2
  where: v1/worker/gpu/spec_decode/rejection_sampler.py
  fault: The V2 runner ignores logprob_token_ids in a batch that has drafts.
  patches: [undrafted-chosen-logprobs]
- fixed_in: 0.34.0
  since: 0.20.2
  where: v1/worker/gpu/spec_decode/rejection_sampler_utils.py
  fault: A kernel's warps race on the count of accepted tokens, so a step's last token may be wrong or left unwritten.
  patches: [replacement-race-v2]
- fixed_in: 0.34.0
  since: 0.22.1
  where: v1/worker/gpu/spec_decode/eagle/utils.py
  fault: The V2 runner compares the head's embedding and lm_head with the target's by a tensor that packed layers lack, so the launch fails.
  open: It needs a head with its own copy of such a layer, and a packed, quantised one in the head or the target.
- fixed_in: 0.34.0
  since: 0.26.0
  where: v1/worker/gpu/spec_decode/speculator.py
  fault: The head's metadata builders take the target's cache dtype, although the head was given its own.
  open: >-
    It needs `kv_cache_dtype` in the speculative config on the V2 runner. `draft-builder` acts only for an EAGLE head that is shaped unlike
    its target.
- fixed_in: 0.34.0
  since: 0.14.1
  where: v1/worker/gpu/model_runner.py
  fault: The head keeps the old max_model_len after vLLM has lowered it to fit the memory, and drafts past the new one.
  open: It needs `max_model_len=-1` on the V2 runner, and a request at the limit. We have not shown that it costs more than accepted drafts.
- fixed_in: 0.34.0
  since: 0.28.0
  where: v1/worker/gpu/spec_decode/autoregressive/speculator.py
  fault: While its graphs are captured, the head writes keys into the blocks that the warm-up used.
  does_not_apply: >-
    No request holds those blocks yet. The write faults only with a cache that is mapped as it grows, which these releases lack.
- fixed_in: 0.35.0
  since: 0.34.0
  where: v1/worker/gpu/spec_decode/utils.py
  fault: The grammar is again given placeholders for a request with no output in flight, so tokens escape the grammar.
  patches: [async-grammars]
- fixed_in: 0.35.0
  since: 0.22.1
  where: v1/worker/gpu/spec_decode/speculator.py
  fault: The head picks its own kernel block size, although it shares a cache group that was laid out for the target's.
  open: It needs the V2 runner, and a head whose attention backend takes larger blocks than the target's.
- fixed_in: 0.36.0
  since: 0.25.1
  where: v1/worker/gpu/spec_decode/rejection_sampler_utils.py
  fault: Rejection cuts the target's logits to the width of the head's, so the tokens beyond that are never sampled.
  open: >-
    It needs a sampled request and `draft_sample_method: probabilistic`, which is not the default. The head's logits must be narrower than
    the target's.
- fixed_in: 0.36.0
  since: 0.24.0
  where: v1/worker/gpu/spec_decode/speculator.py
  fault: The head's metadata is built for a shorter length than its full graph was captured with, and the two may be laid out differently.
  open: >-
    It needs full graphs on the V2 runner, and a head such as DFlash with a sliding window on FlashAttention 3. We have not shown that it
    costs more than accepted drafts.

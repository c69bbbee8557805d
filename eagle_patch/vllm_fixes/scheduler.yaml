- fixed_in: 0.10.1.1
  since: 0.10.0
  where: v1/core/sched/scheduler.py
  fault: A request whose keys come from another instance gets extra blocks for the head, so the two sides count different numbers of blocks.
  open: It takes a head on a decode instance with a KV connector that loads asynchronously, and a prompt that ends near a block's end.
- fixed_in: 0.12.0
  since: 0.11.2
  where: v1/core/sched/scheduler.py
  fault: With asynchronous scheduling, a request near max_tokens can sit a step out and come back with placeholders as its draft.
  patches: [async-placeholders]
- fixed_in: 0.12.0
  since: 0.10.1.1
  where: v1/core/sched/scheduler.py
  fault: The head reads one token past a chunk, and asks for a picture that the scheduler has not had encoded.
  patches: [picture-at-chunk-end]
- fixed_in: 0.14.1
  since: 0.11.2
  where: v1/core/sched/scheduler.py
  fault: A pre-empted request keeps its placeholders, which are tested as a draft with the last chunk that recomputes it.
  patches: [async-placeholders]
- fixed_in: 0.14.1
  since: 0.11.2
  where: v1/engine/core.py
  fault: With asynchronous scheduling, a grammar's masks are made from placeholders and not from the draft.
  patches: [undrafted-when-async]
- fixed_in: 0.15.1
  since: 0.10.0
  where: v1/core/sched/scheduler.py
  fault: A step that tests a draft and returns no token counts as -1 accepted tokens, which a Prometheus counter refuses.
  open: It takes a runner that returns no token for a request with a draft. No setting that leads to this is known.
- fixed_in: 0.16.0
  since: 0.10.2
  where: v1/core/sched/scheduler.py
  fault: >-
    A draft made in the middle of a prompt is tested with its last chunk. A gated delta layer takes all of that for a prefill, and keeps the
    rejected tokens in its state.
  patches: [recurrent-chunks]
- fixed_in: 0.17.1
  since: 0.12.0
  where: v1/core/sched/scheduler.py
  fault: With disable_chunked_mm_input, a chunk ends right at a picture that is not encoded, and the head reads into it.
  patches: [picture-at-chunk-end]
- fixed_in: 0.17.1
  since: 0.15.1
  where: v1/core/single_type_kv_cache_manager.py
  fault: With asynchronous scheduling, a recurrent state's block is freed as if the draft in flight had been accepted.
  does_not_apply: >-
    On these releases vLLM refuses speculation with the Mamba cache mode align, in which a gated delta layer's state changes blocks.
- fixed_in: 0.19.1
  since: 0.12.0
  where: v1/core/single_type_kv_cache_manager.py
  fault: With a head, a hit in the prefix cache fails an assertion if the sliding-window layers have smaller blocks than another group.
  patches: [window-prefixes]
- fixed_in: 0.23.0
  since: 0.10.1.1
  where: v1/core/sched/scheduler.py
  fault: >-
    A request's first step reserves no slots for the draft, so the head may write through a stale entry of the block table. Where cache
    groups share memory, that block can hold another request's target keys or state.
  patches: [first-draft-slots]
- fixed_in: 0.23.0
  since: 0.20.2
  where: v1/core/sched/scheduler.py
  fault: DFlash writes one slot more than is reserved for it, which can be in a block that the request does not own.
  patches: [block-slots, first-draft-slots]
- fixed_in: 0.23.0
  since: 0.17.1
  where: v1/core/single_type_kv_cache_manager.py
  fault: A step that needs fewer blocks for recurrent states than the one before fails an assertion.
  patches: [recurrent-prefixes]
- fixed_in: 0.24.0
  since: 0.12.0
  where: v1/core/sched/scheduler.py
  fault: A picture's embeddings are freed by a count that includes untested drafts, and a later step does not find them.
  open: It takes a multimodal request with asynchronous scheduling. A patch guards the head's read, and no step that fails in the target's is known.
- fixed_in: 0.25.1
  since: 0.12.0
  where: v1/core/sched/scheduler.py
  fault: >-
    After a forced pre-emption, the rejections of the step in flight are taken from counters that have been reset, which ends the engine.
  open: It takes asynchronous scheduling, and reset_prefix_cache with reset_running_requests while a draft is being tested.
- fixed_in: 0.26.0
  since: 0.10.0
  where: v1/core/kv_cache_manager.py
  fault: A block that leaves a sliding window is freed as if the draft in flight had been accepted, and is then read again.
  patches: [window-blocks]
- fixed_in: 0.26.0
  since: 0.20.2
  where: v1/core/kv_cache_coordinator.py
  fault: >-
    With a head, the recurrent layers may match one block more of a prefix than the attention layers have. The request then attends to a
    block that was never filled.
  patches: [recurrent-prefixes]
- fixed_in: 0.26.0
  since: 0.12.0
  where: v1/core/kv_cache_utils.py
  fault: A recurrent layer's page is not padded to a head's larger page, and the launch fails.
  open: It takes a hybrid recurrent target, and a head that stores more for each token than the target's attention layers do.
- fixed_in: 0.27.1
  since: 0.17.1
  where: v1/core/sched/scheduler.py
  fault: >-
    A chunk near a prompt's end may stop inside a block, and that state is later cached as the one at the block's end. A head makes this
    stretch a block longer.
  patches: [recurrent-prefixes]
- fixed_in: 0.27.1
  since: 0.22.1
  where: v1/core/sched/scheduler.py
  fault: After a forced pre-emption, one step's output is thrown away for each token that was in flight, so good tokens are lost.
  open: It takes asynchronous scheduling, and reset_prefix_cache with reset_running_requests while a draft is being tested.
- fixed_in: 0.27.1
  since: 0.16.0
  where: v1/core/sched/scheduler.py
  fault: A pre-empted request can resume before its earlier steps have returned, and their rejections then corrupt its counters.
  open: >-
    It takes pipeline stages with asynchronous scheduling and a full cache, with a method that the pipeline patches do not serve, such as
    MTP.
- fixed_in: 0.27.1
  since: 0.26.0
  where: v1/core/kv_cache_utils.py
  fault: The pages of a latent-attention target and a sliding-window head cannot always be given one size, and the launch fails.
  open: It takes such a pair whose page sizes do not divide. The patch dense-draft-window stops at 0.25.1.
- fixed_in: 0.29.0
  since: 0.25.1
  where: v1/core/sched/scheduler.py
  fault: A waiting request that is padded with placeholders can reach max_model_len, and is then scheduled a negative number of tokens.
  patches: [unpadded-arrivals]
- fixed_in: 0.29.0
  since: 0.25.1
  where: v1/core/sched/scheduler.py
  fault: A padded request is cut at a recurrent block's end but keeps all its placeholders, so it samples from its neighbour's rows.
  patches: [unpadded-arrivals]
- fixed_in: 0.29.0
  since: 0.15.1
  where: v1/core/kv_cache_coordinator.py
  fault: Only the first full-attention group is cut to the length of a prefix hit, so a head's own group can keep shared blocks beyond it.
  open: It takes prefix caching, a head whose cache is shaped unlike its target's, and a later group that matches less of the prefix.
- fixed_in: 0.30.0
  since: 0.18.1
  where: v1/core/sched/scheduler.py
  fault: The -1 that fills a short n-gram draft is passed to a request's grammar, which raises an error.
  open: It takes the method ngram_gpu with structured output.
- fixed_in: 0.31.0
  since: 0.10.1.1
  where: v1/core/sched/scheduler.py
  fault: Requests that load their keys from another instance can fill the cache and leave no block for a draft, so none of them ever runs.
  open: It takes a KV connector that loads asynchronously, and a nearly full cache.
- fixed_in: 0.31.0
  since: 0.15.1
  where: v1/core/sched/scheduler.py
  fault: A session with streamed input begins its next turn with the last turn's draft and steps in flight still counted.
  open: It takes a request whose input is streamed, and a turn that stops while a draft is pending.
- fixed_in: 0.31.0
  since: 0.30.0
  where: v1/core/single_type_kv_cache_manager.py
  fault: A prefill that saves a recurrent state on its way takes more blocks for drafts than were checked to be free.
  open: It takes Kimi-K3 with prefix caching, and a nearly full cache.
- fixed_in: 0.32.0
  since: 0.30.0
  where: v1/core/single_type_kv_cache_manager.py
  fault: A prefill that saves a recurrent state on its way can put a draft's unwritten block in the prefix cache.
  open: It takes Kimi-K3 with prefix caching, a prompt of several chunks, and a later request with the same prefix.
- fixed_in: 0.33.0
  since: 0.12.0
  where: v1/core/sched/scheduler.py
  fault: With a head, a chunk stops one token short of the next picture. The picture before it is then never freed, and the request hangs.
  patches: [adjacent-pictures]
- fixed_in: 0.34.0
  since: 0.25.1
  where: v1/worker/gpu/spec_decode/rejection_sampler.py
  fault: >-
    The scheduler pads a waiting request with placeholders, which sends its whole batch through V2's rejection sampler. That ignores
    logprob_token_ids.
  patches: [unpadded-arrivals]

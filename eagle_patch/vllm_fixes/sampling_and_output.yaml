- fixed_in: 0.10.2
  since: 0.10.0
  where: v1/sample/rejection_sampler.py
  fault: The random number that tests a draft token is a float32 and may be exactly 0, which accepts a token that has no probability.
  patches: [rejection-draws]
- fixed_in: 0.10.2
  since: 0.10.0
  where: v1/sample/rejection_sampler.py
  fault: >-
    The kernel that replaces a rejected token zeroes its probability in memory that other threads read, so it may draw that token again.
  patches: [rejection-draws]
- fixed_in: 0.10.2
  since: 0.10.0
  where: v1/engine/detokenizer.py
  fault: A stop string is missed if a later token of the same step is a stop token.
  patches: [stop-strings]
- fixed_in: 0.11.2
  since: 0.10.0
  where: v1/sample/rejection_sampler.py
  fault: Draft tokens are tested without the request's penalties, bad words and allowed tokens, and they get no logprobs.
  patches: [undrafted-options]
- fixed_in: 0.11.2
  since: 0.11.0
  where: v1/sample/rejection_sampler.py
  fault: A greedy request in a batch with a sampled one is not known to be greedy, and its logits are divided by 0.
  patches: [greedy-beside-sampled]
- fixed_in: 0.11.2
  since: 0.10.0
  where: v1/structured_output/backend_guidance.py
  fault: >-
    Rolling back a draft that has the end token leaves the grammar marked as finished, and may undo one token too many. The rest of the
    answer is not held to the grammar.
  patches: [undrafted-grammars]
- fixed_in: 0.11.2
  since: 0.10.0
  where: entrypoints/openai/tool_parsers/kimi_k2_tool_parser.py
  fault: Kimi-K2's parser mishandles a delta that has several of the markers around its tool calls.
  patches: [one-token-deltas]
- fixed_in: 0.12.0
  since: 0.11.2
  where: v1/sample/rejection_sampler.py
  fault: With asynchronous scheduling, a request's place in the batch is taken for its row of logprobs, although drafts add rows.
  patches: [undrafted-async-logprobs]
- fixed_in: 0.12.0
  since: 0.11.2
  where: v1/sample/rejection_sampler.py
  fault: A request in the middle of its prompt has a row of logprobs that is not counted, so the requests behind it get shifted rows.
  patches: [undrafted-logprobs]
- fixed_in: 0.12.0
  since: 0.11.2
  where: v1/outputs.py
  fault: When a stop token cuts a step short, the logprobs of the tokens after it are still returned, and added to the cumulative one.
  patches: [undrafted-logprobs]
- fixed_in: 0.13.0
  since: 0.11.2
  where: v1/sample/rejection_sampler.py
  fault: A batch whose requests ask for `logprobs=0` gets no logprobs in a step with drafts.
  patches: [plain-sampler]
- fixed_in: 0.14.1
  since: 0.11.2
  where: v1/sample/rejection_sampler.py
  fault: Raw logprobs are read from logits that the penalties and the temperature have already changed in place.
  patches: [plain-sampler]
- fixed_in: 0.14.1
  since: 0.11.2
  where: v1/sample/ops/bad_words.py
  fault: The draft rows of requests without bad words are not skipped, so one request's bad words are applied to another's rows.
  patches: [plain-sampler]
- fixed_in: 0.14.1
  since: 0.11.2
  where: v1/structured_output/__init__.py
  fault: With asynchronous scheduling, the grammar is given placeholders as draft tokens, which ends the engine.
  patches: [undrafted-when-async]
- fixed_in: 0.15.1
  since: 0.10.1.1
  where: entrypoints/openai/chat_completion/stream_harmony.py
  fault: All of a delta from gpt-oss is given to the channel of its last token, so reasoning leaks into the answer.
  patches: [one-token-deltas]
- fixed_in: 0.16.0
  since: 0.15.1
  where: tool_parsers/step3p5_tool_parser.py
  fault: Step-3.5's parser closes a new tool call if it begins in the delta that ends the one before.
  patches: [one-token-deltas]
- fixed_in: 0.17.1
  since: 0.10.0
  where: v1/sample/logits_processor/builtin.py
  fault: >-
    `min_tokens` is not applied to draft tokens, so an answer ends too early. From 0.11.2 the option is refused instead.
  patches: [undrafted-min-tokens, accept-options, plain-sampler]
- fixed_in: 0.17.1
  since: 0.10.0
  where: tool_parsers/qwen3coder_tool_parser.py
  fault: >-
    Qwen3-Coder's parser loses parameters if one delta has several, or has one and the end of the call. Qwen3's reasoning parser mishandles
    a marker that shares a delta with text.
  patches: [one-token-deltas]
- fixed_in: 0.18.1
  since: 0.11.2
  where: v1/sample/rejection_sampler.py
  fault: With `allowed_token_ids` and no penalties in the batch, the requests are counted from an empty list, which ends the engine.
  patches: [plain-sampler]
- fixed_in: 0.18.1
  since: 0.11.2
  where: tool_parsers/minimax_m2_tool_parser.py
  fault: MiniMax-M2's parser loses arguments or calls that arrive whole in one delta.
  patches: [one-token-deltas]
- fixed_in: 0.19.1
  since: 0.10.0
  where: tool_parsers/hermes_tool_parser.py
  fault: The parsers for Hermes and DeepSeek-V3.2 stream wrong or incomplete tool calls from deltas of several tokens.
  patches: [one-token-deltas]
- fixed_in: 0.20.2
  since: 0.10.0
  where: tool_parsers/glm4_moe_tool_parser.py
  fault: The parsers for GLM-4, Kimi-K2 and Step-3.5 lose text or parts of tool calls in deltas of several tokens.
  patches: [one-token-deltas]
- fixed_in: 0.21.0
  since: 0.19.1
  where: v1/sample/rejection_sampler.py
  fault: >-
    `thinking_token_budget` is not applied in a launch with speculation.
  patches: [undrafted-thinking-budget]
- fixed_in: 0.22.1
  since: 0.10.0
  where: v1/structured_output/__init__.py
  fault: A structural tag's grammar is not given the tokens that follow the end of reasoning in the same step.
  patches: [reasoning-end]
- fixed_in: 0.22.1
  since: 0.20.2
  where: parser/abstract_parser.py
  fault: The last of the reasoning is lost if a tool call begins in the same delta.
  patches: [one-token-deltas]
- fixed_in: 0.24.0
  since: 0.17.1
  where: v1/sample/rejection_sampler.py
  fault: The replacement for a rejected token may be an id beyond the vocabulary, which ends the engine.
  open: >-
    It takes a request with a temperature and no seed on the V1 runner, and a row of probabilities with no usable maximum, such as one of
    NaNs.
- fixed_in: 0.24.0
  since: 0.10.0
  where: parser/engine/parser_engine.py
  fault: The parsers for Qwen3-Coder and Gemma 4 lose parts of tool calls that arrive whole in one delta.
  patches: [one-token-deltas]
- fixed_in: 0.25.1
  since: 0.11.2
  where: v1/sample/rejection_sampler.py
  fault: For a sampled request, a placeholder in a draft is used as an index into the probabilities, and may be accepted.
  patches: [async-placeholders]
- fixed_in: 0.25.1
  since: 0.10.0
  where: v1/structured_output/__init__.py
  fault: If reasoning ends inside a draft, the rest of that step's tokens are not held to the grammar.
  patches: [reasoning-end]
- fixed_in: 0.25.1
  since: 0.14.1
  where: v1/structured_output/__init__.py
  fault: The token after a draft is not held to the grammar if the scheduler has padded that draft.
  open: >-
    With asynchronous scheduling, the runner must accept a draft token where the scheduler has padding. The mask at the first padded place
    normally prevents that.
- fixed_in: 0.26.0
  since: 0.24.0
  where: parser/abstract_parser.py
  fault: With Qwen3's reasoning parser and Hermes' tool parser, the start of a tool call is lost if reasoning ends in the same delta.
  patches: [one-token-deltas]
- fixed_in: 0.27.1
  since: 0.10.0
  where: v1/structured_output/__init__.py
  fault: >-
    The grammar is not given the tokens that follow the end of reasoning in the same step. From 0.13.0 the end itself may be missed, and the
    grammar then never starts.
  patches: [reasoning-end]
- fixed_in: 0.27.1
  since: 0.10.0
  where: v1/engine/detokenizer.py
  fault: If one step completes two stop strings, the text is cut at the one that is listed first, and not at the earlier one.
  patches: [stop-strings]
- fixed_in: 0.27.1
  since: 0.10.0
  where: tool_parsers/internlm2_tool_parser.py
  fault: The parsers for InternLM2 and Jamba lose arguments that arrive whole in one delta.
  patches: [one-token-deltas]
- fixed_in: 0.28.0
  since: 0.21.0
  where: v1/sample/thinking_budget_state.py
  fault: A request that changes rows leaves its thinking budget behind, which then ends a neighbour's thought.
  patches: [plain-sampler]
- fixed_in: 0.29.0
  since: 0.10.1.1
  where: v1/structured_output/backend_xgrammar.py
  fault: >-
    If a token follows the end token in one step, the grammar is not marked as finished. Up to 0.19.1 its next mask ends the engine, and
    later the request fails.
  patches: [undrafted-grammars]
- fixed_in: 0.29.0
  since: 0.25.1
  where: v1/structured_output/__init__.py
  fault: >-
    Draft tokens after the end of reasoning are given to the grammar unchecked. One that does not fit leaves a guidance matcher in error for
    good, which spoils the answer.
  patches: [undrafted-grammars]
- fixed_in: 0.31.0
  since: 0.10.0
  where: v1/structured_output/backend_outlines.py
  fault: The grammar remembers that a draft completed it even after the draft is rolled back, so the next token has no mask.
  patches: [undrafted-grammars]
- fixed_in: 0.31.0
  since: 0.30.0
  where: v1/structured_output/__init__.py
  fault: Once the grammar refuses a draft token while the masks are filled, the rest of that step's tokens have no mask.
  patches: [undrafted-grammars]
- fixed_in: 0.32.0
  since: 0.10.0
  where: v1/engine/detokenizer.py
  fault: The tokens and logprobs that follow a stop string in the same step are returned.
  patches: [stop-strings]
- fixed_in: 0.32.0
  since: 0.10.0
  where: tool_parsers/streaming.py
  fault: With `tool_choice` set to `required`, only the last call is streamed from a delta that reaches into several.
  patches: [one-token-deltas]
- fixed_in: 0.34.0
  since: 0.20.2
  where: v1/structured_output/backend_guidance.py
  fault: The tokens that follow the end token in one step are given to the grammar, and the request fails.
  patches: [undrafted-grammars]
- fixed_in: 0.34.0
  since: 0.14.1
  where: tool_parsers/functiongemma_tool_parser.py
  fault: FunctionGemma's parser does not close a tool call if the next begins in the same delta.
  patches: [one-token-deltas]
- fixed_in: 0.35.0
  since: 0.30.0
  where: v1/structured_output/__init__.py
  fault: The end of reasoning is looked for in a draft as a whole, so it is missed if reasoning opens again later in that draft.
  open: >-
    It takes structured output with Kimi-K3's reasoning parser, and a draft that both closes and opens reasoning, each with a marker of
    several tokens.
- fixed_in: 0.35.0
  since: 0.22.1
  where: parser/abstract_parser.py
  fault: An empty block of reasoning is not reported if a tool call begins in the same delta.
  patches: [one-token-deltas]

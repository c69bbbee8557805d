# Prometheus alert rules. Each alert is about one engine, and has that engine's labels.
# They say `unless` where a series may be missing: Ray exports no counter that is still 0.
groups:
  - name: eagle-patch
    rules:
      - alert: EagleHeadRarelyAccepted
        # The length rules out a head that is off, and drafts only to see whether that should change.
        expr: |
          (
            rate(vllm:eagle_patch_drafted_tokens_total{source="head"}[15m]) > 1
            and ignoring (source) avg_over_time(vllm:eagle_patch_draft_length[15m]) > 0.5
          )
          unless (
            rate(vllm:eagle_patch_accepted_tokens_total{source="head"}[15m])
            >= 0.1 * rate(vllm:eagle_patch_drafted_tokens_total{source="head"}[15m])
          )
        for: 30m
        labels:
          severity: warning
        annotations:
          summary: Under 10% of the head's tokens for {{ $labels.model_name }} are accepted.
          description: Use the automatic draft length, or a head that suits the model and its traffic.

      - alert: EagleDraftingStopped
        # A launch without a head has the length 0 too, but has never drafted from a head.
        expr: |
          (
            avg_over_time(vllm:eagle_patch_draft_length[15m]) < 0.1
            and ignoring (source) vllm:eagle_patch_drafted_tokens_total{source="head"} > 0
            and rate(vllm:generation_tokens_total[15m]) > 1
          )
          unless ignoring (source) (
            rate(vllm:eagle_patch_accepted_tokens_total{source="lookup"}[15m])
            >= ignoring (source) 0.05 * rate(vllm:generation_tokens_total[15m])
          )
        for: 1h
        labels:
          severity: info
        annotations:
          summary: Neither the head nor lookup has paid for {{ $labels.model_name }} in an hour of traffic.
          description: The head only takes memory. Launch without it, or with one that suits.

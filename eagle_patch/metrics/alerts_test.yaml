# promtool test rules alerts_test.yaml
# A sample a minute. "0+6000x180" starts at 0 and grows by 6000, 180 times; "_x5" is five missing.
rule_files: [alerts.yaml]
evaluation_interval: 1m

tests:
  - name: a healthy head
    interval: 1m
    input_series:
      - &busy {series: 'vllm:generation_tokens_total{engine="0"}', values: 0+6000x180}
      - &on {series: 'vllm:eagle_patch_draft_length{engine="0"}', values: 3x180}
      - &drafting {series: 'vllm:eagle_patch_drafted_tokens_total{engine="0",source="head"}', values: 0+9000x180}
      - &accepted {series: 'vllm:eagle_patch_accepted_tokens_total{engine="0",source="head"}', values: 0+3000x180}
      - &no_lookup {series: 'vllm:eagle_patch_accepted_tokens_total{engine="0",source="lookup"}', values: 0x180}
    promql_expr_test: &never_fires
      - {expr: 'count_over_time(ALERTS{alertstate="firing"}[3h])', eval_time: 3h, exp_samples: []}

  - name: a useless head at a fixed length
    interval: 1m
    input_series:
      - *busy
      - *on
      - *drafting
      - {series: 'vllm:eagle_patch_accepted_tokens_total{engine="0",source="head"}', values: 0+300x180}
    promql_expr_test: &rarely_accepted
      - expr: &firing count by (alertname, engine) (ALERTS{alertstate="firing"})
        eval_time: 2h
        exp_samples: [{labels: '{alertname="EagleHeadRarelyAccepted",engine="0"}', value: 1}]

  - name: a head with no accepted token, for which Ray has no series
    interval: 1m
    input_series: [*busy, *on, *drafting]
    promql_expr_test: *rarely_accepted

  - name: a useless head that the automatic length has switched off
    interval: 1m
    input_series:
      - *busy
      - &off {series: 'vllm:eagle_patch_draft_length{engine="0"}', values: 3 0x179}
      - &trying {series: 'vllm:eagle_patch_drafted_tokens_total{engine="0",source="head"}', values: 0+200x180}
      - &refused {series: 'vllm:eagle_patch_accepted_tokens_total{engine="0",source="head"}', values: 0+2x180}
      - *no_lookup
    promql_expr_test: &stopped
      - expr: *firing
        eval_time: 2h
        exp_samples: [{labels: '{alertname="EagleDraftingStopped",engine="0"}', value: 1}]

  - name: the same without lookup's series, as under Ray
    interval: 1m
    input_series: [*busy, *off, *trying]
    promql_expr_test: *stopped

  - name: the same with a restart, which shows the longest length for a moment
    interval: 1m
    input_series:
      - {series: 'vllm:generation_tokens_total{engine="0"}', values: 0+6000x85 _x3 0+6000x90}
      - {series: 'vllm:eagle_patch_draft_length{engine="0"}', values: 3 0x84 _x3 1 0x89}
      - {series: 'vllm:eagle_patch_drafted_tokens_total{engine="0",source="head"}', values: 0+200x85 _x3 100+200x90}
    promql_expr_test: *stopped

  - name: a head that is off while lookup pays
    interval: 1m
    input_series:
      - *busy
      - *off
      - *trying
      - *refused
      - &lookup_pays {series: 'vllm:eagle_patch_accepted_tokens_total{engine="0",source="lookup"}', values: 0+3000x180}
    promql_expr_test: *never_fires

  - name: no head, and lookup pays
    interval: 1m
    input_series:
      - *busy
      - &none {series: 'vllm:eagle_patch_draft_length{engine="0"}', values: 0x180}
      - &no_head {series: 'vllm:eagle_patch_drafted_tokens_total{engine="0",source="head"}', values: 0x180}
      - *lookup_pays
    promql_expr_test: *never_fires

  - name: no head, and lookup finds nothing
    interval: 1m
    input_series: [*busy, *none, *no_head, *no_lookup]
    promql_expr_test: *never_fires

  - name: an idle server, whose last load left the length at 0
    interval: 1m
    input_series:
      - {series: 'vllm:generation_tokens_total{engine="0"}', values: 0+6000x10 60000x169}
      - *off
      - {series: 'vllm:eagle_patch_drafted_tokens_total{engine="0",source="head"}', values: 0+200x10 2000x169}
      - {series: 'vllm:eagle_patch_accepted_tokens_total{engine="0",source="head"}', values: 0x180}
      - *no_lookup
    promql_expr_test: *never_fires

  - name: a server that gets only health checks, whose few drafts fail
    interval: 1m
    input_series:
      - {series: 'vllm:generation_tokens_total{engine="0"}', values: 0+4x180}
      - *on
      - {series: 'vllm:eagle_patch_drafted_tokens_total{engine="0",source="head"}', values: 0+9x180}
      - {series: 'vllm:eagle_patch_accepted_tokens_total{engine="0",source="head"}', values: 0x180}
    promql_expr_test: *never_fires

  - name: a healthy head through a restart
    interval: 1m
    input_series:
      - {series: 'vllm:generation_tokens_total{engine="0"}', values: 0+6000x80 _x10 0+6000x89}
      - {series: 'vllm:eagle_patch_draft_length{engine="0"}', values: 3x80 _x10 3x89}
      - {series: 'vllm:eagle_patch_drafted_tokens_total{engine="0",source="head"}', values: 0+9000x80 _x10 0+9000x89}
      - {series: 'vllm:eagle_patch_accepted_tokens_total{engine="0",source="head"}', values: 0+3000x80 _x10 0+3000x89}
    promql_expr_test: *never_fires

  - name: a new replica, whose head is off for its first 20 minutes of load
    interval: 1m
    input_series:
      - *busy
      - {series: 'vllm:eagle_patch_draft_length{engine="0"}', values: 0x20 3x159}
      - {series: 'vllm:eagle_patch_drafted_tokens_total{engine="0",source="head"}', values: 0+200x20 4000+9000x159}
      - {series: 'vllm:eagle_patch_accepted_tokens_total{engine="0",source="head"}', values: 0+100x20 2000+3000x159}
      - *no_lookup
    promql_expr_test: *never_fires

  - name: of several engines, only those that have a fault
    interval: 1m
    input_series:
      - *busy
      - *on
      - *drafting
      - *accepted
      - *lookup_pays
      - {series: 'vllm:generation_tokens_total{engine="1"}', values: 0+600x180}
      - {series: 'vllm:eagle_patch_draft_length{engine="1"}', values: 3x180}
      - {series: 'vllm:eagle_patch_drafted_tokens_total{engine="1",source="head"}', values: 0+1800x180}
      - {series: 'vllm:eagle_patch_accepted_tokens_total{engine="1",source="head"}', values: 0+18x180}
      - {series: 'vllm:generation_tokens_total{engine="2"}', values: 0+600x180}
      - {series: 'vllm:eagle_patch_draft_length{engine="2"}', values: 0x180}
      - {series: 'vllm:eagle_patch_drafted_tokens_total{engine="2",source="head"}', values: 0+20x180}
    promql_expr_test:
      - expr: *firing
        eval_time: 2h
        exp_samples:
          - {labels: '{alertname="EagleHeadRarelyAccepted",engine="1"}', value: 1}
          - {labels: '{alertname="EagleDraftingStopped",engine="2"}', value: 1}

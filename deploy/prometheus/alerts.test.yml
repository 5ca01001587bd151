# promtool test rules alerts.test.yml
rule_files: [alerts.yml]
evaluation_interval: 5s

tests:
  - name: a blip of the store is not an outage
    interval: 5s
    input_series:
      - series: onsale_store_state{instance="a",shard="1",state="interrupted"}
        values: 0 1 1 0 1 1 1 1
    alert_rule_test:
      - { eval_time: 15s, alertname: OnsaleStoreInterrupted }
      - eval_time: 30s
        alertname: OnsaleStoreInterrupted
        exp_alerts:
          - exp_labels: { severity: critical, instance: a, shard: "1", state: interrupted }
            exp_annotations: { summary: a cannot write shard 1. }

  - name: selling out is not overload
    interval: 5s
    input_series:
      - { series: 'onsale_requests_total{instance="a",layer="rules"}', values: 0+9000x20 }
      - { series: 'onsale_requests_total{instance="a",layer="overload"}', values: 0+10x20 }
      - { series: 'onsale_requests_total{instance="b",layer="orders"}', values: 0+900x20 }
      - { series: 'onsale_requests_total{instance="b",layer="overload"}', values: 0+100x20 }
    alert_rule_test:
      - eval_time: 90s
        alertname: OnsaleOverloaded
        exp_alerts:
          - exp_labels: { severity: warning, instance: b }
            exp_annotations: { summary: b answers over 5% of buyers' requests with 503. }

  - name: a sink is reported once, however many nodes see it
    interval: 5s
    input_series:
      - { series: 'onsale_sink_oldest_age_seconds{instance="a",sink="shop"}', values: 0+5x20 }
      - { series: 'onsale_sink_oldest_age_seconds{instance="b",sink="shop"}', values: 0+5x20 }
    alert_rule_test:
      - { eval_time: 60s, alertname: OnsaleSinkBehind }
      - eval_time: 70s
        alertname: OnsaleSinkBehind
        exp_alerts:
          - exp_labels: { severity: warning, sink: shop }
            exp_annotations: { summary: The sink shop is over a minute behind. }

  - name: a certificate warns two weeks ahead
    interval: 1m
    input_series:
      - { series: 'onsale_certificate_expiry_time_seconds{instance="a"}', values: 1209900x10 }
    alert_rule_test:
      - { eval_time: 4m, alertname: OnsaleCertificateExpiring }
      - eval_time: 6m
        alertname: OnsaleCertificateExpiring
        exp_alerts:
          - exp_labels: { severity: warning, instance: a }
            exp_annotations: { summary: The TLS certificate of a expires within 14 days. }

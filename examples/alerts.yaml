# Prometheus alert rules for Rouse, for a scrape job named "rouse". The thresholds are starting points.
# Counters are per node, so they are summed. Every node reports the same gauges, so those take the max.
groups:
  - name: rouse
    rules:
      - alert: RouseDown
        expr: up{job="rouse"} == 0
        for: 2m
        labels: {severity: page}
        annotations:
          summary: "Rouse on {{ $labels.instance }} cannot be scraped"

      - alert: RouseDatabaseAway
        expr: rouse_database_up == 0
        for: 1m
        labels: {severity: page}
        annotations:
          summary: "Rouse on {{ $labels.instance }} cannot reach its database, and refuses new triggers"

      - alert: RouseAgentsHeld
        expr: max by (state) (rouse_agents_held{state=~"outage|paused"}) > 0
        for: 10m
        labels: {severity: page}
        annotations:
          summary: "{{ $value }} agents are held ({{ $labels.state }}); the dashboard gives the reasons"

      - alert: RouseDeliveriesFailing
        expr: sum by (category) (increase(rouse_outcomes_total{state="failed"}[15m])) > 5
        labels: {severity: warn}
        annotations:
          summary: "Deliveries are being given up for {{ $labels.category }} failures"

      - alert: RouseRetriesPilingUp
        expr: max(rouse_retries_pending) > 100
        for: 15m
        labels: {severity: warn}
        annotations:
          summary: "{{ $value }} deliveries are waiting for a retry"

      - alert: RouseDeliveryStuck
        expr: max(rouse_oldest_wait_seconds) > 3600
        for: 5m
        labels: {severity: warn}
        annotations:
          summary: "A delivery has been waiting for {{ $value | humanizeDuration }}"

      - alert: RouseDispatchSlow
        expr: histogram_quantile(0.9, sum by (le) (rate(rouse_dispatch_lag_seconds_bucket[10m]))) > 60
        for: 15m
        labels: {severity: warn}
        annotations:
          summary: "One attempt in ten starts over a minute after it was due; an agent may need more concurrency"

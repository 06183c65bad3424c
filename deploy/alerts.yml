# Prometheus alert rules for nodes that are scraped as the job "noughts". Each description says what to do.
groups:
  - name: noughts
    rules:
      - alert: NoughtsNodeDown
        expr: up{job="noughts"} == 0 or absent(up{job="noughts"})
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: Prometheus cannot reach {{ or $labels.instance "any node" }}
          description: >-
            Start the node if it has stopped; the last line of its log says why. If it runs, scrape its own port, as
            proxies hide /metrics, and check that the job is named noughts and that --no-metrics is off.

      - alert: NoughtsStoreDown
        expr: noughts_store_up{job="noughts"} == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} cannot save, so nobody can play on it"
          description: >-
            Read the cause of store_down in its log. Bring Redis or its replicas back, or free some disk or memory.
            Play then resumes by itself, and the node needs no restart.

      - alert: NoughtsNodeRestarting
        expr: changes(process_start_time_seconds{job="noughts"}[15m]) >= 3
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} keeps restarting"
          description: >-
            Look for node_failed in its log, and report its traceback. If there is none, see whether the kernel ran out
            of memory (journalctl -k), or a liveness probe uses /healthz, which also fails while the store is away.

      - alert: NoughtsNodeFull
        expr: rate(noughts_dropped_total{job="noughts", reason="max_sockets"}[2m]) > 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} is full, and turns people away"
          description: >-
            If it has CPU and memory to spare, raise --max-sockets and its open-file limit. Otherwise add a node.

      - alert: NoughtsNodeOverloaded
        expr: histogram_quantile(0.99, rate(noughts_loop_lag_seconds_bucket{job="noughts"}[5m])) > 0.1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} is too busy to answer on time"
          description: >-
            A node uses one core. If its CPU is near 100%, add a node. If not, its machine is short of CPU or is
            swapping, so move other work off it.

      - alert: NoughtsRequestsFailing
        expr: >-
          rate(noughts_refusals_total{job="noughts", code="unavailable"}[2m]) > 0.1
          unless on (instance) noughts_store_up{job="noughts"} == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} keeps refusing requests as unavailable"
          description: >-
            If its log says overloaded, add a node. If it has many short spells of store_down, check the network
            between it and Redis.

      - alert: NoughtsStoreSlow
        expr: histogram_quantile(0.99, rate(noughts_commit_seconds_bucket{job="noughts"}[5m])) > 0.25
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Moves on {{ $labels.instance }} wait over 250 ms for the store
          description: >-
            Check the store's disk. For Redis, also check its CPU, the lag of its replicas, and the round trip from the
            node (redis-cli --latency).

      - alert: NoughtsBug
        expr: sum by (job, instance) (increase(noughts_bugs_total{job="noughts"}[15m])) > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} met a bug, and went on"
          description: >-
            Find the traceback in its log, and report it with the version. If one room or tournament keeps failing,
            delete it with noughts admin close CODE.

      - alert: NoughtsVersionsMixed
        expr: count(count by (version) (noughts_build_info{job="noughts"})) > 1
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: The nodes have run different versions for an hour
          description: >-
            Stop the nodes of the older version and upgrade them, as two releases must not share a store.
            noughts admin status gives each node's version.

# Prometheus alert rules for the meters of linger-micrometer. Name this file under rule_files.
groups:
  - name: linger
    rules:
      - alert: MemoryLeak
        expr: linger_leak_size_bytes
        # A cache that is still filling looks like a leak. This outlasts two periodic verdicts.
        for: 25m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.holder }} leaks in {{ $labels.instance }}, and holds {{ $value | humanize1024 }}B"
          description: "Run `linger attach PID report` there, and look for the fingerprint {{ $labels.fingerprint }}."
      - alert: MemoryLeakNearLimit
        expr: linger_leak_until_full_seconds < 1800
        for: 3m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.holder }} leaks in {{ $labels.instance }}, and reaches its limit in about {{ $value | humanizeDuration }}"
          description: "Run `linger attach PID report` there, and look for the fingerprint {{ $labels.fingerprint }}."

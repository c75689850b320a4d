global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [rules.yaml]

alerting:
  alertmanagers:
    - static_configs:
        - targets: ["alertmanager:9093"]

scrape_configs:
  - job_name: benchstream
    authorization:
      credentials_file: /run/secrets/prometheus-token
    static_configs:
      - targets: ["benchstream-1:8080", "benchstream-2:8080"]

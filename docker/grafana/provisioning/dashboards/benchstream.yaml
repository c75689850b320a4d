apiVersion: 1
providers:
  - name: benchstream
    type: file
    updateIntervalSeconds: 60
    options:
      path: /etc/grafana/dashboards

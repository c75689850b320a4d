# Alerts show at http://127.0.0.1:9093. To pass them on, give the receivers an integration.
route:
  receiver: operators
  group_by: [alertname]
  routes:
    - matchers: [alertname=~"BenchmarkRegression|BenchmarkSeriesSilent"]
      receiver: performance-engineers
      group_by: [alertname, cluster, model]
      repeat_interval: 24h

receivers:
  - name: operators
  - name: performance-engineers

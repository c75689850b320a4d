# Both instances read this file, and must agree on it.
alerts:
  dashboard_url: http://127.0.0.1:8080
  channels:
    - name: alertmanager
      type: alertmanager
      url: http://alertmanager:9093

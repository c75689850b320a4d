# Run ./make-secrets once, then: docker compose up --build --detach
name: benchstream

x-benchstream: &benchstream
  build:
    context: ..
    dockerfile: docker/Dockerfile
  command:
    - serve
    - --data=/var/lib/benchstream
    - --kafka=kafka:19092
    - --bind=0.0.0.0
    - --port=8080
    - --tokens=/run/secrets/tokens
    - --config=/etc/benchstream/config.yaml
  secrets: [tokens]
  depends_on:
    kafka:
      condition: service_healthy
  healthcheck:
    # Bash alone, so that the image needs no HTTP client.
    test:
      - CMD
      - bash
      - -c
      - >-
        exec 3<>/dev/tcp/127.0.0.1/8080 &&
        printf 'GET /readyz HTTP/1.1\r\nHost: 127.0.0.1\r\nConnection: close\r\n\r\n' >&3 &&
        head -n 1 <&3 | grep -q ' 200 '
    interval: 10s
    timeout: 5s
    start_period: 2m
  read_only: true
  # SQLite and zstd unpack their native libraries here and load them.
  tmpfs: ["/tmp:exec,mode=1777"]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  mem_limit: 1g
  stop_grace_period: 40s
  restart: unless-stopped

services:
  kafka:
    image: apache/kafka:4.4.0
    ports: ["127.0.0.1:9092:9092"]
    volumes: ["kafka:/var/lib/kafka/data"]
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_INTER_BROKER_LISTENER_NAME: STACK
      KAFKA_LISTENERS: STACK://:19092,HOST://:9092,CONTROLLER://localhost:9093
      KAFKA_ADVERTISED_LISTENERS: STACK://kafka:19092,HOST://127.0.0.1:9092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: STACK:PLAINTEXT,HOST:PLAINTEXT,CONTROLLER:PLAINTEXT
      # The image's default is outside the volume.
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: 0
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      # Ten years: a stack that was off for weeks still knows which notifications it owes.
      KAFKA_OFFSETS_RETENTION_MINUTES: 5256000
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
      # With no second replica, only the disk makes an acknowledged record safe.
      KAFKA_LOG_FLUSH_INTERVAL_MESSAGES: 1
    healthcheck:
      test: [CMD, /opt/kafka/bin/kafka-topics.sh, --bootstrap-server, "kafka:19092", --list]
      interval: 30s
      timeout: 20s
      start_period: 1m
    restart: unless-stopped

  benchstream-1:
    <<: *benchstream
    ports: ["127.0.0.1:8080:8080"]
    volumes:
      - benchstream-1:/var/lib/benchstream
      - ./server.yaml:/etc/benchstream/config.yaml:ro

  benchstream-2:
    <<: *benchstream
    ports: ["127.0.0.1:8081:8080"]
    volumes:
      - benchstream-2:/var/lib/benchstream
      - ./server.yaml:/etc/benchstream/config.yaml:ro

  prometheus:
    image: prom/prometheus:v3.5.0
    command:
      - --config.file=/etc/prometheus/prometheus.yaml
      - --storage.tsdb.path=/prometheus
      - --storage.tsdb.retention.time=90d
      - --web.external-url=http://127.0.0.1:9090
    ports: ["127.0.0.1:9090:9090"]
    secrets: [prometheus-token]
    volumes:
      - prometheus:/prometheus
      - ./prometheus:/etc/prometheus:ro
    restart: unless-stopped

  alertmanager:
    image: prom/alertmanager:v0.28.1
    command:
      - --config.file=/etc/alertmanager/alertmanager.yaml
      - --storage.path=/alertmanager
      - --cluster.listen-address=
      - --web.external-url=http://127.0.0.1:9093
    ports: ["127.0.0.1:9093:9093"]
    volumes:
      - alertmanager:/alertmanager
      - ./alertmanager.yaml:/etc/alertmanager/alertmanager.yaml:ro
    restart: unless-stopped

  grafana:
    image: grafana/grafana:12.3.1
    ports: ["127.0.0.1:3000:3000"]
    secrets: [grafana-password]
    environment:
      GF_SECURITY_ADMIN_PASSWORD__FILE: /run/secrets/grafana-password
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/benchstream.json
      GF_ANALYTICS_REPORTING_ENABLED: "false"
    volumes:
      - grafana:/var/lib/grafana
      - ./grafana/provisioning/datasources:/etc/grafana/provisioning/datasources:ro
      - ./grafana/provisioning/dashboards:/etc/grafana/provisioning/dashboards:ro
      - ./grafana/dashboards:/etc/grafana/dashboards:ro
    restart: unless-stopped

secrets:
  tokens:
    file: secrets/tokens
  prometheus-token:
    file: secrets/prometheus-token
  grafana-password:
    file: secrets/grafana-password

volumes:
  kafka:
  benchstream-1:
  benchstream-2:
  prometheus:
  alertmanager:
  grafana:

#!/bin/sh
# Stands in for a benchmark of the engine that make-engine.sh makes, and is started in its folder.
# It writes made-up requests at three loads as plain events, with about 1% of noise between runs.
#
#   benchmark.sh [RESULTS [DAYS_AGO]]     RESULTS defaults to the folder that `bisect` names
set -eu
results=${1:-${BENCHSTREAM_RESULTS:?usage: benchmark.sh RESULTS [DAYS_AGO]}}
start=$(($(date +%s) - ${2:-0} * 86400 - 600))
token_ms=$(cat ms-per-token)

# `bisect --problem` asks for one load.
for load in ${BENCHSTREAM_SERIES_CONCURRENCY:-1 4 16}; do
  mkdir -p "$results/$load"
  echo "{model: acme/Toy-1B, concurrency: $load, input_tokens: 128, output_tokens: 64}" \
    >"$results/$load/benchstream.yaml"
  LC_ALL=C awk -v load="$load" -v token_ms="$token_ms" -v start="$start" -v pid=$$ 'BEGIN {
    srand(pid * 100 + load)
    slow = (1 + load / 50) * (0.99 + rand() / 50)
    for (i = 0; i < 128; i++) {
      user = i % load
      first = 40 * slow * (0.9 + rand() / 5)
      latency = first + 63 * token_ms * slow * (0.98 + rand() / 25)
      at = clock[user] + user
      clock[user] += latency + 0.01
      printf "{\"id\": \"%d-%d-%d\", \"start_ns\": %.0f%09d, \"request_latency_ms\": %.3f, ",
        pid, load, i, start + int(at / 1000), (at % 1000) * 1000000, latency
      printf "\"time_to_first_token_ms\": %.3f, \"input_tokens\": 128, \"output_tokens\": 64}\n", first
    }
  }' >"$results/$load/requests.jsonl"
done

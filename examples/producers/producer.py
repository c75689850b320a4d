#!/usr/bin/env python3
"""A load generator in miniature, which publishes each request as a JSON event.

    producer.py BROKERS [TOPIC]

It needs confluent_kafka (Debian: python3-confluent-kafka).
"""
import json
import random
import sys
import time
import uuid
from concurrent.futures import ThreadPoolExecutor

from confluent_kafka import Producer

CONCURRENCY, REQUESTS = 8, 120
topic = sys.argv[2] if len(sys.argv) > 2 else "benchstream.raw"
producer = Producer({"bootstrap.servers": sys.argv[1], "enable.idempotence": True})
run = str(uuid.uuid4())
headers = {"cluster": "lab", "tool": "python-example", "model": "acme/Demo-8B", "concurrency": str(CONCURRENCY)}
failures = []


def send(value):
    producer.produce(topic, json.dumps(value), run, headers=headers, on_delivery=lambda error, _: failures.append(error))
    producer.poll(0)


def request(number):
    start_ns, clock = time.time_ns(), time.perf_counter()
    time.sleep(0.02)  # Call your server here, and note when its first token comes...
    first_token = time.perf_counter() - clock
    time.sleep(random.Random(number).uniform(0.06, 0.08))  # ...and its last.
    send({"id": number, "start_ns": start_ns, "request_latency_ms": 1000 * (time.perf_counter() - clock),
          "time_to_first_token_ms": 1000 * first_token, "input_tokens": 512, "output_tokens": 32})


with ThreadPoolExecutor(CONCURRENCY) as users:
    list(users.map(request, range(REQUESTS)))
send({"benchstream": "finish", "records": REQUESTS})
if producer.flush(30) or any(failures):
    sys.exit("Kafka did not take every event")

/**
 * The reports of {@code trtllm-bench}. TensorRT-LLM's serving benchmark has vLLM's layout, and is
 * read there.
 */
package dev.benchstream.ingest.read.trtllm;

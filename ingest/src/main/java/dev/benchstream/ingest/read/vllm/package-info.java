/**
 * The results of {@code vllm bench serve}, and of its descendants in SGLang and TensorRT-LLM, which
 * keep its layout.
 */
package dev.benchstream.ingest.read.vllm;

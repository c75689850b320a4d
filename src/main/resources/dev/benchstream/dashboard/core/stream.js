// The server's events. Read with fetch, because EventSource cannot send a token.
import { request } from "./api.js";

// The server sends a heartbeat every 10 seconds.
const SILENCE_MILLIS = 25_000;
const FIRST_RETRY_MILLIS = 500;
const LAST_RETRY_MILLIS = 8000;

async function* blocks(body, onChunk) {
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    onChunk();
    const parts = (rest + chunk.value).split("\n\n");
    rest = parts.pop();
    yield* parts;
  }
}

function fieldsOf(block) {
  const lines = block.split("\n").map((line) => /^(\w+): ?(.*)$/s.exec(line));
  return Object.fromEntries(lines.filter(Boolean).map((match) => match.slice(1)));
}

/** Besides the server's own events, listeners get `lost` and `stopped`. */
class Stream {
  #listeners = new Set();
  #following = null;
  #lastId = null;
  #retryMillis = FIRST_RETRY_MILLIS;

  /** When the server was last heard from. */
  heardAt = null;

  /** Returns the function that ends the listening. */
  listen(listener) {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  async start() {
    this.#following = new AbortController();
    const { signal } = this.#following;
    while (!signal.aborted) {
      // However it ends, the remedy is the same.
      await this.#read(signal).catch(() => {});
      if (signal.aborted) return;
      this.#emit("lost");
      await new Promise((resume) => setTimeout(resume, this.#retryMillis));
      this.#retryMillis = Math.min(2 * this.#retryMillis, LAST_RETRY_MILLIS);
    }
  }

  stop() {
    this.#following?.abort();
    this.#emit("stopped");
  }

  async #read(stopped) {
    const silent = new AbortController();
    let watchdog = setTimeout(() => silent.abort(), SILENCE_MILLIS);
    const heard = () => {
      this.heardAt = Date.now();
      this.#retryMillis = FIRST_RETRY_MILLIS;
      clearTimeout(watchdog);
      watchdog = setTimeout(() => silent.abort(), SILENCE_MILLIS);
    };
    const response = await request("events", {
      signal: AbortSignal.any([stopped, silent.signal]),
      headers: this.#lastId ? { "Last-Event-ID": this.#lastId } : {},
    });
    for await (const block of blocks(response.body, heard)) {
      const { id, event, data } = fieldsOf(block);
      this.#lastId = id ?? this.#lastId;
      if (event) this.#emit(event, JSON.parse(data));
    }
  }

  #emit(type, data) {
    for (const listener of [...this.#listeners]) {
      try {
        listener(type, data);
      } catch (fault) {
        reportError(fault);
      }
    }
  }
}

export const stream = new Stream();

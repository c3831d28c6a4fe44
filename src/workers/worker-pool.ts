import { wrap, type Endpoint, type Remote } from "comlink";
import { HeapcastError } from "../util/errors.ts";
import type { Service, WorkerReply } from "./service.ts";

/** A worker, as its platform offers it. */
export interface Thread {
  endpoint: Endpoint;
  /** Whether it should keep the process running. */
  setBusy(busy: boolean): void;
  terminate(): Promise<unknown> | void;
}

export interface WorkerRuntime {
  cores(): number;
  /** `onDeath` is called if the worker ends or cannot start, and may be called more than once. */
  spawn(onDeath: (reason: string) => void): Thread;
}

export interface WorkerHandle {
  service: Remote<Service>;
  /** The sweep plan that this worker holds. */
  plan?: object;
}

interface WorkerRequest {
  call(worker: WorkerHandle): Promise<WorkerReply<unknown>>;
  resolve(value: unknown): void;
  reject(error: HeapcastError): void;
}

interface Slot extends WorkerHandle {
  thread: Thread;
  request: WorkerRequest | null;
}

const MAX_WORKERS = 256;
const MAX_DEFAULT_WORKERS = 8;

export function abortedError(): HeapcastError {
  return new HeapcastError("aborted", "The call was aborted.");
}

function closedError(): HeapcastError {
  return new HeapcastError("aborted", "The pool is closed. Make a new one with createPool.");
}

/** Workers that start on demand and take one request at a time from a queue. One that dies is replaced when next needed. */
export class WorkerPool {
  readonly size: number;
  readonly #runtime: WorkerRuntime;
  readonly #slots = new Set<Slot>();
  readonly #queue = new Set<WorkerRequest>();
  #closed = false;

  constructor(runtime: WorkerRuntime, size = Math.min(runtime.cores(), MAX_DEFAULT_WORKERS)) {
    if (!Number.isInteger(size) || size < 1 || size > MAX_WORKERS) {
      const message = `workers (--workers) must be a whole number from 1 to ${MAX_WORKERS}.`;
      throw new HeapcastError("invalid-setting", message, { setting: "workers" });
    }
    this.#runtime = runtime;
    this.size = size;
  }

  async run<T>(call: (worker: WorkerHandle) => Promise<WorkerReply<T>>, signal?: AbortSignal): Promise<T> {
    if (this.#closed) throw closedError();
    if (signal?.aborted) throw abortedError();
    let request!: WorkerRequest;
    const result = new Promise<unknown>((resolve, reject) => (request = { call, resolve, reject }));
    const abort = (): void => this.#cancel(request);
    signal?.addEventListener("abort", abort);
    this.#queue.add(request);
    this.#dispatch();
    try {
      return (await result) as T;
    } finally {
      signal?.removeEventListener("abort", abort);
    }
  }

  async close(): Promise<void> {
    this.#closed = true;
    for (const request of this.#queue) request.reject(closedError());
    this.#queue.clear();
    await Promise.all([...this.#slots].map((slot) => this.#retire(slot, closedError())));
  }

  /** A worker cannot hear anything while it computes, so the only way to stop its request is to end it. */
  #cancel(request: WorkerRequest): void {
    this.#queue.delete(request);
    request.reject(abortedError());
    for (const slot of this.#slots) if (slot.request === request) void this.#retire(slot, abortedError());
  }

  async #retire(slot: Slot, error: HeapcastError): Promise<void> {
    if (!this.#slots.delete(slot)) return;
    slot.request?.reject(error);
    slot.request = null;
    // Deferred, so that requests that share an aborted signal leave the queue before a worker is started for them.
    queueMicrotask(() => this.#dispatch());
    await slot.thread.terminate();
  }

  #dispatch(): void {
    for (const request of this.#queue) {
      const idle = [...this.#slots].find((slot) => slot.request === null);
      if (!idle && this.#slots.size >= this.size) return;
      this.#queue.delete(request);
      try {
        void this.#work(idle ?? this.#spawn(), request);
      } catch (error) {
        request.reject(new HeapcastError("worker-failed", `A worker could not be started: ${String(error)}`));
      }
    }
  }

  #spawn(): Slot {
    const thread = this.#runtime.spawn((reason) => {
      const message = `A worker stopped: ${reason}. The pool is still usable, so the call can be made again.`;
      void this.#retire(slot, new HeapcastError("worker-failed", message));
    });
    const slot: Slot = { thread, service: wrap<Service>(thread.endpoint), request: null };
    this.#slots.add(slot);
    return slot;
  }

  async #work(slot: Slot, request: WorkerRequest): Promise<void> {
    slot.request = request;
    slot.thread.setBusy(true);
    try {
      const reply = await request.call(slot);
      if ("value" in reply) request.resolve(reply.value);
      else request.reject(new HeapcastError(reply.code, reply.message, { setting: reply.setting }));
    } catch {
      // The platform's own message would quote the value, which may hold a secret.
      request.reject(
        new HeapcastError("invalid-setting", "The arguments could not be sent to a worker. Pass plain data."),
      );
    }
    slot.request = null;
    slot.thread.setBusy(false);
    this.#dispatch();
  }
}

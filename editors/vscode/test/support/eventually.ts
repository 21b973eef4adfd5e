import { setTimeout as sleep } from "node:timers/promises";

/** Long enough for a cold Go build on a busy machine. */
export const patienceMs = 120_000;

/** Repeats a check until it stops throwing, and throws its last error if it never does. */
export async function eventually<T>(check: () => Promise<T> | T): Promise<T> {
  const deadline = Date.now() + patienceMs;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) {
        throw error;
      }
      await sleep(150);
    }
  }
}

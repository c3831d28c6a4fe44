import { defineConfig } from "vitest/config";

// These install the package twice and build it from git, which is slow, so `npm test` leaves them to `npm run test:embedding`.
export default defineConfig({
  test: { include: ["test/package/*.check.ts"], testTimeout: 120_000, hookTimeout: 900_000 },
});

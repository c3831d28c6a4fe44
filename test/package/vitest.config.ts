import { defineConfig } from "vitest/config";

// These build and install the package twice, which takes minutes, so `npm test` leaves them to `npm run test:embedding`.
export default defineConfig({
  test: { include: ["test/package/*.check.ts"], testTimeout: 120_000, hookTimeout: 900_000 },
});

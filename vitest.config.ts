import { defineConfig } from "vitest/config";

/** The tests that run what is in build/dist. The rest import src, and need only the kernel. */
const BUNDLED = ["test/{cli,package,web,workers}/*.test.ts", "test/compatibility.test.ts"];

export default defineConfig({
  test: {
    testTimeout: 60_000,
    projects: [
      { extends: true, test: { name: "unit", include: ["test/**/*.test.ts"], exclude: BUNDLED } },
      { extends: true, test: { name: "bundled", include: BUNDLED } },
    ],
  },
});

// The incremental build, on a small tree whose compiler and bundler only copy files and note that they ran.
import { spawnSync } from "node:child_process";
import { chmodSync, cpSync, rmSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect, test } from "vitest";
import { ROOT, scratch } from "../node/scratch.ts";

test("a step runs again only when its inputs or outputs have changed, or it failed", () => {
  const cwd = scratch({
    "assembly/index.ts": "1",
    "assembly/embed.mjs": "",
    "src/index.ts": "1",
    "bin/asc": "#!/bin/sh\necho kernel; cp assembly/index.ts build/kernel.wasm",
    "bin/rollup": "#!/bin/sh\necho bundle; cp src/index.ts build/dist",
  });

  cpSync(join(ROOT, "build/build.mjs"), join(cwd, "build/build.mjs"));
  for (const tool of ["asc", "rollup"]) chmodSync(join(cwd, "bin", tool), 0o755);
  const env = { PATH: join(cwd, "bin") + delimiter + process.env.PATH };
  function build() {
    const { status, stdout } = spawnSync(process.execPath, ["build/build.mjs", "kernel", "bundle"], { cwd, env });
    return `${stdout}${status}`.split("\n");
  }

  expect(build()).toEqual(["kernel", "bundle", "0"]);
  expect(build()).toEqual(["0"]);
  writeFileSync(join(cwd, "src/index.ts"), "2");
  expect(build()).toEqual(["bundle", "0"]);
  writeFileSync(join(cwd, "assembly/index.ts"), "2");
  expect(build()).toEqual(["kernel", "bundle", "0"]);
  rmSync(join(cwd, "build/dist"));
  expect(build()).toEqual(["bundle", "0"]);
  rmSync(join(cwd, "src/index.ts"));
  expect([build(), build()]).toEqual([
    ["bundle", "1"],
    ["bundle", "1"],
  ]);
});

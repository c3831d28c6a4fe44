import { once } from "node:events";
import { createServer } from "node:http";
import { build } from "esbuild";
import { afterAll, beforeAll, expect, test } from "vitest";
import { estimate, readProfile, sweep } from "../../build/dist/index.js";
import { loadFiles } from "../../src/node/files.ts";
import { describeInChromium, launch } from "../chromium.ts";
import { JDK17, ROOT } from "../node/scratch.ts";

const range = (count, first, step) => Array.from({ length: count }, (_, index) => first + index * step);
const GRID = { input: "36GB", sortMB: range(7, 100, 100), reducers: range(23, 0, 1), xmxMB: range(31, 300, 100) };
const ENDLESS = { top: 1, sortMB: range(1000, 1, 1), reducers: range(1000, 1, 1), xmxMB: range(1000, 1001, 1) };

describeInChromium("in Chromium", () => {
  let browser, server, files, profile;
  const requests = [];

  beforeAll(async () => {
    ({ files } = await loadFiles([JDK17]));
    profile = await readProfile(files);
    // A user's bundler, with no configuration, picks the browser build through the exports map.
    const contents = `import * as core from "heapcast"; import * as workers from "heapcast/workers";
      globalThis.heapcast = { ...core, ...workers };`;
    const { outputFiles } = await build({ stdin: { contents, resolveDir: ROOT }, bundle: true, write: false });
    server = createServer(({ url }, response) => {
      requests.push(url);
      if (url === "/no-workers") response.setHeader("content-security-policy", "worker-src 'none'");
      response.setHeader("content-type", `text/${url === "/app.js" ? "javascript" : "html"}; charset=utf-8`);
      response.end(
        url === "/app.js" ? outputFiles[0].text : '<link rel="icon" href="data:,"><script src="/app.js"></script>',
      );
    }).listen(0, "127.0.0.1");
    await once(server, "listening");
    browser = await launch();
  }, 120_000);

  afterAll(async () => {
    await browser?.close();
    server?.close();
  }, 60_000);

  async function inPage(path, script, argument) {
    const page = await browser.newPage();
    await page.goto(`http://127.0.0.1:${server.address().port}${path}`);
    return page.evaluate(script, argument).finally(() => page.close());
  }

  test("Web Workers give what Node gives, and fetch nothing", async () => {
    const texts = files.map(({ name, bytes }) => ({ name, text: String(bytes) }));
    const script = async ({ texts, grid }) => {
      const pool = globalThis.heapcast.createPool({ workers: 2 });
      const profile = await pool.readProfile(
        texts.map(({ name, text }) => ({ name, bytes: new TextEncoder().encode(text) })),
      );
      let steps = 0;
      const result = await pool.sweep(profile, grid, { onProgress: () => steps++ });
      const alone = globalThis.heapcast.sweep(profile, grid);
      return {
        verdict: (await pool.estimate(profile)).map.verdict,
        tasks: profile.runs[0].tasks.length,
        sameAsAlone: JSON.stringify([...result.rows()]) === JSON.stringify([...alone.rows()]),
        spills: [...result.columns.map.spills],
        severalSteps: steps > 1,
      };
    };
    expect(await inPage("/", script, { texts, grid: GRID })).toEqual({
      verdict: estimate(profile).map.verdict,
      tasks: 4,
      sameAsAlone: true,
      spills: [...sweep(profile, GRID).columns.map.spills],
      severalSteps: true,
    });
    expect(requests).toEqual(["/", "/app.js"]);
  });

  test("errors and aborts arrive as HeapcastError, and the pool goes on", async () => {
    const script = async ({ profile, endless }) => {
      const { createPool, HeapcastError } = globalThis.heapcast;
      const catchCode = (call) => call.catch((error) => error instanceof HeapcastError && error.code);
      const pool = createPool();
      const controller = new AbortController();
      return [
        await catchCode(pool.estimate(profile, { input: "36" })),
        await catchCode(
          pool.sweep(profile, endless, { signal: controller.signal, onProgress: () => controller.abort() }),
        ),
        (await pool.estimate(profile, { reducers: 7 })).reduce.tasks,
      ];
    };
    expect(await inPage("/", script, { profile, endless: ENDLESS })).toEqual(["invalid-setting", "aborted", 7]);
  });

  test("a page that forbids workers gets an error, not a hang", async () => {
    const script = (profile) =>
      globalThis.heapcast
        .createPool()
        .estimate(profile)
        .catch((error) => error.code);
    expect(await inPage("/no-workers", script, profile)).toBe("worker-failed");
  });
});

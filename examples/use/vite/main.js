// npx vite vite, and choose a .jhist file.
import { createPool } from "heapcast/workers";

const pool = createPool();

document.querySelector("input").onchange = async ({ target }) => {
  const read = async (file) => ({ name: file.name, bytes: new Uint8Array(await file.arrayBuffer()) });
  const profile = await pool.readProfile(await Promise.all([...target.files].map(read)));
  const { map } = (await pool.sweep(profile, { input: "36GB", splitMB: 128, sortMB: [100, 200] })).row(0);
  document.querySelector("output").textContent = `${map.tasks} maps of ${map.rssMB} MB`;
};

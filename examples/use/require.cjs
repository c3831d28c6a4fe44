// node require.cjs ../wordcount
const { estimate } = require("heapcast");
const { loadProfile } = require("heapcast/node");

loadProfile(process.argv[2]).then((profile) => {
  const { map } = estimate(profile, { input: "36GB", splitMB: 128 });
  console.log(`${map.tasks} maps of ${map.rssMB} MB`);
});

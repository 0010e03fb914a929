// Loaded into each measured process: reports the CPU time of all its threads, in milliseconds.
process.on("message", () => {
  const { user, system } = process.cpuUsage();
  process.send((user + system) / 1000);
});
process.on("disconnect", () => process.exit());

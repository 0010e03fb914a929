// Loaded into each measured process: reports the CPU time of all its threads, and the most memory that it has held.
process.on("message", () => {
  const { userCPUTime, systemCPUTime, maxRSS } = process.resourceUsage();
  process.send({ cpuMs: (userCPUTime + systemCPUTime) / 1000, peakMb: maxRSS / 1024 });
});
process.on("disconnect", () => process.exit());

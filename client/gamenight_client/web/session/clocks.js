// The server's clocks, counted down from the moment that each arrived. They run on while offline.

/** @type {WeakMap<Wire.Clock, number>} */
const arrivals = new WeakMap();

/** @param {Wire.Banner | null | undefined} banner */
export function startClock(banner) {
  if (banner?.clock && !arrivals.has(banner.clock)) arrivals.set(banner.clock, Date.now());
}

/** @param {Wire.Clock} clock */
export function secondsLeft(clock) {
  const elapsedMs = Date.now() - (arrivals.get(clock) ?? Date.now());
  return Math.max(0, clock.seconds_left - elapsedMs / 1000);
}

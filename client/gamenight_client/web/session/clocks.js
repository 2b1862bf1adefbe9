// The server's clocks, counted down from the moment that each arrived. They run on while offline.

/** @type {WeakMap<Wire.Clock, number>} */
const arrivals = new WeakMap();
/** The clocks that were running when the connection dropped. @type {WeakSet<Wire.Clock>} */
const offline = new WeakSet();

/** @param {Wire.Banner | null | undefined} banner */
export function startClock(banner) {
  if (banner?.clock && !arrivals.has(banner.clock)) arrivals.set(banner.clock, Date.now());
}

/** Being offline spends the guest's allowance first. @param {Wire.Banner | null | undefined} banner */
export function addAllowance(banner) {
  if (banner?.clock) offline.add(banner.clock);
}

/** @param {Wire.Clock} clock */
export function secondsLeft(clock) {
  const elapsedMs = Date.now() - (arrivals.get(clock) ?? Date.now());
  const allowance = offline.has(clock) ? (clock.away_seconds ?? 0) : 0;
  return Math.max(0, clock.seconds_left + allowance - elapsedMs / 1000);
}

// What a run is asked to do. Variables that `gamenight load` also has mean the same here.

const DEFAULT_PORT = 2121;

/** @param {string} name */
function text(name) {
  return (__ENV[`GAMENIGHT_${name}`] ?? "").trim();
}

/**
 * @param {string} name
 * @param {number} usual
 * @param {number} least
 */
function number(name, usual, least) {
  const value = text(name) ? Number(text(name)) : usual;
  if (!Number.isFinite(value) || value < least) {
    throw new Error(`GAMENIGHT_${name} must be a number, at least ${least}, not "${text(name)}".`);
  }
  return value;
}

/** @param {string} address */
function toUrl(address) {
  const parts = /^(wss?:\/\/)?(\[[^\]]+\]|[^\s:/]+)(:\d+)?(\/\S*)?$/.exec(address);
  if (!parts) {
    throw new Error("Set GAMENIGHT_ADDRESS to HOST, HOST:PORT, or a ws:// or wss:// URL.");
  }
  const [, scheme = "ws://", host, port, path = "/"] = parts;
  // A URL with a path leads through a web proxy, which listens on the web's own ports.
  return `${scheme}${host}${port ?? (path === "/" ? `:${DEFAULT_PORT}` : "")}${path}`;
}

export const url = toUrl(text("ADDRESS"));
export const password = __ENV.GAMENIGHT_PASSWORD || null;
export const game = text("GAME").toLowerCase() || "connect4";
export const tables = number("TABLES", 50, 1);
export const rate = number("RATE", 100, 0.001);
export const seconds = number("SECONDS", 10, 0.1);
export const rampSeconds = number("RAMP", 1, 0);
export const maxP99Ms = number("MAX_P99_MS", 100, 0);

if (!Number.isInteger(tables)) throw new Error("GAMENIGHT_TABLES must be a whole number.");

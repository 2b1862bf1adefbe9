// Who this browser is, kept across reloads. Where storage is blocked, that lasts as long as the tab.

/** @param {"player" | "screen"} role @returns {Partial<Wire.Hello>} */
export function recall(role) {
  try {
    const { name, token, password, secret } = JSON.parse(localStorage.getItem(keyOf(role)) ?? "");
    const texts = Object.entries({ name, token, password, secret });
    return Object.fromEntries(texts.filter(([, value]) => typeof value === "string"));
  } catch {
    return {};
  }
}

/** @param {"player" | "screen"} role @param {Partial<Wire.Hello>} who */
export function remember(role, { name, token, password, secret }) {
  try {
    localStorage.setItem(keyOf(role), JSON.stringify({ format: 1, name, token, password, secret }));
  } catch {
    // Playing matters more than being remembered.
  }
}

/** Several servers may stand behind one proxy, each under its own path. @param {string} role */
const keyOf = (role) => `gamenight ${role} ${new URL(".", location.href).pathname}`;
